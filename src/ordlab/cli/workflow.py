"""Running Snakemake behind a progress bar."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from ordlab.catalogue.entries import workflow_root
from ordlab.errors import InputError
from ordlab.pipeline.cache.layout import RESULTS
from snakemake_logger_plugin_ordlab import events_in

LOG = RESULTS / "logs" / "compare.log"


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
        "--logger=ordlab",
        *([f"--profile={profile}"] if profile else []),
    ]
    # A script in the report's folder must not stand in for a library of the same name.
    environment = os.environ | {"PYTHONSAFEPATH": "1"}
    paths = [*os.environ.get("PYTHONPATH", "").split(os.pathsep), import_from]
    environment["PYTHONPATH"] = os.pathsep.join(str(Path(path).resolve()) for path in paths if path)
    log_file = folder / LOG
    log_file.parent.mkdir(parents=True, exist_ok=True)
    with (
        log_file.open("wb") as log,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=log
        ) as process,
    ):
        previous = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            causes = _follow(process.stdout or (), folder)
        except KeyboardInterrupt:
            process.terminate()
            process.communicate()
            raise
        finally:
            signal.signal(signal.SIGTERM, previous)
    if process.returncode:
        cause = "\n".join(dict.fromkeys(causes)) or _last_error(log_file)
        raise InputError(f"The workflow stopped. {cause}\nIts log is {log_file}.")


def _follow(lines: Iterable[bytes], folder: Path) -> list[str]:
    """Show the events that Snakemake sends, and return the causes of any failure."""
    in_jobs, in_snakemake = [], []
    columns = ("Comparing", BarColumn(), MofNCompleteColumn(), "steps", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("", total=None, visible=False)
        for event in events_in(lines):
            if "total" in event:
                progress.update(bar, completed=event["done"], total=event["total"], visible=True)
            elif "message" in event:
                progress.console.print(event["message"], markup=False, highlight=False)
            elif "log" in event:
                in_jobs.append(_last_error(folder / event["log"]))
            else:
                in_snakemake.append(event["error"])
    return [cause for cause in in_jobs if cause] or in_snakemake


def _last_error(log: Path) -> str:
    """What a step gave as its reason, or else the last line of its traceback."""
    text = log.read_text(encoding="utf-8", errors="replace") if log.is_file() else ""
    _, found, reason = text.rpartition("\nerror: ")
    return reason.strip() if found else text.strip().rpartition("\n")[2]
