"""Data frames with text, Categoricals and missing values."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from support import each_classifier, graded_data, small_classifiers

from ordlab import SVORIM, DecomposedKernel, OrdinalForest, OrdinalSearchCV, TableEncoder

pytestmark = [pytest.mark.usefixtures("small_ensemble"), pytest.mark.filterwarnings("error")]

X, Y = graded_data(60, 3, 3)
NUMBERS = pd.DataFrame(X, columns=["dose", "age", "noise"])
FRAME = NUMBERS.assign(
    age=NUMBERS["age"].mask(X[:, 2] > 1),
    site=np.where(Y == 2, "east", "west"),
    size=pd.Categorical.from_codes(Y, ["S", "M", "L"], ordered=True),
)
ENCODING = [
    *("AutoOrdinal", "OrdinalForest"),
    *("OrdinalBoosting", "CumulativeBoosting", "WeightedLogitBoost"),
]


@each_classifier(ENCODING)
def test_a_frame_is_taken_as_it_is(model):
    found = clone(model).fit(FRAME, Y)
    expected = make_pipeline(TableEncoder(), clone(model)).fit(FRAME, Y)
    np.testing.assert_array_equal(found.predict_proba(FRAME), expected.predict_proba(FRAME))
    assert found.feature_names_in_.tolist() == FRAME.columns.tolist()
    with pytest.raises(ValueError, match="feature names"):
        found.predict(FRAME.drop(columns="site"))


@each_classifier(ENCODING)
def test_a_frame_of_numbers_is_an_array_and_new_rows_may_have_gaps(model):
    found, expected = clone(model).fit(NUMBERS, Y), clone(model).fit(X, Y)
    filled = NUMBERS.assign(age=X[:, 1].mean()).to_numpy()
    np.testing.assert_allclose(
        found.predict_proba(NUMBERS.assign(age=np.nan)), expected.predict_proba(filled)
    )


@each_classifier([name for name in small_classifiers() if name not in ENCODING])
@pytest.mark.parametrize("column", ["age", "site", "size"])
def test_the_others_name_the_column_and_the_encoder(model, column):
    with pytest.raises(ValueError, match=f"'{column}'.*TableEncoder"):
        clone(model).fit(FRAME[["dose", column]], Y)


def test_a_kernel_and_a_fitted_model_name_the_column_too():
    with pytest.raises(ValueError, match=r"'age' has missing values.*TableEncoder"):
        DecomposedKernel().fit(FRAME, Y)
    with pytest.raises(ValueError, match=r"'age' has missing values.*TableEncoder"):
        SVORIM().fit(NUMBERS, Y).predict(FRAME[NUMBERS.columns])


BY_NAME = make_column_transformer((OneHotEncoder(), ["site"]), (SimpleImputer(), ["dose", "age"]))


@pytest.mark.parametrize(
    ("estimator", "grid", "rows"),
    [
        (make_pipeline(TableEncoder(), SVORIM()), {"svorim__C": [1, 9]}, FRAME),
        (make_pipeline(BY_NAME, Ridge()), {"ridge__alpha": [1, 9]}, FRAME),
        (
            make_pipeline(SimpleImputer(), Ridge()),
            {"ridge__alpha": [1, 9]},
            FRAME.iloc[:, :2].values,
        ),
        (
            make_pipeline(CountVectorizer(), Ridge()),
            {"ridge__alpha": [1, 9]},
            [f"grade{y} case{row}" for row, y in enumerate(Y)],
        ),
        (
            HistGradientBoostingClassifier(max_iter=5),
            {"min_samples_leaf": [3]},
            FRAME.drop(columns="site"),
        ),
        (OrdinalForest(5), {"max_features": [0.5, 1.0]}, FRAME),
    ],
    ids=["encoder", "by name", "gaps", "documents", "categories", "forest"],
)
def test_the_search_leaves_text_and_gaps_to_its_estimator(estimator, grid, rows):
    search = OrdinalSearchCV(estimator, grid, cv=2).fit(rows, Y)
    plain = clone(estimator).set_params(**search.best_params_).fit(rows, Y)
    np.testing.assert_array_equal(search.predict(rows), plain.predict(rows).round().clip(0, 2))
    assert search.predict_proba(rows)[np.arange(len(Y)), Y].mean() > 0.5
