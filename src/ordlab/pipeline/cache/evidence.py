"""What a finished job leaves beside its block, so that a later run can tell if it still holds.

A name is made before its job runs, from the imports that the source shows. A user's estimator can
load more than that, so its job notes what it really loaded, and what it looked for in vain.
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

# Under `--sdm conda`, the jobs' own environment, into which the planner cannot look.
ENVIRONMENT_VARIABLE = "ORDLAB_JOB_ENVIRONMENT"

DISCARDED = "discarded"

# By module: its file and that file's digest, or None if there was no such module.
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


def note_failures(block: Path, any_failed: bool) -> None:
    block.parent.mkdir(parents=True, exist_ok=True)
    if any_failed:
        block.with_suffix(".failed").touch()
    else:
        block.with_suffix(".failed").unlink(missing_ok=True)


@contextmanager
def noting_modules(block: Path) -> Iterator[None]:
    """Note the modules loaded within, but for Python's and those of libraries already in use."""
    started, before, missing = time.time(), set(sys.modules), _MissingModules()
    sys.meta_path.append(missing)
    try:
        yield
    finally:
        sys.meta_path.remove(missing)

    def counts(name: str) -> bool:
        top = name.partition(".")[0]
        return is_ours(name) or not (top in before or top in sys.stdlib_module_names)

    loaded: Loaded = {name: None for name in missing.names if counts(name) and not locate(name)}
    environment = os.environ.get(ENVIRONMENT_VARIABLE)
    for name in filter(counts, sys.modules.keys() - before):
        path = Path(vars(sys.modules[name]).get("__file__") or "") if _is_module(name) else Path()
        if path.is_file() and not (environment and path.is_relative_to(environment)):
            # Of a file saved while the job ran, nobody knows which version was loaded.
            edited = started < path.stat().st_mtime <= time.time()
            loaded[name] = [_portable(path), "edited" if edited else file_digest(path)]
    with atomic(block.with_suffix(".loaded")) as partial:
        partial.write_text(json.dumps(loaded, sort_keys=True), encoding="utf-8")


def _is_module(name: str) -> bool:
    return isinstance(sys.modules[name], type(sys))


def _portable(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _changed(name: str, noted: list[str] | None) -> bool:
    if noted is None:
        return locate(name) is not None
    # By name first, since another file may now answer to it. Some are loaded by their path.
    path = Path(noted[0])
    found = locate(name)
    if found and found.name == path.name:
        path = found
    return not path.is_file() or file_digest(path) != noted[1]


class _MissingModules:
    """Last in line among Python's finders, so it is asked only for what no other could find."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        self.names.add(name)
