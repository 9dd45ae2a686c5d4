"""What the page says of columns and of typical cases is true."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from synthetic_study import make_study, make_task

from ordlab.analysis.typical import typical_cases
from ordlab.data.dataset import Dataset
from ordlab.report.studies.results import Results
from ordlab.report.user.comparison import Comparison
from ordlab.report.user.explanations import explanations
from ordlab.report.user.typical_cases import case_tables


def section(columns, n_unshuffled=0, swings=None):
    """Each column has a rise, its standard error among rows, and the direction of its gaps."""
    task = make_task("table", "table", {"ogmlvq": 0.4}, 10)
    names = [*columns, *(f"other {number}" for number in range(n_unshuffled))]
    inputs = pd.DataFrame(0.0, task.data.inputs.index, names)
    task = replace(task, data=replace(task.data, inputs=inputs))
    for split, fit in enumerate(task.fits["ogmlvq"]):
        importance = [
            {
                "column": name,
                "rise": rise + (swings or {}).get(name, 0.002) * (-1) ** split,
                "standard_error": error,
                "direction": 1.0,
                "gap_direction": of_gaps,
            }
            for name, (rise, error, of_gaps) in columns.items()
        ]
        fit.details["explanation"] = {"importance": importance}
    return explanations(Comparison(Results(make_study(task)), task), "Why")


@pytest.mark.slow
def test_columns_that_were_not_shuffled_raise_the_bar_and_are_mentioned():
    columns = {"lucky": (0.035, 0.02, 0), "other": (0, 0.02, 0)}
    assert "lucky" in section(columns).findings[0].statement
    found = section(columns, n_unshuffled=2000)
    assert "lucky" not in found.findings[0].statement
    assert "Of the 2,002 columns, only the 2 " in found.introduction


def test_a_chance_link_that_every_split_shares_is_not_named():
    found = section({"noise": (0.03, 0.04, 0), "dose": (0.5, 0.09, 0), "age": (0.025, 0.005, 0)})
    assert found.findings[0].statement.endswith("relies most on dose and age.")
    last = list(found.items[1].rows[-1].values())
    assert (last[0], last[1], last[2].remark) == ("noise", "no clear effect", "")


@pytest.mark.parametrize(("n_others", "is_named"), [(5, True), (300, False)])
def test_a_wide_table_needs_more_evidence(n_others, is_named):
    others = {f"x{number}": (0, 0.02, 0) for number in range(n_others)}
    statement = section({"lucky": (0.035, 0.02, 0), **others}).findings[0].statement
    assert ("lucky" in statement) == is_named


def test_a_column_that_matters_more_in_some_splits_still_comes_first():
    found = section({"small": (0.18, 0.03, 0), "big": (0.49, 0.04, 0)}, swings={"big": 0.48})
    assert found.findings[0].statement.endswith("relies most on big and small.")
    # 0.04 * sqrt(1 / 10 splits + test rows / training rows), about twice over
    assert "adds 0.49 ± 0.05 to the error, from 0.01 to 0.97 by split" in found.findings[0].evidence


def test_of_columns_that_matter_alike_none_is_said_to_matter_most():
    found = section({name: (0.2 - at / 100, 0.04, 0) for at, name in enumerate("abcde")}).findings[
        0
    ]
    assert found.statement.endswith("relies on a, b and c.")
    assert found.evidence.endswith("But d and e may matter as much.")


def test_columns_without_a_standard_error_are_not_said_not_to_matter():
    assert section({"dose": (0.5, None, 0)}).findings[0].status == "untested"


def test_a_telling_gap_is_said_to_be_one():
    assert (
        "lab: a missing value gives a lower grade"
        in section({"lab": (0.5, 0.05, -0.9)}).findings[0].evidence
    )


# Of 21 ill people, the second prototype wins 19, the third one, and that of the healthy the last.
RANKS = np.repeat([0, 1, 2], [40, 21, 3])
WINNERS = np.repeat([0, 1, 1, 2, 0, 3], [38, 2, 19, 1, 1, 3])
TABLE = Dataset(
    pd.DataFrame(
        {
            "enzyme": np.r_[np.full(40, 900.0), np.arange(10.0, 19), np.full(15, np.nan)],
            "rare test": np.r_[np.full(61 - 4, np.nan), np.arange(7.0)],
            "sex": pd.Categorical(["f"] * 55 + ["m"] * 9),
        }
    ),
    RANKS,
    ["well", "ill", "dying"],
    "stage",
)


def shown(table):
    cases = typical_cases(table, WINNERS, np.array([0, 1, 1, 2]), list(table.inputs))
    return case_tables(table, "OGMLVQ", "table", cases, list(table.inputs))


def test_a_case_has_measured_values_of_its_own_grade_and_enough_people():
    typical, prototypes = shown(TABLE)
    assert typical.cells == [
        ["(rows described)", "38 of 40", "20 of 21", "3 of 3: too few"],
        ["enzyme", "900 (900 to 900)", "14 (12 to 16), n = 9", ""],
        ["rare test", "too few measured", "too few measured", ""],
        ["sex", "f (100%)", "f (75%)", ""],
    ]
    assert [row[:2] for row in prototypes.cells] == [
        ["well", "38 of 39 won"],
        ["ill", "19 of 21 won"],
    ]


def test_many_visits_of_a_few_people_make_no_case():
    typical, _ = shown(replace(TABLE, groups=np.r_[np.arange(40), 40 + np.arange(24) // 7]))
    assert [row[2] for row in typical.cells] == ["20 of 21: too few", "", "", ""]


def test_cases_follow_sampling_weights():
    typical, _ = shown(replace(TABLE, weights=np.where(TABLE.inputs["sex"] == "m", 12.0, 1.0)))
    assert typical.cells[3][2] == "m (80%)"
