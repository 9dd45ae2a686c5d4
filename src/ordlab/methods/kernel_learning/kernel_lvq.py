"""Both papers together: ordinal LVQ in the feature space of a learnt kernel."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from ordlab.base import Calibration
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_choice, check_integer
from ordlab.methods.kernel_learning.learner import KernelLearner
from ordlab.methods.kernels.decomposed import DecomposedKernel
from ordlab.methods.kernels.nystroem import nystroem_map
from ordlab.methods.lvq.estimators import OGMLVQ

PRESET_KEYS = ("prototypes_per_class", "l_min", "radius", "prototype_rate", "metric_rate")
PRESETS = {
    "broad": (1, None, "mean", 0.03, 2e-3),
    "local": (3, None, 1.5, 0.1, 1e-3),
    "strict": (3, 0, 1.5, 0.3, 3e-3),
}
LANDMARKS_PER_FEATURE = 3
METRIC_RANK = 8
SEARCH_ROWS = 3000
CHUNK_ROWS = 8192  # rows whose features are held at once while predicting


@dataclass(eq=False, repr=False)
class KernelOGMLVQ(KernelLearner):
    """`OGMLVQ` in a low-rank feature map of the kernel that `MSOKL` learns.

    Parameters
    ----------
    preset : {"broad", "local", "strict"}, optional
        The settings of OGMLVQ: "broad" has one prototype per grade and a wide radius, "local" has
        three and a narrow radius, and "strict" is like "local" but counts only a row's own grade as
        correct. By default, cross-validation on at most 3,000 rows chooses one.
    n_components : int, default=128
        The maximum number of Nystroem features: principal axes of three times as many landmarks.
    start, max_iter, approximate
        How the kernel is learnt: see `DecomposedKernel`.
    cv : int, splitter or list of (train, test), default=3
        The folds of the search for a preset.
    n_jobs : int, optional
        The number of threads for the search. The result does not depend on it.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the folds, mini-batches, landmarks and OGMLVQ.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.
    scoring : str or callable, optional
        What the search for a preset maximises, as in `OrdinalSearchCV`. By default the MAE.

    Attributes
    ----------
    kernel_ : DecomposedKernel
        The learnt kernel, with its `widths_`, `kernel_weights_` and `alignments_`.
    kernel_weights_ : ndarray of shape (n_classes,)
        As in `MSOKL`.
    preset_ : str

    Examples
    --------
    >>> from ordlab import KernelOGMLVQ
    >>> X, y = [[row / 10, row % 2] for row in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> KernelOGMLVQ().fit(X, y).predict([[0.2, 0], [1.5, 1], [2.8, 0]])
    array([1, 2, 5])
    """

    preset: str | None = None
    _: KW_ONLY
    n_components: int = 128
    start: float | None = None
    max_iter: int = 15
    approximate: bool | str = "auto"
    cv: Any = 3
    n_jobs: int | None = None
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None
    calibration: str = "lazy"
    scoring: Any = None

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        learnt_kernel: DecomposedKernel | None = None,
        sample_weight: Any = None,
    ) -> Self:
        """Learn the kernel, map the rows, choose a preset, and fit OGMLVQ.

        Rows with equal `groups` stay in one fold. For `learnt_kernel`, see `make_kernel`.
        """
        check_choice("preset", self.preset, (None, *PRESETS))
        check_integer("n_components", self.n_components)
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        self._learn_kernel(X, ranks, weights, learnt_kernel)
        n_landmarks = LANDMARKS_PER_FEATURE * self.n_components
        rows, _, _ = weights.present(X, ranks)
        self._map = nystroem_map(
            self.kernel_.freeze(), rows, n_landmarks, self.random_state, self.n_components
        )
        features = self._map(X)
        names = list(PRESETS) if self.preset is None else [self.preset]
        candidates = [dict(zip(PRESET_KEYS, PRESETS[name], strict=True)) for name in names]
        grid = [{key: [value] for key, value in candidate.items()} for candidate in candidates]
        learner = OGMLVQ(
            n_components=min(METRIC_RANK, features.shape[1]), random_state=self.random_state
        )
        search = self._search(learner, grid, SEARCH_ROWS, features, ranks, groups, weights)
        self.preset_, self._lvq = (
            names[candidates.index(search.best_params_)],
            search.best_estimator_,
        )
        # Probabilities are calibrated here, with the kernel relearnt, so OGMLVQ need keep no rows.
        self._lvq.use_calibration(Calibration(None))
        self._plan_calibration(X.copy(), ranks, weights, groups, preset=self.preset_)
        return self

    def _predict_ranks(self, X: Floats) -> Ints:
        return np.concatenate([self._lvq.predict_ranks(self._map(rows)) for rows in _chunks(X)])

    def _step_scores(self, X: Floats) -> Floats:
        scores = np.concatenate([self._lvq.step_scores(self._map(rows)) for rows in _chunks(X)])
        # The map's own scale differs from fold to fold, which would upset calibration.
        images = self._lvq.prototypes_ @ self._lvq.omega_.T
        return np.asarray(scores / (np.linalg.norm(images.std(axis=0)) or 1.0))


def _chunks(X: Floats) -> list[Floats]:
    return [X[start : start + CHUNK_ROWS] for start in range(0, len(X), CHUNK_ROWS)]
