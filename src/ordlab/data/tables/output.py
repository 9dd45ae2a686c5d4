"""Writing a table's rows with further columns, a chunk at a time."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from ordlab.core.arrays import Array
from ordlab.core.files import atomic
from ordlab.data.tables.cells import key
from ordlab.data.tables.table import Table
from ordlab.data.tables.write import write_rows

DIGITS = 6


@contextmanager
def open_output(path: Path | None) -> Iterator[Callable[[Table, dict[str, Array]], None]]:
    """Yield a function that writes a chunk with added columns, of floats or else of text."""
    is_first = True

    def write(chunk: Table, added: dict[str, Array]) -> None:
        nonlocal is_first
        if is_first:
            write_rows(out, [_header(chunk.names, list(added))])
        is_first = False
        as_text = np.frompyfunc(f"{{:.{DIGITS}f}}".format, 1, 1)
        more = [as_text(cells) if cells.dtype.kind == "f" else cells for cells in added.values()]
        write_rows(out, np.column_stack([chunk.cells, *more]).tolist())

    with _open(path) as out:
        yield write


@contextmanager
def _open(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", line_buffering=False)
        yield sys.stdout
        sys.stdout.flush()
        return
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        yield file


def _header(names: list[str], ours: list[str]) -> list[str]:
    """The input's columns, then ours. An input column that has one of our names gives way."""
    reserved, header = set(map(key, ours)), []
    for name in names:
        if key(name) in reserved:
            while name in names:
                name = f"input_{name}"
        header.append(name)
    return header + ours
