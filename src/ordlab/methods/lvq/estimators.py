"""Learning vector quantization with a learnt metric: two nominal and two ordinal learners."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np

from ordlab.core.arrays import Ints
from ordlab.core.checks import check_integer, check_positive
from ordlab.methods.lvq.base import MatrixLVQ
from ordlab.methods.lvq.forces import Rule


def number_or_word(name: str, value: Any, word: str) -> float:
    """A parameter that is a positive number or one word, for which `Rule` takes zero."""
    if isinstance(value, str):
        if value != word:
            raise ValueError(f"{name} must be a positive number or {word!r}, got {value!r}.")
        return 0.0
    check_positive(name, value)
    return float(value)


@dataclass(eq=False, repr=False)
class MLVQ(MatrixLVQ):
    """Matrix LVQ, which ignores the order of the grades (Fouad and Tino, section 2.1).

    Each row attracts the nearest prototype if that is of its grade, and repels it if not.
    No cost function bounds this, so high learning rates diverge.

    The parameters and attributes are those of `OGMLVQ`, less `l_min`, `radius`, `sigma`,
    `sigma_prime`, `solver` and `l_min_`.

    Examples
    --------
    >>> from ordlab import MLVQ
    >>> X, y = [[value, value % 2] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> MLVQ(random_state=0).fit(X, y).predict([[2, 0], [15, 1], [28, 0]])
    array([1, 2, 5])
    """

    prototypes_per_class: Any = 1
    _: KW_ONLY
    prototype_rate: float = 0.01
    metric_rate: float = 3e-05

    def _rule(self, ranks: Ints) -> Rule:
        return Rule(generalized=False)


@dataclass(eq=False, repr=False, kw_only=True)
class GMLVQ(MatrixLVQ):
    """Generalized matrix LVQ, which ignores the order of the grades (Fouad and Tino, section 2.2).

    Each row attracts the nearest prototype of its grade and repels the nearest of any other,
    down the gradient of their relative difference in distance.

    The parameters and attributes are those of `OGMLVQ`, less `l_min`, `radius`, `sigma`,
    `sigma_prime` and `l_min_`.

    Examples
    --------
    >>> from ordlab import GMLVQ
    >>> X, y = [[value, value % 2] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> GMLVQ(random_state=0).fit(X, y).predict([[2, 0], [15, 1], [28, 0]])
    array([1, 2, 5])
    """

    solver: str = "online"

    def _rule(self, ranks: Ints) -> Rule:
        return Rule(generalized=True)


@dataclass(eq=False, repr=False, kw_only=True)
class OrdinalLVQ(MatrixLVQ):
    """Base class of the ordinal learners, with the defaults of `OGMLVQ`."""

    l_min: int | None = None
    radius: float | str = 1.5
    sigma: float = 2.0
    sigma_prime: float | str = "radius"

    _generalized: ClassVar[bool]

    def _rule(self, ranks: Ints) -> Rule:
        if self.l_min is not None:
            check_integer("l_min", self.l_min, least=0)
        check_positive("sigma", self.sigma)
        self.l_min_ = int(len(np.unique(ranks)) > 6 if self.l_min is None else self.l_min)
        return Rule(
            generalized=self._generalized,
            ordinal=True,
            l_min=min(self.l_min_, len(self.grades_)),
            radius=number_or_word("radius", self.radius, "mean"),
            sigma=float(self.sigma),
            sigma_prime=number_or_word("sigma_prime", self.sigma_prime, "radius"),
        )


@dataclass(eq=False, repr=False)
class OMLVQ(OrdinalLVQ):
    """Ordinal matrix LVQ (Fouad and Tino, section 3.3).

    Each row attracts the nearest prototype of each grade close to its own, and repels all
    nearby prototypes of distant grades. No cost function bounds this, so high learning rates
    or a large `sigma_prime` can diverge.

    The parameters and attributes are those of `OGMLVQ`, less `solver`, with other defaults.

    Examples
    --------
    >>> from ordlab import OMLVQ
    >>> X, y = [[value, value % 2] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OMLVQ(random_state=0).fit(X, y).predict([[2, 0], [15, 1], [28, 0]])
    array([1, 2, 5])
    """

    prototypes_per_class: Any = 3
    _: KW_ONLY
    sigma: float = 0.7
    sigma_prime: float | str = 0.7
    prototype_rate: float = 0.1
    metric_rate: float = 0.001

    _generalized = False


@dataclass(eq=False, repr=False, kw_only=True)
class OGMLVQ(OrdinalLVQ):
    """Ordinal generalized matrix LVQ (Fouad and Tino, section 3.4).

    A row gets the grade of the nearest prototype under a learnt metric. In training, each row
    pairs prototypes of grades close to its own with nearby ones of distant grades, and moves
    them and the metric down the gradient of eq. 15. Standardise the columns first.

    Parameters
    ----------
    prototypes_per_class : int or list of int, default=2
        One number for all grades, or one for each, lowest first. A grade gets no more
        prototypes than it has rows.
    l_min : int, optional
        Grades at most this many ranks from a row's own count as correct (eq. 6). By default
        0 if training has up to six grades, else 1.
    radius : float or "mean", default=1.5
        Incorrect prototypes within this radius are repelled (D in eq. 9). A number is a multiple
        of the row's distance to the nearest prototype of its grade, and "mean" is its mean
        distance to the incorrect ones.
    sigma : float, default=2.0
        Width, in ranks, of the weights in eqs. 10 and 11.
    sigma_prime : float or "radius", default="radius"
        Width of the distance weight in eq. 11: in standard deviations, or each row's radius.
    n_components : int, optional
        Rank of the metric. Full by default.
    prototype_rate : float, default=0.03
        Initial learning rate of the prototypes.
    metric_rate : float, default=0.003
        Initial learning rate of the metric. Zero keeps the metric that training starts from.
    epochs : int, optional
        Passes over the rows. By default 30,000 / rows, but at least 5 and at most 200.
    annealing : float, optional
        Tau in eq. 12; zero keeps the rates constant. By default 9 / epochs**2.
    init : {"kmeans", "subsets"}, default="kmeans"
        Initialise the prototypes by k-means within each grade, or as the means of random subsets of
        it.
    record_error : bool, default=False
        Whether to fill `training_mae_`. The fit is the same either way.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=None
        Seeds the initialisation and the order of the rows.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.
    calibration : {"lazy", "fit"}, default="lazy"
        When to calibrate the probabilities: on first use, or within `fit`, which then keeps no
        copy of the training rows. The probabilities are the same either way.
    solver : {"online", "lbfgs"}, default="online"
        The paper's rule, a row at a time, or L-BFGS on the same cost with all rows at once.
        `epochs` then limits its iterations, 30 by default, and the rates are not used.

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        In the units of `X`, sorted by grade.
    prototype_labels_, prototype_ranks_ : ndarray of shape (n_prototypes,)
        The grade of each prototype, as a label and as a position in `grades_`.
    omega_ : ndarray of shape (n_components, n_features)
        The map that `transform` applies. Its rows are orthogonal, longest first.
    lambda_ : ndarray of shape (n_features, n_features)
        The relevance matrix `omega_.T @ omega_`, with a trace of one.
    l_min_ : int
        The value of `l_min` that was used.
    training_mae_ : ndarray of shape (epochs,) or None
        Mean absolute error in ranks on the training rows after each epoch.

    References
    ----------
    S. Fouad and P. Tino (2012). Adaptive metric learning vector quantization for ordinal
    classification.

    Examples
    --------
    >>> from ordlab import OGMLVQ
    >>> X, y = [[value, value % 2] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> OGMLVQ(random_state=0).fit(X, y).predict([[2, 0], [15, 1], [28, 0]])
    array([1, 2, 5])
    """

    solver: str = "online"

    _generalized = True
