from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from ordlab.analysis import reasons
from ordlab.analysis.reasons import Usual, describe, effects
from ordlab.data.encode import Encoder
from ordlab.model import fit

INPUTS = pd.DataFrame(
    {
        "dose": [1.0, 2, 3, 4, 5, 6, 7, 8, 90],
        "lab": [0.0, 0, 0, 0, 0, 0, 1, 1, np.nan],
        "site": pd.Categorical(list("aaaabbbcc")),
    }
)
ENCODER = Encoder.learn(INPUTS, mark_gaps=True)
USUAL = [Usual.learn(column, INPUTS[column.name]) for column in ENCODER.columns]


def effects_of(expected_grade):
    def exceedance(X):
        rows = pd.DataFrame(X * ENCODER.scale + ENCODER.mean)
        rows.columns = [feature.name for feature in ENCODER.features]
        return np.asarray(expected_grade(rows), dtype=float)[:, None]

    return effects(
        SimpleNamespace(predict_exceedance=exceedance), ENCODER, USUAL, ENCODER.encode(INPUTS)
    )


def test_usual_values_are_quantiles_or_the_few_that_there_are():
    assert [usual.values for usual in USUAL] == [[5, 2, 8], [0, None, 1], ["a", "b", "c"]]
    assert USUAL[1].shares == pytest.approx([6 / 9, 1 / 9, 2 / 9])
    weighted = Usual.learn(ENCODER.columns[2], INPUTS["site"], np.array([1.0] * 8 + [12]))
    assert weighted == Usual(["c", "a", "b"], [0.65, 0.2, 0.15])


@pytest.mark.parametrize("n_tried", [2, 4])
def test_an_additive_model_gives_each_column_its_own_term(monkeypatch, n_tried):
    monkeypatch.setattr(reasons, "TRIED_IN_EVERY_ROW", n_tried)
    sizes = effects_of(lambda x: x["dose"] / 10 - x["site = b"] + 2 * x["lab is missing"])
    of_lab = 2 * (INPUTS["lab"].isna() - 1 / 9)
    terms = [(INPUTS["dose"] - 5) / 10, of_lab, 1 / 3 - (INPUTS["site"] == "b")]
    np.testing.assert_allclose(sizes, np.column_stack(terms), atol=1e-12)


def test_two_columns_that_each_suffice_share_the_credit():
    sizes = effects_of(lambda x: (x["dose"] > 50) | (x["lab is missing"] > 0.5))
    # Against its background the lab adds 8/9 in a typical row, and nothing beside this dose.
    assert sizes[-1] == pytest.approx([0.5, 4 / 9, 0])


@pytest.mark.parametrize("values", [np.arange(40.0, 60), pd.Categorical(list("uv") * 10)])
def test_a_column_that_is_measured_only_in_the_ill_raises_their_grade(values):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=200)}).assign(troponin=pd.Series(values))
    frame["y"] = np.where(frame["troponin"].notna(), 2, random.integers(2, size=200))
    model = fit(frame, "y", method="proportionalodds")
    expected = model.predict_proba(frame) @ np.arange(3)
    said = model.reasons(frame[:1], 1).iloc[0, 0]
    assert said.startswith(f"troponin = {frame['troponin'].astype(str)[0][:2]}: raises by")
    assert float(said.split()[-1]) == pytest.approx(expected[0] - expected.mean(), abs=0.1)


def test_reasons_name_the_value_and_leave_out_what_did_nothing():
    sizes = np.array([[0.1, 0.001, -0.4], [0, 1.234, 0.2]])
    rows = INPUTS.iloc[[0, 8]].assign(site=["a", "z"])
    assert describe(ENCODER.columns, rows, sizes, 4).tolist() == [
        ["site = a: lowers by 0.40", "dose = 1: raises by 0.10", "", ""],
        ["lab is missing: raises by 1.23", "site = z, taken as a: raises by 0.20", "", ""],
    ]
