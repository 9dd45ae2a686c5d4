"""A random intercept for each group. Its standard deviation is the last parameter."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag
from scipy.special import roots_hermitenorm

from ordlab.core.arrays import Floats, Ints
from ordlab.messages import option
from ordlab.odds.fitting import Fit
from ordlab.odds.likelihood import Likelihood
from ordlab.odds.newton import Derivatives, NotConvergedError, inverse_of, maximise

# More nodes are taken only if they would move an estimate by this share of its standard error.
NODES = (10, 30, 90)
LARGEST_SHIFT = 0.1
LARGEST_SD = 30
LEAST_GAIN = 1e-9
NO_GAIN = 1e-6  # over the model without a random intercept
DIFFERENCE = 1e-4  # in standard errors, for the Hessian from the gradient


@dataclass(frozen=True)
class MixedLikelihood:
    """It is even in the standard deviation, so that needs no bound at zero."""

    conditional: Likelihood  # given the intercepts
    groups: Ints
    n_nodes: int = NODES[0]

    def derivatives(self, parameters: Floats) -> Derivatives | None:
        """The gradient is exact. The information holds the nodes fixed, which is nearly so."""
        # Imported here, so that no other model waits for numba.
        from ordlab.odds.quadrature import LINK_CODES, integrate, score_deviations

        given, (order, starts, X, Z) = self.conditional, self._by_group
        upper, lower = given.ends(parameters[:-1])
        if (upper <= lower).any() or abs(parameters[-1]) > LARGEST_SD:
            return None
        by_row = np.zeros((9, len(order)))
        at_nodes = np.zeros((len(order), 2, self.n_nodes))
        posterior = np.zeros((2, len(starts) - 1, self.n_nodes))
        rows = upper[order], lower[order], given.weights[order], starts
        model = parameters[-1], LINK_CODES[given.link.name], *self._nodes
        value = integrate(*rows, *model, by_row[:3], by_row[3:], at_nodes, posterior)
        by_row[:, order] = by_row.copy()
        slopes, curvatures = by_row[:3], by_row[3:]
        gradient = np.append(given.chain(slopes[0], slopes[1]), slopes[2].sum())
        information = np.empty((len(gradient), len(gradient)))
        information[:-1, :-1] = given.chain_twice(*curvatures[:3])
        information[-1] = np.append(given.chain(*curvatures[3:5]), curvatures[5].sum())
        information[:, -1] = information[-1]
        ranks = given.ranks[order]
        lost = score_deviations(X, Z, ranks, given.n_thresholds, starts, at_nodes, posterior)
        lost = lost.reshape(len(gradient), -1)
        found = Derivatives(value, gradient, information - lost @ lost.T)
        return found if np.isfinite(value + found.information.sum()) else None

    @cached_property
    def steepest(self) -> Floats:
        return np.asarray(block_diag(self.conditional.steepest, self.conditional.weights.sum() / 4))

    @cached_property
    def _nodes(self) -> tuple[Floats, Floats]:
        nodes, weights = roots_hermitenorm(self.n_nodes)
        return nodes, np.log(weights / np.sqrt(2 * np.pi)) + nodes**2 / 2

    @cached_property
    def _by_group(self) -> tuple[Ints, Ints, Floats, Floats]:
        """The rows in the order of their groups, where each group starts, and their matrices."""
        order = np.argsort(self.groups, kind="stable")
        starts = np.r_[0, np.cumsum(np.bincount(self.groups))]
        X, Z = (np.ascontiguousarray(at[order]) for at in (self.conditional.X, self.conditional.Z))
        return order, starts, X, Z


@dataclass(frozen=True)
class MixedFit(Fit):
    mixed: MixedLikelihood
    gain: float  # in log-likelihood, over the model without a random intercept

    @property
    def objective(self) -> MixedLikelihood:
        return self.mixed

    @property
    def random_sd(self) -> float:
        return float(self.parameters[-1])

    @cached_property
    def inverse_information(self) -> Floats:
        """From central differences of the exact gradient."""
        information = self._at(self.parameters).information
        roots = np.sqrt(np.abs(information.diagonal()))
        for at in np.flatnonzero(self.free):
            step = np.eye(len(roots))[at] * DIFFERENCE / max(roots[at], 1)
            before, after = (self._at(self.parameters + way * step).gradient for way in (-1, 1))
            information[at] = (before - after) / (2 * step[at])
        return inverse_of((information + information.T) / 2, self.free)

    def _at(self, parameters: Floats) -> Derivatives:
        if found := self.mixed.derivatives(parameters):
            return found
        raise _no_convergence()


def fit_mixed(fixed: Fit, groups: Ints) -> MixedFit:
    """From the fit without a random intercept. What is separated there is separated here."""
    free = np.append(fixed.free, True)
    sd = np.sqrt(np.nan_to_num(fixed.likelihood.link.variance, nan=3.0) / 3)
    # Coefficients within groups are larger than population-averaged ones, by this factor.
    parameters = np.append(fixed.parameters * np.sqrt(4 / 3), sd)
    for n_nodes in NODES:
        mixed = MixedLikelihood(fixed.likelihood, groups, n_nodes)
        try:
            parameters, value, _ = maximise(mixed, parameters, free, LEAST_GAIN)
        except NotConvergedError:
            continue
        finer = replace(mixed, n_nodes=3 * n_nodes).derivatives(parameters)
        if finer and _shift(finer, free) < LARGEST_SHIFT:
            break
    else:
        raise _no_convergence()
    parameters[-1] = abs(parameters[-1])
    if value - fixed.log_likelihood < NO_GAIN:
        parameters, value, free[-1] = np.append(fixed.parameters, 0), fixed.log_likelihood, False
    flat = np.vstack([fixed.undetermined, np.zeros(fixed.undetermined.shape[1])])
    gain = value - fixed.log_likelihood
    return MixedFit(
        fixed.likelihood, parameters, value, free, flat, fixed.separated_rows, mixed, gain
    )


def _shift(at: Derivatives, free: Floats) -> float:
    """The length of Newton's next step, in standard errors."""
    return float(np.sqrt(at.gradient @ inverse_of(at.information, free) @ at.gradient))


def _no_convergence() -> NotConvergedError:
    return NotConvergedError(
        "The model with a random intercept does not converge on this table, so there are no "
        "estimates. That happens when the grade hardly varies within groups, or with extreme "
        f"values. {option('group')} in place of {option('random')} needs no such fit."
    )
