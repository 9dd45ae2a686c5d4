"""Timing ordlab beside a peer: the same rows, one core each, and CPU time rather than the clock.

A benchmark is a module here with a function `run()` that builds `Row`s and ends in `report`::

    ours = time_ours(lambda X, y: SVORIM(C=1).fit(X, y), split)
    peer = time_peer("skordinal", "skordinal_fit", split, limit=30, method="SVOR", C=1)
    report("svm", [compare("SVORIM, one fit", ours, peer, at_least=15)])

A peer lives in an environment of its own, pinned in `requirements/NAME.txt`. Its script, in
`peers/`, defines `fit(X, y, **options)`, which returns anything that has `predict`.
"""

import csv
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text
from threadpoolctl import threadpool_limits

HERE = Path(__file__).resolve().parent
ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

# Training rows, their ranks, test rows and their ranks.
Split = tuple[Any, Any, Any, Any]


@dataclass(frozen=True)
class Timing:
    """The CPU seconds of a fit and its test MAE. After a time-out, the seconds are the limit."""

    seconds: float
    error: float | None = None
    timed_out: bool = False


@dataclass(frozen=True)
class Row:
    """One line of results. Times are in seconds unless `work` says otherwise."""

    work: str
    ours: float | None = None
    peer: float | None = None
    ratio: float | None = None
    lower_bound: bool = False  # the peer ran out of time, so its time and the ratio are higher
    target: str = ""
    verdict: str = ""
    our_mae: float | None = None
    peer_mae: float | None = None


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median CPU time of `work` on one core."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return statistics.median(times)


def time_ours(fit: Callable[[Any, Any], Any], split: Split, repeats: int = 1) -> Timing:
    """Time `fit(X, y)`, which returns a model. Call it once beforehand, so that it is compiled."""
    X_train, y_train, X_test, y_test = split
    models = []
    seconds = cpu_seconds(lambda: models.append(fit(X_train, y_train)), repeats)
    return Timing(seconds, float(np.abs(models[-1].predict(X_test) - y_test).mean()))


def time_peer(environment: str, script: str, split: Split, limit: float, **options: Any) -> Timing:
    """Time `fit` of `peers/SCRIPT.py`, and stop it after `limit` CPU seconds."""
    X_train, y_train, X_test, y_test = split
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savez(folder / "input.npz", X_train=X_train, y_train=y_train, X_test=X_test)
        job = json.dumps({"script": script, "limit": limit, "options": options})
        command = [str(peer_python(environment)), str(HERE / "peers" / "drive.py"), job]
        process = subprocess.run(
            command, cwd=folder, env=os.environ | ONE_CORE, capture_output=True, text=True
        )
        if process.returncode == -signal.SIGPROF:
            return Timing(limit, timed_out=True)
        if process.returncode:
            raise RuntimeError(f"The peer {script} failed with {options}:\n{process.stderr}")
        with np.load(folder / "output.npz") as output:
            error = np.abs(output["predicted"] - y_test).mean()
            return Timing(float(output["seconds"]), float(error))


def peer_python(name: str) -> Path:
    """The Python of a peer's environment, which is built if it is missing or its pins changed."""
    pins, home = HERE / "requirements" / f"{name}.txt", HERE / ".envs" / name
    python, installed = home / "bin" / "python", home / "installed.txt"
    if not installed.exists() or installed.read_text() != pins.read_text():
        print(f"Installing {name} in {home}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", home], check=True)
        pip = [sys.executable, "-m", "pip", "--python", str(python)]
        subprocess.run([*pip, "install", "--quiet", "--no-compile", "-r", pins], check=True)
        installed.write_text(pins.read_text())
    return python


def compile_seconds(statements: str) -> float:
    """What an empty compile cache adds to the CPU time of `statements` in a new process."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | ONE_CORE | {"NUMBA_CACHE_DIR": cache}
        script = f"{statements}\nimport time\nprint(time.process_time())"
        command = [sys.executable, "-c", script]
        cold, warm = (
            float(subprocess.check_output(command, env=environment).split()[-1]) for _ in range(2)
        )
    return cold - warm


def compare(work: str, ours: Timing, peer: Timing, at_least: float | None = None) -> Row:
    """A row whose ratio says how many times faster we are."""
    ratio = peer.seconds / ours.seconds
    target, verdict = _judge(ratio, at_least, peer.timed_out)
    times = (ours.seconds, peer.seconds, ratio, peer.timed_out)
    return Row(work, *times, target, verdict, ours.error, peer.error)


def geometric_mean(work: str, rows: Sequence[Row], at_least: float | None = None) -> Row:
    ratio = statistics.geometric_mean(row.ratio for row in rows if row.ratio is not None)
    lower_bound = any(row.lower_bound for row in rows)
    return Row(work, None, None, ratio, lower_bound, *_judge(ratio, at_least, lower_bound))


def overhead(work: str, ours: float, reference: float, at_most: float | None = None) -> Row:
    """A row whose ratio is our cost over a reference, which stands in the peer's column."""
    ratio = ours / reference
    if at_most is None:
        return Row(work, ours, reference, ratio)
    verdict = "met" if ratio <= at_most else "missed"
    return Row(work, ours, reference, ratio, False, f"at most {at_most:g}x", verdict)


def limited(work: str, value: float, limit: float, error: float | None = None) -> Row:
    """A row whose own figure has an upper limit."""
    verdict = "met" if value <= limit else "missed"
    return Row(work, value, target=f"at most {limit:g}", verdict=verdict, our_mae=error)


def _judge(ratio: float, at_least: float | None, lower_bound: bool) -> tuple[str, str]:
    if at_least is None:
        return "", ""
    shortfall = "not shown" if lower_bound else "missed"
    return f"at least {at_least:g}x", "met" if ratio >= at_least else shortfall


def report(name: str, rows: Sequence[Row]) -> None:
    """Write `results/NAME.csv` and print the rows."""
    (HERE / "results").mkdir(exist_ok=True)
    with (HERE / "results" / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(Row))
        writer.writerows(map(_text, asdict(row).values()) for row in rows)

    headings = ["work", "ours", "peer", "ratio", "our MAE", "peer's MAE"]
    table = Table(*headings, title=name, caption="> marks a lower bound: the peer ran out of time")
    for row in rows:
        mark = ">" if row.lower_bound else ""
        bounded = ["" if value is None else mark + _text(value) for value in (row.peer, row.ratio)]
        cells = [row.work, row.ours, *bounded, row.our_mae, row.peer_mae]
        table.add_row(*(Text(_text(cell)) for cell in cells))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return "" if value is None else str(value)
