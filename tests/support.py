"""Data and checks that the tests of several estimators share."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import estimator_checks_generator

import ordlab
from ordlab.baseline import MedianGrade

TRAIN = "check_classifiers_train"
NOT_THE_MODE = {TRAIN: "predict gives the median or the method's own rule, not the likeliest grade"}
DRAWS_ROWS = {
    "check_sample_weight_equivalence_on_dense_data": (
        "it draws rows at random, so a weight equals repeated rows only in expectation"
    )
}
KEEPS_EVERY_GRADE = {
    "check_class_weight_classifiers": (
        "a grade keeps its prototypes, or the room around its mean, however little it weighs"
    )
}


def graded_data(n_rows=120, n_columns=4, n_classes=4, noise=0.3, seed=0):
    """Standard normal rows, graded in equal shares by a noisy sum of the first two columns."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns))
    latent = X[:, :2].sum(axis=1) + noise * random.normal(size=n_rows)
    return X, np.argsort(np.argsort(latent)) * n_classes // n_rows


def sklearn_checks(groups):
    """Parametrise a test by all of scikit-learn's checks. An excused check must really fail.

    Each group is an estimator, or a pair of one and the reasons for excusing checks, by name. The
    training check demands, among much else, that `predict` gives the likeliest grade. Where it is
    excused, the rest of it is run too.
    """
    pairs = [group if isinstance(group, tuple) else (group, {}) for group in groups]
    cases = [case for estimator, excused in pairs for case in _cases(estimator, excused)]
    parametrise = pytest.mark.parametrize(("estimator", "check"), cases)
    return lambda test: pytest.mark.slow(parametrise(test))


def _cases(estimator, excused):
    for instance, check in estimator_checks_generator(estimator):
        name = check.func.__name__
        label = " ".join(f"{instance}-{name}{check.keywords or ''}".split())
        marks = []
        if name in excused:
            marks = [pytest.mark.xfail(reason=excused[name], raises=AssertionError, strict=True)]
        if name == TRAIN and marks:
            yield pytest.param(instance, _but_for_the_mode(check), id=f"{label}-the-rest")
            if check.keywords:  # the same failure again, on other types of array
                continue
        yield pytest.param(instance, check, marks=marks, id=label)


def _but_for_the_mode(check):
    def run(estimator):
        class Peaked(type(estimator)):
            """Its likeliest grade is the predicted one. The shape and the sums stay its own."""

            def predict_proba(self, X):
                predicted = self.predict(X)[:, None] == self.classes_
                return 0.4 * super().predict_proba(X) + 0.6 * predicted

        check(Peaked(**clone(estimator).get_params(deep=False)))

    return run


def small_classifiers():
    """One cheap, seeded instance of every classifier, by name."""
    lvq, kernel = {"epochs": 8, "random_state": 0}, {"max_iter": 2}
    models = [
        ordlab.MLVQ(prototype_rate=0.05, **lvq),
        *(learner(**lvq) for learner in (ordlab.GMLVQ, ordlab.OMLVQ, ordlab.OGMLVQ)),
        *(ordlab.SVORIM(), ordlab.SVOREX(), ordlab.REDSVM(), ordlab.KDLOR()),
        *(ordlab.UOKL(3, **kernel), ordlab.MSOKL(3, **kernel)),
        ordlab.KernelOGMLVQ("strict", n_components=6, **kernel),
        *(ordlab.ProportionalOdds(), ordlab.OrdinalForest(4, min_samples_leaf=4)),
        ordlab.OrdinalBoosting(6, learning_rate=0.5),
        ordlab.CumulativeBoosting(8, learning_rate=0.5, max_depth=3, cv=2),
        ordlab.WeightedLogitBoost(3, learning_rate=0.5),
        ordlab.AutoOrdinal("quick", cv=2),
        *(ordlab.SoftOLVQ(2, max_iter=5, cv=2), ordlab.GPOR(max_iter=3)),
        ordlab.OrdinalSearchCV(ordlab.SVORIM(), {"C": [0.1, 3]}, cv=2),
        MedianGrade(),
    ]
    return {type(model).__name__: model for model in models}


def each_classifier(names=None):
    models = small_classifiers()
    return pytest.mark.parametrize(
        "model", [pytest.param(models[name], id=name) for name in names or models]
    )
