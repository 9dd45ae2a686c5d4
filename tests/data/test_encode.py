import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from ordlab.data.encode import Encoder

TABLE = pd.DataFrame(
    {
        "size": [1.0, np.nan, 4, 7, 100, np.nan],
        "constant": [0.1] * 6,
        "pair": pd.Categorical(["a", "b", "b", None, "a", "b"]),
        "colour": pd.Categorical(["blue", "green", "red", "red", None, "blue"]),
    }
)


def test_matches_scikit_learn_fitted_on_the_training_rows():
    train = TABLE[:4]
    numbers, texts = ["size", "constant"], ["pair", "colour"]
    filled = SimpleImputer(strategy="most_frequent").fit(train[texts]).transform(TABLE[texts])
    matrix = np.hstack(
        [
            SimpleImputer().fit(train[numbers]).transform(TABLE[numbers]),
            OneHotEncoder(drop="if_binary", sparse_output=False).fit(filled[:4]).transform(filled),
        ]
    )
    expected = StandardScaler().fit(matrix[:4]).transform(matrix)
    np.testing.assert_allclose(Encoder.learn(train).encode(TABLE), expected, atol=1e-12)


def test_an_unseen_level_is_treated_as_missing():
    encoder = Encoder.learn(TABLE)
    unseen, missing = (TABLE.assign(colour=pd.Categorical([v] * 6)) for v in ("pink", None))
    np.testing.assert_array_equal(encoder.encode(unseen), encoder.encode(missing))


HABITS = ["never", "rarely", "sometimes", "often", "always"]


def _habits(*values):
    return pd.DataFrame({"swims": pd.Categorical(values, HABITS, ordered=True)})


def test_an_ordered_level_without_rows_lies_between_its_neighbours():
    encoder = Encoder.learn(_habits("never", "never", "rarely", "sometimes", "always"))
    found = encoder.encode(_habits(*HABITS, None)) * encoder.scale + encoder.mean
    np.testing.assert_allclose(found[:, 0], [0, 1, 2, 3, 4, 1], atol=1e-12)  # a gap: the median
    assert found.shape == (6, 1)


def test_gaps_are_marked_beside_the_columns_that_have_them():
    plain, marked = Encoder.learn(TABLE), Encoder.learn(TABLE, mark_gaps=True)
    is_gap = np.array([feature.is_gap for feature in marked.features])
    gappy = [feature.column for feature in marked.features if feature.is_gap]
    assert gappy == ["size", "pair", "colour"]
    X = marked.encode(TABLE)
    np.testing.assert_allclose(X[:, ~is_gap], plain.encode(TABLE), atol=1e-12)
    np.testing.assert_array_equal(X[:, is_gap] > 0, TABLE[gappy].isna())
    unseen = marked.encode(TABLE.assign(colour=pd.Categorical(["pink"] * 6)))
    assert (unseen[:, -1] < 0).all()


def test_decoding_gives_the_table_back():
    table = TABLE.assign(swims=_habits(*HABITS, None)["swims"])
    encoder = Encoder.learn(table, mark_gaps=True)
    unscaled = encoder.encode(table) * encoder.scale + encoder.mean
    for column in encoder.columns:
        expected = [None if pd.isna(value) else value for value in table[column.name]]
        assert column.decode(unscaled[:, encoder.slices[column.name]]) == pytest.approx(expected)


@pytest.mark.parametrize("counts", [[5, 1, 2, 1, 3, 1], [1, 0, 0, 0, 2, 0], [0, 7, 1, 1, 0, 500]])
def test_counts_give_what_their_expanded_rows_give(counts):
    table = TABLE.assign(swims=_habits(*HABITS, None)["swims"])
    weighted = Encoder.learn(table, counts, mark_gaps=True)
    expanded = Encoder.learn(table.loc[table.index.repeat(counts)], mark_gaps=True)
    assert weighted.features == expanded.features
    np.testing.assert_allclose(weighted.encode(table), expanded.encode(table), atol=1e-9)


def test_reading_data_does_not_import_scikit_learn():
    code = "import sys, ordlab.data.encode; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
