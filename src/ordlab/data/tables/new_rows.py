"""Reading a new table as a model's training table was read."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.tables.cells import MISSING, counted, quote
from ordlab.data.tables.columns.reader import Reader, open_table, read_table, totals_line
from ordlab.data.tables.columns.roles import MissingCodes
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.inference import kinds
from ordlab.data.tables.inference.grades import ranks_of
from ordlab.data.tables.inference.inputs import Inputs, bare_record
from ordlab.data.tables.record import Schema
from ordlab.data.tables.rows import scale_note, weighted_rows
from ordlab.data.tables.values.align import Aligner, mark_for_new_rows
from ordlab.data.tables.values.design import required_codes
from ordlab.errors import InputError
from ordlab.messages import Message, note, option, warning, warnings_last
from ordlab.options.table import TableOptions


class NewRows:
    def __init__(self, reader: Reader, aligner: Aligner, target: str) -> None:
        self._reader, self._aligner, self._target = reader, aligner, target
        self._totals: int | None = None
        self.sheet_rows = reader.sheet_rows

    def chunks(self, most_rows: int) -> Iterator[tuple[Table, pd.DataFrame]]:
        """Each chunk's cells, to be written out again, and the model's inputs."""
        for chunk in self._reader.chunks(most_rows):
            self._totals = totals_line(chunk)
            inputs = self._aligner.read(chunk)
            yield self._for_output(chunk), inputs

    def notes(self) -> list[Message]:
        notes = self._reader.notes() + self._aligner.warnings()
        if self._totals:
            text = f"Line {self._totals} looks like a row of totals, but got a prediction."
            notes.append(warning(text))
        if count := self._aligner.n_missing:
            notes.append(note(f"Imputed {counted(count, 'missing value')}, as in training."))
        return warnings_last(notes)

    def _for_output(self, chunk: Table) -> Table:
        """With the kind of each column that the model reads or predicts, and the decimal mark."""
        read_as = dict.fromkeys(chunk.header.positions(self._target), "categories")
        read_as |= {at: record.kind for at, record in self._aligner.records.items()}
        marks = self._aligner.marks_used
        mark = None if len(marks) > 1 else next(iter(marks), chunk.decimal)
        return replace(chunk, decimal=mark, read_as=read_as)


@contextmanager
def open_new_rows(
    path: Path, schema: Schema, encoder: Encoder, options: TableOptions
) -> Iterator[NewRows]:
    with open_table(path, options, [record.name for record in schema.columns], schema) as reader:
        aligner = Aligner(schema, encoder, options, reader.usual_mark)
        yield NewRows(reader, aligner, schema.target.name)


def load_labelled(
    source: Path | pd.DataFrame, schema: Schema, encoder: Encoder, options: TableOptions
) -> Dataset:
    """New rows with their true grades, on the scale of training."""
    name = schema.target.name if options.target is None else options.target
    expected = [str(name), *(record.name for record in schema.columns)]
    table, notes = read_table(source, options, expected, schema)
    at = table.header.find_one(name, option("target"))
    codes = MissingCodes(table, options, schema.names)
    position, scoring_notes = _scoring_columns(table, schema, options)
    record = replace(schema.target, missing=schema.target.missing + codes.of(at))
    aligner = Aligner(schema, encoder, options, table.decimal)

    weight = position.get("weight")
    kind = options.weight_kind or _stored_weight_kind(schema, table, weight)
    rows = weighted_rows(aligner.carried(table), at, record, weight, aligner.marks, kind)
    column, mark = aligner.settled(record, rows.table.column(at)), None
    if record.kind == "numbers":
        aligner.marks.observe([column])
        mark = mark_for_new_rows(record, column, aligner.marks)
    ranks = ranks_of(record, column, mark, "")
    rows, ranks = rows.keeping(ranks >= 0, "with no grade"), ranks[ranks >= 0]
    if not len(ranks):
        raise InputError(f"No row has a grade in column {quote(column.name)}.")
    table = rows.table
    inputs = aligner.read(table)
    group = position.get("group")
    groups = None if group is None else required_codes(table.column(group), MISSING, "group")
    spare = _spare_columns(table, {at, *position.values(), *aligner.records}, aligner)
    notes += [scale_note(column.name, record.levels, ranks, rows), *rows.notes, *scoring_notes]
    return replace(
        rows.dataset(inputs, ranks, record.levels, column.name),
        groups=groups,
        notes=warnings_last(notes + aligner.warnings()),
        labels=schema.labels,
        dropped=spare.dropped,
        identifiers=spare.identifiers,
    )


def _scoring_columns(
    table: Table, schema: Schema, options: TableOptions
) -> tuple[dict[str, int], list[Message]]:
    """Where the weights and the groups are: as the options say, or else as in training."""
    position: dict[str, int] = {}
    notes = []
    for role in ("group", "weight"):
        if (stated := getattr(options, role)) is not None:
            position[role] = table.header.find_one(stated, option(role))
        elif (name := schema.scoring.get(role)) is None:
            continue
        elif len(found := table.header.positions(name)) == 1 and _is_usable(table, role, found[0]):
            position[role] = found[0]
            notes.append(note(f"As in training: {option(role, name)}."))
        else:
            statement = (
                f"Training had {option(role, name)}, but this table has no such {role}s, so each "
                "row counts once and on its own."
            )
            notes.append(warning(statement, f"Name another column in {option(role)}."))
    return position, notes


def _stored_weight_kind(schema: Schema, table: Table, weight: int | None) -> str | None:
    """That of training, unless it was inferred from another column than this one."""
    inferred_from = schema.scoring.get("weight_kind_of")
    if weight is None or inferred_from is None or weight in table.header.positions(inferred_from):
        return schema.scoring.get("weight_kind")
    return None


def _is_usable(table: Table, role: str, position: int) -> bool:
    """Groups are of no use if all rows are of one subject, but such rows can still be scored."""
    return role == "weight" or len(set(table.column(position).keys) - MISSING) > 1


def _spare_columns(table: Table, used: set[int], aligner: Aligner) -> Inputs:
    """Of the columns that the model does not read, those that may tell subjects apart."""
    spare, style = Inputs(), kinds.Style(aligner.marks, ())
    for at, name in enumerate(table.names):
        if name and at not in used:
            column, reason = table.column(at), ""
            with suppress(InputError):  # it is no input, so it may hold anything
                reason = kinds.infer(column, bare_record(table, at, []), style).dropped
            spare.drop(column, reason or "asked")
    return spare
