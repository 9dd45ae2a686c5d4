"""Run by `accuracy.py` in a peer's environment: one method on every case in the working folder.

A case holds a matrix with NaN for gaps, in which the `nominal` columns are codes of categories.
Each method takes frames, and gives a function that predicts grades, or probabilities if it can.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import ParameterSampler, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

LIGHTGBM = {"n_jobs": 1, "verbose": -1, "random_state": 0}
LIGHTGBM_SPACE = {
    "objective": ["l2", "l1", "huber"],
    "learning_rate": [0.03, 0.1],
    "num_leaves": [4, 8, 16, 31, 63],
    "min_child_samples": [2, 5, 10, 20, 40],
    "colsample_bytree": [0.4, 0.7, 1.0],
    "subsample": [0.6, 1.0],
    "reg_lambda": [0, 1, 10],
    "extra_trees": [False, True],
}
CATBOOST = {"thread_count": 1, "verbose": False, "allow_writing_files": False}
CUMULATIVE_CATBOOST = {
    "loss_function": "MultiLogloss",
    "iterations": 1000,
    "early_stopping_rounds": 50,
    "learning_rate": 0.06,
    "depth": 5,
    "border_count": 64,
    "one_hot_max_size": 255,
}


def indicators_and(numbers):
    categories = make_column_selector(dtype_include="category")
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((encoder, categories), remainder=numbers)


def lightgbm(X, y, budget, **settings):
    from lightgbm import LGBMRegressor

    model = LGBMRegressor(**LIGHTGBM, **settings).fit(X, y)
    return lambda rows: model.predict(rows).round().clip(y.min(), y.max())


def tuned_lightgbm(X, y, budget):
    """The defaults and then random points, each with early stopping, until the time is spent."""
    from lightgbm import Dataset, cv, early_stopping

    def graded_error(predicted, data):
        return (
            "mae",
            np.abs(predicted.round().clip(y.min(), y.max()) - data.get_label()).mean(),
            False,
        )

    best, stop = (np.inf, {}), time.process_time() + budget
    for point in [{"objective": "l2"}, *ParameterSampler(LIGHTGBM_SPACE, 1000, random_state=0)]:
        point = point | {"subsample_freq": 1}
        # The error of the rounded grades falls in jumps, so it picks the point but not its rounds.
        stopping = [early_stopping(20, first_metric_only=True, verbose=False)]
        settings = LIGHTGBM | point | {"metric": "l1"}
        curve = cv(
            settings, Dataset(X, y), 500, stratified=False, feval=graded_error, callbacks=stopping
        )
        errors = curve["valid mae-mean"]
        if errors[-1] < best[0]:
            best = errors[-1], point | {"n_estimators": len(errors)}
        if time.process_time() > stop:
            break
    return lightgbm(X, y, budget, **best[1])


def catboost_pool(X, targets=None):
    from catboost import Pool

    nominal = list(X.select_dtypes("category"))
    coded = X.assign(**{name: X[name].cat.codes for name in nominal})
    return Pool(coded, targets, cat_features=nominal)


def catboost(X, y, budget):
    from catboost import CatBoostClassifier

    model = CatBoostClassifier(loss_function="MultiClass", **CATBOOST).fit(catboost_pool(X, y))
    return lambda rows: model.predict_proba(catboost_pool(rows))


def cumulative_catboost(X, y, budget):
    """The mean of five folds' models of the indicators of y > k, each with early stopping."""
    from catboost import CatBoostClassifier

    targets = (y[:, None] > np.unique(y)[:-1]).astype(int)
    settings = CATBOOST | CUMULATIVE_CATBOOST | {"rsm": min(1, 15 / X.shape[1])}
    models = []
    for _, fold in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        # A grade's only row is never held out, since CatBoost refuses a constant indicator.
        is_held = np.isin(np.arange(len(y)), fold) & (np.bincount(y)[y] > 1)
        train, held = (catboost_pool(X[rows], targets[rows]) for rows in (~is_held, is_held))
        models.append(CatBoostClassifier(**settings).fit(train, eval_set=held))

    def probabilities(rows):
        above = np.mean([model.predict_proba(catboost_pool(rows)) for model in models], axis=0)
        return np.diff(np.sort(1 - above, axis=1), prepend=0, append=1)

    return probabilities


def random_forest(X, y, budget):
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(random_state=0)
    return make_pipeline(indicators_and("passthrough"), forest).fit(X, y).predict_proba


def skordinal(name):
    def fit(X, y, budget):
        from skordinal import classifiers

        filled = indicators_and(SimpleImputer(add_indicator=True))
        model = make_pipeline(filled, StandardScaler(), getattr(classifiers, name)())
        return model.fit(X, y).predict

    return fit


def release(X, y, budget):
    """AutoOrdinal as `ordlab fit` ran it in the release on the path."""
    from ordlab import AutoOrdinal
    from ordlab.data.encode import Encoder

    encoder = Encoder.learn(X, mark_gaps=True)
    model = AutoOrdinal().fit(encoder.encode(X), y)
    return lambda rows: model.predict_proba(encoder.encode(rows))


def frame(matrix, nominal):
    table = pd.DataFrame(matrix).add_prefix("x")
    for name in table.columns[nominal]:
        table[name] = table[name].map("{:.0f}".format, na_action="ignore").astype("category")
    return table


def main():
    name = sys.argv[1]
    fit = skordinal(name.partition("-")[2]) if name.startswith("skordinal-") else globals()[name]
    for number, path in enumerate(sorted(Path().glob("case-*.npz"))):
        case = np.load(path)
        table, y, is_test = frame(case["X"], case["nominal"]), case["y"], case["is_test"]
        train, test = table[~is_test], table[is_test]
        if number == 0:  # so that importing and compiling are not timed
            fit(train, y[~is_test], 0)
        start = time.process_time()
        predict = fit(train, y[~is_test], float(case["budget"]))
        seconds = time.process_time() - start
        np.savez(f"result-{path.name}", predicted=predict(test), seconds=seconds)


if __name__ == "__main__":
    main()
