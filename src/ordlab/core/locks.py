"""Locks that end with their process, however that dies."""

import errno
from collections.abc import Callable
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

# From NFS without its lock daemon, Lustre without the `flock` option, and some FUSE mounts.
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


def take_lock(path: Path, before_waiting: Callable[[], None] = lambda: None) -> BaseFileLock:
    """Wait for the lock. On a file system without locks, return it with `is_locked` false.

    A marker file is no substitute: one that a killed run leaves would stop every later run.
    """
    lock = FileLock(path, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        before_waiting()
        lock.acquire()
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    return lock
