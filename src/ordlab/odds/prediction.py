"""Probabilities for new rows, with confidence intervals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats
from ordlab.data.tables.cells import counted, listing, quote
from ordlab.messages import Message, option, warning
from ordlab.odds.equation import Equation
from ordlab.odds.table import Reading
from ordlab.odds.terms import Term, arrays_of, matrix_of


@dataclass(frozen=True)
class Predictor:
    """It is pickled with a result, and holds none of the table's rows."""

    reading: Reading
    terms: list[Term]
    levels: dict[str, list[str]]
    grades: list[str]
    equation: Equation

    def predict(self, frame: pd.DataFrame, interval: bool) -> tuple[pd.DataFrame, list[Message]]:
        inputs, messages = self.reading.new_rows(frame)
        is_usable, problems = self._usable(inputs)
        figures = np.full((3 if interval else 1, len(frame), len(self.grades)), np.nan)
        if is_usable.any():
            matrix = matrix_of(self.terms, arrays_of(inputs[is_usable]), is_usable.sum())
            matrix[~np.isfinite(matrix)] = np.nan
            figures[:, is_usable] = self._figures(matrix, interval)
        messages += problems + _warnings_on(figures[0][is_usable])
        if not interval:
            return pd.DataFrame(figures[0], frame.index, self.grades), messages
        long = {
            "row": frame.index.to_flat_index().repeat(len(self.grades)),
            "grade": self.grades * len(frame),
            **dict(zip(["estimate", "low", "high"], figures.reshape(3, -1), strict=True)),
        }
        return pd.DataFrame(long), messages

    def _usable(self, inputs: pd.DataFrame) -> tuple[Array, list[Message]]:
        is_usable, problems = np.ones(len(inputs), dtype=bool), []
        for name in dict.fromkeys(name for term in self.terms for name in term.columns):
            values = inputs[name]
            is_known = values.isin(self.levels[name]) if name in self.levels else values.notna()
            if not is_known.all():
                unseen = values[~is_known].dropna().unique()
                what = f"missing, or a level that the table lacked ({listing(unseen, 5)}),"
                statement = (
                    f"{quote(name)} is {what if len(unseen) else 'missing'} in "
                    f"{counted(int((~is_known).sum()), 'row')}."
                )
                problems.append(warning(statement, "Nothing is imputed, so these get NaN."))
            is_usable &= is_known.to_numpy()
        return is_usable, problems

    def _figures(self, matrix: Floats, interval: bool) -> list[Floats]:
        equation = self.equation
        below, density, by_sd = equation.cumulative(matrix)
        shares = np.diff(np.where(equation.is_known(matrix), below, np.nan), prepend=0, append=1)
        if not interval:
            return [shares]
        lines = np.column_stack([matrix, np.ones(len(matrix))])
        errors = []
        previous: Floats = np.zeros((len(matrix), len(equation.parameters)))
        for at in range(below.shape[1]):
            gradients = equation.gradients(density[:, [at]] * lines, by_sd[:, at], at)
            errors.append(equation.errors(gradients - previous))
            previous = gradients
        spread = np.transpose([*errors, equation.errors(previous)])
        spread[matrix[:, equation.kept][:, self._is_unsound].any(axis=1)] = np.nan
        return [shares, *equation.share_limits(shares, spread)]

    @property
    def _is_unsound(self) -> Array:
        return np.asarray(np.isin(self.equation.places[:, :-1], self.equation.unsound).any(axis=0))


def _warnings_on(shares: Floats) -> list[Message]:
    found = []
    if n_rows := int(np.isnan(shares).any(axis=1).sum()):
        statement = f"The model does not determine the probabilities of {counted(n_rows, 'row')}."
        advice = (
            "They have a separated level, a combination of levels that the table lacked, or a "
            "value outside a function's domain, and get NaN."
        )
        found.append(warning(statement, advice))
    if n_rows := int((shares < 0).any(axis=1).sum()):
        statement = f"The model gives {counted(n_rows, 'row')} a negative probability."
        advice = f"The thresholds of the columns in {option('partial')} cross there."
        found.append(warning(statement, advice, kind="negative probability"))
    return found
