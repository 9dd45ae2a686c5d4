"""Progress reports from a fit to a command. Without a listener, nothing happens."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

# Called with the number of steps done and their total, which is None if it is unknown.
Listener = Callable[[int, int | None], None]

_listeners: list[Listener] = []
_counting = threading.Lock()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def steps(total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each step. Steps within other steps are not counted."""
    if not _listeners or not _counting.acquire(blocking=False):
        yield lambda: None
        return
    listener, done = _listeners[-1], count(1)
    try:
        listener(0, total)
        yield lambda: listener(next(done), total)
    finally:
        _counting.release()
        listener(0, None)
