"""The three methods as their papers state them, for cvxpy."""

import cvxpy as cp
import numpy as np

from ordlab import REDSVM, SVOREX


def sides(method, ranks):
    """+1 where a row belongs above a threshold, -1 below, and 0 where it takes no part."""
    distance = ranks[:, None] - np.arange(ranks.max()) - 0.5
    return np.sign(distance) * (np.abs(distance) < 1 if method is SVOREX else 1)


def best_dual_value(method, gram, ranks, costs):
    signs = sides(method, ranks)
    centring = np.eye(len(gram)) - 1 / len(gram)  # no change where the coefficients sum to zero
    values, vectors = np.linalg.eigh(centring @ gram @ centring)
    features = vectors * np.sqrt(values.clip(0))
    alpha = cp.Variable(signs.shape, nonneg=True)
    signed = cp.multiply(signs, alpha)
    per_step = cp.sum(signed, axis=0)
    value = cp.sum(alpha) - cp.sum_squares(features.T @ cp.sum(signed, axis=1)) / 2
    constraints = [alpha <= costs[:, None] * np.abs(signs), cp.sum(per_step) == 0]
    if method is REDSVM:
        value -= cp.sum_squares(per_step) / 2
    elif method is SVOREX:
        constraints.append(cp.cumsum(per_step) <= 0)
    else:
        constraints.append(per_step == 0)
    return cp.Problem(cp.Maximize(value), constraints).solve(solver=cp.CLARABEL)


def primal_value(model, X, ranks, costs):
    """The objective of a fitted model. It equals the best dual value only at the optimum."""
    if model.basis_ is None:
        norm = model.weights_ @ model.weights_
    else:
        norm = model.weights_ @ model.project(model.basis_)
    if isinstance(model, REDSVM):
        norm += len(model.thresholds_) * model.thresholds_.var()
    signs = sides(type(model), ranks)
    margins = signs * (model.project(X)[:, None] - model.thresholds_)
    return norm / 2 + costs @ (np.abs(signs) * np.maximum(1 - margins, 0)).sum(axis=1)
