"""What a formula may name and run, and how it fails."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from odds_tables import analysed, trial

from ordlab.errors import InputError
from ordlab.options.formula import as_written


@pytest.mark.parametrize(
    "name", ["BMI (kg/m²)", "a`b", "log", "class", "2020", "v1_", "x ~ y | z", "a:b", "1/0", "年齢"]
)
def test_any_name_can_be_written(name):
    frame, written = trial(150), as_written(name)
    found = analysed(
        frame.rename(columns={"age": name}), formula=f"arm * {written} + log({written})"
    )
    expected = analysed(frame, formula="arm * age + log(age)")
    assert_allclose(found.ratios["coefficient"], expected.ratios["coefficient"])


def test_names_and_cells_are_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    frame = trial(150).rename(columns={"age": code}).replace({"arm": {"b": code}})
    found = analysed(frame, formula=f"arm * center({as_written(code)})")
    assert code in set(found.ratios["level"])
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("arm * agee", "Did you mean 'age'"),
        ("grade ~ arm", "only what follows the ~"),
        ("arm + (1 | noise)", "random"),
        ("arm + age**2", r"I\(age\*\*2\)"),
        ("log(noise)", "has no value where 'noise' is -"),
        ("log(arm)", "holds categories"),
        ("lgo(age)", "cannot compute"),
        ("age.mean()", "formula"),
        ("arm * (age", "cannot be read"),
        ("arm + grade", "'grade'"),
        ("cr(age)", "cannot be computed"),
    ],
)
def test_a_wrong_formula_says_what_is_wrong(formula, message):
    with pytest.raises(InputError, match=message):
        analysed(trial(60), formula=formula)


def test_columns_outside_the_formula_cost_no_rows():
    frame = trial().assign(noise=lambda frame: frame["noise"].mask(frame.index % 2 == 0))
    assert analysed(frame, formula="arm + age").rows_used == len(frame)


def test_c_makes_categories_of_numbers():
    frame = trial().replace({"arm": {"a": 1, "b": 2, "c": 10}}).astype({"arm": int})
    found, expected = (
        analysed(frame, formula="C(arm) + age"),
        analysed(trial(), formula="arm + age"),
    )
    assert_allclose(found.predict_proba(frame), expected.predict_proba(trial()))


def test_effects_are_the_mean_predictions_with_all_terms_moved():
    frame = trial()
    found = pickle.loads(pickle.dumps(analysed(frame, formula="arm * cr(age, df=4) + noise")))
    for column in ("age", "arm"):
        value = found.effects.xs(column).index[-1]
        predicted = found.predict_proba(frame.assign(**{column: value}))
        assert_allclose(found.effects.loc[column, value], predicted.mean(), atol=1e-5)
        expected = found.expected_grade.query("column == @column and within == ''").iloc[-1]
        assert expected["estimate"] == pytest.approx(predicted.mean() @ [1, 2, 3, 4], abs=1e-4)


def test_new_rows_that_the_model_cannot_know_get_no_number():
    found = analysed(trial(), formula="arm + age")
    new = pd.DataFrame({"arm": ["a", "z", "b"], "age": [40, 40, np.nan]}, index=list("pqr"))
    with pytest.warns(UserWarning, match="Nothing is imputed"):
        predicted = found.predict_proba(new)
    assert predicted.notna().all(axis=1).to_dict() == {"p": True, "q": False, "r": False}
