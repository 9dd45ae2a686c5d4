"""The compiled loop against plain NumPy written from the paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from ordlab.methods.lvq.forces import Rule
from ordlab.methods.lvq.training import Online


def squared_distance(x, w, omega):
    return (x - w) @ omega.T @ omega @ (x - w)


def nominal_sets(rank, labels, q, rule):
    """The prototypes to attract and to repel, each as {index: alpha}, nearest first."""
    by_distance = np.argsort(q)
    if not rule.generalized:
        by_distance = by_distance[:1]
    correct = [index for index in by_distance if labels[index] == rank]
    incorrect = [index for index in by_distance if labels[index] != rank]
    return dict.fromkeys(correct[:1], 1.0), dict.fromkeys(incorrect[:1], 1.0)


def ordinal_sets(rank, labels, q, rule):
    d, loss = np.sqrt(q), np.abs(labels - rank)  # eq. 5
    tolerated = loss <= rule.l_min  # eqs. 6 and 7
    if rule.radius:
        radius = rule.radius * d[labels == rank].min()
    else:
        radius = d[~tolerated].sum() / max((~tolerated).sum(), 1)
    order = np.argsort(d)
    correct = [i for i in order if tolerated[i] and d[i] == d[labels == labels[i]].min()]  # eq. 8
    incorrect = [i for i in order if not tolerated[i] and d[i] <= radius]  # eq. 9
    width = rule.sigma_prime or radius

    def bell(value, sigma):
        return np.exp(-(value**2) / (2 * sigma**2))

    worst = max(loss[incorrect], default=0)
    return (
        {i: bell(loss[i], rule.sigma) for i in correct},  # eq. 10
        {i: bell(worst - loss[i], rule.sigma) * bell(d[i], width) for i in incorrect},  # eq. 11
    )


def paper_step(x, rank, W, labels, omega, rule, eta_w, eta_omega):
    q = np.array([squared_distance(x, w, omega) for w in W])
    plus, minus = (ordinal_sets if rule.ordinal else nominal_sets)(rank, labels, q, rule)
    if rule.generalized:
        factors = {}
        for a, b in zip(plus, minus, strict=False):  # eq. 13
            d_plus, d_minus = plus[a] * q[a], minus[b] * q[b]  # eq. 14
            factors[a] = 2 * plus[a] * 2 * d_minus / (d_plus + d_minus) ** 2  # eq. 16
            factors[b] = 2 * minus[b] * -2 * d_plus / (d_plus + d_minus) ** 2  # eq. 18
    else:
        factors = plus | {index: -alpha for index, alpha in minus.items()}
    new_W, new_omega = W.copy(), omega.copy()
    for index, factor in factors.items():
        offset = x - W[index]
        new_W[index] += eta_w * factor * omega.T @ omega @ offset
        new_omega -= eta_omega * factor * omega @ np.outer(offset, offset)
    return new_W, new_omega / np.sqrt(np.trace(new_omega.T @ new_omega))


def compiled_steps(X, ranks, W, labels, omega, rule, eta_w, eta_omega):
    starts = np.searchsorted(labels, np.arange(labels.max() + 2))
    online = Online(X, ranks, W, starts, omega, rule)
    online.train([np.arange(len(X))], [[eta_w, eta_omega]])
    return online.state()


def random_state_of_training(seed, sizes, n_columns, n_components, n_rows):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    omega = random.normal(size=(n_components, n_columns))
    X, W = random.normal(size=(n_rows, n_columns)), random.normal(size=(len(labels), n_columns))
    return X, random.choice(labels, n_rows), W, labels, omega / np.linalg.norm(omega)


RULES = {
    "MLVQ": Rule(generalized=False),
    "GMLVQ": Rule(generalized=True),
    **{
        f"{name}-{l_min}-{radius}": Rule(generalized, True, l_min, radius, 1.5, sigma_prime)
        for name, generalized in [("OMLVQ", False), ("OGMLVQ", True)]
        for l_min, radius, sigma_prime in [(0, 1.5, 0.0), (1, 0.0, 0.8), (2, 0.0, 0.0)]
    },
}


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
@given(
    seed=st.integers(0, 1000),
    sizes=st.sampled_from([[1, 1], [2, 0, 3, 1], [0, 4, 4, 4, 4], [3] * 10, [30] * 4]),
    shape=st.sampled_from([(2, 2), (5, 3), (13, 13), (37, 20)]),
)
def test_steps_match_the_paper(rule, seed, sizes, shape):
    X, ranks, W, labels, omega = random_state_of_training(seed, sizes, *shape, n_rows=4)
    found_W, found_omega = compiled_steps(X, ranks, W, labels, omega, rule, 0.1, 0.01)
    for x, rank in zip(X, ranks, strict=True):
        W, omega = paper_step(x, rank, W, labels, omega, rule, 0.1, 0.01)
    assert_allclose(found_W, W, atol=1e-5)
    assert_allclose(found_omega, omega, atol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_ogmlvq_descends_the_gradient_of_its_cost(seed):
    rule, rate = Rule(True, True, l_min=1, sigma=2.0), 0.01
    X, ranks, W, labels, omega = random_state_of_training(seed, [2] * 7, 5, 4, n_rows=1)
    q = np.array([squared_distance(X[0], w, omega) for w in W])
    plus, minus = ordinal_sets(ranks[0], labels, q, rule)
    assert min(len(plus), len(minus)) > 1

    def cost(W, omega):  # eq. 15, in which the paper holds the pairs and weights fixed
        total = 0
        for a, b in zip(plus, minus, strict=False):
            d_plus = plus[a] * squared_distance(X[0], W[a], omega)
            d_minus = minus[b] * squared_distance(X[0], W[b], omega)
            total += (d_plus - d_minus) / (d_plus + d_minus)
        return total

    by_W = approx_fprime(W.ravel(), lambda flat: cost(flat.reshape(W.shape), omega))
    by_omega = approx_fprime(omega.ravel(), lambda flat: cost(W, flat.reshape(omega.shape)))
    new_W, new_omega = compiled_steps(X, ranks, W, labels, omega, rule, rate, rate)
    # The cost ignores the size of omega, so its gradient is at right angles to omega.
    unnormalised = new_omega / np.vdot(new_omega, omega)
    assert_allclose((W - new_W).ravel() / rate, by_W, atol=1e-4)
    assert_allclose((omega - unnormalised).ravel() / rate, by_omega, atol=1e-4)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_row_on_top_of_all_prototypes_moves_nothing(rule):
    labels, omega = np.arange(5), np.eye(4) / 2
    W, new_omega = compiled_steps(
        np.ones((1, 4)), labels[:1], np.ones((5, 4)), labels, omega, rule, 0.1, 0.1
    )
    assert_allclose(W, 1)
    assert_allclose(new_omega, omega, atol=1e-6)


@pytest.mark.parametrize("name", ["MLVQ", "GMLVQ", "OMLVQ-0-1.5", "OGMLVQ-1-0.0"])
def test_corrected_images_do_not_drift_from_the_paper(name):
    """With this many columns the loop corrects the prototypes' images, step after step."""
    X, ranks, W, labels, omega = random_state_of_training(0, [6] * 5, 32, 32, n_rows=150)
    X = W[np.searchsorted(labels, ranks)] + 0.8 * X
    found_W, found_omega = compiled_steps(X, ranks, W, labels, omega, RULES[name], 0.1, 0.01)
    for x, rank in zip(X, ranks, strict=True):
        W, omega = paper_step(x, rank, W, labels, omega, RULES[name], 0.1, 0.01)
    assert_allclose(found_W, W, atol=1e-4)
    assert_allclose(found_omega, omega, atol=1e-4)
