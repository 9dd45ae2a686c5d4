"""Support vector ordinal regression: one latent score, cut into grades by thresholds."""

from dataclasses import dataclass
from typing import Any

from ordlab.methods.svm.base import SupportVectorOrdinal
from ordlab.methods.svm.dual import EXPLICIT, IMPLICIT, PENALISED


class SVORIM(SupportVectorOrdinal):
    """Support vector ordinal regression with implicit constraints (Chu and Keerthi, 2007).

    Every row pays a hinge loss at every threshold. That bounds the absolute error in ranks,
    and puts the thresholds in order without a constraint.

    Parameters
    ----------
    C : float, default=1.0
        The regularisation parameter: the weight of the loss against the smoothness of the score.
    kernel : {"rbf", "linear", "perceptron", "precomputed"} or DecomposedKernel, default="rbf"
        "rbf" is exp(-gamma d^2) and "perceptron" is -d, for the Euclidean distance d.
        A `DecomposedKernel` is learnt on the training rows.
    gamma : float or "scale", default="scale"
        Used by "rbf". "scale" is one over the summed variance of the columns.
    class_weight : "balanced", dict or list, optional
        Multiplies C for the rows of each grade. A dict is keyed by label, a list by rank.
    n_landmarks : int, "auto" or None, default="auto"
        Use a Nystroem approximation from this many rows, with no n x n matrix. None is exact.
        "auto" is exact up to 6,000 distinct rows, and above that takes 1,000 landmarks (fewer
        beyond 100,000 rows). The linear and precomputed kernels are always exact.
    tol : float, default=1e-3
        The largest violation of the optimality conditions, in units of the margin.
    max_iter : int, default=1000
        The maximum number of iterations (rounds of SMO and Newton steps) before a
        `ConvergenceWarning`.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the choice of landmarks. An exact fit is deterministic.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.

    Attributes
    ----------
    thresholds_ : ndarray of shape (K - 1,)
        The cut points of the latent score, in increasing order. Infinite beyond the grades seen.
    kernel_ : callable or None
        The kernel as used, with its width or learnt parameters. None if precomputed.
    basis_ : ndarray or None
        The support vectors, or the landmarks. None for the linear and precomputed kernels.
    dual_coef_ : ndarray
        The latent score is `kernel_(X, basis_) @ dual_coef_`, or `X @ dual_coef_` if the kernel is
        precomputed. Not for the linear kernel.
    coef_ : ndarray of shape (n_features,)
        For the linear kernel only. The latent score is `X @ coef_`.
    n_iter_ : int
    classes_, grades_ : ndarray of shape (K,)

    Examples
    --------
    >>> from ordlab import SVORIM
    >>> X, y = [[-2], [-1.5], [0], [0.2], [1.5], [2]], [1, 1, 2, 2, 5, 5]
    >>> SVORIM(C=10).fit(X, y).predict([[-1.8], [0.1], [1.7]])
    array([1, 2, 5])
    >>> [model.C for model in SVORIM().path(X, y, Cs=[0.1, 1, 10])]
    [0.1, 1, 10]
    """

    _coupling = IMPLICIT


class SVOREX(SupportVectorOrdinal):
    """Support vector ordinal regression with explicit constraints (Chu and Keerthi, 2007).

    A row pays a hinge loss only at the two thresholds beside its grade, and constraints keep
    the thresholds in order. That favours the exact grade over a small absolute error.
    The parameters and attributes are those of `SVORIM`.

    Examples
    --------
    >>> from ordlab import SVOREX
    >>> X, y = [[-2], [-1.5], [0], [0.2], [1.5], [2]], [1, 1, 2, 2, 5, 5]
    >>> SVOREX(C=10).fit(X, y).predict([[-1.8], [0.1], [1.7]])
    array([1, 2, 5])
    """

    _coupling = EXPLICIT


@dataclass(eq=False, repr=False, kw_only=True)
class REDSVM(SupportVectorOrdinal):
    """Ordinal regression reduced to one binary SVM on extended examples (Li and Lin, 2007).

    A row and a threshold k make one example, which asks whether the grade exceeds k. Their kernel
    is the rows' kernel, plus one if the thresholds are equal. This is `SVORIM` with a penalty on
    the spread of the thresholds, and it has the same parameters and attributes, except that
    `kernel` defaults to "perceptron".

    Examples
    --------
    >>> from ordlab import REDSVM
    >>> X, y = [[-2], [-1.5], [0], [0.2], [1.5], [2]], [1, 1, 2, 2, 5, 5]
    >>> REDSVM(C=10).fit(X, y).predict([[-1.8], [0.1], [1.7]])
    array([1, 2, 5])
    """

    kernel: Any = "perceptron"

    _coupling = PENALISED
