import numpy as np
import pandas as pd
import pytest
from support import graded_data

from ordlab.errors import InputError
from ordlab.model import fit, load, save

QUICK = {"method": "proportionalodds"}


@pytest.fixture
def frame():
    X, ranks = graded_data(n_rows=60, n_columns=2, n_classes=3)
    frame = pd.DataFrame(X, columns=["a", "b"], index=range(100, 160))
    return frame.assign(
        flag=[True, False] * 30,
        count=pd.array([1, None, 3] * 20, dtype="Int64"),
        code=pd.Categorical([7, 8, 9] * 20),
        day=pd.date_range("2024-01-01", periods=60),
        grade=np.array([1, 2, 5])[ranks],
    )


def test_types_are_inferred_and_numeric_grades_stay_numbers(frame):
    model = fit(frame, "grade", **QUICK)
    levels = {column.name: column.levels for column in model.encoder.columns}
    assert levels == dict.fromkeys(["a", "b", "count"]) | {
        "flag": ["False", "True"],
        "code": ["7", "8", "9"],
    }
    assert "Dropped as dates: 'day'." in model.notes
    assert (model.predict(frame[frame.columns[::-1]]) == frame["grade"]).mean() > 0.8
    assert model.predict_proba(frame).columns.tolist() == [1, 2, 5]


def test_an_ordered_categorical_gives_the_order(frame):
    frame["grade"] = pd.cut(frame["grade"], [0, 1, 2, 5, 9], labels=["low", "mid", "high", "top"])
    assert fit(frame, "grade", **QUICK).grades == ["low", "mid", "high", "top"]


def test_an_unseen_category_warns(frame):
    with pytest.warns(UserWarning, match="Row 0, column 'code': '6' is a category"):
        fit(frame, "grade", **QUICK).predict(frame.assign(code=6))


def test_a_saved_model_predicts_the_same_and_is_reproducible(frame, tmp_path):
    model = fit(frame, "grade", **QUICK)
    save(model, tmp_path / "first")
    save(fit(frame, "grade", **QUICK), str(tmp_path / "second"))
    assert load(tmp_path / "first").predict_proba(frame).equals(model.predict_proba(frame))
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ordre": [1, 2]}, "no option 'ordre'. Did you mean 'order'"),
        ({"drop": "a"}, "drop= is not valid: 'a' is not of type"),
    ],
)
def test_wrong_options_are_named(frame, options, message):
    with pytest.raises(InputError, match=message):
        fit(frame, "grade", **QUICK, **options)
