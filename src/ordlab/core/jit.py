"""Compiling with numba, with a cache that works wherever the package is installed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with the on-disk cache, without the GIL, and keeping the type annotations.

    A cached function goes stale when one that it calls changes in another file, so compiled
    functions that call each other live in one file.
    """
    settings = {"nogil": True, "error_model": "numpy", **options}

    def compile_function(function: Function) -> Function:
        try:
            return cast(Function, numba.njit(cache=True, **settings)(function))
        except RuntimeError:
            # Neither the package, the user's cache folder nor NUMBA_CACHE_DIR can be written.
            return cast(Function, numba.njit(**settings)(function))

    return compile_function
