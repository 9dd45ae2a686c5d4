"""Applying a model's records to new rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array
from ordlab.data.encode import Encoder
from ordlab.data.tables.cells import counted, folded, listing, nearest, quote, tidy
from ordlab.data.tables.columns.roles import MissingCodes
from ordlab.data.tables.columns.table import RawColumn, Table
from ordlab.data.tables.numerals import parse
from ordlab.data.tables.problems import Problems, TextAmongNumbers
from ordlab.data.tables.record import ColumnRecord, Schema
from ordlab.data.tables.values.convert import Converted, convert
from ordlab.data.tables.values.levels import labels_or_codes
from ordlab.data.tables.values.numbers import DecimalMarks, Numbers, doubt, doubtful
from ordlab.data.tables.values.subjects import Carrier
from ordlab.errors import InputError
from ordlab.messages import Message, note, warning
from ordlab.options.table import TableOptions

# So many standard deviations from the training mean suggest another unit or decimal mark.
FAR = 20

# Values are cut off here, or methods that compute in single precision could overflow.
FARTHEST = 1e6

UNSEEN = "is a category that training did not see, and is imputed like a missing value"
UNSEEN_OPTION = "selects an option that training did not see, which is ignored"
NOT_A_NUMBER = "is not a number, and counts as missing"
NO_INPUT = "has no value that the model can use, so its prediction means nothing"
FAR_OUT = "is far outside the training values"


class Aligner:
    """Reads a table chunk by chunk, and remembers what to warn about.

    `options` is None if the caller accepts none, so that no advice names one.
    """

    def __init__(
        self, schema: Schema, encoder: Encoder, options: TableOptions | None, usual_mark: str | None
    ) -> None:
        self._schema, self._encoder, self._options = schema, encoder, options or TableOptions()
        self._has_options = options is not None
        self._slices = encoder.slices
        # For each column and problem: where it first occurs, and in how many rows.
        self._first: dict[tuple[str, str], str] = {}
        self._n_rows: Counter[tuple[str, str]] = Counter()
        self._holds: dict[str, Literal["labels", "codes"]] = {}
        self._carrier = Carrier()
        self.marks = DecimalMarks(self._options.decimal, usual_mark)
        self.records: dict[int, ColumnRecord] = {}  # by position in the table, once one is read
        self.marks_used: set[str] = set()
        self.n_missing = 0

    def read(self, table: Table) -> pd.DataFrame:
        """The model's inputs, typed as those of training."""
        table = self.carried(table)
        columns = [(record, table.column(at)) for at, record in self.records.items()]
        self.marks.observe(column for record, column in columns if record.kind == "numbers")
        values: dict[str, Any] = {}
        is_useless = np.ones(len(table), dtype=bool)
        problems, read = Problems(*["numeric"] * self._has_options), []
        for record, column in columns:
            with problems.gathered():
                read.append(self._convert(record, column.calculated()))
        problems.raise_all()
        for (record, column), converted in zip(columns, read, strict=True):
            values |= converted.inputs
            is_missing = np.asarray(pd.isna(next(iter(converted.inputs.values()))))
            self.n_missing += int(is_missing.sum())
            is_useless &= is_missing | (
                converted.is_foreign[column.codes] & (record.kind != "ticks")
            )
        if len(useless := np.flatnonzero(is_useless)):
            self._first.setdefault(("", NO_INPUT), f"{table.line_word} {table.lines[useless[0]]}")
            self._n_rows["", NO_INPUT] += len(useless)
        return pd.DataFrame(values)

    def carried(self, table: Table) -> Table:
        """With each subject's values on all its rows, in the columns where training did that."""
        self.records = self.records or self._locate(table)
        positions = [at for at, record in self.records.items() if record.is_carried]
        stated = self._options.group
        name = self._schema.scoring.get("group", "") if stated is None else stated
        groups = table.header.positions(name) if positions else []
        return self._carrier.filled(table, groups[0], positions) if groups else table

    def settled(self, record: ColumnRecord, column: RawColumn) -> RawColumn:
        """The column, knowing whether it holds labels or codes. That stays so for later chunks."""
        if record.name not in self._holds and (
            holds := labels_or_codes(record, column, self._options.labelled_as, self._has_options)
        ):
            self._holds[record.name] = holds
        return replace(column, holds=self._holds.get(record.name))

    def warnings(self) -> list[Message]:
        coded = [name for name, holds in self._holds.items() if holds == "codes"]
        found = [note(f"Read as codes, and not as labels: {listing(coded)}.")] if coded else []
        for (name, problem), first in self._first.items():
            rows = counted(self._n_rows[name, problem], "such row")
            found.append(warning(f"{first} {problem} ({rows}).", kind=problem, column=name))
        return folded(found)

    def _locate(self, table: Table) -> dict[int, ColumnRecord]:
        """Each record, with what the options add to it, at the position of its column."""
        header, schema = table.header, self._schema
        found: dict[int, ColumnRecord] = {}
        exact = set(header.names)
        # Exact names go first: "dose" must not take the column of "Dose".
        for record in sorted(schema.columns, key=lambda record: record.name not in exact):
            positions = [at for at in header.positions(record.name) if at not in found]
            if len(positions) > 1 and f"{record.name} (2)" not in schema.names:
                raise InputError(
                    f"Columns {positions[0] + 1} and {positions[1] + 1} are both called "
                    f"{quote(record.name)}. Rename one of them."
                )
            if positions:
                found[positions[0]] = record
        place = {record.name: at for at, record in found.items()}
        if absent := [record.name for record in schema.columns if record.name not in place]:
            spare = [name for at, name in enumerate(table.names) if at not in found]
            raise InputError(
                f"The table lacks {counted(len(absent), 'column')} that the model needs: "
                f"{listing(absent, 30)}.{_renaming_advice(absent, spare)}{header.advice}"
            )
        codes = MissingCodes(table, self._options, schema.names)
        lenient = {at for name in self._options.numeric for at in header.positions(name)}
        return {
            (at := place[record.name]): replace(
                record,
                missing=record.missing + codes.of(at),
                is_lenient=record.is_lenient or at in lenient,
            )
            for record in schema.columns
        }

    def _convert(self, record: ColumnRecord, column: RawColumn) -> Converted:
        if record.kind == "text":
            return convert(record, column)
        if record.kind != "numbers":
            converted = convert(record, self.settled(record, column))
            problem = UNSEEN_OPTION if record.kind == "ticks" else UNSEEN
            self._notice(column, converted.is_foreign, problem)
            return converted
        mark = mark_for_new_rows(record, column, self.marks, self._has_options)
        self.marks_used.add(mark)
        converted = convert(record, column, mark)
        if converted.is_foreign.any() and not record.is_lenient:
            unit = f" in {record.unit}" if record.unit else ""
            raise TextAmongNumbers(
                f"{column.first(converted.is_foreign)} is not a number{unit}, as it was in "
                "training.",
                column.name,
                [tidy(column.distinct[at]) for at in np.flatnonzero(converted.is_foreign)],
            )
        if converted.numbers:
            self._check_numbers(record, column, converted.numbers)
        return converted

    def _check_numbers(self, record: ColumnRecord, column: RawColumn, numbers: Numbers) -> None:
        self._notice(column, numbers.is_text, NOT_A_NUMBER)
        if numbers.unit and not record.unit:
            problem = f"is read as a number in {quote(numbers.unit)}; training named no unit"
            self._notice(column, ~np.isnan(numbers.values), problem)
        at, values = self._slices[record.name].start, numbers.values
        is_far = np.abs(values - self._encoder.mean[at]) > FAR * self._encoder.scale[at]
        is_far |= record.has_labelled_points  # "9 - Don't know" is near, but off the scale
        if record.bounds:
            is_far &= (values < record.bounds[0]) | (values > record.bounds[1])
        self._notice(column, is_far, FAR_OUT)

    def _notice(self, column: RawColumn, flagged: Array, problem: str) -> None:
        if flagged.any():
            self._first.setdefault((column.name, problem), column.first(flagged))
            self._n_rows[column.name, problem] += int(column.counts[flagged].sum())


def _renaming_advice(absent: Iterable[str], spare: list[str]) -> str:
    pairs = ((name, nearest(name, spare)) for name in list(absent)[:30])
    return next(
        (f" If {quote(near)} is {quote(name)}, rename it." for name, near in pairs if near), ""
    )


def mark_for_new_rows(
    record: ColumnRecord, column: RawColumn, marks: DecimalMarks, has_options: bool = True
) -> str:
    """The decimal mark of a later table, which may have been saved in another country.

    A number such as 8.500 is read as in training, unless the file shows the other mark and the
    number then has the size that it had in training. If neither settles it, the reading stops.
    """
    shown = marks.evident.get(column.name)
    if marks.stated:
        return marks.stated
    if (written := marks.known(column)) and record.mark in (written, None):
        return written
    flagged = doubtful(column)
    if not flagged.any():
        return shown or record.mark or "."
    cells = [str(column.distinct[at]) for at in np.flatnonzero(flagged)]
    usual = None if any("," in cell for cell in cells) else marks.usual
    remembered = record.mark if record.had_doubtful else None
    backed = [mark for mark in (shown, remembered, marks.agreed, record.mark, usual) if mark]
    if fitting := _mark_that_fits(cells, record.magnitudes):
        backed = [mark for mark in backed if mark == fitting]
    elif shown and remembered and shown != remembered:
        backed = []
    if not backed:
        raise doubt(column, flagged, has_options)
    return backed[0]


def _mark_that_fits(cells: list[str], magnitudes: tuple[float, float] | None) -> str | None:
    """The mark under which the cells lie clearly nearer to the numbers of training."""
    if magnitudes is None:
        return None
    misses = {}
    for mark in ".,":
        powers = np.log10([abs(parse(cell, mark)[0]) for cell in cells[:1000]])
        misses[mark] = np.abs(powers - powers.clip(*magnitudes)).mean()
    return min(misses, key=misses.__getitem__) if abs(misses["."] - misses[","]) > 1 else None
