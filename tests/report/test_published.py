"""The transcription, held against what the papers' prose and their other tables say."""

import numpy as np
import pytest

from ordlab.catalogue.entries import default_config
from ordlab.report.papers import published

BEST_PRINTED = {
    "lvq": [1.271, 0.8, 0.732, 1.361, 1.393, 0.565, 0.882, 1.142, 0.051, 0.357],
    "kernel": [0.444, 0.152, 0.432, 0.365, 0.403, 0.342, 0.897, 0.221],
}


@pytest.mark.parametrize("paper", BEST_PRINTED)
def test_best_printed_errors(paper):
    datasets = published.by_dataset(f"{paper}-datasets")
    assert [published.best_printed(paper, name).mean for name in datasets] == BEST_PRINTED[paper]


@pytest.mark.parametrize("paper", BEST_PRINTED)
def test_cells_are_distinct_and_name_things_in_the_catalogues(paper):
    cells, config = published.errors(paper).values(), default_config()
    assert len(cells) == len(published.records(f"{paper}-errors"))
    assert {cell.dataset for cell in cells} <= config["datasets"].keys()
    assert {cell.method for cell in cells} <= config["methods"].keys()
    for cell in cells:
        assert bool(cell.quoted_from) == (cell.method not in published.OWN_METHODS[paper])


@pytest.mark.parametrize(
    ("table", "wins"),
    [
        (2, {"pyrimidines": "ogmlvq", "machine": "ogmlvq", "abalone": "ogmlvq", "boston": "omlvq"}),
        (3, {"pyrimidines": "ogmlvq", "machine": "ogmlvq", "abalone": "ogmlvq"}),
    ],
)
def test_lvq_wins_are_those_that_section_4_2_names(table, wins):
    cells = [cell for cell in published.errors("lvq").values() if cell.table == table]
    best = {cell.dataset: cell.method for cell in sorted(cells, key=lambda cell: -cell.mean)}
    assert {name: method for name, method in best.items() if "lvq" in method} == wins


def test_a_standard_error_becomes_a_deviation_like_its_neighbours():
    quoted = published.printed("lvq", "boston", "redsvm", "mae").estimate
    assert quoted.sd == pytest.approx(
        published.printed("lvq", "boston", "svorim", "mae").spread, rel=0.25
    )


def test_the_kernel_papers_tables_agree_with_each_other():
    weights = {
        row["dataset"]: np.array(row["weights"].split(), dtype=float)
        for row in published.records("kernel-weights")
    }
    for name, row in published.by_dataset("kernel-datasets").items():
        assert sum(map(int, row["class_counts"].split())) == row["rows"]
        assert len(weights[name]) == row["classes"]
        assert weights[name].sum() == pytest.approx(1, abs=3e-4)
    for row in published.records("kernel-complexity"):
        assert row["weight"] == weights[row["dataset"]][row["step"] - 1]
