"""Tuning hyperparameters by cross-validation."""

import warnings
from bisect import bisect_left
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags, check_random_state, get_tags

from ordlab.base import CALIBRATIONS
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_choice, check_integer
from ordlab.core.folds import (
    Fold,
    Split,
    check_folding,
    held_out,
    make_splits,
    subsample_folds,
    warn_if_groups_are_weights,
)
from ordlab.core.scales import naming_scale, stated_scales
from ordlab.core.weights import Weights, read_weights
from ordlab.errors import DivergenceError
from ordlab.methods.frames import PassesInputOn
from ordlab.methods.tuning.candidates import shared_scale, with_params
from ordlab.methods.tuning.race import run_race
from ordlab.methods.tuning.sampling import candidates_of
from ordlab.methods.tuning.scoring import Scoring
from ordlab.methods.tuning.trial import Trial


@dataclass(eq=False, repr=False)
class OrdinalSearchCV(PassesInputOn):
    """Grid or random search for hyperparameters, by default on the mean absolute error in ranks.

    Unlike `GridSearchCV` it copes with grades rarer than the folds, takes the next-best candidate
    if the final fit diverges, and lets kernel methods share work along the grid.

    Parameters
    ----------
    estimator : estimator
        Any ordlab or scikit-learn classifier, regressor or Pipeline. It is fitted to the ranks,
        and gets text and missing values as they are. The search adopts a scale stated anywhere in
        it.
    param_grid : dict or list of dicts, optional
        As in `GridSearchCV`. In a tie the first candidate wins. With `n_iter`, a list of values
        may be replaced by a distribution: one of `scipy.stats`, `{"uniform": [low, high]}` or
        `{"log_uniform": [low, high]}`. Adding `"times": name` to one of these dicts multiplies its
        draws by those of another parameter.
    cv : int, splitter or list of (train, test), default=5
        The folds. A number gives that many stratified folds.
    max_rows : int, optional
        Search on a random subset of at most this many rows. The final fit uses all.
    n_jobs : int, optional
        The number of threads for the search. The result does not depend on it.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the folds, and the sample of `n_iter`.
    scoring : str or callable, optional
        The name of a metric in `ordlab.metrics`, by default "mae", is computed on all held-out
        rows together, which suits rare grades. A scorer, or scikit-learn's name for one, is
        averaged over the folds, as in `GridSearchCV`.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.
    n_iter : int, optional
        Try only a random sample of this many candidates. From a grid of lists they are drawn
        without replacement, and keep the grid's order.
    race : float, optional
        After each fold, keep only the best `1 / race` of the candidates, but at least three, by
        their score on the folds so far. By default every candidate runs on every fold.

    Attributes
    ----------
    best_estimator_ : estimator
        Fitted to all rows, with ranks as its labels.
    best_params_ : dict
    best_index_ : int
        The position of those in `cv_results_`.
    best_score_ : float
        Their score. Greater is better, so an error is negated.
    cv_results_ : dict of lists
        For each candidate its `params`, `mean_test_score`, `rank_test_score`, `mae` and `error`
        message (None if it worked). Scores are NaN if it failed, and if the grid has a single
        candidate, which is fitted without any folds. In a race, `n_folds` says how many folds the
        scores cover, and a candidate that got further has the better rank.

    Examples
    --------
    >>> from ordlab import SVORIM, OrdinalSearchCV
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OrdinalSearchCV(SVORIM(kernel="linear"), {"C": [0.1, 10]}).fit(X, y).predict([[28]])
    array([5])
    """

    estimator: Any
    param_grid: Any = None
    _: KW_ONLY
    cv: Any = 5
    max_rows: int | None = None
    n_jobs: int | None = None
    classes: Any = None
    random_state: Any = 0
    scoring: Any = None
    order: Any = None
    class_weight: Any = None
    calibration: str = "lazy"
    n_iter: int | None = None
    race: float | None = None

    def fit(
        self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None, **fit_params: Any
    ) -> Self:
        """Search, then fit to all rows.

        Rows with equal `groups` stay in one fold. The weights count in every fit and every score.
        `fit_params` go to every fit, and one with an entry for each row is indexed by the fold.
        """
        check_folding(self.cv)
        warn_if_groups_are_weights(groups)
        check_choice("calibration", self.calibration, CALIBRATIONS)
        if self.max_rows is not None:
            check_integer("max_rows", self.max_rows, least=2)
        if self.race is not None and not (isinstance(self.race, Real) and 1 < self.race < np.inf):
            raise ValueError(f"race must be a number above 1, or None, got {self.race!r}.")
        scoring = Scoring.read(self.scoring)
        candidates = candidates_of(self.param_grid, self.n_iter, self.random_state)
        # This also fails on a misspelt name, which is a mistake and not a bad candidate.
        inner = [
            each
            for candidate in candidates
            for each in stated_scales(with_params(self.estimator, candidate))
        ]
        stated = shared_scale(self.stated_scale(), inner, y)
        X, ranks = self._check_graded(X, y, sample_weight, stated)
        scale = naming_scale(self.class_weight, stated, self.grades_)
        weights = read_weights(sample_weight, self.class_weight, ranks, scale)

        trial = Trial(self.estimator, stated, self.grades_, X, ranks, fit_params)
        self.cv_results_: dict[str, list[Any]] = {
            "params": candidates,
            "mae": [np.nan] * len(candidates),
            "error": [None] * len(candidates),
            "mean_test_score": [np.nan] * len(candidates),
        }
        if self.race is not None:
            self.cv_results_["n_folds"] = [0] * len(candidates)
        if len(candidates) > 1 and (splits := self._splits(X, ranks, groups, weights)):
            self._score_candidates(trial, scoring, splits)
        self.cv_results_["rank_test_score"] = self._ranks()
        self._refit(trial, groups, weights.total)
        return self

    @property
    def best_index_(self) -> int:
        return self._choices()[0]

    @property
    def best_score_(self) -> float:
        return float(self._scores()[self.best_index_])

    def _scores(self) -> Floats:
        results = self.cv_results_  # a stored search may have only the MAE
        return np.asarray(results.get("mean_test_score", np.negative(results["mae"])))

    def _ranks(self) -> list[int]:
        """From 1 for the best. Equal candidates share the lower number."""
        losses = np.nan_to_num(-self._scores(), nan=np.inf).tolist()
        n_folds = self.cv_results_.get("n_folds", [0] * len(losses))
        keys = [(loss == np.inf, -folds, loss) for folds, loss in zip(n_folds, losses, strict=True)]
        in_order = sorted(keys)
        return [bisect_left(in_order, key) + 1 for key in keys]

    def _choices(self) -> list[int]:
        """The candidates that have not failed, best first."""
        ranking = np.argsort(self._ranks(), kind="stable").tolist()
        return [index for index in ranking if self.cv_results_["error"][index] is None]

    def _folds(self, ranks: Ints, groups: Any) -> list[Fold]:
        return subsample_folds(ranks, self.cv, self.random_state, groups, self.max_rows)

    def _splits(self, X: Any, ranks: Ints, groups: Any, weights: Weights) -> list[Split]:
        if isinstance(self.cv, Integral) or self.max_rows is None:
            return make_splits(self.cv, X, ranks, groups, weights, self._folds)
        # A splitter sees all rows, and those outside the subset then leave its folds.
        in_subset = check_random_state(self.random_state).permutation(len(ranks)) < self.max_rows
        total = in_subset * (1.0 if weights.total is None else weights.total)
        splits = make_splits(self.cv, X, ranks, groups, weights._replace(total=total), self._folds)
        return [Split(*split.fold) for split in splits] if weights.total is None else splits

    def _score_candidates(self, trial: Trial, scoring: Scoring, splits: list[Split]) -> None:
        results, candidates = self.cv_results_, self.cv_results_["params"]
        if self.race is None:
            outcomes = trial.cross_validate(candidates, scoring, splits, self.n_jobs)
        else:
            outcomes = run_race(trial, candidates, scoring, splits, self.race, self.n_jobs)
        for index, outcome in enumerate(outcomes):
            if isinstance(outcome, Exception):
                results["error"][index] = str(outcome)
                continue
            results["mean_test_score"][index] = trial.score(outcome, scoring, splits)
            if self.race is not None:
                results["n_folds"][index] = len(outcome.predicted)
            held, held_weights = held_out(splits[: len(outcome.predicted)])
            errors = np.abs(np.concatenate(outcome.predicted) - trial.ranks[held])
            results["mae"][index] = float(np.average(errors, weights=held_weights))
        if self._choices() and np.isnan(self.best_score_):
            warnings.warn("Every score is NaN, so the first candidate is taken.", stacklevel=3)

    def _refit(self, trial: Trial, groups: Any, weights: Floats | None) -> None:
        results = self.cv_results_
        for index in self._choices():
            candidate = results["params"][index]
            try:
                self.best_estimator_ = trial.fit_all(candidate, groups, weights, self.calibration)
            except DivergenceError as error:
                results["error"][index] = str(error)
                continue
            self.best_params_ = candidate
            return
        raise ValueError(f"Every candidate of the grid failed. The first: {results['error'][0]}")

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator).classifier_tags
        # A regressor's scores lie along one line, which scikit-learn's three blobs do not.
        tags.classifier_tags.poor_score = inner is None or inner.poor_score
        return tags

    def _predict_ranks(self, X: Floats) -> Ints:
        return np.asarray(self.best_estimator_.predict_ranks(X))

    def _exceedance(self, X: Floats) -> Floats:
        return np.asarray(self.best_estimator_.predict_exceedance(X))
