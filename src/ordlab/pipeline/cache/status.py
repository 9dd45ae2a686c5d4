"""Marker files beside a block of results, which tell a later run whether the block is still valid.

A cache key is computed before its job runs, from the import statements in the source. A user's
estimator can also import modules at run time, so its job records those, and any it did not find.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ordlab.core.files import atomic
from ordlab.pipeline.cache.fingerprint import file_digest, is_ours, locate

# Under `--sdm conda`, this names the jobs' environment, which the planner cannot inspect.
ENVIRONMENT_VARIABLE = "ORDLAB_JOB_ENVIRONMENT"

DISCARDED = "discarded"

# Maps a module to its file and that file's digest, or to None if the module was not found.
Loaded = dict[str, list[str] | None]


def is_outdated(folder: Path) -> bool:
    """Whether a folder of blocks was discarded, or made with modules that have since changed."""
    try:
        records = [json.loads(path.read_bytes()) for path in folder.glob("[0-9]*.loaded")]
    except ValueError:
        return True
    changed = any(_changed(*module) for loaded in records for module in loaded.items())
    return changed or (folder / DISCARDED).exists()


def discard(folder: Path) -> None:
    (folder / DISCARDED).touch()


def has_failures(block: Path) -> bool:
    return block.with_suffix(".failed").exists()


def record_failures(block: Path, any_failed: bool) -> None:
    block.parent.mkdir(parents=True, exist_ok=True)
    if any_failed:
        block.with_suffix(".failed").touch()
    else:
        block.with_suffix(".failed").unlink(missing_ok=True)


@contextmanager
def recording_imports(block: Path) -> Iterator[None]:
    """Record the modules imported here, except Python's own and libraries already loaded."""
    started, before, missing = time.time(), set(sys.modules), _MissingModules()
    sys.meta_path.append(missing)
    try:
        yield
    finally:
        sys.meta_path.remove(missing)

    def is_tracked(name: str) -> bool:
        top = name.partition(".")[0]
        return is_ours(name) or not (top in before or top in sys.stdlib_module_names)

    loaded: Loaded = {name: None for name in missing.names if is_tracked(name) and not locate(name)}
    environment = os.environ.get(ENVIRONMENT_VARIABLE)
    for name in filter(is_tracked, sys.modules.keys() - before):
        module = sys.modules[name]
        path = Path(vars(module).get("__file__") or "") if isinstance(module, type(sys)) else Path()
        if path.is_file() and not (environment and path.is_relative_to(environment)):
            # If the file was saved while the job ran, either version may have been loaded.
            edited = started < path.stat().st_mtime <= time.time()
            loaded[name] = [_portable(path), "edited" if edited else file_digest(path)]
    with atomic(block.with_suffix(".loaded")) as partial:
        partial.write_text(json.dumps(loaded, sort_keys=True), encoding="utf-8")


def _portable(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _changed(name: str, recorded: list[str] | None) -> bool:
    if recorded is None:
        return locate(name) is not None
    # The name may now resolve to another file. A module loaded by path has only its path.
    path = Path(recorded[0])
    found = locate(name)
    if found and found.name == path.name:
        path = found
    return not path.is_file() or file_digest(path) != recorded[1]


class _MissingModules:
    """The last finder on `sys.meta_path`, so it is asked only for modules that do not exist."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        self.names.add(name)
