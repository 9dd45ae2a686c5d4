"""Compiling with numba, with a cache that works wherever the package is installed."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import get_host_cpu_name
from numba.core.codegen import get_host_cpu_features

Function = TypeVar("Function", bound=Callable[..., Any])

_CONFIG: Any = numba.config  # whose settings are made at run time


def compiled(calls: Sequence[Any] = (), **options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with the on-disk cache, without the GIL, and keeping the type annotations.

    A cached function goes stale when one that it calls changes in another file, so `calls` must
    name a function from each such file.
    """
    settings = {"nogil": True, "error_model": "numpy", **options}

    def compile_function(function: Function) -> Function:
        dispatcher = numba.njit(**settings)(function)
        if dispatcher is not function:  # as it is under NUMBA_DISABLE_JIT
            # Raised if neither the package, the user's cache nor NUMBA_CACHE_DIR can be written.
            with suppress(RuntimeError, OSError):
                _cache_in_own_folder(dispatcher, [function, *calls])
            _survive_cache_errors(dispatcher)
        return cast(Function, dispatcher)

    return compile_function


def _cache_in_own_folder(dispatcher: Any, functions: list[Any]) -> None:
    """Cache below the folder that numba chooses, in one that holds no other machine code."""
    dispatcher.enable_caching()
    sources = [inspect.getfile(getattr(each, "py_func", each)) for each in functions]
    own = Path(dispatcher.stats.cache_path, _folder_name(*sources))
    stated, _CONFIG.CACHE_DIR = _CONFIG.CACHE_DIR, str(own)
    try:
        dispatcher.enable_caching()
    finally:
        _CONFIG.CACHE_DIR = stated


@cache
def _folder_name(*source_files: str) -> str:
    """A name for this processor, this numba and this source.

    numba numbers its files of code, and writes their index first, without a lock. In a shared
    folder, a race between nodes or a full disk would leave the index naming code that was compiled
    for another processor, or from an older source.
    """
    processor = get_host_cpu_name(), get_host_cpu_features(), _CONFIG.CPU_NAME, _CONFIG.CPU_FEATURES
    source = b"".join(Path(file).read_bytes() for file in source_files)
    identity = repr((processor, numba.__version__)).encode() + source
    return f"numba-{hashlib.sha256(identity).hexdigest()[:12]}"


def _survive_cache_errors(dispatcher: Any) -> None:
    """Go on without the cache if it cannot be read or written, as under a full quota."""
    compile_with_cache = dispatcher.compile

    def compile_signature(signature: Any) -> Any:
        try:
            return compile_with_cache(signature)
        except OSError:
            dispatcher._cache.disable()  # numba has no public way to do so
            return compile_with_cache(signature)

    dispatcher.compile = compile_signature
