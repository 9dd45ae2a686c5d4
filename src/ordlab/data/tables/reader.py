"""Opening a table in any format, finding its header, and streaming the rows below it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ordlab.data.tables import limits
from ordlab.data.tables.arff import is_arff, read_arff
from ordlab.data.tables.cells import Cell, counted, is_blank, tidy
from ordlab.data.tables.decoding import inspect_text, open_text
from ordlab.data.tables.delimited import read_delimited
from ordlab.data.tables.source import Record, Source, head_of, is_empty, names_found, span
from ordlab.data.tables.table import Table
from ordlab.data.tables.workbook import open_workbook
from ordlab.errors import InputError

Options = dict[str, Any]

CHUNK_CELLS = 200_000

_REMARK = re.compile(r"^[*#]|: |( \S+){3}")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum(me|a)?:?|gesamt:?|totaa?le?:?", re.IGNORECASE)


def read_table(path: Path, options: Options, expected: Collection[str]) -> tuple[Table, list[str]]:
    """The whole table, within the limits, and notes on how it was read."""
    with open_table(path, options, expected, limited=True) as reader:
        chunks, n_rows = [], 0
        for chunk in reader.chunks():
            chunks.append(chunk)
            n_rows += len(chunk)
            limits.check_size(n_rows, len(chunk.names))
        cells = np.concatenate([chunk.cells for chunk in chunks])
        lines = np.concatenate([chunk.lines for chunk in chunks])
        return reader.table(cells, lines), reader.notes()


@contextmanager
def open_table(
    path: Path, options: Options, expected: Collection[str], limited: bool = False
) -> Iterator["Reader"]:
    """`expected` are names of columns, which tell the sheet, separator and header apart."""
    with _open_source(path, options, expected, limited) as source:
        reader = Reader(path.name, source, options, expected)
        if limited:
            limits.check_size(source.n_lines - reader.header_line, len(reader.names))
        yield reader


@contextmanager
def _open_source(
    path: Path, options: Options, expected: Collection[str], limited: bool
) -> Iterator[Source]:
    if not path.is_file():
        raise InputError(
            f"{path} {'is not a regular file' if path.exists() else 'does not exist'}."
        )
    with path.open("rb") as file:
        is_workbook = file.read(4) == b"PK\x03\x04"
    if is_workbook:
        with open_workbook(path, options.get("sheet"), expected) as source:
            yield source
        return
    encoding, n_lines = inspect_text(path, options.get("encoding"), limited)
    with open_text(path, encoding) as lines:
        arff = is_arff(lines)
    with open_text(path, encoding) as lines:
        separator = options.get("separator")
        source = read_arff(lines) if arff else read_delimited(lines, separator, expected)
        source.notes.append(encoding)
        source.n_lines = n_lines
        yield source


class Reader:
    """The rows below a header. It counts every line that it passes over or pads, for `notes`."""

    def __init__(self, name: str, source: Source, options: Options, expected: Collection[str]):
        self._name, self._source = name, source
        self.usual_mark = source.decimal
        self._skipped = set(options.get("skip_lines", ()))
        self._may_pad = source.is_grid or options.get("pad_rows", False)
        self._remarks: dict[str, tuple[int, int]] = {}  # how many lines, and the first
        records = self._filled(source.records)
        stated = options.get("header_line")
        head = head_of(record for record in records if not self._above(record, stated))
        if not head:
            raise InputError(f"{name} is empty{f' from line {stated} on' if stated else ''}.")
        self.header_line, self._header = head[0] if stated else _find_header(head, expected)
        if stated and stated != self.header_line:
            raise InputError(f"--header-line is {stated}, but that line holds no names.")
        head = [record for record in head if not self._above(record, self.header_line)]
        self._body = chain(head[1:], records)
        width = max(span(cells) for _, cells in head) if source.is_grid else len(self._header)
        limits.check_limit(width, limits.COLUMNS, "columns", "Keep those that matter.")
        self.names = [tidy(cell) for cell in self._padded(self._header, width)]

    def chunks(self, most_rows: int = CHUNK_CELLS) -> Iterator[Table]:
        rows, size = self._rows(), max(min(CHUNK_CELLS // len(self.names), most_rows), 1)
        batch = list(islice(rows, size))
        if not batch:
            raise InputError(f"{self._name} has no rows below its header, line {self.header_line}.")
        while batch:
            lines, cells = zip(*batch, strict=True)
            yield self.table(np.array(cells, dtype=object), np.array(lines))
            batch = list(islice(rows, size))

    def table(self, cells: Any, lines: Any) -> Table:
        return Table(self.names, cells, lines, self._source.decimal, self._source.categorical)

    def notes(self) -> list[str]:
        form = ", ".join(self._source.notes)
        return [
            f"Read {self._name}: {form}, header on line {self.header_line}.",
            *(
                f"{remark}: line {first}{f' and {count - 1:,} more' if count > 1 else ''}."
                for remark, (count, first) in self._remarks.items()
            ),
        ]

    def _remark(self, remark: str, line: int) -> None:
        count, first = self._remarks.get(remark, (0, line))
        self._remarks[remark] = count + 1, first

    def _filled(self, records: Iterator[Record]) -> Iterator[Record]:
        for line, cells in records:
            if line in self._skipped:
                self._remark("Skipped as asked", line)
            elif not is_empty(cells):
                yield line, cells
            elif len(cells) > 1:
                self._remark("Skipped as empty", line)

    def _above(self, record: Record, header_line: int | None) -> bool:
        if is_above := record[0] < (header_line or 0):
            self._remark("Skipped above the header", record[0])
        return is_above

    def _rows(self) -> Iterator[Record]:
        width = len(self.names)
        footnotes: list[Record] = []  # lone cells, which are rows after all if more rows follow
        for record in self._body:
            line, cells = record
            if self._may_be_footnote(cells) and len(footnotes) < 20:
                footnotes.append(record)
                continue
            if footnotes:
                yield from map(self._fitted, footnotes)
                footnotes.clear()
            if cells == self._header:
                self._remark("Skipped as a repeat of the header", line)
            else:
                yield record if len(cells) == width else self._fitted(record)
        for line, _ in footnotes:
            self._remark("Skipped as a footnote", line)

    def _may_be_footnote(self, cells: Sequence[Cell]) -> bool:
        """Whether only the first cell is filled, and the row is short or reads like a remark."""
        if len(self.names) == 1 or any(cells[1:]) or span(cells) > 1:
            return False
        is_cut_short = len(cells) == 1 and not self._may_pad
        return is_cut_short or (len(self.names) > 2 and _REMARK.search(tidy(cells[0])) is not None)

    def _fitted(self, record: Record) -> Record:
        """A row of another length than the header, cut or padded if that loses nothing."""
        line, cells = record
        width = len(self.names)
        lengths = f"Line {line} has {counted(len(cells), 'cell')}, but the header has {width}."
        if span(cells) > width and self._source.is_grid:
            self._remark("Ignored cells to the right of the table", line)
        elif span(cells) > width:
            raise InputError(
                f"{lengths} A value that holds the separator needs quotes around it. "
                f"Mend the line, leave it out with --skip-lines {line}, or check --separator "
                "and --header-line."
            )
        elif len(cells) < span(self.names) and not self._may_pad:
            raise InputError(
                f"{lengths} If column {self.names[len(cells)]!r} and those after it are just "
                f"blank, give --pad-rows. Or leave the line out with --skip-lines {line}."
            )
        return line, self._padded(cells, width)

    @staticmethod
    def _padded(cells: Sequence[Cell], width: int) -> list[Cell]:
        return [*cells[:width], *[""] * (width - len(cells))]


def _find_header(head: list[Record], expected: Collection[str]) -> Record:
    """The widest record with most of the expected names, or else the first that is nearly full."""
    found = names_found(head, expected)
    if max(found):
        return max(zip(found, head, strict=True), key=lambda pair: (pair[0], span(pair[1][1])))[1]
    filled = [sum(not is_blank(cell) for cell in cells) for _, cells in head]
    usual = Counter(filled).most_common(1)[0][0]
    return next(record for record, count in zip(head, filled, strict=True) if count >= 0.8 * usual)


def totals_line(table: Table) -> int | None:
    """The line of the last row, if a word that no other row has there calls it a total."""
    position = next(at for at, cell in enumerate(table.cells[-1]) if not is_blank(cell))
    label = table.cells[-1, position]
    is_total = _TOTAL.fullmatch(tidy(label)) and (table.cells[:, position] == label).sum() == 1
    return int(table.lines[-1]) if is_total else None
