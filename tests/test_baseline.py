import numpy as np
from support import NOT_THE_MODE, sklearn_checks

from ordlab.baseline import MedianGrade


@sklearn_checks([(MedianGrade(), NOT_THE_MODE)])
def test_sklearn_checks(estimator, check):
    check(estimator)


def test_predicts_the_median_not_the_mode():
    y = ["low"] * 3 + ["fair"] * 2 + ["high"] * 2
    model = MedianGrade(classes=["low", "fair", "high", "top"]).fit(np.eye(7), y)
    assert set(model.predict(np.eye(7))) == {"fair"}
    np.testing.assert_allclose(model.predict_proba(np.eye(7))[0], [3 / 7, 2 / 7, 2 / 7, 0])
