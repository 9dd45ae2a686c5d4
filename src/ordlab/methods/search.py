"""Choosing parameters by cross-validated mean absolute error."""

from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils.validation import has_fit_parameter

from ordlab.base import OrdinalClassifier, ScoringClassifier, fold_inputs
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_weights
from ordlab.core.folds import Fold, make_folds
from ordlab.core.labels import to_ranks
from ordlab.errors import DivergenceError
from ordlab.methods.foreign import ForeignClassifier

Point = dict[str, Any]

# One point's predicted ranks for the held-out rows of each fold, or the error that stopped it.
Outcome = list[Ints] | Exception

# What one bad point may raise without ending the search.
POINT_FAULTS = (ValueError, TypeError, ArithmeticError, RuntimeError)


class OrdinalSearchCV(OrdinalClassifier):
    """Grid search on the mean absolute error in ranks.

    Unlike `GridSearchCV` it copes with grades rarer than the folds, takes the next-best point
    if the final fit diverges, and lets kernel methods share work along the grid.

    Parameters
    ----------
    estimator : estimator
        Any ordlab or scikit-learn classifier, or a regressor, which is fitted to the ranks.
    param_grid : dict or list of dicts, optional
        As in `GridSearchCV`. Of equally good points the first wins.
    cv : int, default=5
        Number of folds.
    max_rows : int, optional
        Search on a random subset of at most this many rows. The final fit uses all.
    n_jobs : int, optional
        Threads to search with. The result does not depend on it.
    classes : array-like, optional
        The whole scale, lowest grade first.
    random_state : int, RandomState or None, default=0
        Seeds the folds.

    Attributes
    ----------
    best_estimator_ : estimator
        Fitted to all rows, with ranks as its labels.
    best_params_ : dict
    cv_results_ : dict of lists
        For each point its `params`, its `mae` (NaN if it failed or there was nothing to choose)
        and its `error` message (None if it worked).

    Examples
    --------
    >>> from ordlab import SVORIM, OrdinalSearchCV
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OrdinalSearchCV(SVORIM(kernel="linear"), {"C": [0.1, 10]}).fit(X, y).predict([[28]])
    array([5])
    """

    def __init__(
        self,
        estimator: Any,
        param_grid: Any = None,
        *,
        cv: int = 5,
        max_rows: int | None = None,
        n_jobs: int | None = None,
        classes: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.param_grid = param_grid
        self.cv = cv
        self.max_rows = max_rows
        self.n_jobs = n_jobs
        self.classes = classes
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, **fit_params: Any) -> Self:
        """Search, then fit to all rows.

        Rows with equal `groups` stay in one fold. `fit_params` go to every fit. Of them,
        `sample_weight` is cut to each fold, and weights its errors too.
        """
        check_integer("cv", self.cv, least=2)
        if self.max_rows is not None:
            check_integer("max_rows", self.max_rows, least=2)
        X, ranks = self._check_training(X, y)
        weights = check_weights(fit_params.get("sample_weight"), len(X))
        if "sample_weight" in fit_params:
            fit_params["sample_weight"] = weights
        points = list(ParameterGrid(self.param_grid or {}))
        for point in points:
            self._candidate(point)  # a misspelt name is a mistake, not a bad point
        self.cv_results_: dict[str, list[Any]] = {
            "params": points,
            "mae": [np.nan] * len(points),
            "error": [None] * len(points),
        }
        if len(points) > 1 and (folds := self._folds(ranks, groups)):
            held_out = np.concatenate([held for _, held in folds])
            for index, outcome in enumerate(self._outcomes(X, ranks, points, folds, fit_params)):
                if isinstance(outcome, Exception):
                    self.cv_results_["error"][index] = str(outcome)
                else:
                    errors = np.abs(np.concatenate(outcome) - ranks[held_out])
                    mae = np.average(errors, weights=weights[held_out])
                    self.cv_results_["mae"][index] = float(mae)
        self._refit(X, ranks, groups, fit_params)
        return self

    def _candidate(self, point: Point) -> Any:
        model = clone(self.estimator).set_params(**point)
        scale = np.arange(len(self.classes_))
        for name, value in model.get_params().items():
            if name.endswith("class_weight") and isinstance(value, dict):
                ranks = to_ranks(np.array(list(value), dtype=object), self.classes_).tolist()
                model.set_params(**{name: dict(zip(ranks, value.values(), strict=True))})
        if isinstance(model, OrdinalClassifier):
            return model.set_params(classes=scale)
        return ForeignClassifier(model, classes=scale)

    def _folds(self, ranks: Ints, groups: Any) -> list[Fold]:
        random = check_random_state(self.random_state)
        rows = np.sort(random.permutation(len(ranks))[: self.max_rows])
        if groups is not None and len(groups) != len(ranks):
            raise ValueError(f"groups has {len(groups)} entries for {len(ranks)} rows.")
        row_groups = None if groups is None else np.asarray(groups)[rows]
        folds = make_folds(ranks[rows], self.cv, random, row_groups)
        return [(rows[train], rows[held]) for train, held in folds]

    def _outcomes(
        self, X: Floats, ranks: Ints, points: list[Point], folds: list[Fold], fit_params: Point
    ) -> list[Outcome]:
        # An estimator that can share work between points offers `cross_predict_grid`.
        shortcut = getattr(self._candidate({}), "cross_predict_grid", None)
        relabelled = any("class_weight" in point for point in points)
        if shortcut is not None and not fit_params and not relabelled:
            return list(shortcut(X, ranks, points, folds, self.n_jobs))

        def cross_predict(point: Point) -> Outcome:
            model, predictions = self._candidate(point), []
            try:
                for fold in folds:
                    X_train, X_held = fold_inputs(model, X, fold)
                    model.fit(X_train, ranks[fold[0]], **_for_rows(fit_params, fold[0]))
                    predictions.append(model.predict_ranks(X_held))
            except POINT_FAULTS as error:
                return error
            return predictions

        threads = Parallel(self.n_jobs, prefer="threads")
        return list(threads(delayed(cross_predict)(point) for point in points))

    def _refit(self, X: Floats, ranks: Ints, groups: Any, fit_params: Point) -> None:
        results = self.cv_results_
        for index in np.argsort(results["mae"], kind="stable"):
            if results["error"][index] is not None:
                continue
            model = self._candidate(results["params"][index])
            grouping = {"groups": groups} if has_fit_parameter(model, "groups") else {}
            try:
                model.fit(X, ranks, **grouping, **fit_params)
            except DivergenceError as error:
                results["error"][index] = str(error)
                continue
            if groups is not None and isinstance(model, ScoringClassifier):
                model.calibrate(groups)
            self.best_estimator_, self.best_params_ = model, results["params"][index]
            return
        raise ValueError(f"Every point of the grid failed. The first: {results['error'][0]}")

    def _predict_ranks(self, X: Floats) -> Ints:
        return np.asarray(self.best_estimator_.predict_ranks(X))

    def _exceedance(self, X: Floats) -> Floats:
        return np.asarray(self.best_estimator_.predict_exceedance(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = get_tags(self.estimator).input_tags.pairwise
        return tags


def _for_rows(fit_params: Point, rows: Ints) -> Point:
    return {
        name: value[rows] if name == "sample_weight" else value
        for name, value in fit_params.items()
    }
