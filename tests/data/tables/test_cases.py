"""Files that were once misread or refused, through `ordlab fit` and `ordlab predict`."""

import io
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from reading import load_dataset, notes_of, warnings_of

from ordlab.cli import main
from ordlab.errors import InputError

CASES = Path(__file__).parent / "cases"


@dataclass
class Run:
    notes: str
    predicted: pd.DataFrame

    def n_wrong(self, target):
        return (self.predicted["prediction"] != self.predicted[target]).sum()


@pytest.fixture
def run(tmp_path, capsys):
    """Fit to a file, and predict its new rows if it has any, or else its own."""

    def run(name, target, *flags):
        path, model = CASES / name, str(tmp_path / "model")
        quick = ["--method=proportionalodds", "--cores=1", f"--out={model}"]
        assert main(["fit", str(path), f"--target={target}", *quick, *flags]) == 0
        notes = capsys.readouterr().out
        new = path.with_stem(f"{path.stem}-new")
        assert main(["predict", model, str(new if new.exists() else path)]) == 0
        return Run(notes, pd.read_csv(io.StringIO(capsys.readouterr().out)))

    return run


def read(name, target, **options):
    return load_dataset(CASES / name, {"target": target} | options)


@pytest.mark.parametrize(
    ("name", "target", "flags", "grades"),
    [
        ("thousands-point.csv", "y", ["--decimal=comma"], [3, 1]),
        ("thousands-comma.csv", "y", [], [3, 3]),
        ("tick-boxes.csv", "rating", [], [1, 3]),
        ("one-outlier.csv", "y", ["--missing=income=99999999"], [3, 1]),
    ],
)
def test_new_rows_get_their_grades(run, name, target, flags, grades):
    assert run(name, target, *flags).predicted["prediction"].tolist() == grades


@pytest.mark.parametrize(
    ("name", "target", "flags", "most_wrong"),
    [
        ("na-means-none.csv", "rating", [], 0),
        ("multi-select.csv", "rating", [], 0),
        ("code-99-input.csv", "rating", ["--missing=-99"], 8),
        ("labelled.dta", "rating", [], 10),
        ("no-header-words.data", "3", ["--no-header", "--order=bad,fair,good"], 0),
    ],
)
def test_the_training_rows_get_their_grades(run, name, target, flags, most_wrong):
    assert run(name, target, *flags).n_wrong(target) <= most_wrong


@pytest.mark.slow
def test_gaps_that_tell_the_grade_are_used(run):
    predicted = run("telling-gaps.csv", "y").predicted
    assert (predicted["prediction"][predicted["lab"].isna()] == 3).mean() > 0.95


@pytest.mark.parametrize("flags", [[], ["--input-order=swims=never,rarely,sometimes,often,always"]])
def test_an_unseen_step_lies_between_its_neighbours(run, flags):
    never, often, always = run("ordered-input.csv", "rating", *flags).predicted["probability_5"]
    assert never + 1e-3 < often < always - 1e-3


@pytest.mark.parametrize(
    ("name", "target", "options", "n_rows", "n_grades", "inputs"),
    [
        ("no-header.txt", "3", {"no_header": True, "separator": "space"}, 60, 5, ["1", "2"]),
        (
            "no-header-words.data",
            3,
            {"no_header": True, "order": ["bad", "fair", "good"]},
            30,
            3,
            ["1", "2"],
        ),
        ("phone-column.csv", "rating", {}, 40, 3, ["visits"]),
        ("declared-date.arff", "y", {}, 60, 3, ["a"]),
        ("three-header-rows.csv", "Q3", {}, 40, 4, ["Q1", "Q2"]),
        ("three-header-rows.csv", "Overall, how happy are you?", {}, 40, 4, ["Q1", "Q2"]),
        (
            "repeated-name.csv",
            "rating",
            {},
            40,
            4,
            ["visits", "Extras - Other", "Extras - Other (2)"],
        ),
        ("row-names.txt", "erosion", {"separator": "space"}, 60, 5, ["depth", "slope"]),
        ("side-note.xlsx", "y", {}, 150, 3, ["width", "load"]),
        ("strict.xlsx", "y", {}, 60, 3, ["a", "b", "ratio"]),
        ("wrapped-header.xlsx", "Wine grade", {}, 60, 3, ["a", "Weight (kg)"]),
        ("uncalculated.xlsx", "y", {"drop": ["ratio"]}, 60, 3, ["a", "b"]),
        ("half-stars.csv", "stars", {}, 60, 6, ["wait"]),
    ],
)
def test_rows_grades_and_inputs(name, target, options, n_rows, n_grades, inputs):
    data = read(name, target, **options)
    assert (len(data.ranks), len(data.grades), list(data.inputs)) == (n_rows, n_grades, inputs)
    assert not warnings_of(data)


@pytest.mark.parametrize(
    ("name", "target", "options", "warning"),
    [
        ("code-99-target.csv", "rating", {}, "--missing rating=99"),
        ("code-99-input.csv", "rating", {}, "--missing item=-99"),
        ("one-outlier.csv", "y", {}, "Line 5, column 'income': '99999999'"),
        ("code-9-shared.csv", "rating", {"missing": [9]}, "6 cells of column 'years'"),
    ],
)
def test_warnings(name, target, options, warning):
    assert warning in warnings_of(read(name, target, **options))


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("no-header.txt", "3", "Line 25 .* --no-header"),
        ("no-header-words.data", "3", "--no-header"),
        ("no-header-words.data", "bad", "--no-header"),
        ("ditto-marks.csv", "y", "line 12 and line 62"),
        ("uncalculated.xlsx", "y", "Line 2, column 'ratio' holds a formula that was never calc"),
    ],
)
def test_stops(name, target, message):
    with pytest.raises(InputError, match=message):
        read(name, target)


@pytest.mark.parametrize("missing", [["rating=9"], {"Rating": [9]}])
def test_a_missing_code_for_one_column(missing):
    data = read("code-9-shared.csv", "rating", missing=missing)
    assert data.grades == ["1", "2", "3", "4", "5"]
    assert (data.inputs["years"] == 9).sum() == 6
    assert not warnings_of(data)


@pytest.mark.parametrize(
    ("name", "target", "column", "levels"),
    [
        ("comments.arff", "y", "c", {"u", "v"}),
        ("declared-levels.arff", "y", "geno", {"Aa", "AA", "aa"}),
        ("declared-levels.arff", "y", "cont", {"NA", "EU", "AS"}),
        ("digit-led-categories.csv", "rating", "flat", {"1Bed", "Duplex", "Loft", "Studio"}),
    ],
)
def test_levels(name, target, column, levels):
    assert set(read(name, target).inputs[column]) == levels


def test_surveymonkey_names_come_from_both_rows():
    data = read("two-header-rows.csv", "Lanes", order=["poor", "fine", "great"])
    assert len(data.ranks) == 40
    assert list(data.inputs)[1:3] == ["Do you drive here?", "Rate each part of the pool - Showers"]
    assert not any("no name" in note for note in notes_of(data))


def test_qualtrics_questions_are_labels():
    assert read("three-header-rows.csv", "Q3").labels["Q1"] == "Visits per month"


def test_value_labels_give_the_grades():
    assert read("labelled.dta", "rating").grades == ["poor", "fine", "great"]


def test_open_ends_are_numbers():
    data = read("open-ended-numbers.csv", "rating")
    assert set(data.inputs["age_started"]) == set(range(10, 22))
    assert any("'10 or under' as 10" in note for note in notes_of(data))


def test_a_side_note_is_named():
    assert any(
        "F154 ('checked in March')" in note for note in notes_of(read("side-note.xlsx", "y"))
    )


def test_row_weights(tmp_path):
    more = "3,u,lo\n{0 4, 2 hi}, {2}\n5,v,hi,{0}\n"
    (tmp_path / "more.arff").write_text((CASES / "row-weights.arff").read_text() + more)
    data = read(tmp_path / "more.arff", "y", order=["lo", "hi"])
    assert data.weights.tolist() == [5, 0.5, 1, 2]
    assert data.inputs["a"].tolist() == [1, 2, 3, 4]
