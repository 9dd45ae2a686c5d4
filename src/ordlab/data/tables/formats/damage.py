"""Turning whatever a library raises on a broken file into one plain message."""

from collections.abc import Iterator
from contextlib import contextmanager

from ordlab.errors import InputError


@contextmanager
def explaining_damage(message: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in a library written in Rust is no `Exception`
        cause = " ".join(str(error).split())[:120].rstrip(".")
        raise InputError(f"{message} ({cause}).") from error
