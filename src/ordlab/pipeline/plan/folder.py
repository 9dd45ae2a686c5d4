"""The files that a run keeps in the results folder: its lock, its timestamp and its source."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock

from ordlab.core.locks import take_lock
from ordlab.pipeline.cache.fingerprint import digest
from ordlab.pipeline.cache.layout import RESULTS

LOCK = RESULTS / ".lock"

# Each run rewrites this file, so Snakemake reruns any job that has it as an input.
NOW = RESULTS / ".now"


def acquire_lock(warn: Callable[[str], None]) -> BaseFileLock:
    """Wait until no other run uses this folder. The caller must keep the returned lock.

    Unlike Snakemake's own lock, this one is released when its process is killed.
    """
    RESULTS.mkdir(exist_ok=True)
    waiting = f"Waiting for another run in {Path.cwd()} to end. It holds the lock on {LOCK}."
    lock = take_lock(LOCK, before_waiting=lambda: warn(waiting))
    if not lock.is_locked:
        warn(f"This file system cannot lock {LOCK.absolute()}: start one run at a time here.")
    return lock


def write_timestamp() -> None:
    with suppress(OSError):  # a dry run works in a read-only folder too
        RESULTS.mkdir(exist_ok=True)
        NOW.write_text(str(time.time_ns()))  # Snakemake ignores a newer file with the same bytes


def rerun_trigger(needed: bool) -> list[str]:
    """The input that makes Snakemake redo a job whose output exists."""
    return [str(NOW)] if needed and NOW.exists() else []


def import_path() -> str:
    """A PYTHONPATH on which another environment finds this ordlab, but no other package."""
    package = Path(__file__).resolve().parents[2]
    folder = (RESULTS / ".source" / digest(str(package))).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "ordlab").is_symlink():
        (folder / "ordlab").symlink_to(package)
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
