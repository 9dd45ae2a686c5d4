"""A user's table as the regression reads it: each number in the unit that the file shows."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ordlab.data.dataset import Dataset
from ordlab.data.prepare import prepare_table
from ordlab.data.tables.cells import listing
from ordlab.data.tables.record import Schema
from ordlab.messages import note
from ordlab.options.table import TableOptions

PERCENT = "%"


def regression_table(source: Path | pd.DataFrame, options: TableOptions) -> tuple[Dataset, Schema]:
    data, schema = prepare_table(source, options, "odds")
    notes = [each for each in data.notes if each.kind != f"unit {PERCENT}"]
    if names := _percentages(schema):
        notes.append(note(f"In percentage points, so that 45% is 45: {listing(names)}."))
    return replace(data, inputs=_in_points(data.inputs, schema), notes=notes), schema


def units_of(schema: Schema) -> dict[str, str]:
    return {record.name: record.unit for record in schema.columns if record.unit}


def _percentages(schema: Schema) -> list[str]:
    return [name for name, unit in units_of(schema).items() if unit == PERCENT]


def _in_points(inputs: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The reader gives 45% as 0.45. Rounding undoes the error of that division."""
    return inputs.assign(**{name: (inputs[name] * 100).round(12) for name in _percentages(schema)})
