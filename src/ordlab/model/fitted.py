"""A fitted model, and all that it can say of new rows."""

import warnings
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ordlab.analysis.decisions import Forecast, Loss, Rule
from ordlab.analysis.ranges import Ranges, rows_needed
from ordlab.analysis.reasons import Usual, describe, effects
from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.encode import Encoder
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.record import Schema
from ordlab.data.tables.values.align import FARTHEST, Aligner
from ordlab.errors import InputError
from ordlab.messages import option, raise_warnings
from ordlab.model.upgrade import upgrade_model


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted estimator with all that it needs to read new rows. `fit` and `load` make one.

    Attributes
    ----------
    target : str
    grades : list of str
        The scale, lowest grade first.
    method : str
        Its name in the catalogue of methods.
    params : dict
        The hyperparameters that cross-validation chose.
    estimator : estimator
        Fitted to `encoder`'s matrix and the ranks 0..K-1.
    encoder : Encoder
        Imputes missing values, one-hot encodes categories and standardises.
    schema : Schema
        How each column of the training table was read, which also holds for new rows.
    notes : list of str
        What was inferred about the training table. Not saved, since it quotes cells.
    rule, ranges, usual
        The decision rule of `predict`, the conformal calibration of `predict_range`, and the
        background values of `reasons`. A model from a file of format 1 has none.
    profile : dict or None
        Summaries of the training rows, with which `evaluate` compares new ones.
    """

    target: str
    grades: list[str]
    method: str
    params: dict[str, Any]
    estimator: Any = field(repr=False)
    encoder: Encoder = field(repr=False)
    schema: Schema = field(repr=False)
    notes: list[str] = field(repr=False)
    rule: Rule | None = field(default=None, repr=False)
    ranges: Ranges | None = field(default=None, repr=False)
    usual: list[Usual] | None = field(default=None, repr=False)
    profile: dict[str, Any] | None = field(default=None, repr=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgrade_model(state))  # a pickle may have the attributes of format 1

    @property
    def columns(self) -> list[str]:
        """The columns that new rows must have."""
        return [record.name for record in self.schema.columns]

    @property
    def loss(self) -> Loss:
        """What the model was tuned for and decides by: its `metric`, and its `costs` if any."""
        return self.rule.loss if self.rule else Loss()

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """The grade of each row, as an ordered Categorical. Columns are matched by name."""
        ranks = self.forecast(self.encode(self._read(frame))).ranks
        return pd.Series(self._graded(ranks), index=frame.index, name="prediction")

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The probability of each grade, lowest first."""
        probabilities = self.estimator.predict_proba(self.encode(self._read(frame)))
        return pd.DataFrame(probabilities, index=frame.index, columns=self._labels())

    def predict_range(self, frame: pd.DataFrame, coverage: float = 0.9) -> pd.DataFrame:
        """A prediction interval for each row: its `lowest` and `highest` grade.

        The true grade lies between them for the share `coverage` of rows like those of training.
        """
        self.check_coverage(coverage)
        lowest, highest = self.bounds(self.forecast(self.encode(self._read(frame))), coverage)
        bounds = {"lowest": self._graded(lowest), "highest": self._graded(highest)}
        return pd.DataFrame(bounds, index=frame.index)

    def reasons(self, frame: pd.DataFrame, n_reasons: int = 3) -> pd.DataFrame:
        """Each row's largest feature attributions, in words: `reason_1`, `reason_2`, ..."""
        if not isinstance(n_reasons, Integral) or n_reasons < 1:
            raise InputError(f"n_reasons must be a whole number of at least 1, got {n_reasons!r}.")
        return pd.DataFrame(self.reasons_for(self._read(frame), n_reasons), index=frame.index)

    # The rest serves the commands, which read rows a chunk at a time and speak of ranks.

    def encode(self, inputs: pd.DataFrame) -> Floats:
        """The estimator's matrix for new rows that were read by `schema`."""
        return np.ascontiguousarray(self.encoder.encode(inputs).clip(-FARTHEST, FARTHEST))

    def forecast(self, X: Floats) -> Forecast:
        """The ranks, by the model's rule, and the probabilities of encoded rows."""
        rule = self.rule or Rule.learn(Loss(), np.arange(len(self.grades)), len(self.grades))
        return rule.forecast(self.estimator, X)

    def check_coverage(self, coverage: float) -> None:
        """Raise an error if there can be no prediction intervals, and warn if they are useless."""
        if not isinstance(coverage, Real) or not 0 < coverage < 1:
            raise InputError(f"coverage must lie between 0 and 1, as 0.9 does, got {coverage!r}.")
        ranges = self._stored_ranges()
        if not ranges.can_promise(coverage):
            warnings.warn(
                f"A coverage of {coverage:g} takes {rows_needed(coverage):,} held-out rows, and "
                f"training had {ranges.n_rows:,.0f}, so every prediction interval is the whole "
                f"scale. The rows of a group count as one. Lower {option('coverage')}, or fit to "
                "more rows or groups.",
                stacklevel=3,
            )

    def bounds(self, forecast: Forecast, coverage: float) -> tuple[Ints, Ints]:
        """The lowest and the highest rank of each row's prediction interval."""
        return self._stored_ranges().bounds(forecast, coverage)

    def reasons_for(self, inputs: pd.DataFrame, n_reasons: int) -> dict[str, Array]:
        """The columns of `reasons`. There are no more of them than inputs."""
        background = self.usual or [Usual.filling(column) for column in self.encoder.columns]
        sizes = effects(self.estimator, self.encoder, background, self.encode(inputs))
        texts = describe(self.encoder.columns, inputs, sizes, min(n_reasons, len(background)))
        return {f"reason_{place}": column for place, column in enumerate(texts.T, 1)}

    def _stored_ranges(self) -> Ranges:
        if self.ranges is None:
            raise InputError(
                f"This model needs refitting for {option('coverage')}: like every file of format "
                "1, it lacks the held-out predictions that prediction intervals rest on. Fit it "
                "again."
            )
        return self.ranges

    def _graded(self, ranks: Ints) -> pd.Categorical:
        return pd.Categorical.from_codes(ranks, self._labels(), ordered=True)

    def _labels(self) -> pd.Index:
        """The grades, as numbers if that is how they are written."""
        numbers = pd.to_numeric(pd.Index(self.grades), errors="coerce")
        is_numeric = [str(number).removesuffix(".0") for number in numbers] == self.grades
        return numbers if is_numeric and not numbers.hasnans else pd.Index(self.grades)

    def _read(self, frame: pd.DataFrame) -> pd.DataFrame:
        table = Table.from_frame(frame)
        aligner = Aligner(self.schema, self.encoder, None, table.decimal)
        inputs = aligner.read(table)
        raise_warnings(aligner.warnings(), stacklevel=3)
        return inputs
