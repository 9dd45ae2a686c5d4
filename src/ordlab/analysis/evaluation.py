"""How well fixed predictions do on rows whose grades are known."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from ordlab.analysis.bootstrap import (
    Resamples,
    confusion_metrics,
    grade_errors,
    interval,
    share_interval,
)
from ordlab.analysis.decisions import Forecast, Loss, Rule
from ordlab.analysis.precision import effective_size, standard_error
from ordlab.core.arrays import Floats, Ints
from ordlab.core.probability import exceedance_of, exceeds
from ordlab.core.weights import take
from ordlab.data.dataset import Dataset
from ordlab.metrics import METRICS

BOUNDS = ["mean", "low", "high"]

# The edges of the bins in which predicted probabilities are compared with observed frequencies.
BIN_EDGES = np.array([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's scores on new rows. `ordlab.model.evaluate` makes one.

    Each `low` and `high` is an end of a 95% confidence interval.

    Attributes
    ----------
    metric : str
        The row of `summary` that the model was tuned for.
    summary : DataFrame
        By metric: the model's `mean`, `low` and `high`; the same for the `baseline`; and for the
        model's `gain` over it, which is positive where the model is better. It also has the
        prediction intervals' `coverage` and `width`.
    baseline : str
        The grade that the baseline predicts for every row.
    confusion : DataFrame
        The rows, or their weight, by true grade (index) and predicted grade (columns).
    grades : DataFrame
        By true grade: `rows`, the `mae` with `low` and `high`, the recall (`recognised`), its
        `share` of the rows, the share `expected` by the model, and the share `covered` by the
        prediction intervals.
    reliability : DataFrame
        For forecasts that the grade is `above` another, in bins of probability: `rows`, the mean
        `forecast`, and the `observed` frequency with `low` and `high`.
    calibration : DataFrame
        `mean`, `low` and `high` of the `shift`, the true grade minus the expected one, and of the
        `overconfidence`, the RPS minus what the probabilities imply. Both should be near 0.
    coverage : float or None
        The nominal coverage of the prediction intervals, or None for a model that has none.
    drift : DataFrame
        By input column, the most changed first: `what` changed most, from `before` to `now`,
        the `change`, its `p`, and whether the column has `drifted`.
    grade_drift : Series or None
        The same for the grades. None for a model that keeps no summary of its training rows.
    warnings, notes : list of str
    sizes : tuple of float
        The effective numbers of independent rows in training, and here. Infinite if unknown.
    """

    metric: str
    summary: pd.DataFrame
    baseline: str
    confusion: pd.DataFrame = field(repr=False)
    grades: pd.DataFrame = field(repr=False)
    reliability: pd.DataFrame = field(repr=False)
    calibration: pd.DataFrame = field(repr=False)
    coverage: float | None = field(repr=False)
    drift: pd.DataFrame = field(repr=False)
    grade_drift: pd.Series | None = field(repr=False)
    warnings: list[str]
    notes: list[str] = field(repr=False)
    sizes: tuple[float, float] = field(default=(np.inf, np.inf), repr=False)


class Scorer:
    """Scores a forecast. All its confidence intervals come from the same bootstrap resamples."""

    def __init__(
        self, data: Dataset, forecast: Forecast, bounds: tuple[Ints, Ints] | None, seed: int
    ) -> None:
        self._data, self._forecast, self._bounds = data, forecast, bounds
        self._weights = np.ones(len(data.ranks)) if data.weights is None else data.weights
        self._draws = Resamples(len(data.ranks), data.weights, data.groups, seed)
        self._size = effective_size(len(data.ranks), data.weights, data.groups)
        self._shares = self._confusions(forecast.ranks)
        self._exceedance = exceedance_of(forecast.probabilities)
        self._exceeds = exceeds(data.ranks, len(data.grades))

    def summary(self, loss: Loss, prior: Floats) -> tuple[pd.DataFrame, int]:
        """The scores, and the rank given by a baseline that knows only the grades' shares."""
        # Every constant has a kappa of 0, so under kappa the baseline is the median.
        guess = Rule(Loss() if loss.metric == "qwk" else loss, prior).constant()
        guesses = np.full(len(self._weights), guess)
        ours = confusion_metrics(self._shares, loss.costs) | {"rps": self._rps(self._exceedance)}
        base = confusion_metrics(self._confusions(guesses), loss.costs)
        base["rps"] = self._rps(exceedance_of(prior[None]))
        rows = {}
        for name in ours:
            gain = (ours[name] - base[name]) * METRICS[name].sign
            rows[name] = [
                end for of in (ours[name], base[name], gain) for end in self._interval(of)
            ]
        if self._bounds is not None:
            lowest, highest = self._bounds
            rows["coverage"] = [*self._share(self._is_covered(self._bounds)), *[np.nan] * 6]
            rows["width"] = [
                *self._interval(self._draws.mean(highest - lowest + 1.0)),
                *[np.nan] * 6,
            ]
        names = [f"{kind}{end}" for kind in ("baseline", "gain") for end in ("", "_low", "_high")]
        frame = pd.DataFrame.from_dict(rows, orient="index", columns=[*BOUNDS, *names])
        frame = frame.round(12) + 0.0  # no -0, and no 1e-17 in place of 0
        return frame.rename_axis("metric"), guess

    def confusion(self) -> pd.DataFrame:
        grades = self._data.grades
        return pd.DataFrame(
            (self._shares[0] * self._weights.sum()).round(6),
            pd.Index(grades, name="true"),
            pd.Index(grades, name="predicted"),
        )

    def grades(self) -> pd.DataFrame:
        data, shares = self._data, self._shares[0]
        size = len(data.grades)
        sizes = np.array([self._size_of(np.flatnonzero(data.ranks == at)) for at in range(size)])
        errors = list(map(interval, grade_errors(self._shares).T, sizes))
        frame = pd.DataFrame(errors, pd.Index(data.grades, name="grade"), ["mae", "low", "high"])
        frame.insert(0, "rows", np.bincount(data.ranks, minlength=size))
        frame.loc[sizes < 5, ["low", "high"]] = np.nan  # resampling so few says nothing
        present = np.where(frame["rows"] > 0, shares.sum(axis=1), np.nan)
        frame["recognised"] = shares.diagonal() / present
        frame["share"] = shares.sum(axis=1)
        frame["expected"] = np.average(self._forecast.probabilities, 0, self._weights)
        if self._bounds is not None:
            covered = np.bincount(data.ranks, self._weights * self._is_covered(self._bounds), size)
            frame["covered"] = covered / self._weights.sum() / present
        return frame

    def calibration(self) -> pd.DataFrame:
        probabilities, weights = self._forecast.probabilities, self._weights
        # For each row and each grade that it might have: the grade, and the RPS but for a constant.
        grades = np.broadcast_to(np.arange(probabilities.shape[1]), probabilities.shape)
        scores = np.pad((1 - 2 * self._exceedance).cumsum(axis=1), ((0, 0), (1, 0)))
        rows, inflation = {}, self._design_effect(self._data.ranks - probabilities @ grades[0])
        critical = special.stdtrit(self._size - 1, 0.975)
        for name, outcomes in (("shift", grades), ("overconfidence", scores)):
            residuals = outcomes - (probabilities * outcomes).sum(axis=1, keepdims=True)
            found = residuals[np.arange(len(weights)), self._data.ranks]
            mean, low, high = self._interval(self._draws.mean(found))
            # Rare outcomes that did not occur escape the bootstrap, so the interval is at least
            # as wide as the probabilities themselves imply.
            variance = weights**2 @ (probabilities * residuals**2).sum(axis=1)
            margin = critical * np.sqrt(inflation * variance) / weights.sum()
            rows[name] = mean, min(low, mean - margin), max(high, mean + margin)
        return pd.DataFrame.from_dict(rows, orient="index", columns=BOUNDS)

    def reliability(self) -> pd.DataFrame:
        rows = []
        for threshold, grade in enumerate(self._data.grades[:-1]):
            forecasts = self._exceedance[:, threshold]
            bands = np.searchsorted(BIN_EDGES[1:-1], forecasts)
            for band in np.unique(bands):
                inside = np.flatnonzero(bands == band)
                mean = np.average(forecasts[inside], weights=self._weights[inside])
                observed = self._wilson(self._exceeds[inside, threshold], inside)
                rows.append([grade, len(inside), mean, *observed])
        return pd.DataFrame(rows, columns=["above", "rows", "forecast", "observed", "low", "high"])

    def _confusions(self, predicted: Ints) -> Floats:
        return self._draws.confusions(self._data.ranks, predicted, len(self._data.grades))

    def _rps(self, exceedance: Floats) -> Floats:
        return self._draws.mean(((exceedance - self._exceeds) ** 2).sum(axis=1))

    def _is_covered(self, bounds: tuple[Ints, Ints]) -> Floats:
        return ((bounds[0] <= self._data.ranks) & (self._data.ranks <= bounds[1])).astype(float)

    def _interval(self, values: Floats) -> tuple[float, float, float]:
        return interval(values, self._size)

    def _share(self, happened: Floats) -> tuple[float, float, float]:
        return share_interval(self._draws.mean(happened), self._size)

    def _design_effect(self, residuals: Floats) -> float:
        """How many times the groups raise the variance of a mean."""
        grouped = standard_error(residuals, self._weights, self._data.groups)
        alone = standard_error(residuals, self._weights, None)
        return (grouped / alone) ** 2 if grouped > alone > 0 else 1.0

    def _size_of(self, rows: Ints) -> float:
        weights, groups = take(self._data.weights, rows), take(self._data.groups, rows)
        return effective_size(len(rows), weights, groups) if len(rows) else 0

    def _wilson(self, happened: Floats, rows: Ints) -> tuple[float, float, float]:
        """A share with Wilson's interval, in which a group counts as one row."""
        mass = self._weights[rows]
        share = float(np.average(happened, weights=mass))
        if self._data.groups is not None:
            mass = np.bincount(self._data.groups[rows], mass).astype(float)
        pull = 1.96**2 * (mass @ mass) / mass.sum() ** 2
        centre, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return share, max((centre - reach) / (1 + pull), 0), min((centre + reach) / (1 + pull), 1)
