"""The plain names of what was once all called `weights_`."""

import numpy as np
import pytest
from support import graded_data

from ordlab import KDLOR, MSOKL, SVORIM

X, Y = graded_data(40)


@pytest.mark.parametrize("model", [SVORIM(), KDLOR(), MSOKL(1, max_iter=1)])
def test_dual_coefficients_give_the_latent_score(model):
    model.fit(X, Y)
    np.testing.assert_allclose(model.kernel_(X, model.basis_) @ model.dual_coef_, model.project(X))
    assert model.weights_ is model.dual_coef_
    assert not hasattr(model, "coef_")


def test_a_linear_machine_has_coefficients():
    model = SVORIM(kernel="linear").fit(X, Y)
    np.testing.assert_allclose(X @ model.coef_, model.project(X))
    assert not hasattr(model, "dual_coef_")
    assert not hasattr(SVORIM(kernel="linear"), "coef_")


def test_msokl_shows_its_kernels_shares():
    model = MSOKL(1, max_iter=1).fit(X, Y)
    assert model.kernel_weights_.shape == (4,)
    assert model.kernel_weights_.sum() == pytest.approx(1)
    assert model.kernel_weights_ is model.kernel_.weights_
