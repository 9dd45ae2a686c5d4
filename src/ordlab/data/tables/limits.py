"""How large a table may be. `predict` streams its rows, so it takes any number of them."""

from ordlab.errors import InputError

ROWS = 2_000_000
COLUMNS = 5_000
CELLS = 40_000_000
CATEGORIES = 1_000
GRADES = 100
FOLDS = 100

# After each category has become a column of its own.
ENCODED_COLUMNS = 5_000
ENCODED_CELLS = 200_000_000


def check_limit(count: int, limit: int, what: str, remedy: str) -> None:
    if count > limit:
        raise InputError(f"There are more than {limit:,} {what}, which is the limit. {remedy}")


def check_width(n_columns: int) -> None:
    check_limit(n_columns, COLUMNS, "columns", "Keep those that matter.")


def check_size(n_rows: int, n_columns: int = 1) -> None:
    check_limit(n_rows, ROWS, "rows", "Train on a sample of them.")
    check_limit(n_rows * n_columns, CELLS, "cells", "Train on fewer rows or columns.")


def check_sheet(n_cells: int) -> None:
    """A workbook is not streamed, so this holds for `predict` too."""
    check_limit(n_cells, CELLS, "cells in the sheet", "Use fewer rows or columns, or a CSV file.")
