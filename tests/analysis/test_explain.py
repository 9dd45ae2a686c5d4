import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from ordlab import OGMLVQ, SVORIM, DecomposedKernel, OrdinalSearchCV, SoftOLVQ
from ordlab.analysis.explain import explain
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder

RANDOM = np.random.default_rng(0)
INPUTS = pd.DataFrame(
    {
        "age": RANDOM.uniform(20, 80, 400),
        "dose": RANDOM.uniform(0, 1000, 400),
        "noise": RANDOM.normal(size=400),
        "ward": pd.Categorical(RANDOM.choice(["a", "b", "c"], 400)),
        "smoker": pd.Categorical(RANDOM.choice(["no", "yes"], 400)),
    }
)
# Age decides the first step of the scale, and a low dose the second.
RANKS = np.where(INPUTS["age"] < 40, 0, np.where(INPUTS["dose"] > 500, 1, 2))
ENCODER = Encoder.learn(INPUTS[:250])


def explained(estimator):
    model = OrdinalSearchCV(estimator).fit(ENCODER.encode(INPUTS[:250]), RANKS[:250])
    explanation = explain(model, ENCODER, INPUTS[250:], RANKS[250:], seed=0)
    return json.loads(json.dumps(explanation, allow_nan=False))


def test_importance_of_a_known_rule():
    def predict(X):
        return (X[:, 0] > 0).astype(int) + (X[:, 1] < 0) + (X[:, 5] > 0)

    ranks = predict(ENCODER.encode(INPUTS))
    explanation = explain(SimpleNamespace(predict=predict), ENCODER, INPUTS, ranks, seed=0)
    age, dose, noise, ward, smoker = explanation["importance"]
    assert (age["direction"], dose["direction"], noise["direction"]) == (1, -1, 0)
    # A fair coin lands the other way half of the time; ward "c" comes or goes in 4 of 9.
    assert age["rise"] == pytest.approx(0.5, abs=0.07)
    assert ward["rise"] == pytest.approx(4 / 9, abs=0.07)
    assert noise["rise"] == smoker["rise"] == 0
    assert ward["levels"] == pytest.approx({"a": -1 / 3, "b": -1 / 3, "c": 2 / 3}, abs=0.12)


def test_a_telling_gap_is_no_direction_of_the_value():
    inputs = INPUTS[["age", "ward"]].mask(np.repeat(RANKS[:, None] == 2, 2, axis=1))
    encoder = Encoder.learn(inputs, mark_gaps=True)
    model = SimpleNamespace(predict=lambda X: (X[:, 1] > 0).astype(int) + (X[:, -1] > 0))
    age, ward = explain(model, encoder, inputs, RANKS, seed=0)["importance"]
    assert (age["direction"], age["gap_direction"]) == (0, 1)
    assert max(ward["levels"], key=ward["levels"].get) == "a missing value"


def test_importance_is_weighted():
    model = SimpleNamespace(predict=lambda X: (X[:, 0] > X[:, 0].max() - 0.5).astype(int))
    ranks = model.predict(ENCODER.encode(INPUTS))
    old = explain(model, ENCODER, INPUTS, ranks, 0, test_weights=ranks * 1.0)["importance"][0]
    assert old["rise"] == pytest.approx(1 - ranks.mean(), abs=0.1)


def test_relevance_names_the_levels():
    model = SimpleNamespace(
        predict=lambda X: np.zeros(len(X), dtype=int),
        transform=lambda X: X,
        prototypes_=ENCODER.encode(INPUTS[:6]),
        prototype_ranks_=RANKS[:6],
        lambda_=np.diag(np.arange(7.0)),
    )
    explanation = explain(model, ENCODER, INPUTS[:6], RANKS[:6], seed=0)
    assert explanation["relevance"]["inputs"][:2] == ["smoker = yes", "ward = c"]


def test_cases_are_the_rows_that_the_model_grades_rightly():
    X = ENCODER.encode(INPUTS)
    model = OGMLVQ(random_state=0).fit(X[:250], RANKS[:250])
    table = Dataset(INPUTS, RANKS, ["a", "b", "c"], "grade")
    cases = explain(model, ENCODER, INPUTS[250:], RANKS[250:], 0, table=table)["cases"]
    for rank, case in enumerate(json.loads(json.dumps(cases))["grades"]):
        ages = INPUTS["age"][(model.predict(X) == rank) & (rank == RANKS)]
        assert case["rows"] == len(ages)
        assert case["values"]["age"]["quartiles"] == pytest.approx(
            ages.quantile([0.25, 0.5, 0.75]).tolist()
        )


def test_lvq_finds_the_columns_that_decide():
    explanation = explained(OGMLVQ(random_state=0))
    assert set(explanation["relevance"]["inputs"][:2]) == {"age", "dose"}
    projection = explanation["projection"]
    assert np.corrcoef(np.array(projection["rows"])[:, 0], projection["ranks"])[0, 1] > 0.5


def test_kernel_widths_tell_which_column_decides_which_step():
    steps = explained(SVORIM(kernel=DecomposedKernel()))["steps"]
    shares = pd.DataFrame(steps["shares"])
    assert list(shares.idxmax(axis=1)[:2]) == ["age", "dose"]
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert 5 < steps["widths"]["age"][0] < 60  # years, not standard deviations
    assert "ward" not in steps["widths"]


def test_one_test_row_and_one_column():
    inputs = INPUTS[["age"]]
    encoder = Encoder.learn(inputs)
    model = OGMLVQ(random_state=0).fit(encoder.encode(inputs), RANKS)
    explanation = explain(model, encoder, inputs[:1], RANKS[:1], seed=0)
    assert explanation["importance"][0]["rise"] == 0
    assert np.shape(explanation["projection"]["rows"]) == (1, 2)


def test_cases_of_soft_prototypes_are_the_rows_with_the_largest_share():
    X = ENCODER.encode(INPUTS)
    model = SoftOLVQ(2, alpha=1.0).fit(X[:250], RANKS[:250])
    table = Dataset(INPUTS, RANKS, ["a", "b", "c"], "grade")
    explanation = explain(model, ENCODER, INPUTS[250:], RANKS[250:], 0, table=table)
    assert set(explanation["relevance"]["inputs"][:2]) == {"age", "dose"}
    won = [case["won"] for case in explanation["cases"]["prototypes"]]
    assert won == np.bincount(model.apply(X), minlength=6).tolist()


def test_of_very_many_columns_those_that_go_with_the_grade_are_shuffled():
    inputs = pd.DataFrame(RANDOM.normal(size=(200, 600))).add_prefix("x")
    encoder = Encoder.learn(inputs)
    model = SimpleNamespace(predict=lambda X: (X[:, 450] > 0).astype(int) + (X[:, 599] < 0))
    ranks = model.predict(encoder.encode(inputs))
    importance = explain(model, encoder, inputs, ranks, 0)["importance"]
    assert len(importance) == 200
    used = {each["column"]: each["direction"] for each in importance if each["direction"]}
    assert used == {"x450": 1, "x599": -1}
