"""Running Snakemake behind a progress bar."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from ordlab.catalogue.entries import workflow_root
from ordlab.errors import InputError
from ordlab.pipeline.cache.layout import RESULTS

LOG = RESULTS / "logs" / "compare.log"

_STEPS_DONE = re.compile(r"(\d+) of (\d+) steps")
_STEPS_PLANNED = re.compile(r"total +(\d+)$")


def find_profile(name: str) -> Path:
    """A folder with a Snakemake profile, or the name of one that ships with the workflow."""
    shipped = workflow_root() / "profiles"
    for folder in (Path(name), shipped / name):
        if any(folder.glob("config*.yaml")):
            return folder.resolve()
    names = ", ".join(sorted(path.parent.name for path in shipped.glob("*/config.yaml")))
    raise InputError(f"--profile {name} is no folder with a config.yaml, nor one of {names}.")


def run_workflow(
    config_file: Path, study: str, cores: int, profile: Path | None, import_from: Path | None
) -> None:
    """Build `study` in the folder of `config_file`. Jobs can import modules in `import_from`."""
    folder = config_file.parent
    command = [
        *(sys.executable, "-m", "snakemake", study),
        f"--snakefile={workflow_root() / 'Snakefile'}",
        f"--configfile={config_file.name}",
        f"--cores={cores}",
        *([f"--profile={profile}"] if profile else []),
    ]
    # A script in the report's folder must not stand in for a library of the same name.
    environment = os.environ | {"PYTHONSAFEPATH": "1"}
    paths = [*os.environ.get("PYTHONPATH", "").split(os.pathsep), import_from]
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(path).resolve()) for path in paths if path)
    log_file = folder / LOG
    log_file.parent.mkdir(parents=True, exist_ok=True)
    with (
        log_file.open("w", encoding="utf-8", buffering=1) as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process,
    ):
        previous = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            _follow(process.stdout or (), log)
        except KeyboardInterrupt:
            process.terminate()
            log.write(process.communicate()[0])
            raise
        finally:
            signal.signal(signal.SIGTERM, previous)
    if process.returncode:
        cause = _cause(log_file.read_text(encoding="utf-8"))
        raise InputError(f"The workflow stopped. {cause}\nIts log is {log_file}.")


def _follow(lines: Iterable[str], log: TextIO) -> None:
    columns = ("Comparing", BarColumn(), MofNCompleteColumn(), "steps", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("", total=None)
        for line in lines:
            log.write(line)
            if done := _STEPS_DONE.match(line):
                progress.update(bar, completed=int(done[1]), total=int(done[2]))
            elif planned := _STEPS_PLANNED.match(line.strip()):
                progress.update(bar, total=int(planned[1]))
            elif line.startswith("Nothing to be done"):
                progress.update(bar, visible=False)
            elif line.startswith("Waiting for another run"):
                progress.console.print(line.strip(), markup=False, highlight=False)


def _cause(log: str) -> str:
    """What the jobs or Snakemake gave as the reason, or else the end of the log."""
    for pattern in (r"^error: (.+)", r"^\w+(?:Error|Exception)\b.*:\n(.+)", r"^(\w+Error: .+)"):
        if reasons := re.findall(pattern, log, re.MULTILINE):
            return "\n".join(dict.fromkeys(reasons))
    return "\n".join(log.splitlines()[-5:])
