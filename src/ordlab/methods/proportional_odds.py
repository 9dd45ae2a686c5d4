"""The proportional odds model: logistic regression for an ordered scale."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_integer, check_positive, check_weights
from ordlab.core.cumulative_link import (
    margin_gradient,
    margin_log_likelihood,
    on_whole_scale,
    ordered_thresholds,
    width_gradient,
    width_log_likelihood,
)


@dataclass(eq=False, repr=False)
class ProportionalOdds(OrdinalClassifier):
    """The cumulative logit model, P(y > k) = sigmoid(x'coef - threshold_k).

    It minimises the negative log-likelihood plus `alpha * sum(coef**2) / 2`, and predicts
    the median grade.

    Parameters
    ----------
    alpha : float, default=1.0
        Strength of the ridge penalty. Zero gives the maximum-likelihood fit.
    max_iter : int, default=1000
        The maximum number of iterations of L-BFGS.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        The rise in the log-odds of a higher grade per unit of each column.
    thresholds_ : ndarray of shape (n_classes - 1,)
        In increasing order. A threshold is infinite if no training row lies on one side of it.
    n_iter_ : int

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> ProportionalOdds().fit(X, y).predict([[3], [15], [28]])
    array([1, 2, 5])
    """

    alpha: float = 1.0
    _: KW_ONLY
    max_iter: int = 1000
    classes: Any = None
    order: Any = None
    class_weight: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the coefficients and thresholds."""
        check_positive("alpha", self.alpha, or_zero=True)
        check_integer("max_iter", self.max_iter)
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        X, ranks, counts = given.present(X, ranks)
        weights = check_weights(counts, len(X))
        seen, ranks = np.unique(ranks, return_inverse=True)

        # The optimiser works on standardised columns, with the penalty rescaled to match.
        shares, penalty = weights / weights.sum(), self.alpha / weights.sum()
        centre = shares @ X
        scale = np.sqrt(shares @ (X - centre) ** 2 + penalty)
        scale[scale < 1e-12] = 1.0
        start = logit(np.cumsum(np.bincount(ranks, shares))[:-1])
        result = minimize(
            _loss,
            np.r_[np.zeros(len(scale)), start[0], np.log(np.diff(start))],
            args=((X - centre) / scale, ranks, shares, penalty / scale**2),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": self.max_iter, "ftol": 1e-15, "gtol": 1e-9, "maxcor": 30},
        )
        if result.nit >= self.max_iter:
            message = f"No convergence in max_iter={self.max_iter} iterations; raise it or alpha."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.n_iter_ = int(result.nit)
        self.coef_ = result.x[: len(scale)] / scale
        thresholds = ordered_thresholds(result.x[len(scale) :]) + centre @ self.coef_
        self.thresholds_ = on_whole_scale(thresholds, seen, len(self.grades_))
        return self

    def project(self, X: Any) -> Floats:
        """The latent score of each row, which `thresholds_` divide into grades."""
        return np.asarray(self._check_rows(X) @ self.coef_)

    def _exceedance(self, X: Floats) -> Floats:
        return np.asarray(expit((X @ self.coef_)[:, None] - self.thresholds_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


def _loss(
    theta: Floats, X: Floats, ranks: Ints, shares: Floats, penalty: Floats
) -> tuple[float, Floats]:
    """The penalised mean negative log-likelihood, and its gradient."""
    coef, free = np.split(theta, [X.shape[1]])
    edges, widths = np.r_[-np.inf, ordered_thresholds(free), np.inf], np.exp(free[1:])
    latent = X @ coef
    above, below = latent - edges[ranks], edges[ranks + 1] - latent
    inner_shares = np.bincount(ranks, shares)[1:-1]
    by_row = margin_log_likelihood(above) + margin_log_likelihood(below)
    value = penalty @ coef**2 / 2 - shares @ by_row - inner_shares @ width_log_likelihood(widths)

    push_up, push_down = shares * margin_gradient(above), shares * margin_gradient(below)
    by_threshold = np.bincount(ranks, push_up)[1:] - np.bincount(ranks, push_down)[:-1]
    by_free = np.cumsum(by_threshold[::-1])[::-1]
    by_free[1:] = widths * (by_free[1:] - width_gradient(widths, inner_shares))
    return float(value), np.r_[X.T @ (push_down - push_up) + penalty * coef, by_free]
