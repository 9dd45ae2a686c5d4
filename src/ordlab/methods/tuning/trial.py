"""Fitting a grid's candidates in every fold, and refitting the best to all rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn.utils.validation import has_fit_parameter

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.cross_validation import fit_folds
from ordlab.core.folds import Split
from ordlab.core.progress import steps
from ordlab.core.scales import Stated
from ordlab.core.weights import weight_argument
from ordlab.methods.tuning.candidates import CANDIDATE_ERRORS, Candidate, for_ranks, with_params
from ordlab.methods.tuning.scoring import Scoring

# Parameters that name grades, which a shortcut along the grid would not turn into ranks.
LABELLED_PARAMETERS = {"class_weight", "classes", "order"}


class Folds(NamedTuple):
    """A candidate's results, fold by fold. There are no scores if the ranks decide them."""

    predicted: list[Ints]
    scores: list[float]


@dataclass(frozen=True)
class Trial:
    """An estimator and the data that a search tries it on."""

    estimator: Any
    stated: Stated | None
    grades: Array
    X: Any
    ranks: Ints
    fit_params: dict[str, Any]

    def cross_validate(
        self,
        candidates: list[Candidate],
        scoring: Scoring,
        splits: list[Split],
        n_jobs: int | None,
        advance: Callable[[], None] | None = None,
    ) -> list[Folds | Exception]:
        """Each candidate's results, or the error that stopped it.

        `advance` reports the progress, if these fits are part of more.
        """
        # An estimator that can share work between candidates offers `cross_predict_grid`.
        shortcut = getattr(self._model({}, "lazy"), "cross_predict_grid", None)
        labelled = any(LABELLED_PARAMETERS & candidate.keys() for candidate in candidates)
        if shortcut is None or labelled or self.fit_params or not scoring.needs_only_ranks:
            jobs = (
                delayed(self._cross_validate_one)(candidate, scoring, splits)
                for candidate in candidates
            )
            outcomes = []
            with steps(len(candidates)) as advance_alone:
                for outcome in Parallel(n_jobs, prefer="threads", return_as="generator")(jobs):
                    outcomes.append(outcome)
                    (advance or advance_alone)()
            return outcomes
        folds, weights = [split.fold for split in splits], [split.train_weights for split in splits]
        return [
            outcome if isinstance(outcome, Exception) else Folds(outcome, [])
            for outcome in shortcut(self.X, self.ranks, candidates, folds, n_jobs, weights)
        ]

    def score(self, results: Folds, scoring: Scoring, splits: list[Split]) -> float:
        """One score for results on the first of the `splits`."""
        done = splits[: len(results.predicted)]
        if scoring.needs_only_ranks:
            return scoring.of_ranks(results.predicted, self.ranks, len(self.grades), done)
        return scoring.of_folds(results.scores, done)

    def fit_all(
        self, candidate: Candidate, groups: Any, weights: Floats | None, calibration: str
    ) -> Any:
        """The candidate's model of all rows. It calibrates at once if it or the search says so."""
        model = self._model(candidate, "fit" if calibration == "fit" else None)
        options = self.fit_params | weight_argument(weights)
        if has_fit_parameter(model, "groups"):
            return model.fit(self.X, self.ranks, groups=groups, **options)
        if groups is None or not isinstance(model, ScoringClassifier):
            return model.fit(self.X, self.ranks, **options)
        # Its calibration has to wait until it knows the groups.
        wanted, model.calibration = model.calibration, "lazy"
        model.fit(self.X, self.ranks, **options).calibrate_by(groups)
        model.calibration = wanted
        return model.calibrate() if wanted == "fit" else model

    def _model(self, candidate: Candidate, calibration: str | None) -> Any:
        return for_ranks(
            with_params(self.estimator, candidate), self.stated, self.grades, calibration
        )

    def _cross_validate_one(
        self, candidate: Candidate, scoring: Scoring, splits: list[Split]
    ) -> Folds | Exception:
        def evaluate(model: Any, X_held: Any, split: Split) -> tuple[Ints, float]:
            predicted, truth = model.predict_ranks(X_held), self.ranks[split.held]
            if scoring.needs_only_ranks:
                return predicted, np.nan
            return predicted, scoring.of_model(model, self.grades, X_held, truth, split)

        models = [self._model(candidate, "lazy")] * len(splits)
        try:
            results = fit_folds(
                models, self.X, self.ranks, splits, evaluate, fit_params=self.fit_params
            )
        except CANDIDATE_ERRORS as error:
            return error
        predicted, scores = map(list, zip(*results, strict=True))
        return Folds(predicted, [] if scoring.needs_only_ranks else scores)
