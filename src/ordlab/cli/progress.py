"""A progress bar on a fit that takes more than a moment."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

from ordlab.core.progress import listening

PATIENCE = 2.0  # seconds


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """On a terminal only. The bar pulses while the method cannot tell how far it has come."""
    console = Console(stderr=True)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    bar = progress.add_task("", total=None)

    def show(done: int, total: int | None) -> None:
        # `update` takes None for "as it was", and would stop the clock of a finished bar.
        task = progress.tasks[bar]
        task.completed, task.total = done, total

    timer = threading.Timer(PATIENCE, progress.start)
    timer.start()
    try:
        with listening(show):
            yield
    finally:
        timer.cancel()
        timer.join()
        if progress.live.is_started:
            progress.stop()
