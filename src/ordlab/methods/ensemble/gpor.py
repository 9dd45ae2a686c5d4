"""Gaussian process ordinal regression, as a classifier of its own."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import ndtr

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats
from ordlab.core.checks import check_choice, check_integer
from ordlab.methods.ensemble.process import fit_process
from ordlab.methods.ensemble.repeats import Repeats
from ordlab.methods.rank_normal import Warp

# For each kernel, the strength of the columns' rank-normal transform.
TRANSFORM_STRENGTHS = {"smooth": 0.5, "rough": 1.0}
CHUNK_ROWS = 2_000


@dataclass(eq=False, repr=False)
class GPOR(OrdinalClassifier):
    """Gaussian process ordinal regression, predicting the median grade.

    The model is Chu and Ghahramani's (2005): a latent function plus Gaussian noise, which
    thresholds cut into grades, fitted by expectation propagation. The kernel's scales, the noise
    and the thresholds are learnt by maximising the marginal likelihood, so there is no grid to
    search. Columns need no scaling: they are standardised, and a partial rank-normal transform
    reduces their skew.

    Parameters
    ----------
    kernel : {"smooth", "rough"}, default="smooth"
        Matern's kernel of order 3/2, or exp(-Manhattan distance), which favours effects along
        single columns as trees do. Each has one scale for each column.
    max_iter : int, default=20
        The number of gradient steps on the marginal likelihood.
    kernel_rows : int, default=800
        The kernel is learnt on at most this many distinct rows.
    n_landmarks : int, default=600
        The posterior is exact up to 2.5 times this many distinct rows. Above that, it is
        approximated with this many inducing points, from at most 20,000 rows.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds those samples of rows.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    column_scales_ : ndarray of shape (n_features,)
        One over the length scale of each standardised column: the larger, the faster the latent
        function changes along it.
    thresholds_ : ndarray of shape (n_classes - 1,)
        In increasing order. A threshold is infinite if no training row lies on one side of it.
    noise_ : float
        The standard deviation of the noise, on the scale of `thresholds_`.
    n_iter_ : int

    Examples
    --------
    >>> from ordlab import GPOR
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> model = GPOR().fit(X, y)
    >>> model.predict([[3], [15], [28]])
    array([1, 2, 5])
    >>> mean, deviation = model.project([[15], [300]], return_std=True)
    >>> bool(deviation[1] > 2 * deviation[0])
    True
    """

    kernel: str = "smooth"
    _: KW_ONLY
    max_iter: int = 20
    kernel_rows: int = 800
    n_landmarks: int = 600
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None

    # Or scikit-learn's metadata routing would refuse groups that are meant for a splitter.
    __metadata_request__fit: ClassVar = {"groups": True}

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the kernel, then the posterior.

        Rows with equal `groups` are not taken for independent evidence: near-copies count once,
        and other rows as far as they differ.
        """
        check_choice("kernel", self.kernel, TRANSFORM_STRENGTHS)
        for name in ("max_iter", "kernel_rows", "n_landmarks"):
            check_integer(name, getattr(self, name))
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        repeats = Repeats.find(X, ranks, given.total, groups)
        self._warp = Warp.learn(X, repeats.weights)
        self._strength = TRANSFORM_STRENGTHS[self.kernel]
        rows = self._warp(X, self._strength)
        rough, weights = self.kernel == "rough", repeats.evidence
        process = fit_process(self, rough, self.max_iter, rows, ranks, weights, repeats.independent)
        self._covariance, self._landmarks = process.learnt.kernel, process.landmarks
        self._coefficients, self._explained = process.coefficients, process.explained()
        self.column_scales_ = self._covariance.scales
        self.thresholds_ = process.thresholds(len(self.grades_))
        self.noise_, self.n_iter_ = float(np.sqrt(process.learnt.noise)), self.max_iter
        return self

    def project(self, X: Any, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The latent mean of each row, which `thresholds_` divide into grades.

        With `return_std`, also its standard deviation, which leaves out the noise.
        """
        mean, variance = self._moments(self._check_rows(X))
        return (mean, np.sqrt(variance)) if return_std else mean

    def _moments(self, X: Floats) -> tuple[Floats, Floats]:
        mean, explained = np.empty(len(X)), np.empty(len(X))
        for start in range(0, len(X), CHUNK_ROWS):
            rows = slice(start, start + CHUNK_ROWS)
            values = self._covariance(self._warp(X[rows], self._strength), self._landmarks)
            mean[rows] = values @ self._coefficients
            explained[rows] = np.einsum("ij,ij->i", values @ self._explained, values)
        return mean, np.maximum(self._covariance.variance - explained, 0)

    def _exceedance(self, X: Floats) -> Floats:
        mean, variance = self._moments(X)
        spread = np.sqrt(variance + self.noise_**2)
        return np.asarray(ndtr((mean[:, None] - self.thresholds_) / spread[:, None]))
