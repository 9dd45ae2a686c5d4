"""From a grid to chunks of rows under their names, with a note on each line passed over."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.data.tables import limits
from ordlab.data.tables.cells import Cell, counted, listing, quote, shortened, tidy
from ordlab.data.tables.columns.header import Layout, find_layout, numbered_layout
from ordlab.data.tables.columns.table import Header, Table
from ordlab.data.tables.formats.grid import (
    Grid,
    Heading,
    Record,
    filled,
    head_of,
    is_empty,
    padded,
    span,
)
from ordlab.data.tables.formats.opening import open_grid
from ordlab.data.tables.numerals import is_number
from ordlab.data.tables.record import Schema
from ordlab.errors import InputError
from ordlab.messages import Message, note, option, warning
from ordlab.options.table import TableOptions, declarations

CHUNK_CELLS = 200_000
LINES_LOOKED_AHEAD = 100_000

_COMMENT = re.compile(r"^[*#]|: |( \S+){3}")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum(me|a)?:?|gesamt:?|totaa?le?:?", re.IGNORECASE)


def read_table(
    source: Path | pd.DataFrame,
    options: TableOptions,
    expected: Collection[str],
    schema: Schema | None = None,
) -> tuple[Table, list[Message]]:
    """The whole table, within the limits, and notes on how it was read."""
    if not isinstance(source, Path):
        unused = ", ".join(option(key) for key in options.given() if declarations()[key].needs_file)
        ignored = warning(f"Ignored, as they apply only to files: {unused}.")
        return Table.from_frame(source), [ignored] if unused else []
    with open_table(source, options, expected, schema, limited=True) as reader:
        chunks, n_rows = [], 0
        for chunk in reader.chunks():
            chunks.append(chunk)
            n_rows += len(chunk)
            limits.check_size(n_rows, len(chunk.names))
        table = replace(
            chunks[0],
            cells=np.concatenate([chunk.cells for chunk in chunks]),
            lines=np.concatenate([chunk.lines for chunk in chunks]),
        )
        if any(chunk.weights is not None for chunk in chunks):
            weights = [np.ones(len(at)) if at.weights is None else at.weights for at in chunks]
            table = replace(table, weights=np.concatenate(weights, dtype=object))
        return table, reader.notes()


@contextmanager
def open_table(
    path: Path,
    options: TableOptions,
    expected: Collection[str],
    schema: Schema | None = None,
    limited: bool = False,
) -> Iterator["Reader"]:
    """`expected` are names of columns, which tell the sheet, separator and header apart."""
    if options.no_header and (options.header_line or options.header_rows):
        raise InputError(
            f"{option('no_header')} cannot be combined with {option('header_line')} or "
            f"{option('header_rows')}."
        )
    with open_grid(path, options, () if options.no_header else expected, limited) as grid:
        reader = Reader(path.name, grid, options, expected, schema)
        if limited:
            limits.check_size(grid.n_records - reader.n_lines_above, len(reader.header.names))
        yield reader


class Reader:
    """The rows below a header. With `schema`, a table without one has the columns of training."""

    def __init__(
        self,
        name: str,
        grid: Grid,
        options: TableOptions,
        expected: Collection[str],
        schema: Schema | None = None,
    ) -> None:
        self._name, self._grid = name, grid
        self.usual_mark = grid.decimal
        self.sheet_rows = grid.sheet_rows
        self._skipped = set(options.skip_lines)
        self._may_pad = grid.separator is None or options.pad_rows
        self._omitted: dict[str, tuple[int, str]] = {}  # how many lines or cells, and the first
        self._body = self._filled(grid.records)
        if grid.headings is None:
            self._layout = self._find_layout(options, expected, schema)
            self.n_lines_above = max((line for line, _ in self._layout.rows), default=0)
        else:
            self._layout = Layout(grid.headings)
            self.n_lines_above = len(grid.headings) + 2 if grid.separator else 0
        if not self._layout.headings:
            raise InputError(f"{name} has no columns.")
        self.header = Header(self._layout.headings, self._layout.advice)
        self._n_named = span(self.header.names)

    def chunks(self, most_rows: int = CHUNK_CELLS) -> Iterator[Table]:
        grid = self._grid
        rows = self._body if grid.headings and not grid.separator else self._rows()
        size = max(min(CHUNK_CELLS // len(self.header.names), most_rows), 1)
        batch = list(islice(rows, size))
        if not batch:
            below = f" below its header, line {self.n_lines_above}" if self._layout.rows else ""
            raise InputError(f"{self._name} has no rows{below}.")
        while batch:
            lines, cells = zip(*batch, strict=True)
            weights = [grid.weights.pop(line, 1) for line in lines] if grid.weights else None
            yield Table(
                self.header,
                np.array(cells, dtype=object),
                np.array(lines),
                grid.decimal,
                grid.line_word,
                None if weights is None else np.array(weights, dtype=object),
                grid.letters,
                has_header=bool(grid.headings or self._layout.rows),
            )
            batch = list(islice(rows, size))

    def notes(self) -> list[Message]:
        form, lines = list(self._grid.form), [line for line, _ in self._layout.rows]
        if len(lines) > 1:
            form.append(f"header on lines {lines[0]} to {lines[-1]} (see {option('header_rows')})")
        elif not self._grid.headings:
            form.append(f"header on line {lines[0]}" if lines else "no header")
        notes = [f"Read {self._name}: {', '.join(form)}."]
        if self._layout.has_row_names:
            notes.append("The header is one name short: the first column is taken for row names.")
        pairs = zip(self.header.names, self.header.headings, strict=True)
        if repeats := [name for name, heading in pairs if name != heading.name]:
            notes.append(f"Numbered, since a name is repeated: {listing(repeats, 5)}.")
        for reason, (count, first) in self._omitted.items():
            notes.append(f"{reason}: {first}{f' and {count - 1:,} more' if count > 1 else ''}.")
        return [*map(note, notes), *map(warning, self._grid.warnings)]

    def _find_layout(
        self, options: TableOptions, expected: Collection[str], schema: Schema | None
    ) -> Layout:
        stated = options.header_line
        head = head_of(record for record in self._body if not self._above(record, stated))
        if not head:
            raise InputError(f"{self._name} is empty{f' from line {stated} on' if stated else ''}.")
        if stated and stated != head[0][0]:
            raise InputError(f"The line of {option('header_line', stated)} holds no names.")
        if schema and _is_headless(head[0][1], options, schema):
            layout = numbered_layout(head, self._grid)
            layout.headings = list(map(Heading, schema.names_for(len(layout.headings))))
        else:
            layout = find_layout(head, self._grid, options, expected)
        if layout.rows:
            head = [record for record in head if not self._above(record, layout.rows[0][0])]
        self._body = chain(head[len(layout.rows) :], self._body)
        return layout

    def _omit(self, reason: str, line: int, place: str = "") -> None:
        count, first = self._omitted.get(reason, (0, ""))
        first = first or place or f"{self._grid.line_word.lower()} {line}"
        self._omitted[reason] = count + 1, first

    def _filled(self, records: Iterator[Record]) -> Iterator[Record]:
        for line, cells in records:
            if line in self._skipped:
                self._omit("Skipped as asked", line)
            elif self._grid.headings or not is_empty(cells):
                yield line, cells
            elif len(cells) > 1:
                self._omit("Skipped as empty", line)

    def _above(self, record: Record, header_line: int | None) -> bool:
        if is_above := record[0] < (header_line or 0):
            self._omit("Skipped above the header", record[0])
        return is_above

    def _rows(self) -> Iterator[Record]:
        width, n_named = len(self.header.names), self._n_named
        header_rows = [padded(cells, width) for _, cells in self._layout.rows]
        # Under names such as 1, 2, 3, an equal row is data.
        header_rows = [row for row in header_rows if not all(map(is_number, filter(None, row)))]
        footnotes: list[Record] = []  # lone cells, which are rows after all if more rows follow
        for record in self._body:
            line, cells = record
            if len(cells) > n_named and is_empty(cells[:n_named]):
                self._leave_out(line, cells, n_named)
                continue
            if self._may_be_footnote(cells) and len(footnotes) < 20:
                footnotes.append(record)
                continue
            if footnotes:
                yield from map(self._fitted, footnotes)
                footnotes.clear()
            if len(cells) != width:
                record = self._fitted(record)
            if record[1] in header_rows:
                self._omit("Skipped as a repeat of the header", line)
            else:
                yield record
        for line, _ in footnotes:
            self._omit("Skipped as a footnote", line)

    def _may_be_footnote(self, cells: Sequence[Cell]) -> bool:
        """Whether only the first cell is filled, and the row is short or reads like a comment."""
        if self._n_named == 1 or any(cells[1:]) or span(cells) > 1:
            return False
        is_cut_short = len(cells) == 1 and not self._may_pad
        return is_cut_short or (self._n_named > 2 and _COMMENT.search(tidy(cells[0])) is not None)

    def _fitted(self, record: Record) -> Record:
        """A row of another length than the header, cut or padded if that loses nothing."""
        line, cells = record
        names = self.header.names
        lengths = f"Line {line} has {counted(len(cells), 'cell')}, but the header has {len(names)}."
        if not self._layout.rows and not self._grid.headings:
            lengths = lengths.replace("the header", "the first row")
        if not is_empty(cells[len(names) :]):
            if not self._layout.is_cut:
                raise InputError(
                    f"{lengths} A value that holds the separator needs quotes around it. Correct "
                    f"the line, leave it out with {self._skipping(line)}, or check "
                    f"{option('separator')} and {option('header_line')}."
                )
            self._leave_out(line, cells, len(names))
        elif len(cells) < self._n_named and not self._may_pad:
            raise InputError(
                f"{lengths} If column {quote(names[len(cells)])} and those after it are just "
                f"blank, give {option('pad_rows', True)}. Or leave the line out with "
                f"{self._skipping(line)}."
            )
        return line, padded(cells, len(names))

    def _skipping(self, first: int) -> str:
        """The option that skips this line, and the later ones that do not fit either."""
        width = len(self.header.names)
        later = [
            line
            for line, cells in islice(self._body, LINES_LOOKED_AHEAD)
            if not is_empty(cells[width:]) or (1 < len(cells) < self._n_named and not self._may_pad)
        ]
        if len(later) > 30:  # then skipping is no remedy
            return f"{option('skip_lines', [first])} ({len(later):,} later lines do not fit either)"
        others = " (the later ones do not fit either)" if later else ""
        return option("skip_lines", [*sorted(self._skipped), first, *later]) + others

    def _leave_out(self, line: int, cells: Sequence[Cell], start: int) -> None:
        letters = self._grid.letters
        for at in filled(cells[start:]):
            cell = f"cell {letters[start + at]}{line}" if letters else f"line {line}"
            place = f"{cell} ({quote(shortened(cells[start + at]))})"
            self._omit("Left out, to the right of the table", line, place)


def _is_headless(first: Sequence[Cell], options: TableOptions, schema: Schema) -> bool:
    """A model of a table without a header expects none, unless the first row is 1, 2, 3."""
    if options.no_header:
        return True
    is_named = {record.name for record in schema.columns} <= set(map(tidy, first))
    is_stated = options.header_line or options.header_rows
    in_order = [name for name in map(tidy, first) if name in schema.names]
    return not (
        schema.has_header or is_stated or (is_named and in_order == sorted(set(in_order), key=int))
    )


def totals_line(table: Table) -> int | None:
    """The line of the last row, if a word that no other row has there calls it a total."""
    if not len(table) or not (positions := filled(table.cells[-1].tolist())):
        return None
    labels = table.cells[:, positions[0]]
    is_total = _TOTAL.fullmatch(tidy(labels[-1])) and (labels == labels[-1]).sum() == 1
    return int(table.lines[-1]) if is_total else None
