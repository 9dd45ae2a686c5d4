"""What `scoring=` of a search may be, and how each kind scores a candidate of the grid."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import check_scoring, get_scorer_names

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.folds import Split, held_out
from ordlab.core.scorer import LOSS_SCORERS, Scorer
from ordlab.core.weights import weight_argument


@dataclass(frozen=True)
class Scoring:
    """A scorer, and whether it scores all held-out rows at once or each fold on its own."""

    scorer: Any
    pooled: bool = False

    @classmethod
    def read(cls, scoring: Any) -> "Scoring":
        scoring = "mae" if scoring is None else scoring
        if isinstance(scoring, str) and scoring in LOSS_SCORERS:
            # "accuracy" is also scikit-learn's name, and means what it does there.
            return cls(LOSS_SCORERS[scoring], pooled=scoring != "accuracy")
        is_metric = any(scoring is scorer.metric for scorer in LOSS_SCORERS.values())
        is_name = isinstance(scoring, str) and scoring in get_scorer_names()
        if is_metric or not (is_name or callable(scoring)):
            raise ValueError(
                f"scoring must be one of {', '.join(map(repr, LOSS_SCORERS))}, the name of a "
                f"scikit-learn scorer, or one scorer(estimator, X, y), got {scoring!r}."
            )
        return cls(check_scoring(scoring=scoring))

    @property
    def needs_only_ranks(self) -> bool:
        """Whether the predicted ranks are enough, so that kernel methods can share their work."""
        ours = isinstance(self.scorer, Scorer) and self.scorer.labels is None
        return ours and not self.scorer.needs_probabilities

    def of_model(self, model: Any, grades: Array, X: Any, ranks: Ints, split: Split) -> float:
        """The score of a model that was fitted to the split's training ranks. X is held out."""
        weighting = weight_argument(split.held_weights)
        return float(self.scorer(_Labelled.of(model, grades), X, grades[ranks], **weighting))

    def of_ranks(
        self, predicted: list[Ints], ranks: Ints, n_grades: int, splits: list[Split]
    ) -> float:
        """The score of the ranks predicted for each split's held-out rows."""
        parts = [(split.held, split.held_weights) for split in splits]
        if self.pooled:
            predicted, parts = [np.concatenate(predicted)], [held_out(splits)]
        scores = [
            self.scorer.metric(ranks[rows], found, labels=range(n_grades), sample_weight=weights)
            for found, (rows, weights) in zip(predicted, parts, strict=True)
        ]
        return float(self.scorer.sign * np.mean(scores))

    def of_folds(self, scores: list[float], splits: list[Split]) -> float:
        """One score from those of `of_model`. Pooling counts each fold by its rows."""
        sizes = [
            len(split.held) if split.held_weights is None else split.held_weights.sum()
            for split in splits
        ]
        return float(np.average(scores, weights=sizes if self.pooled else None))


class _Labelled(OrdinalClassifier):
    """A model of ranks as a scorer must see it: with the user's labels, and sorted columns."""

    _model: Any

    @classmethod
    def of(cls, model: Any, grades: Array) -> "_Labelled":
        view = cls()
        view._model, view._grades = model, grades
        view.classes_, view.order = np.sort(grades), grades
        return view

    def fit(self, X: Any, y: Any) -> None:
        raise TypeError("A scorer must not fit the estimator that it is given.")

    def _check_rows(self, X: Any) -> Any:
        return X

    def _predict_ranks(self, X: Floats) -> Ints:
        return np.asarray(self._model.predict_ranks(X))

    def _exceedance(self, X: Floats) -> Floats:
        return np.asarray(self._model.predict_exceedance(X))
