import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from ordlab import TableEncoder

FRAME = pd.DataFrame(
    {
        "age": pd.array([30, None, 50, 40], dtype="Int64"),
        "site": ["west", "east", None, "west"],
        "ward": pd.Categorical([3, 1, 2, 3]),
        "size": pd.Categorical(["S", "XL", "M", "S"], ["S", "M", "L", "XL"], ordered=True),
        "smokes": [True, False, False, True],
        "dose": ["1.5", "2", "10", "2"],
    },
    index=[7, 7, 3, 1],
)
EXPECTED = {
    "age": [30, 40, 50, 40],
    "age is missing": [0, 1, 0, 0],
    "site = west": [1, 0, 1, 1],
    "site is missing": [0, 0, 1, 0],
    "ward = 1": [0, 1, 0, 0],
    "ward = 2": [0, 0, 1, 0],
    "ward = 3": [1, 0, 0, 1],
    "size": [0, 3, 1, 0],
    "smokes": [1, 0, 0, 1],
    "dose": [1.5, 2, 10, 2],
}


@estimator_checks.parametrize_with_checks([TableEncoder()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
def test_conventions_on_column_names(check):
    check("TableEncoder", TableEncoder())


def test_each_kind_of_column():
    encoder = TableEncoder().set_output(transform="pandas")
    scaler = StandardScaler().set_output(transform="pandas")
    expected = scaler.fit_transform(pd.DataFrame(EXPECTED, index=FRAME.index))
    pd.testing.assert_frame_equal(encoder.fit_transform(FRAME), expected)
    assert encoder.sources_.tolist() == [0, 0, 1, 1, 2, 2, 2, 3, 4, 5]


def test_new_rows_may_have_other_types_than_the_training_rows():
    encoder = TableEncoder().fit(FRAME)
    retyped = FRAME.astype({"age": object, "site": "category", "ward": float, "size": str})
    np.testing.assert_array_equal(encoder.transform(retyped), encoder.transform(FRAME))


def test_an_unseen_category_is_named():
    encoder = TableEncoder().fit(FRAME)
    with pytest.warns(UserWarning, match="'site'.*'south'.*count as 'west'"):
        found = encoder.transform(FRAME.assign(site="south"))
    np.testing.assert_array_equal(found, encoder.transform(FRAME.assign(site="west")))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (pd.date_range("2020-01-01", periods=30), "dates"),
        ([*map(str, range(29)), "n/a"], "numbers, but also 'n/a'"),
        ([f"case {number}" for number in range(30)], "identifier"),
        ([np.inf, *range(29)], "infinity"),
    ],
)
def test_a_column_that_cannot_be_used_is_named(values, message):
    with pytest.raises(ValueError, match=f"Column 'odd'.*{message}"):
        TableEncoder().fit(pd.DataFrame({"odd": values}))


def test_text_among_new_numbers_is_named():
    with pytest.raises(ValueError, match=r"Column 'age'.*'old'"):
        TableEncoder().fit(FRAME).transform(FRAME.assign(age="old"))
