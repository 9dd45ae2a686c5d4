"""A disk that fills during a write, for any user."""

import resource
from contextlib import contextmanager


@contextmanager
def room_for(n_bytes):
    """Writing past this size of file fails, in compiled libraries too. Python ignores SIGXFSZ."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    """Everything below a folder, hidden or not."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
