"""A small table of numbers with a name for each row and column, such as costs by grade."""

from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.data.tables.cells import MISSING, tidy
from ordlab.data.tables.columns.reader import read_table
from ordlab.data.tables.formats.grid import is_empty
from ordlab.data.tables.values.numbers import MARKS, DecimalMarks, read_numbers
from ordlab.errors import InputError
from ordlab.options.table import TableOptions


def read_labelled_grid(path: Path, names: list[str], decimal: str | None) -> pd.DataFrame:
    """The numbers under the header and beside the first column. `names` are the expected ones.

    `decimal` was stated for another file, so it holds only where this one does not show its mark.
    """
    table, _ = read_table(path, TableOptions(header_rows=1), names)
    first, *others = (
        table.column(at)
        for at, name in enumerate(table.names)
        if name or not is_empty(table.cells[:, at].tolist())
    )
    columns = [column.calculated() for column in others if column.name]
    marks = DecimalMarks(None, table.decimal)
    marks.observe(columns)
    values = np.empty((len(table), len(columns)))
    for at, column in enumerate(columns):
        mark = marks.known(column) or (MARKS[decimal] if decimal else marks.of(column))
        numbers = read_numbers(column, mark, MISSING)
        if numbers.is_text.any():
            raise InputError(f"{path.name}: {column.first(numbers.is_text)} is not a number.")
        values[:, at] = numbers.values[column.codes]
    index = pd.Index([tidy(first.distinct[code]) for code in first.codes], name=first.name)
    return pd.DataFrame(values, index=index, columns=[column.heading.name for column in columns])
