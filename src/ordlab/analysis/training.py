"""Tuning and fitting for the user's loss, with out-of-fold predictions of the training rows."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from ordlab.analysis.decisions import HeldOut, Loss, Rule
from ordlab.base import OrdinalClassifier, ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.cross_validation import out_of_fold
from ordlab.core.folds import Split, make_folds
from ordlab.core.probability import grade_probabilities
from ordlab.core.scorer import Scorer
from ordlab.core.weights import take
from ordlab.methods.search import OrdinalSearchCV

FOLDS = 3

# With this many held-out rows a coverage of 90% has a standard error of 0.7%, which is enough.
ENOUGH_HELD_ROWS = 2_000
MOST_TRAINING_ROWS = 20_000


class Rows(NamedTuple):
    """Encoded training rows."""

    X: Floats
    ranks: Ints
    groups: Ints | None = None
    weights: Floats | None = None


def train_for(
    loss: Loss, search: OrdinalSearchCV, rows: Rows, *, hold_out: bool = False, **fit_params: Any
) -> tuple[Rule, HeldOut]:
    """Fit `search`, and learn the rule that turns its probabilities into grades.

    Also gives probabilities for training rows from models that saw neither them nor their groups.
    There are none unless `hold_out` asks for them or the rule needs them.
    """
    X, ranks, groups, weights = rows
    n_grades = len(search.classes)
    rule = Rule.learn(loss, ranks, n_grades, weights)
    if loss.metric != "mae":
        _tune_for(rule, search)
    fitted = search.fit(X, ranks, groups, weights, **fit_params).best_estimator_
    if callable(getattr(fitted, "scoring", None)):
        fitted.scoring = None  # it has done its work, and a model file holds no function
    if groups is None and (hold_out or loss.metric != "mae"):
        _calibrate_on_cases(fitted, X)
    exceedance: Floats = np.empty((0, n_grades - 1))
    if hold_out or rule.needs_held_out:
        known = fitted.pop_held_out()
        exceedance = _cross_predict(search, rows) if known is None else known
    held_out = HeldOut.of(exceedance, ranks, weights, groups)
    return rule.tuned(held_out), held_out


def _tune_for(rule: Rule, search: OrdinalSearchCV) -> None:
    """Score candidates by the decision rule, or by `predict` if probabilities need calibration."""
    loss, estimator = rule.loss, search.estimator

    def of_rule(model: Any, X: Floats, ranks: Ints, sample_weight: Any = None) -> float:
        probabilities = grade_probabilities(model.predict_exceedance(X))
        predicted = rule.tuned(HeldOut(ranks, probabilities, sample_weight)).decide(probabilities)
        score = np.nan_to_num(loss.score(ranks, predicted, sample_weight))  # a fold of one grade
        return float(score if loss.higher_is_better else -score)

    def cost(ranks: Ints, predicted: Ints, labels: Any, sample_weight: Any) -> float:
        return loss.score(ranks, predicted, sample_weight)

    is_probabilistic = hasattr(estimator, "predict_proba")
    if (
        loss.decided_as != "mae"
        and is_probabilistic
        and not isinstance(estimator, ScoringClassifier)
    ):
        search.scoring = of_rule
        return
    search.scoring = loss.metric if loss.costs is None else Scorer(cost, -1)
    if isinstance(estimator, OrdinalClassifier) and getattr(estimator, "scoring", "") is None:
        estimator.scoring = search.scoring  # it has a search of its own


def _calibrate_on_cases(fitted: OrdinalClassifier, X: Floats) -> None:
    """Let equal rows fall into different calibration folds, if most rows are duplicates.

    In such a table new rows are duplicates too. Keeping equal rows in one fold would judge the
    model only on unseen inputs, and push every probability towards the grade's overall frequency.
    """
    if isinstance(fitted, ScoringClassifier) and 2 * len(np.unique(X, axis=0)) <= len(X):
        fitted.calibrate_by(np.arange(len(X)))


def _cross_predict(search: OrdinalSearchCV, rows: Rows) -> Floats:
    """Out-of-fold P(y > k) of the best candidate, with NaN for rows that were never held out."""
    X, ranks, groups, weights = rows
    folds = make_folds(ranks, FOLDS, search.random_state, groups)
    n_folds = 1 + np.searchsorted(np.cumsum([len(held) for _, held in folds]), ENOUGH_HELD_ROWS)
    splits = []
    for train, held in folds[:n_folds]:
        # Evenly spaced rows, in the order of their grades, are a stratified sample.
        stride = -(-len(train) // MOST_TRAINING_ROWS)
        train = np.sort(train[np.argsort(ranks[train], kind="stable")[::stride]])
        if np.ptp(ranks[train]) > 0:
            splits.append(Split(train, held, take(weights, train)))
    best = search.best_estimator_
    options = {"groups": groups} if has_fit_parameter(best, "groups") else {}
    return out_of_fold(best, "predict_exceedance", X, ranks, splits, search.n_jobs, options)
