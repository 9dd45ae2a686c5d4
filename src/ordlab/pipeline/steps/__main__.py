"""Run one job: `python -m ordlab.pipeline.steps SPEC OUTPUT [--threads N] [--source TEXT]`."""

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
from ordlab.pipeline.cache.fingerprint import code_digest, with_imports
from ordlab.pipeline.cache.layout import RESULTS
from ordlab.pipeline.steps.job import Job

# A threaded BLAS sums in an order that depends on its threads, and so would the results.
for variable in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"
os.environ["VECLIB_MAXIMUM_THREADS"] = "1"

from ordlab.pipeline.cache import store  # noqa: E402  (NumPy reads the variables when it is imported)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ordlab.pipeline.steps")
    parser.add_argument("spec", type=json.loads)
    parser.add_argument("output", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--source", default="")
    job = Job(**vars(parser.parse_args()))
    print(f"{job.spec['step']} -> {job.output}, with {sys.executable}", flush=True)
    try:
        _check_code(job)
        _load_step(job.spec["step"]).run(job)
    except InputError as error:
        sys.exit(f"error: {error}")
    except store.DamagedArtefactError as error:
        removed = "".join(f"\n  removed {path}" for path in _remove_damaged())
        sys.exit(f"error: {error} is damaged. Run the same command again to rebuild it.{removed}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.exit(
            f"error: no room to write {job.output}. Free some, and run the same command again."
        )


def _load_step(name: str) -> ModuleType:
    """Imports make many objects and no garbage, so collecting among them only slows a short job."""
    gc.disable()
    step = import_module(f"ordlab.pipeline.steps.{name}")
    gc.freeze()
    gc.enable()
    return step


def _check_code(job: Job) -> None:
    """Refuse to store the results of edited code under the key of the old."""
    code = job.spec.get("code")
    if code and code_digest(with_imports(code["modules"], code["without"])) != code["digest"]:
        raise InputError("The code changed after the run began. Run the same command again.")


def _remove_damaged() -> list[Path]:
    """Check the whole cache, since what damages one file seldom stops at one."""
    removed = []
    for path in sorted(RESULTS.rglob("[!.]*.npz")):
        try:
            store.read(path)
        except store.DamagedArtefactError:
            path.unlink(missing_ok=True)
            removed.append(path)
    return removed


if __name__ == "__main__":
    main()
