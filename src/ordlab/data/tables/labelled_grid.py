"""A small table of numbers with a name for each row and column, such as costs by grade."""

from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.data.tables.cells import missing_keys, tidy
from ordlab.data.tables.numbers import DecimalMarks, read_numbers
from ordlab.data.tables.reader import read_table
from ordlab.errors import InputError


def read_labelled_grid(path: Path, names: list[str]) -> pd.DataFrame:
    """The numbers under the header and beside the first column. `names` are the expected ones."""
    table, _ = read_table(path, {}, names)
    columns = [table.column(at) for at in range(1, len(table.names))]
    marks = DecimalMarks(None, table.decimal)
    marks.observe(columns)
    values = []
    for column in columns:
        numbers = read_numbers(column, marks.of(column), missing_keys())
        if numbers.is_text.any():
            raise InputError(f"{path.name}: {column.first(numbers.is_text)} is not a number.")
        values.append(numbers.values[column.codes])
    index = [tidy(cell) for cell in table.cells[:, 0]]
    return pd.DataFrame(np.transpose(values), index=index, columns=table.names[1:])
