"""Reading a new file as a model's training table was read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.tables.align import Aligner
from ordlab.data.tables.cells import counted, missing_keys
from ordlab.data.tables.grades import grade_by_order
from ordlab.data.tables.load import Schema
from ordlab.data.tables.numbers import DecimalMarks
from ordlab.data.tables.reader import Options, Reader, open_table, read_table, totals_line
from ordlab.data.tables.splits import read_groups, read_weights
from ordlab.data.tables.table import Table


class NewRows:
    def __init__(self, reader: Reader, aligner: Aligner) -> None:
        self._reader, self._aligner = reader, aligner
        self._totals: int | None = None

    def chunks(self, most_rows: int) -> Iterator[tuple[Table, pd.DataFrame]]:
        """Each chunk's cells as they are written, and as the model's inputs."""
        for chunk in self._reader.chunks(most_rows):
            self._totals = totals_line(chunk)
            yield chunk, self._aligner.read(chunk)

    def notes(self) -> list[str]:
        notes = self._reader.notes() + [f"Warning: {text}" for text in self._aligner.warnings()]
        if self._totals:
            notes.append(
                f"Warning: Line {self._totals} looks like a row of totals, but got a prediction."
            )
        if count := self._aligner.n_missing:
            notes.append(f"Filled in {counted(count, 'missing value')}, as in training.")
        return notes


@contextmanager
def open_new_rows(
    path: Path, schema: Schema, encoder: Encoder, options: Options
) -> Iterator[NewRows]:
    with open_table(path, options, list(encoder.slices)) as reader:
        yield NewRows(reader, Aligner(schema, encoder, options, reader.usual_mark))


def load_labelled(
    path: Path | pd.DataFrame, schema: Schema, encoder: Encoder, options: Options
) -> Dataset:
    """New rows with their true grades, on the scale of training."""
    target = options.get("target", schema["target"])
    table, notes = (
        read_table(path, options, [target, *encoder.slices])
        if isinstance(path, Path)
        else (Table.from_frame(path), [])
    )
    missing = missing_keys([*schema["options"].get("missing", ()), *options.get("missing", ())])
    column = table.column(table.only(table.find(target, "--target")))
    ranks, grades = grade_by_order(column, schema["grades"], missing)
    table, ranks = table.rows(ranks >= 0), ranks[ranks >= 0]
    aligner = Aligner(schema, encoder, options, table.decimal)
    inputs = aligner.read(table)
    groups = weights = None
    if "group" in options:
        groups = read_groups(
            table.column(table.only(table.find(options["group"], "--group"))), missing
        )
    if "weight" in options:
        column = table.column(table.only(table.find(options["weight"], "--weight")))
        weights = read_weights(column, DecimalMarks(options.get("decimal"), table.decimal), missing)
    notes += [f"Warning: {text}" for text in aligner.warnings()]
    return Dataset(inputs, ranks, grades, target, groups, None, notes, weights, lines=table.lines)
