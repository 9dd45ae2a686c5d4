"""The catalogue against the papers' tables: the LVQ paper's Table 1, the kernel paper's Table 2."""

import os

import numpy as np
import pytest

from ordlab.catalogue.benchmark import benchmark_split, published_dataset
from ordlab.catalogue.entries import default_config
from ordlab.data.discretise import equal_frequency, equal_width
from ordlab.data.encode import Encoder

CATALOGUE = default_config()["datasets"]

# Encoded dimension, training rows, test rows. The paper prints 10 test rows fewer for bank and
# computer, and a dimension of 8 for cars, which no coding of its six attributes gives.
LVQ_TABLE = {
    "pyrimidines": (27, 50, 24),
    "machine": (6, 150, 59),
    "boston": (13, 300, 206),
    "abalone": (8, 1000, 3177),
    "bank": (32, 3000, 5192),
    "computer": (21, 4000, 4192),
    "california": (8, 5000, 15640),
    "census": (16, 6000, 16784),
    "cars": (6, 1296, 432),
    "redwine": (11, 1200, 399),
}

# Encoded dimension and class counts. The paper prints 7 inputs for machine, 700 rows for stock.
KERNEL_TABLE = {
    "contact-lenses": (6, [15, 5, 4]),
    "pasture": (25, [12, 12, 12]),
    "swd": (10, [32, 352, 399, 217]),
    "eucalyptus": (91, [180, 107, 130, 214, 105]),
    "lev": (4, [93, 280, 403, 197, 27]),
    "automobile": (71, [3, 22, 67, 54, 32, 27]),
    "machine": (6, [21] * 9 + [20]),
    "stock": (9, [95] * 10),
}

OTHER_COUNTS = {
    "cars": (6, [1210, 384, 69, 65]),
    "redwine": (11, [10, 53, 681, 638, 199, 18]),
    "era": (4, [92, 142, 181, 172, 158, 118, 88, 31, 18]),
    "esl": (4, [2, 12, 38, 100, 116, 135, 62, 19, 4]),
    "balance-scale": (4, [288, 49, 288]),
}

# Input columns and class counts.
DEVELOPMENT_TABLES = {
    "tae": (5, [49, 50, 52]),
    "newthyroid": (5, [30, 150, 35]),
    "cleveland": (13, [164, 55, 36, 35, 13]),
    "obesity": (16, [34, 287, 58, 58, 47, 14]),
    "hepatitis": (12, [533, 24, 21, 30]),
    "student": (30, [100, 201, 154, 112, 82]),
    "maternal": (6, [406, 336, 272]),
    "cmc": (9, [629, 511, 333]),
    "nursery": (8, [4320, 330, 4266, 4044]),
    "support": (32, [3061, 916, 564, 41, 3123]),
    "credit": (27, [72, 302, 490, 671, 398, 96]),
    "whitewine": (11, [173, 1175, 1788, 689, 136]),
}


@pytest.fixture
def name(request):
    if "url" in CATALOGUE[request.param] and not os.environ.get("ORDLAB_DATA_MIRROR"):
        pytest.skip("comes by URL: set ORDLAB_DATA_MIRROR to test it")
    return request.param


def test_these_tables_cover_the_catalogue():
    assert CATALOGUE.keys() == {*LVQ_TABLE, *KERNEL_TABLE, *OTHER_COUNTS, *DEVELOPMENT_TABLES}


@pytest.mark.slow
@pytest.mark.parametrize("name", LVQ_TABLE, indirect=True)
def test_sizes_of_the_lvq_protocol(name):
    X_train, y_train, X_test, y_test = benchmark_split("lvq", name)
    assert (X_train.shape[1], len(X_train), len(X_test)) == LVQ_TABLE[name]
    if name not in OTHER_COUNTS:
        counts = np.bincount([*y_train, *y_test])
        assert (len(counts), np.ptp(counts) <= 1) == (10, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", KERNEL_TABLE | OTHER_COUNTS, indirect=True)
def test_dimensions_and_class_counts(name):
    data = published_dataset(name)
    X = Encoder.learn(data.inputs).encode(data.inputs)
    assert (X.shape[1], list(np.bincount(data.ranks))) == (KERNEL_TABLE | OTHER_COUNTS)[name]
    assert np.isfinite(X).all()


@pytest.mark.parametrize("name", DEVELOPMENT_TABLES, indirect=True)
def test_columns_and_class_counts_of_the_development_tables(name):
    data = published_dataset(name)
    assert (data.inputs.shape[1], list(np.bincount(data.ranks))) == DEVELOPMENT_TABLES[name]


# The class counts of Chu and Ghahramani's files.
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("pyrimidines", [2, 2, 14, 14, 13, 5, 10, 4, 3, 7]),
        ("machine", [115, 37, 21, 6, 8, 5, 3, 4, 4, 6]),
        ("boston", [22, 55, 85, 154, 84, 39, 29, 7, 10, 21]),
        ("abalone", [17, 431, 1648, 1388, 432, 125, 100, 29, 4, 3]),
    ],
    indirect=["name"],
)
def test_the_equal_length_reading_changes_the_labels_alone(name, counts):
    data = published_dataset(name, "equal-length")
    assert (list(np.bincount(data.ranks)), len(data.grades)) == (counts, 10)
    assert data.inputs.equals(published_dataset(name).inputs)


def test_cars_is_coded_in_natural_order_or_as_indicators():
    cars = published_dataset("cars")
    assert all(np.corrcoef(cars.inputs[name], cars.ranks)[0, 1] > 0 for name in cars.inputs)
    inputs = published_dataset("cars", "indicators").inputs
    assert Encoder.learn(inputs).encode(inputs).shape == (1728, 21)


def test_equal_frequency_breaks_ties_by_file_order():
    assert list(equal_frequency(np.array([5.0, 1, 5, 5, 0]), 2)) == [0, 0, 1, 1, 0]


def test_equal_width_cuts_the_range_and_keeps_the_maximum():
    assert list(equal_width(np.array([0.0, 1, 2.5, 7, 10]), 4)) == [0, 0, 1, 2, 3]
