"""Scoring a `Model` on new rows whose grades are known."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ordlab.analysis.cautions.caution import PREFIX, Caution
from ordlab.analysis.cautions.seen import seen_by_means, seen_in_training
from ordlab.analysis.cautions.table import cautions
from ordlab.analysis.drift import (
    column_drift,
    drift_frame,
    drift_of_means,
    grade_drift,
    independent_rows,
)
from ordlab.analysis.evaluation import Evaluation, Scorer
from ordlab.catalogue.options import check_options
from ordlab.data.arrange import arrange, onto_scale
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted
from ordlab.data.tables.load import frame_options
from ordlab.data.tables.new_rows import load_labelled
from ordlab.data.tables.reader import Options
from ordlab.data.weights import as_cases
from ordlab.errors import InputError
from ordlab.model.fitted import Model

COVERAGE = 0.9

# With fewer independent rows, a bootstrap interval misses the truth far more often than it says.
FEWEST_ROWS = 30

# The options that say what a training table's columns are, which the model has settled.
SETTLED = (
    *("order", "bins", "merge", "columns", "drop", "categorical", "verbatim", "multiple"),
    *("input_order", "metric", "costs", "split_column", "time"),
)

OLDER_MODEL = Caution(
    "older model",
    "An earlier ordlab stored this model, without a summary of its training rows.",
    "So there are no ranges to check, a part of its training rows would go unnoticed, drift shows "
    "only in the columns' means, and the baseline goes by the grades of the new rows. "
    "Fit it again to have all of these.",
)


def evaluate(
    model: Model,
    frame: pd.DataFrame,
    *,
    coverage: float | None = None,
    seed: int = 0,
    **options: Any,
) -> Evaluation:
    """Score a model on rows that it was not trained on, as `ordlab evaluate` does.

    Parameters
    ----------
    model : Model
    frame : DataFrame
        The model's columns and the true grades. Rows without a grade are left out.
    coverage : float, optional
        That of the ranges to check. By default 0.9, if the model has ranges.
    seed : int, default=0
        Of the bootstrap.
    **options
        The other flags of `ordlab evaluate`: `target`, `group`, `group_duplicates`, `weight`,
        `weight_kind`, `numeric` and `missing`.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from ordlab.model import evaluate, fit
    >>> dose, noise = np.random.default_rng(0).normal(size=(2, 400))
    >>> frame = pd.DataFrame({"dose": dose, "pain": np.digitize(2 * dose + noise, [-1, 1])})
    >>> model = fit(frame[:200], "pain", method="proportionalodds")
    >>> scores = evaluate(model, frame[200:]).summary
    >>> bool(scores.loc["mae", "high"] < scores.loc["mae", "baseline"])
    True
    """
    if not isinstance(model, Model):
        raise InputError(f"evaluate takes a Model from `fit`, not a {type(model).__name__}.")
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, got {type(frame).__name__}.")
    for name in options.keys() & set(SETTLED):
        raise InputError(f"{name} is settled when the model is fitted, and cannot be given here.")
    data = read_new_rows(model, frame, frame_options(**options))
    evaluation, _ = evaluate_rows(model, data, coverage, seed)
    for text in evaluation.warnings:
        warnings.warn(text, stacklevel=2)
    return evaluation


def read_new_rows(model: Model, table: Path | pd.DataFrame, options: Options) -> Dataset:
    check_options(options)
    data = load_labelled(table, model.schema, model.encoder, options)
    data = arrange(onto_scale(data, model.grades), options)
    return as_cases(data, kind_is_stated="weight_kind" in options)


def evaluate_rows(
    model: Model, data: Dataset, coverage: float | None, seed: int
) -> tuple[Evaluation, list[Caution]]:
    """The evaluation, and those of its warnings that did not come from reading the table."""
    if coverage is not None:
        model.check_coverage(coverage)
    elif model.ranges is not None and model.ranges.can_promise(COVERAGE):
        coverage = COVERAGE
    X, profile = model.encode(data.inputs), model.profile
    forecast = model.forecast(X)
    scorer = Scorer(data, forecast, model.bounds(forecast, coverage) if coverage else None, seed)
    if profile is None:
        found, grades_moved = [*seen_by_means(X), OLDER_MODEL], None
        drift = drift_of_means(model.encoder, X, data)
        shares = np.bincount(data.ranks, data.weights, len(data.grades))
    else:
        found = seen_in_training(profile["trace"], data)
        grades_moved = drift_frame([grade_drift(profile, data)]).iloc[0]
        drift, shares = drift_frame(column_drift(profile, data)), profile["grades"]
    found += _about_the_rows(data)
    summary, baseline = scorer.summary(model.loss, shares / shares.sum())
    read = [note.removeprefix(PREFIX) for note in data.notes if note.startswith(PREFIX)]
    evaluation = Evaluation(
        metric=model.loss.metric,
        summary=summary,
        baseline=data.grades[baseline],
        confusion=scorer.confusion(),
        grades=scorer.grades(),
        reliability=scorer.reliability(),
        calibration=scorer.calibration(),
        coverage=coverage,
        drift=drift,
        grade_drift=grades_moved,
        warnings=[*(caution.text for caution in found), *read],
        notes=[note for note in data.notes if not note.startswith(PREFIX)],
    )
    return evaluation, found


def _about_the_rows(data: Dataset) -> list[Caution]:
    found = cautions(data, "evaluate")
    size = independent_rows(data)
    if size >= FEWEST_ROWS:
        return found
    few = Caution(
        "few",
        f"The table is worth only {counted(round(size), 'independent row')}.",
        f"Below {FEWEST_ROWS}, the intervals are too narrow to rely on. Gather more rows.",
    )
    return [*(caution for caution in found if caution.kind != "rare"), few]
