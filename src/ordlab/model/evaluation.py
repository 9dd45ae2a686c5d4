"""Scoring a `Model` on new rows whose grades are known."""

from typing import Any

import numpy as np
import pandas as pd

from ordlab.analysis import drift
from ordlab.analysis.bootstrap import FEWEST_ROWS
from ordlab.analysis.evaluation import Evaluation, Scorer
from ordlab.catalogue.options import table_options
from ordlab.data.dataset import Dataset
from ordlab.data.diagnostics.findings import checks_not_made
from ordlab.data.diagnostics.training_rows import seen_by_means, seen_in_training
from ordlab.data.prepare import prepare_table
from ordlab.data.tables.cells import counted
from ordlab.errors import InputError
from ordlab.messages import Message, note, raise_warnings, warning
from ordlab.model.fitted import Model

COVERAGE = 0.9

WITHOUT_PROFILE = warning(
    "This model holds no summary of its training rows, as files of format 1 do not.",
    "So there are no prediction intervals to check, a part of its training rows would go "
    "unnoticed, drift shows only in the columns' means, and the baseline goes by the grades of "
    "the new rows. Fit it again to have all of these.",
    kind="older model",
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
        That of the prediction intervals to check. By default 0.9, if the model has any.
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
    data, _ = prepare_table(frame, table_options("evaluate", options), "evaluate", model)
    evaluation, found = evaluate_rows(model, data, coverage, seed)
    raise_warnings([*found, *data.notes])
    return evaluation


def evaluate_rows(
    model: Model, data: Dataset, coverage: float | None, seed: int
) -> tuple[Evaluation, list[Message]]:
    """The evaluation, and those of its messages that did not come from reading the table."""
    if coverage is not None:
        model.check_coverage(coverage)
    elif model.ranges is not None and model.ranges.can_promise(COVERAGE):
        coverage = COVERAGE
    X, profile = model.encode(data.inputs), model.profile
    forecast = model.forecast(X)
    scorer = Scorer(data, forecast, model.bounds(forecast, coverage) if coverage else None, seed)
    if profile is None:
        found, grades_moved = [*seen_by_means(X), WITHOUT_PROFILE], None
        by_column = drift.drift_of_means(model.encoder, X, data)
        shares = np.bincount(data.ranks, data.weights, len(data.grades))
    else:
        found = seen_in_training(profile["trace"], data)
        grades_moved = drift.drift_frame([drift.grade_drift(profile, data)]).iloc[0]
        by_column, shares = drift.drift_frame(drift.column_drift(profile, data)), profile["grades"]
    found += _about_the_rows(data)
    found += [note(text, kind="unchecked") for text in checks_not_made(data, "evaluate")]
    summary, baseline = scorer.summary(model.loss, shares / shares.sum())
    evaluation = Evaluation(
        metric=model.loss.metric,
        summary=summary,
        baseline=data.grades[baseline],
        confusion=scorer.confusion(),
        grades=scorer.grades(),
        reliability=scorer.reliability(),
        calibration=scorer.calibration(),
        coverage=coverage,
        drift=by_column,
        grade_drift=grades_moved,
        warnings=[message.text for message in found + data.notes if message.warns],
        notes=[message.text for message in data.notes + found if not message.warns],
        sizes=(np.inf if profile is None else profile["size"], drift.independent_rows(data)),
    )
    return evaluation, found


def _about_the_rows(data: Dataset) -> list[Message]:
    found = data.diagnostics
    size = drift.independent_rows(data)
    if size >= FEWEST_ROWS:
        return found
    few = warning(
        f"The effective sample size is only {counted(round(size), 'independent row')}.",
        f"Below {FEWEST_ROWS}, the confidence intervals are rough, and the checks can find only "
        "gross faults. Gather more rows.",
        kind="few",
    )
    return [*(message for message in found if message.kind != "rare"), few]
