"""What the four LVQ learners share: fitting, the nearest-prototype rule and the projection."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state

from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_choice, check_integer, check_positive, check_weights
from ordlab.core.weights import as_counts, repeated_rows, total_weight, weigh
from ordlab.errors import DivergenceError
from ordlab.methods.lvq.batch import Cost, descend
from ordlab.methods.lvq.forces import Rule
from ordlab.methods.lvq.linear import lengths, orthogonal_rows, product, squared_distances
from ordlab.methods.lvq.span import Span
from ordlab.methods.lvq.start import class_prototypes, first_omega, leaning, rising_direction
from ordlab.methods.lvq.training import Online

CHUNK_CELLS = 2**18  # distances held at once while predicting
ITERATIONS = 30  # of L-BFGS, by default
MOST_VISITS = 100_000  # large weights are scaled down to an epoch of this many rows
STEPS_PER_CALL = 50_000  # of the compiled loop, so that short epochs share its overhead
DIVERGED = 1e6  # a prototype this many standard deviations out has diverged, though still finite


@dataclass(eq=False, repr=False)
class MatrixLVQ(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ScoringClassifier):
    """Base class, with the parameters that all share. A subclass defines `_rule`."""

    prototypes_per_class: Any = 2
    _: KW_ONLY
    n_components: int | None = None
    prototype_rate: float = 0.03
    metric_rate: float = 0.003
    epochs: int | None = None
    annealing: float | None = None
    init: str = "kmeans"
    record_error: bool = False
    classes: Any = None
    random_state: Any = None
    order: Any = None
    class_weight: Any = None
    calibration: str = "lazy"

    solver = "online"  # a parameter only of the learners that have a cost function

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the prototypes and the metric. An epoch visits a row as often as its weight.

        Raises `ordlab.errors.DivergenceError` if the learning rates are too high for the data.
        """
        X, ranks, weights = self._check_weighted(X, y, sample_weight)
        self._check_parameters()
        self._train(*weights.present(X, ranks))
        self._plan_calibration(X.copy(), ranks, weights, record_error=False)
        return self

    def _train(self, X: Floats, ranks: Ints, weights: Floats | None) -> None:
        rule, counts = self._rule(ranks), self._prototype_counts()
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        weights = as_counts(weights)
        rows, centre, unit = centred_rows(X, weights)

        def visits(among: Ints) -> Ints:
            if weights is None or not len(among):
                return among
            return among[repeated_rows(weights[among], MOST_VISITS, random)]

        groups = [
            class_prototypes(rows[visits(np.flatnonzero(ranks == rank))], count, self.init, random)
            for rank, count in enumerate(counts)
        ]
        prototypes, sizes = np.concatenate(groups), [len(group) for group in groups]
        starts = np.cumsum([0, *sizes])
        self.prototype_ranks_ = np.repeat(np.arange(len(sizes)), sizes)
        self.prototype_labels_ = self.grades_[self.prototype_ranks_]
        everything = np.arange(len(X))
        visited = slice(None) if weights is None else visits(everything)
        n_components = self.n_components or X.shape[1]
        span = Span.of(rows, n_components) if len(rows) < X.shape[1] else None
        if span is None:
            omega = first_omega(rows[visited], ranks[visited], n_components)
        else:
            rows, prototypes = span.enter(rows), span.enter(prototypes)
            omega = span.first_omega(rows[visited], ranks[visited])

        errors = []

        def record(prototypes: Floats, omega: Floats) -> None:
            self._store(prototypes, omega, centre, unit, span)
            errors.append(np.average(np.abs(self._predict_ranks(X) - ranks), weights=weights))

        if self.solver == "lbfgs":
            cases = check_weights(weights, len(X))
            omega = leaning(omega, rising_direction(rows.astype(float), ranks, cases))
            cost = Cost(rows, ranks, cases / cases.sum(), self.prototype_ranks_, starts, rule)
            after_each = record if self.record_error else None
            prototypes, omega = descend(cost, prototypes, omega, self._iterations, after_each)
        else:
            online = Online(rows, ranks, prototypes, starts, omega, rule)
            n_visits = len(ranks[visited])
            rates = np.outer(self._rate_schedule(n_visits), [self.prototype_rate, self.metric_rate])
            at_once = 1 if self.record_error else max(STEPS_PER_CALL // n_visits, 1)
            for first in range(0, len(rates), at_once):
                epochs = rates[first : first + at_once]
                online.train([random.permutation(visits(everything)) for _ in epochs], epochs)
                if self.record_error:
                    record(*online.state())
            prototypes, omega = online.state()
        self._store(prototypes, omega, centre, unit, span)
        self.training_mae_ = np.array(errors) if self.record_error else None

    def transform(self, X: Any) -> Floats:
        """Map rows to the space in which the learnt distance is Euclidean.

        The columns are the eigen-directions of `lambda_`, largest first, so the first two are
        the best two-dimensional projection.
        """
        return self._check_rows(X) @ self.omega_.T

    @property
    def lambda_(self) -> Floats:
        """The relevance matrix of eq. 1, with a trace of one."""
        return self.omega_.T @ self.omega_

    @property
    def _n_features_out(self) -> int:
        return len(self.omega_)

    def _rule(self, ranks: Ints) -> Rule:
        raise NotImplementedError

    def _check_parameters(self) -> None:
        check_positive("prototype_rate", self.prototype_rate)
        check_positive("metric_rate", self.metric_rate, or_zero=True)
        check_choice("solver", self.solver, ("online", "lbfgs"))
        check_choice("init", self.init, ("kmeans", "subsets"))
        check_choice("record_error", self.record_error, (False, True, np.False_, np.True_))
        if self.epochs is not None:
            check_integer("epochs", self.epochs)
        if self.annealing is not None:
            check_positive("annealing", self.annealing, or_zero=True)
        if self.n_components is not None:
            check_integer("n_components", self.n_components)
            if self.n_components > self.n_features_in_:
                raise ValueError(
                    f"n_components={self.n_components} exceeds n_features={self.n_features_in_}."
                )

    def _prototype_counts(self) -> list[int]:
        wanted, n_classes = self.prototypes_per_class, len(self.grades_)
        is_list = isinstance(wanted, Sequence) or np.ndim(wanted) > 0
        counts = list(wanted) if is_list else [wanted] * n_classes
        if len(counts) != n_classes:
            raise ValueError(
                f"prototypes_per_class has {len(counts)} entries for {n_classes} classes. "
                "If these rows lack a grade, state the whole scale with order=[...]."
            )
        for count in counts:
            check_integer("prototypes_per_class", count)
        return counts

    @property
    def _iterations(self) -> int:
        return int(self.epochs or ITERATIONS)

    def _rate_schedule(self, n_rows: int) -> Floats:
        """The share of the first learning rates that is left in each epoch (eq. 12)."""
        epochs = int(self.epochs or np.clip(30_000 // n_rows, 5, 200))
        tau = 9 / epochs**2 if self.annealing is None else self.annealing
        return np.cumprod(1 / (1 + tau * np.arange(epochs)))

    def _store(
        self, prototypes: Floats, omega: Floats, centre: Floats, unit: float, span: Span | None
    ) -> None:
        """Store the state of training in the units of the input, unless it has diverged."""
        if not (np.abs(prototypes).max() < DIVERGED and np.isfinite(omega).all() and omega.any()):
            raise DivergenceError(
                f"{type(self).__name__} diverged. Lower prototype_rate ({self.prototype_rate}) "
                f"or metric_rate ({self.metric_rate}), and standardise the columns."
            )
        if span is None:
            self.omega_ = principal_form(omega, prototypes[-1] - prototypes[0])
        else:
            prototypes, omega = span.leave(prototypes), span.whole_omega(omega)
            self.omega_ = longest_first(omega, prototypes[-1] - prototypes[0])
        self.prototypes_ = centre + unit * prototypes.astype(float)

    def _squared_distances(self, X: Floats) -> Iterator[Floats]:
        """From each chunk of rows to all prototypes."""
        images = product(self.prototypes_, self.omega_.T)
        step = max(1, CHUNK_CELLS // max(images.shape))
        for start in range(0, len(X), step):
            yield squared_distances(product(X[start : start + step], self.omega_.T), images)

    def _predict_ranks(self, X: Floats) -> Ints:
        winners = [squared.argmin(axis=1) for squared in self._squared_distances(X)]
        return np.asarray(self.prototype_ranks_[np.concatenate(winners)])

    def _step_scores(self, X: Floats) -> Floats:
        """How much nearer the nearest prototype above each threshold is than the nearest below."""
        thresholds = np.arange(len(self.grades_) - 1)
        n_below = np.searchsorted(self.prototype_ranks_, thresholds, side="right")
        scores = []
        for squared in self._squared_distances(X):
            padded = np.pad(np.sqrt(squared), ((0, 0), (1, 1)), constant_values=np.inf)
            below = np.minimum.accumulate(padded, axis=1)[:, n_below]
            above = np.minimum.accumulate(padded[:, ::-1], axis=1)[:, -2 - n_below]
            scores.append(below - above)
        return np.concatenate(scores)


def centred_rows(X: Floats, weights: Floats | None = None) -> tuple[Floats, Floats, float]:
    """The rows in single precision, with the centre and the one unit that were taken out.

    Standardised input stays as it is. For any other, the learning rates keep their meaning.
    """
    centre = np.average(X, axis=0, weights=weights)
    rows = X - centre
    n_values = total_weight(weights, len(X)) * X.shape[1]
    with np.errstate(over="ignore"):
        unit = float(np.sqrt((weigh(rows, weights) * rows).sum() / n_values)) or 1.0
    if not np.isfinite(unit):
        raise ValueError("X holds values too large to square. Standardise the columns.")
    rows /= unit
    return rows.astype(np.float32), centre, unit


def principal_form(omega: Floats, upwards: Floats) -> Floats:
    """The same metric with orthogonal rows, longest first, none pointing against `upwards`."""
    return longest_first(orthogonal_rows(omega), upwards)


def longest_first(omega: Floats, upwards: Floats) -> Floats:
    """`principal_form` of a metric whose rows are orthogonal already."""
    omega = omega[np.argsort(-lengths(omega), kind="stable")]
    signs = np.where(product(omega, upwards[:, None]) < 0, -1, 1)
    return np.asarray(omega * signs / np.sqrt((omega * omega).sum()))
