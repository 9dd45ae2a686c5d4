import threading

import pytest
from rich.progress import Progress

from ordlab.cli import progress
from ordlab.core.progress import steps


@pytest.fixture
def shown(monkeypatch):
    """An event that is set once the bar has started."""
    event, start = threading.Event(), Progress.start
    monkeypatch.setattr(Progress, "start", lambda bar: (start(bar), event.set()))
    return event


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_fit_gets_a_bar_on_a_terminal(is_terminal, shown, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(is_terminal)))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "PATIENCE", 0.2)
    with progress.progress_bar("Fitting"), steps(4) as advance:
        advance()
        assert shown.wait(60)
    assert ("25%" in capsys.readouterr().err) == is_terminal


def test_a_short_fit_gets_none(shown, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 600)
    with progress.progress_bar("Fitting"):
        pass
    assert not shown.is_set()
