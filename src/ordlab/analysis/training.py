"""Searching and fitting for the user's loss, and predicting training rows as if they were new."""

from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone

from ordlab.analysis.decisions import HeldOut, Loss, Rule
from ordlab.base import OrdinalClassifier, fold_inputs
from ordlab.core.arrays import Floats, Ints
from ordlab.core.folds import make_folds
from ordlab.errors import DivergenceError
from ordlab.methods.search import OrdinalSearchCV

FOLDS = 3

# So many held-out rows fix a coverage of 90% to within 0.7%, and further folds are not fitted.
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
    search.fit(X, ranks, groups, **_weighting(weights), **fit_params)
    rule = Rule.learn(loss, ranks, len(search.classes_), weights)
    exceedance = np.empty((0, len(search.classes_) - 1))
    if hold_out or rule.needs_held_out:
        fitted = search.best_estimator_
        exceedance = _cross_predict(fitted, rows, search.random_state, search.n_jobs)
    held_out = HeldOut.of(exceedance, ranks, weights)
    return rule.tuned(held_out), held_out


def _cross_predict(fitted: OrdinalClassifier, rows: Rows, seed: int, n_jobs: int | None) -> Floats:
    """Held-out P(y > k), with NaN for the rows that were never held out."""
    X, ranks, groups, weights = rows
    exceedance = np.full((len(X), len(fitted.classes_) - 1), np.nan)

    def predict(train: Ints, held: Ints) -> None:
        # Every so-manyth row by grade, so that a sample keeps the grades' shares.
        step = -(-len(train) // MOST_TRAINING_ROWS)
        train = np.sort(train[np.argsort(ranks[train], kind="stable")[::step]])
        X_train, X_held = fold_inputs(fitted, X, (train, held))
        model = clone(fitted)
        try:
            model.fit(X_train, ranks[train], **_weighting(weights, train))
        except DivergenceError:
            return
        exceedance[held] = model.predict_exceedance(X_held)

    folds = make_folds(ranks, FOLDS, seed, groups)
    n_folds = 1 + np.searchsorted(np.cumsum([len(held) for _, held in folds]), ENOUGH_HELD_ROWS)
    Parallel(n_jobs, require="sharedmem")(delayed(predict)(*fold) for fold in folds[:n_folds])
    return exceedance


def _weighting(weights: Floats | None, rows: Ints | slice = slice(None)) -> dict[str, Floats]:
    return {} if weights is None else {"sample_weight": weights[rows]}
