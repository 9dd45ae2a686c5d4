"""Odds ratios for a column with several terms: within its partners' levels, or on a curve."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ordlab.odds.coding import quantiles
from ordlab.odds.design import Design
from ordlab.odds.effects import Effects, partner_values, value_text, values_to_show, within_text
from ordlab.odds.estimates import (
    FEW_CLUSTERS,
    IMPRECISE,
    LARGEST_COEFFICIENT,
    WIDEST_ERROR,
    Estimates,
)
from ordlab.odds.terms import matrix_of

# The values of a number that are compared with its median, where its effect is a curve.
PERCENTILES = np.array([10, 25, 75, 90])
UNDETERMINED = "separation, or no such rows"


def contrasts_of(estimates: Estimates, effects: Effects, per: Mapping[str, float]) -> pd.DataFrame:
    design, equation, rows, lines, notes = estimates.design, effects.equation, [], [], []
    for column in (name for name in effects.columns if not design.is_plain(name)):
        aboves = design.sample.grades[:-1] if column in design.freed else [""]
        for names, difference in _differences(design, column, per):
            is_known = equation.is_known(difference[None], constant=0)[0]
            for threshold, above in enumerate(aboves):
                line = np.zeros(len(equation.parameters))
                line[design.places[threshold, :-1]] = difference[equation.kept]
                rows.append(names | {"above": above})
                lines.append(line if is_known[threshold] else line * np.nan)
                notes.append(FEW_CLUSTERS if line[equation.unsound].any() else "")
    matrix = np.reshape(lines, (len(rows), len(equation.parameters)))
    coefficients = matrix @ equation.parameters
    errors = np.where(np.array(notes, dtype=str) == "", equation.errors(matrix), np.nan)
    is_step = np.array([not row["level"] for row in rows], dtype=bool)  # of any size
    is_vast = ~is_step & ((np.abs(coefficients) > LARGEST_COEFFICIENT) | (errors > WIDEST_ERROR))
    reasons = np.select([np.isnan(coefficients), is_vast], [UNDETERMINED, IMPRECISE], notes or "")
    limits = coefficients + np.outer([-1, 1], equation.critical * errors)
    table = pd.DataFrame(rows, columns=["column", "level", "reference", "per", "within", "above"])
    table = table.assign(**estimates.figures(coefficients, errors, limits, reasons))
    return table if design.freed else table.drop(columns="above")


def _differences(
    design: Design, column: str, per: Mapping[str, float]
) -> Iterator[tuple[dict[str, Any], Any]]:
    """What is compared, and by how much each of the design's terms then differs."""
    moved = [at for at, term in enumerate(design.moving_terms) if column in term.columns]
    terms = [design.moving_terms[at] for at in moved]
    for within in partner_values(design, column):
        for base, value, increment in _pairs(design, column, per):
            before, after = (matrix_of(terms, within | {column: at}, 1)[0] for at in (base, value))
            if (after == before).all():  # as on one side of a step
                continue
            difference = np.zeros(len(design.all_terms))
            difference[moved] = after - before
            names = {"level": value_text(value), "reference": value_text(base)}
            if not np.isnan(increment):
                names = dict.fromkeys(names, "")
            where = {"per": increment, "within": within_text(within)}
            yield {"column": column, **names, **where}, difference


def _pairs(design: Design, column: str, per: Mapping[str, float]) -> list[tuple[Any, Any, float]]:
    """The two values of each comparison, and their distance if only that matters."""
    sample = design.sample
    if column in design.levels or (column in sample.two_values and column not in per):
        values = values_to_show(design, column, PERCENTILES)
        base = design.references.get(column, values[0])
        return [(base, value, np.nan) for value in values if value != base]
    median = float(quantiles(sample.arrays[column], 0.5, sample.sampling.weights))
    uses = [[at for at in term.parts if column in at.columns] for term in design.moving_terms]
    if max(map(len, uses)) == 1 and all(
        part.function is None or part.function.is_linear_in(column) for at in uses for part in at
    ):
        return [(median, median + per.get(column, 1.0), per.get(column, 1.0))]
    values = values_to_show(design, column, PERCENTILES)
    return [(median, value, np.nan) for value in values if value != median]
