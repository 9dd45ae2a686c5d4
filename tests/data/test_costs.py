import numpy as np
import pandas as pd
import pytest

from ordlab.data.costs import read_costs
from ordlab.errors import InputError

GRADES = ["mild", "fair", "severe"]
COSTS = [[0, 1, 2], [1.5, 0, 1], [10, 5, 0]]
CLEAN = "true,mild,fair,severe\nmild,0,1,2\nfair,1.5,0,1\nsevere,10,5,0\n"


@pytest.fixture
def read(tmp_path):
    def read(text, grades=GRADES):
        (tmp_path / "costs.csv").write_text(text, encoding="utf-8")
        return read_costs(tmp_path / "costs.csv", grades).tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff;Mild;Fair;Severe\r\nMild;0;1;2\r\nFair;1,5;0;1\r\nSevere;10;5;0\r\n",
        ",severe,mild,fair\nfair,1,1.5,\nsevere,-,10,5\nmild,2,,1\n",
        "Costs in euros\n\ntrue\tmild\tfair\tsevere\nmild\t0\t1\t2\nfair\t1.5\t0\t1\n"
        "severe\t10\t5\t0\n",
    ],
)
def test_a_file_is_read_by_the_names_of_its_grades(read, text):
    assert read(text) == COSTS


def test_grades_may_be_numbers(read):
    text = ",1,2,3\n3,10,5,0\n1,0,1,2\n2,1.5,0,1\n"
    assert read(text, ["1", "2", "3"]) == COSTS


def test_a_workbook_a_frame_a_dict_and_an_array_agree(tmp_path):
    frame = pd.DataFrame(COSTS, index=GRADES, columns=GRADES).iloc[::-1, [1, 2, 0]]
    frame.to_excel(tmp_path / "costs.xlsx")
    for source in (str(tmp_path / "costs.xlsx"), frame, frame.to_dict("index"), np.array(COSTS)):
        assert read_costs(source, GRADES).tolist() == COSTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("severe,10,5,0\n", "", "no row for 'severe'"),
        ("\nsevere", "\nsever", "a row 'sever', .* Did you mean 'severe'"),
        ("\nsevere", "\nfair", "more than one row for 'fair'"),
        ("10", "", "predicting 'mild' when the true grade is 'severe' is missing"),
        ("10", "-10", "is negative"),
        ("10", "dear", "Line 4, column 'mild': 'dear' is not a number"),
        ("mild,0", "mild,9", "is less than that of the right grade"),
        ("true", "Predicted", "Turn the table round"),
    ],
)
def test_faults_are_named(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN.replace(old, new))


@pytest.mark.parametrize(
    ("source", "message"), [(np.zeros((3, 3)), "any grade would do"), ([[0, 1]], "3 by 3 array")]
)
def test_arrays_are_checked(source, message):
    with pytest.raises(InputError, match=message):
        read_costs(source, GRADES)
