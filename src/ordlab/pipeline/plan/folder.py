"""Looking after the results folder while a run uses it."""

import errno
import fcntl
import os
import sys
from pathlib import Path
from typing import IO

from ordlab.pipeline.cache.fingerprint import digest
from ordlab.pipeline.cache.layout import RESULTS

LOCK = RESULTS / ".lock"


def wait_for_turn() -> IO[str]:
    """Wait until no other run uses this folder. The turn lasts while the file stays open.

    Unlike Snakemake's own lock, this one ends with its process, however that dies.
    """
    RESULTS.mkdir(exist_ok=True)
    lock = LOCK.open("a")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print(f"Waiting for another run in {Path.cwd()} to end.", file=sys.stderr, flush=True)
        fcntl.flock(lock, fcntl.LOCK_EX)
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
        print("This file system has no locks: start one run at a time here.", file=sys.stderr)
    LOCK.touch()
    return lock


def import_path() -> str:
    """A PYTHONPATH on which another environment finds this ordlab, and none of its neighbours."""
    package = Path(__file__).resolve().parents[2]
    folder = (RESULTS / ".source" / digest(str(package))).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "ordlab").is_symlink():
        (folder / "ordlab").symlink_to(package)
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
