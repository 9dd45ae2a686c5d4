"""How new rows differ from those of training, judged from summaries that hold no row."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ordlab.analysis.precision import effective_size
from ordlab.core.arrays import Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.tables.cells import quote
from ordlab.data.texts import as_measured, is_text

# A column has drifted if a share moved by so much, and by more than chance explains.
LEAST_CHANGE = 0.1
LEVEL = 0.05

QUANTILES = np.arange(1, 20) / 20

# Plain data, which a model file stores. That of a column has its `values` (cut points for
# numbers, or categories, maybe `ordered`), the `shares` of its filled cells at or below each cut
# or in each category, and its share of missing values, `gaps`.
Profile = dict[str, Any]


@dataclass(frozen=True)
class Drift:
    """The share of a column's rows that changed most, such as those above some value."""

    column: str
    what: str
    before: float
    now: float
    p: float

    @property
    def change(self) -> float:
        return abs(self.now - self.before)

    @property
    def has_drifted(self) -> bool:
        return self.change >= LEAST_CHANGE and self.p < LEVEL


def profile_of(data: Dataset) -> Profile:
    weights = _weights(data)
    return {
        "size": independent_rows(data),
        "grades": np.bincount(data.ranks, weights, len(data.grades)) / weights.sum(),
        "columns": {name: _column_profile(values, weights) for name, values in data.inputs.items()},
    }


def independent_rows(data: Dataset) -> float:
    return effective_size(len(data.ranks), data.weights, data.groups)


def column_drift(profile: Profile, data: Dataset) -> list[Drift]:
    """Each input column, the most changed first. The p-values have Bonferroni's correction."""
    weights, sizes = _weights(data), (profile["size"], independent_rows(data))
    columns = profile["columns"].items()
    return _ranked(
        [_compare(name, own, data.inputs[name], weights, sizes) for name, own in columns]
    )


def grade_drift(profile: Profile, data: Dataset) -> Drift:
    weights = _weights(data)
    now = np.bincount(data.ranks, weights, len(data.grades)) / weights.sum()
    events = [f"above {quote(grade)}" for grade in data.grades[:-1]]
    before, now = (1 - shares.cumsum()[:-1] for shares in (profile["grades"], now))
    return _largest(data.target, events, before, now, (profile["size"], independent_rows(data)))


def drift_of_means(encoder: Encoder, X: Floats, data: Dataset) -> pd.DataFrame:
    """For a model without a profile: each column's mean, in standard deviations of training.

    Such a model does not know its number of rows either, so we take it to be that of `data`.
    """
    shifts = np.average(X, axis=0, weights=_weights(data))
    spreads = np.sqrt(1 + np.average((X - shifts) ** 2, axis=0, weights=_weights(data)))
    p = 2 * stats.norm.sf(np.abs(shifts) / spreads * np.sqrt(independent_rows(data))) * len(shifts)
    frame = pd.DataFrame(
        {
            "column": [feature.column for feature in encoder.features],
            "what": [
                "mean" if feature.level is None else f"share of {quote(feature.level)}"
                for feature in encoder.features
            ],
            "before": encoder.mean,
            "now": encoder.mean + shifts * encoder.scale,
            "change": np.abs(shifts),
            "p": p.clip(max=1),
            # A shift of a quarter of a standard deviation moves a share by LEAST_CHANGE.
            "drifted": (np.abs(shifts) >= 0.25) & (p < LEVEL),
        }
    )
    ranked = frame.sort_values(["drifted", "change"], ascending=False, kind="stable")
    return ranked.drop_duplicates("column").set_index("column")


def drift_frame(drifts: list[Drift]) -> pd.DataFrame:
    rows = [(d.column, d.what, d.before, d.now, d.change, d.p, d.has_drifted) for d in drifts]
    names = ["column", "what", "before", "now", "change", "p", "drifted"]
    return pd.DataFrame(rows, columns=names).set_index("column")


def _weights(data: Dataset) -> Floats:
    return np.ones(len(data.ranks)) if data.weights is None else data.weights


def _column_profile(values: pd.Series, weights: Floats) -> Profile:
    values, filled = as_measured(values), values.notna().to_numpy()
    marks: Any
    if isinstance(values.dtype, pd.CategoricalDtype):
        marks = [str(level) for level in values.cat.categories]
    elif filled.any():
        cuts = np.quantile(
            values[filled], QUANTILES, weights=weights[filled], method="inverted_cdf"
        )
        # A value that many rows share also gets a cut just below it, to see them fall lower.
        marks, times = np.unique(cuts, return_counts=True)
        marks = np.sort(np.append(marks, np.nextafter(marks[times > 1], -np.inf)))
    else:
        marks = np.zeros(0)
    return {
        "values": marks,
        "ordered": bool(getattr(values.dtype, "ordered", False)),
        "shares": _shares(values[filled], weights[filled], marks),
        "gaps": float(np.average(~filled, weights=weights)),
    }


def _shares(values: pd.Series, weights: Floats, marks: Any) -> Floats:
    """The share in each of the categories `marks`, or else at or below each of those numbers."""
    total = weights.sum() or 1.0
    if isinstance(marks, list):
        positions: Ints = pd.Index(marks, dtype=object).get_indexer(values.astype(object))
        return np.asarray(np.bincount(positions + 1, weights, len(marks) + 1)[1:] / total)
    counts = np.bincount(np.searchsorted(marks, values), weights, len(marks) + 1)
    return np.asarray(counts.cumsum()[:-1] / total)


def _compare(
    name: str, column: Profile, values: pd.Series, weights: Floats, sizes: tuple[float, float]
) -> Drift:
    unit, values = " characters" * is_text(values), as_measured(values)
    filled, marks, before = values.notna().to_numpy(), column["values"], column["shares"]
    missing = float(np.average(~filled, weights=weights))
    found = [_largest(name, ["missing"], np.array([column["gaps"]]), np.array([missing]), sizes)]
    if filled.any() and len(marks):
        now = _shares(values[filled], weights[filled], marks)
        if isinstance(marks, list):
            events, unseen = [quote(mark) for mark in marks], max(1 - now.sum(), 0)
            if column["ordered"]:  # a shift along the scale may move each single share but little
                events = [f"{what} or higher" for what in events]
                before, now = (shares[::-1].cumsum()[::-1] for shares in (before, now))
            events.insert(0, "a category that training did not see")
            before, now = np.append(0, before), np.append(unseen, now)
        else:
            is_below = np.isin(np.nextafter(marks, np.inf), marks)
            events = [
                f"at least {np.nextafter(mark, np.inf) + 0.0:.6g}" if below else f"above {mark:.6g}"
                for mark, below in zip(marks, is_below, strict=True)
            ]
            events, before, now = [what + unit for what in events], 1 - before, 1 - now
        sizes = (sizes[0] * (1 - column["gaps"]), sizes[1] * (1 - missing))
        found.insert(0, _largest(name, events, before, now, sizes))
    return _ranked(found)[0]


def _largest(
    name: str, events: list[str], before: Floats, now: Floats, sizes: tuple[float, float]
) -> Drift:
    """The share that changed most, with Fisher's exact test and Bonferroni's correction."""
    at = int(np.abs(now - before).round(12).argmax())
    shares = np.clip([before[at], now[at]], 0, 1)
    table = np.rint(np.column_stack([shares, 1 - shares]) * np.array(sizes)[:, None]).astype(int)
    # One tail, doubled, is as good as exact and far quicker on large tables.
    parameters = table.sum(), table[:, 0].sum(), table[1].sum()
    tail = min(
        stats.hypergeom.cdf(table[1, 0], *parameters),
        stats.hypergeom.sf(table[1, 0] - 1, *parameters),
    )
    p = float(np.fmin(2 * tail * len(events), 1))
    return Drift(name, events[at], float(shares[0]), float(shares[1]), p)


def _ranked(drifts: list[Drift]) -> list[Drift]:
    corrected = [replace(drift, p=min(drift.p * len(drifts), 1.0)) for drift in drifts]
    return sorted(corrected, key=lambda drift: (not drift.has_drifted, -drift.change))
