"""Looking after the results folder while a run uses it."""

import errno
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ordlab.pipeline.cache.fingerprint import digest
from ordlab.pipeline.cache.layout import RESULTS

LOCK = RESULTS / ".lock"

# Written as each run begins, so an output that has it as an input looks too old to Snakemake.
NOW = RESULTS / ".now"


def wait_for_turn(say: Callable[[str], None]) -> BaseFileLock:
    """Wait until no other run uses this folder. The turn lasts as long as the lock is kept.

    Unlike Snakemake's own lock, this one ends with its process, however that dies.
    """
    RESULTS.mkdir(exist_ok=True)
    lock = FileLock(LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another run in {Path.cwd()} to end.")
        lock.acquire()
    except (NotImplementedError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):
            raise
        say("This file system has no locks: start one run at a time here.")
    return lock


def note_the_time() -> None:
    with suppress(OSError):  # a dry run works in a read-only folder too
        RESULTS.mkdir(exist_ok=True)
        NOW.write_text(str(time.time_ns()))  # Snakemake ignores a newer file with the same bytes


def renewal(needed: bool) -> list[str]:
    """The input that makes Snakemake redo a job whose output exists."""
    return [str(NOW)] if needed and NOW.exists() else []


def import_path() -> str:
    """A PYTHONPATH on which another environment finds this ordlab, and none of its neighbours."""
    package = Path(__file__).resolve().parents[2]
    folder = (RESULTS / ".source" / digest(str(package))).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "ordlab").is_symlink():
        (folder / "ordlab").symlink_to(package)
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
