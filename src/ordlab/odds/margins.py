"""The tables of mean probabilities, marginal effects and expected grades, with their intervals."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats
from ordlab.odds.effects import Effects, Mean, partner_values, within_text
from ordlab.odds.equation import Equation

FIGURES = ["estimate", "standard_error", "low", "high"]


class Margins(NamedTuple):
    """`OddsRatios` describes each."""

    effects: pd.DataFrame
    probabilities: pd.DataFrame
    margins: pd.DataFrame
    expected_grade: pd.DataFrame
    expected_margins: pd.DataFrame


def margins_of(effects: Effects, columns: Iterable[str]) -> Margins:
    design, equation = effects.design, effects.equation
    grades, scores = design.sample.grades, grade_scores(design.sample.data.grades)
    scale = np.array([scores[grade] for grade in grades])
    overall: dict[tuple[str, Any], Floats] = {}
    shares, changes, expected, expected_changes = [], [], [], []
    for column in columns:
        # A standard error that cannot be trusted is blank here too.
        blank = 1.0 if effects.has_error(column) else np.nan
        for within in [{}, *filter(None, partner_values(design, column))]:
            means = effects.at_values(column, within)
            for value, mean in means.items():
                where = (column, value, within_text(within))
                rows = _figures(equation, mean, blank, is_share=True)
                shares += [(*where, grade, *row) for grade, row in zip(grades, rows, strict=True)]
                expected.append((*where, *_figures(equation, _on(scale, mean), blank)[0]))
            if within:
                continue
            overall |= {(column, value): mean.values for value, mean in means.items()}
            for level, mean in effects.changes(column, means).items():
                rows, term = _figures(equation, mean, blank), (column, level)
                changes += [(*term, grade, *row) for grade, row in zip(grades, rows, strict=True)]
                expected_changes.append((*term, *_figures(equation, _on(scale, mean), blank)[0]))
    index = pd.MultiIndex.from_tuples(list(overall), names=["column", "value"])
    return Margins(
        pd.DataFrame(list(overall.values()), index, grades),
        pd.DataFrame(shares, columns=["column", "value", "within", "grade", *FIGURES]),
        pd.DataFrame(changes, columns=["column", "level", "grade", *FIGURES]),
        pd.DataFrame(expected, columns=["column", "value", "within", *FIGURES]),
        pd.DataFrame(expected_changes, columns=["column", "level", *FIGURES]),
    )


def grade_scores(grades: list[str]) -> dict[str, float]:
    """Grades that are rising numbers count as themselves, and any others as 1, 2, 3 and so on."""
    numbers = np.asarray(pd.to_numeric(grades, errors="coerce"), dtype=float)
    scores = numbers if (np.diff(numbers) > 0).all() else np.arange(1.0, len(grades) + 1)
    return dict(zip(grades, scores.tolist(), strict=True))


def _on(scale: Floats, mean: Mean) -> Mean:
    """The expected grade, in place of each grade's probability."""
    return Mean(scale[None] @ mean.values, scale[None] @ mean.gradients)


def _figures(equation: Equation, mean: Mean, blank: float, is_share: bool = False) -> list[Any]:
    errors = np.where(np.isnan(mean.values), np.nan, blank * equation.errors(mean.gradients))
    margins = equation.critical * errors
    limits: tuple[Floats, Floats] = mean.values - margins, mean.values + margins
    if is_share:
        limits = equation.share_limits(mean.values, errors)
    return list(np.transpose([mean.values, errors, *limits]).tolist())
