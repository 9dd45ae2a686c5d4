"""A user's program, which uses every name and module path that release 0.1.0 documented."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, cross_val_score

import ordlab
import ordlab.errors
import ordlab.metrics
import ordlab.model
import ordlab.model_file
from ordlab.base import OrdinalClassifier, ScoringClassifier
from ordlab.baseline import MedianGrade

GRADES = ["low", "mid", "high"]
METRICS = ("mze", "accuracy", "mae", "mmae", "qwk", "spearman", "kendall")
CLASSIFIERS = """MLVQ GMLVQ OMLVQ OGMLVQ SVORIM SVOREX REDSVM UOKL MSOKL KDLOR KernelOGMLVQ
    ProportionalOdds OrdinalForest OrdinalBoosting WeightedLogitBoost AutoOrdinal""".split()  # noqa: SIM905


class Shares(OrdinalClassifier):
    def __init__(self, classes=None):
        self.classes = classes

    def fit(self, X, y):
        _, ranks = self._check_training(X, y)
        self.shares_ = (ranks[:, None] > np.arange(len(self.classes_) - 1)).mean(axis=0)
        return self

    def _exceedance(self, X):
        return np.tile(self.shares_, (len(X), 1))


class Line(ScoringClassifier):
    def __init__(self, classes=None):
        self.classes = classes

    def fit(self, X, y):
        X, ranks = self._check_training(X, y)
        self.line_ = np.polyfit(X[:, 0], ranks, 1)
        self._defer_calibration(X, ranks)
        return self

    def _step_scores(self, X):
        return np.polyval(self.line_, X[:, :1]) - np.arange(0.5, len(self.classes_) - 1)


def interface(model):
    """The parameters in their order, with their defaults."""
    code = type(model).__init__.__code__
    return {
        "positional": list(code.co_varnames[1 : code.co_argcount]),
        "defaults": {key: repr(value) for key, value in model.get_params(deep=False).items()},
    }


def numbers():
    table = pd.read_csv(Path(__file__).with_name("rows.csv"))
    X, y = table[["dose", "age"]].to_numpy(), table["grade"].to_numpy()
    found = {}
    for model in (Shares(GRADES), Line(GRADES), MedianGrade(classes=GRADES)):
        found[type(model).__name__] = model.fit(X, y).predict_proba(X[:3])
    odds = ordlab.ProportionalOdds(classes=GRADES).fit(X, y)
    found["project"] = odds.project(X[:3])
    found["rps"] = ordlab.metrics.rps(y, odds.predict_proba(X), labels=GRADES)
    found["rps_scorer"] = ordlab.metrics.rps_scorer(odds, X, y)
    for name in METRICS:
        found[name] = getattr(ordlab.metrics, name)(y, odds.predict(X), labels=GRADES)
        scorer = getattr(ordlab.metrics, f"{name}_scorer")
        found[f"{name}_scorer"] = cross_val_score(odds, X, y, scoring=scorer, cv=3)
    ordered = pd.Categorical(y, GRADES, ordered=True)
    found["categorical"] = ordlab.SVORIM().fit(X, ordered).calibrate().predict_proba(X[:3])
    grid = GridSearchCV(odds, {"alpha": [0.1, 50]}, scoring=ordlab.metrics.mae_scorer, cv=3)
    found["grid"] = grid.fit(X, y).best_score_
    search = ordlab.OrdinalSearchCV(ordlab.SVORIM(), {"C": [0.01, 1]}, cv=3, classes=GRADES)
    found["search"] = search.fit(X, y, np.arange(len(y)) // 2).cv_results_["mae"]
    found["kernel"] = ordlab.DecomposedKernel().fit(X, ordered).weights_
    options = {"drop": ["note"], "numeric": ["age"], "verbatim": ["site"], "missing": ["-9"]}
    model = ordlab.model.fit(
        table, "grade", order=GRADES, method="proportionalodds", seed=1, n_jobs=1, **options
    )
    found["model"] = model.predict_proba(table[:3])
    assert (model.target, model.grades, model.method) == ("grade", GRADES, "proportionalodds")
    assert model.columns == ["dose", "age", "site"]
    assert model.notes
    assert list(model.params) == ["alpha"]
    assert len(model.estimator.predict(model.encoder.encode(_typed(table)))) == len(table)
    assert isinstance(model, ordlab.model.Model)
    assert "SVORIM" in ordlab.model_file.CLASSES
    assert issubclass(ordlab.errors.InputError, ValueError)
    assert issubclass(ordlab.errors.DivergenceError, ValueError)
    return {name: np.asarray(value, dtype=float).tolist() for name, value in found.items()}


def interfaces():
    names = [*CLASSIFIERS, "DecomposedKernel"]
    models = [getattr(ordlab, name)() for name in names] + [ordlab.OrdinalSearchCV(None)]
    return {type(model).__name__: interface(model) for model in models}


def _typed(table):
    return table.astype({"site": "category"})
