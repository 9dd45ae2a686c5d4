"""From the command line of a rule to the `run` of its step."""

import argparse
import errno
import gc
import json
import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ordlab.errors import InputError
from ordlab.messages import options_spelt_as
from ordlab.pipeline.cache.fingerprint import code_digest, is_ours, with_imports
from ordlab.pipeline.cache.layout import RESULTS
from ordlab.pipeline.cache.sources import PACKAGE, SOURCES_VARIABLE, sources_checksum
from ordlab.pipeline.launcher import ONE_THREAD

os.environ.update(ONE_THREAD)  # NumPy reads these when it is imported, as it is just below

from ordlab.pipeline.cache import store
from ordlab.pipeline.steps.job import Job

INPUTS = (
    *("raw", "data", "splits", "widths", "kernels", "fits", "refits", "complexity"),
    *("illustrations", "scores", "tables", "figures", "report"),
)


def main(arguments: list[str]) -> int:
    step, job = _parse(arguments)
    print(f"{step} -> {job.output}, with {sys.executable}", flush=True)
    try:
        _check_code(job)
        with options_spelt_as("config"):
            _load_step(step).run(job)
    except InputError as error:
        return _fail(str(error))
    except store.DamagedArtefactError as error:
        removed = "".join(f"\n  removed {path}" for path in _remove_damaged())
        return _fail(f"{error} is damaged. Run the same command again to rebuild it.{removed}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        return _fail(f"no room to write {job.output}. Free some, and run the same command again.")
    return 0


def _parse(arguments: list[str]) -> tuple[str, Job]:
    parser = argparse.ArgumentParser(prog="python -m ordlab.pipeline.steps")
    parser.add_argument("step")
    for role in INPUTS:
        parser.add_argument(f"--{role}", type=Path, nargs="*", default=[])
    parser.add_argument("--spec", type=json.loads, default={})
    parser.add_argument("--output", type=Path, default=Path())
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--source", default="")
    given = vars(parser.parse_args(arguments))
    step, inputs = given.pop("step"), {role: given.pop(role) for role in INPUTS}
    return step, Job(inputs=inputs, **given)


def _fail(message: str) -> int:
    print(f"error: {message}", file=sys.stderr)
    return 1


def _load_step(name: str) -> ModuleType:
    """Imports create many objects and no garbage, so garbage collection would only slow them."""
    gc.disable()
    step = import_module(f"ordlab.pipeline.steps.{name}")
    gc.freeze()
    gc.enable()
    return step


def _check_code(job: Job) -> None:
    """Refuse to store the results of edited code under the cache key of the old code."""
    code = job.spec.get("code")
    if not code:
        return
    untouched = sources_checksum(PACKAGE) == os.environ.get(SOURCES_VARIABLE)
    if untouched and all(map(is_ours, code["modules"])):
        return
    if code_digest(with_imports(code["modules"], code["without"])) != code["digest"]:
        raise InputError("The code changed after the run began. Run the same command again.")


def _remove_damaged() -> list[Path]:
    """Check the whole cache, since a fault seldom damages only one file."""
    removed = []
    for path in sorted(RESULTS.rglob("[!.]*.npz")):
        try:
            store.read(path)
        except store.DamagedArtefactError:
            path.unlink(missing_ok=True)
            removed.append(path)
    return removed
