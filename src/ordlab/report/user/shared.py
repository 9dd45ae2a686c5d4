"""Tables and findings that the pages about a user's table share."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.data.dataset import Dataset
from ordlab.messages import Message
from ordlab.report.engine.items import Figure, Finding, Number, Row, Section, Table
from ordlab.report.engine.wording import count
from ordlab.report.user.plots import draw_confusions


def warnings_section(messages: Iterable[Message], suffix: str = "") -> Section:
    findings = [Finding(each.statement, "caution", each.advice) for each in messages if each.warns]
    return Section(f"Warnings{suffix}", findings=findings)


def matrix_rows(grades: list[str], matrix: Floats, group: str, style: str) -> list[Row]:
    """A row for each true grade, and under the heading `group` a column for each predicted one."""
    return [
        {
            "True grade": grade,
            **{(group, name): Number(n, style=style) for name, n in zip(grades, line, strict=True)},
        }
        for grade, line in zip(grades, matrix.tolist(), strict=True)
    ]


def reading_table(data: Dataset, folder: str) -> Table:
    notes: list[Row] = [{"Note": str(note)} for note in data.notes]
    caption = "What was inferred while the file was read."
    return Table(f"{folder}/reading", "How the table was read", caption, notes)


def hardest_grade(
    grades: list[str], errors: Floats, margins: Floats, n_rows: int, predicted: Floats, status: str
) -> Finding:
    """Name the grade with the largest error, if that clearly exceeds every other grade's.

    `margins` are half the widths of the errors' confidence intervals, or NaN for too few rows.
    `n_rows` and `predicted`, a row of the confusion matrix, are those of the largest error.
    """
    rank = int(np.nanargmax(errors))
    others = np.flatnonzero(~np.isnan(errors) & (np.arange(len(grades)) != rank))
    leads, needed = errors[rank] - errors[others], np.hypot(margins[rank], margins[others])
    mistaken = int(np.argmax(np.where(np.arange(len(grades)) == rank, -1, predicted)))
    evidence = (
        f"The table has {count(n_rows, 'such row')}. They are off by {errors[rank]:.2f} grades on "
        f"average, the recall is {predicted[rank] / predicted.sum():.0%}, and the commonest "
        f'mistake is "{grades[mistaken]}".'
    )
    if len(others) and (leads > needed).all():
        return Finding(f'It does worst on the grade "{grades[rank]}".', status, evidence)
    evidence = f'On these rows its error is largest for "{grades[rank]}". {evidence}'
    if (leads <= needed).any():
        return Finding("No single grade is clearly the hardest for it.", "not clearly", evidence)
    return Finding("Some grades have too few rows to tell which is hardest.", "untested", evidence)


def confusion_figure(
    folder: str, shares: dict[str, Floats], grades: list[str], rows: str
) -> Figure:
    """A panel for each confusion matrix in `shares`. `rows` says which rows they count."""
    columns = min(len(shares), 3 if len(grades) > 6 or len(shares) in (5, 6, 9) else 4)
    side = (
        min(10 / columns, 2.0 + 0.16 * len(grades))
        if columns > 1
        else min(2.6 + len(grades) / 4, 8)
    )
    return Figure(
        f"{folder}/confusions",
        "Confusion matrices" if columns > 1 else "Confusion matrix",
        f"Per cent of the {rows} of each true grade. Each row adds to 100.",
        partial(draw_confusions, shares=shares, grades=grades, columns=columns),
        (0.8 + side * columns, 0.5 + 0.95 * side * -(-len(shares) // columns)),
    )
