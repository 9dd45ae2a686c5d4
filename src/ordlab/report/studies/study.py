"""A finished study, read from its artefacts. All that a report can show is here."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.data.dataset import Dataset

AUTO = "auto"  # the name of the ensemble among the methods


@dataclass(frozen=True)
class Fit:
    """One method on one split. If it failed, `error` says why and there are no predictions.

    `details` may hold, for an LVQ learner, `l_min`; for a learnt kernel, `kernel_widths`
    (K x encoded columns) and `kernel_weights`, the original labels last; for an ensemble,
    `member_weights`; `skipped`, the grid points that failed, each with `params` and `error`;
    `training_mae` by epoch, in the variant "curve"; and `explanation`.
    """

    split: int  # from 0
    predictions: Ints | None = None  # ranks of the test rows
    probabilities: Floats | None = None  # (test rows, grades); scored, but not kept for reports
    params: dict[str, Any] = field(default_factory=dict)  # as the search chose them
    seconds: float = 0.0  # processor time of the search, the fit and the predictions
    error: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    is_reused: bool = False  # its scores come from a reference report, and it has nothing else


@dataclass(frozen=True)
class Task:
    """One data set within one experiment."""

    experiment: str
    protocol: str
    dataset: str
    label: str  # the data set's name as shown; for a user's table, any text
    data: Dataset
    dimension: int  # of the encoded inputs
    splits: list[tuple[Ints, Ints]]  # row numbers for training and for testing
    fits: dict[str, list[Fit]]  # by method, one for each split
    recipes: dict[str, dict[str, Any]]  # by method: estimator, params, and the keys of its search
    source: dict[str, str]  # sha256, and for published data credit and origin
    # Refits of the chosen settings, by method and variant: "l_min-1" and "l_min+1" (without
    # the splits where that is off the scale), and "curve".
    refits: dict[str, dict[str, list[Fit]]] = field(default_factory=dict)
    complexity: list[dict[str, float]] | None = None
    metric: str | None = None  # the experiment's, if it names one
    latex: str | None = None  # the label in a bare tabular

    @property
    def ranked_by(self) -> str:
        return self.metric or "mae"

    def reuses(self, method: str) -> bool:
        return any(fit.is_reused for fit in self.fits.get(method, []))

    @property
    def test_to_train(self) -> float:
        return fmean(len(test) / len(train) for train, test in self.splits)

    @property
    def runs(self) -> dict[tuple[str, str], list[Fit]]:
        """All fits, by method and variant. The variant "" is the main run."""
        return {
            (method, variant): fits
            for method, main in self.fits.items()
            for variant, fits in {"": main, **self.refits.get(method, {})}.items()
        }


@dataclass(frozen=True)
class Study:
    """A named set of experiments.

    `scores` has the columns experiment, dataset, method, variant ("" but for refits), split,
    metric and value. Its metrics are those of `METRICS`, less any that a method has no score
    for: rps takes probabilities, and a reference report may lack one. A failed split has NaN for
    each, and so has a correlation with constant predictions.

    `provenance` has the `seed`, the `config` of all experiments, the catalogue's entries of the
    `methods`, when it `finished`, and the `machines` that made the fits, each with its
    `versions`, its `processor` and its `results` (pairs of data set and method).
    """

    name: str
    title: str
    note: str  # such as how the study falls short of the papers' protocols
    tasks: list[Task]
    scores: pd.DataFrame
    labels: dict[str, str]  # the methods' names as shown, in the catalogue's order
    provenance: dict[str, Any]
    illustrations: dict[str, Array] | None = None
    tabular: dict[str, bool] = field(default_factory=dict)  # the config's key of that name
