"""A reading is chosen once for a whole column, and one run reports all the problems."""

import shlex
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reading import load_dataset, load_labelled, load_table, new_inputs, notes_of, warnings_of

from ordlab.cli import main
from ordlab.data.encode import Encoder
from ordlab.data.prepare import prepare_table
from ordlab.errors import InputError
from ordlab.options.table import TableOptions

CASES = Path(__file__).parent / "cases"
Y = {"target": "y"}


@pytest.fixture
def csv(tmp_path):
    def csv(n_rows=60, **columns):
        columns = {"x": np.arange(n_rows) / 7, "y": [1, 2, 3]} | columns
        cells = {name: (list(values) * n_rows)[:n_rows] for name, values in columns.items()}
        pd.DataFrame(cells).to_csv(tmp_path / "table.csv", index=False)
        return tmp_path / "table.csv"

    return csv


@pytest.fixture(scope="module")
def numeral_labels():
    """The labels of `kids` are 1 = "0", 2 = "1", 3 = "2" and 4 = "3+"."""
    return load_table(CASES / "numeral-labels.dta", Y)


def test_codes_of_labels_that_are_numerals(numeral_labels):
    data, schema = numeral_labels
    path = CASES / "numeral-labels-as-codes.csv"
    new = load_labelled(path, schema, Encoder.learn(data.inputs), {})
    assert new.ranks.tolist() == data.ranks.tolist()
    pd.testing.assert_frame_equal(new.inputs, data.inputs)


@pytest.mark.parametrize(
    ("cells", "options", "levels"),
    [
        (["0", "1", "2"], {}, ["0", "1", "2"]),
        (["4", "1", "2"], {}, ["3+", "0", "1"]),
        (["3+", "1", "2"], {"labelled_as": "codes"}, ["3+", "1", "2"]),
        (["1", "2", "1"], {"labelled_as": "codes"}, ["0", "1", "0"]),
        (["1", "2", "1"], {"labelled_as": "labels"}, ["1", "2", "1"]),
    ],
)
@pytest.mark.parametrize("chunk_rows", [1, 3])
def test_labels_or_codes_hold_for_every_chunk(
    csv, numeral_labels, cells, options, levels, chunk_rows
):
    data, schema = numeral_labels
    new = new_inputs(csv(3, kids=cells), schema, data, chunk_rows, **options)
    assert new["kids"].tolist() == levels


def test_a_column_that_fits_labels_and_codes_stops(csv, numeral_labels):
    data, schema = numeral_labels
    with pytest.raises(InputError, match=r"Line 2, column 'kids': '1'.*--labelled-as codes"):
        new_inputs(csv(kids=[1, 2]), schema, data)


def test_a_model_of_codes_reads_a_file_that_labels_them():
    options = Y | {"categorical": ["kids"], "order": [1, 2, 3]}
    data, schema = load_table(CASES / "numeral-labels-as-codes.csv", options)
    new = load_labelled(CASES / "numeral-labels.dta", schema, Encoder.learn(data.inputs), {})
    assert new.ranks.tolist() == data.ranks.tolist()
    assert new.inputs["kids"].tolist() == data.inputs["kids"].tolist()


@pytest.mark.parametrize("order", [[0, 1, 2], [1, 2, 3]])
def test_an_order_names_either_labels_or_codes(numeral_labels, order):
    data = load_dataset(CASES / "numeral-labels.dta", Y | {"order": order})
    assert (data.grades, data.ranks.tolist()) == (["0", "1", "2"], numeral_labels[0].ranks.tolist())


def test_a_missing_code_blanks_one_level():
    data = load_dataset(CASES / "numeral-labels.dta", Y | {"missing": ["kids=2"]})
    assert set(data.inputs["kids"].dropna()) == {"0", "2", "3+"}


@pytest.mark.parametrize(
    "name", ["mm_yyyy", "yyyy_ww", "yy_mm_dd", "ddmmyyyy", "mmddyyyy", "yyyy_m"]
)
def test_spellings_of_time(name):
    data = load_dataset(CASES / "time-spellings.csv", Y | {"columns": ["x"], "time": name})
    written = pd.read_csv(CASES / "time-spellings.csv", dtype=str)[name]  # in order of time
    assert (np.sign(np.diff(data.times)) == (written != written.shift())[1:]).all()
    assert data.times_are_dates


DAYS = pd.date_range("2019-01-07", periods=300, freq="5D")


@pytest.mark.parametrize(
    "form",
    [
        *("%d-%m-%y", "%d.%m.%y", "%m/%d/%y", "%y/%m/%d", "%Y%m%d", "%Y%m", "%m%Y", "%m-%Y"),
        *("%m/%y", "%y-%m", "%V/%G", "%G%V", "%G-W%V", "%Y-%b", "%Y,%m", "%d%b%Y", "%m.%d.%Y"),
        *("%V%G", "KW %V/%G", "%Y_%m", "%Y年%m月%d日", "%Y. %m. %d."),
    ],
)
def test_other_spellings_of_time(csv, form):
    written = DAYS.strftime(form)
    times = load_dataset(csv(300, t=written), Y | {"time": "t"}).times
    assert (np.sign(np.diff(times)) == (written[1:] != written[:-1])).all()


@pytest.mark.parametrize(
    ("cells", "advice", "stated"),
    [
        (["21-03-05", "22-03-04", "23-03-01"], "--dates year-first", "year-first"),
        (["12.21", "01.22", "02.22"], "--dates month-first or --dates numbers", "month-first"),
        (["311221", "150122", "140222"], "--dates day-first", "day-first"),
        (["1221", "0122", "0222"], "--dates month-first or --dates numbers", "month-first"),
        (["9911", "9912", "0001"], "--dates year-first or --dates numbers", "year-first"),
        (["02.01", "13.02", "25.03"], "part of a date", "numbers"),
        (["2022.1", "2022.11", "2022.2"], "October", "numbers"),
    ],
)
def test_times_that_fit_two_readings_stop(csv, cells, advice, stated):
    with pytest.raises(InputError, match=advice):
        load_dataset(csv(t=cells), Y | {"time": "t"})
    times = load_dataset(csv(t=cells), Y | {"time": "t", "dates": stated}).times
    assert times[0] < times[1] < times[2]


@pytest.mark.parametrize(
    "cells",
    [
        *([2021, 2022, 2023], [2021.25, 2021.5, 2021.75], [2021.1, 2021.5, 2022.3]),
        *([1, 9, 12.5], [1010, 1102, 1201]),
    ],
)
def test_plain_numbers_stay_numbers(csv, cells):
    assert load_dataset(csv(t=cells), Y | {"time": "t"}).times[:3].tolist() == cells


def test_dates_that_look_like_numbers_are_no_inputs():
    assert list(load_dataset(CASES / "time-spellings.csv", Y).inputs) == ["x"]


def test_answers_that_are_separated_by_spaces():
    path, options = CASES / "space-ticks.csv", {"target": "smoke"}
    assert "--multiple fuel" in "".join(notes_of(load_dataset(path, options)))
    inputs = load_dataset(path, options | {"multiple": ["fuel"]}).inputs
    ticked = [name for name in inputs if inputs[name][1] == "ticked"]
    assert ticked == ["fuel: charcoal", "fuel: dung", "fuel: wood"]
    assert inputs.shape[1] == 5 + 1


def test_coded_answers_that_are_separated_by_spaces(csv):
    path = csv(q=["1", "2", "3", "1 2", "2 3", "1 3 12", "12"])
    assert "--multiple q" in "".join(notes_of(load_dataset(path, Y)))
    assert load_dataset(path, Y | {"multiple": ["q"]}).inputs.shape[1] == 4 + 1


def test_combinations_that_hardly_repeat_still_name_the_option(csv):
    path = csv(q=[" ".join(each) for size in (2, 3, 4) for each in combinations("abcdef", size)])
    assert "--multiple q" in "".join(notes_of(load_dataset(path, Y)))
    assert load_dataset(path, Y | {"multiple": ["q"]}).inputs.shape[1] == 6 + 1


def test_answers_on_lines_of_their_own(csv):
    path = csv(q=["Car", "On foot", "Bus", "Car\r\nOn foot", "Bus\nCar", "On foot\nBus"])
    inputs = load_dataset(path, Y).inputs
    assert [name for name in inputs if inputs[name][3] == "ticked"] == ["q: Car", "q: On foot"]


@pytest.mark.parametrize(
    "cells",
    [
        [f"{size} {colour}" for size in ("S", "M", "L", "XL") for colour in "abcde"],
        ["good", "very good", "bad", "very bad", "not good"],
        ["Car", "Public transport", "On foot", "Car share"],
    ],
)
def test_spaces_within_answers(csv, cells):
    assert "--multiple" not in "".join(notes_of(load_dataset(csv(q=cells), Y)))


def test_a_random_seed_is_an_identifier_whatever_its_name(csv):
    data = load_dataset(CASES / "survey-seed.csv", {"target": "mood"})
    assert list(data.inputs) == ["age"]
    random = np.random.default_rng(0)
    columns = {
        "Zufallszahl": ["", *random.integers(2**31, size=199)],
        "per_person": np.repeat(random.integers(2**31, size=50), 4),
        "ticket": random.integers(10**8, 10**9, size=200),
        "revenue": random.lognormal(19, 1, size=200).astype(int),
        "price": random.integers(10**5, 10**6, size=200),
    }
    assert list(load_dataset(csv(200, **columns), Y).inputs) == ["x", "revenue", "price"]


def test_a_column_that_is_asked_for_is_kept(csv):
    data = load_dataset(CASES / "named-year.csv", Y | {"columns": ["x", "year"]})
    assert (data.inputs["year"][0], warnings_of(data)) == (1990, "")
    data = load_dataset(csv(seen=["2024-01-31", "2024-02-01"]), Y | {"columns": ["x", "seen"]})
    assert "'seen' is named in --columns, but dropped as dates" in warnings_of(data)


def test_a_subjects_own_row_holds_for_its_other_rows():
    path, options = CASES / "subject-rows.csv", {"target": "mobility"}
    assert "--group" in warnings_of(load_dataset(path, options))
    data, schema = load_table(path, options | {"group": "record_id"})
    rows = pd.read_csv(path)
    arms = rows.groupby("record_id")["arm"].transform("first")
    assert data.inputs["arm"].tolist() == arms[rows["mobility"].notna()].tolist()
    assert "other rows: 'sex', 'arm'." in "".join(notes_of(data))
    assert new_inputs(path, schema, data, 3)["arm"].tolist() == arms.tolist()
    new = load_labelled(path, schema, Encoder.learn(data.inputs), {})
    pd.testing.assert_frame_equal(new.inputs, data.inputs)


def test_only_what_describes_a_subject_is_carried(csv):
    columns = {
        "who": np.repeat(range(20), 3),
        "sex": ["f", "", "", "m", "", ""],
        "born": [1970, ".", ".", 1985, ".", "."],
        "fell": ["x", "", ""],
        "last_lab": ["", "", 4.5, "", "", 7.5],
        "lab": [1.5, 2.5, ""],
    }
    _, schema = load_table(csv(**columns), Y | {"group": "who"})
    assert [record.name for record in schema.columns if record.is_carried] == ["sex", "born"]


def test_a_scale_with_labelled_ends():
    data = load_dataset(CASES / "labelled-ends.csv", {"target": "rating"})
    assert data.inputs["ease"][:4].tolist() == [2, 3, 5, 4]
    assert set(data.inputs["ease"]) == {1, 2, 3, 4, 5}
    assert "'Very easy - 5' as 5" in "".join(notes_of(data))
    data = load_dataset(CASES / "labelled-ends.csv", {"target": "ease"})
    assert data.grades == ["1", "2", "3", "4", "5"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 = gar nicht", 2, "3 (teils)", 4, "5 = sehr"], [1, 2, 3, 4, 5]),
        (["Not likely (0)", *range(1, 10), "10 Extremely"], list(range(11))),
        (["1 (低)", 2, "3 (高)"], [1, 2, 3]),
        ([at if at % 2 else f"{at} - step {'abcdef'[at // 2]}" for at in range(11)], [*range(11)]),
        (["-2 - Disagree", -1, 0, 1, "Agree +2"], [-2, -1, 0, 1, 2]),
    ],
)
def test_other_labelled_points(csv, cells, values):
    assert load_dataset(csv(q=cells), Y).inputs["q"][: len(values)].tolist() == values


@pytest.mark.parametrize("odd_one", ["6 - Don't know", "99 - other", "about 3"])
def test_a_label_that_is_no_point_of_the_scale_stops(csv, odd_one):
    with pytest.raises(InputError, match="not a number"):
        load_dataset(csv(q=[odd_one, *[1, 2, 3, 4, 5] * 12]), Y)


def test_a_labelled_point_off_the_scale_of_training_gets_a_warning(csv):
    data, schema = load_table(csv(q=["1 - bad", 2, 3, 4, "5 - good"]), Y)
    encoder = Encoder.learn(data.inputs)
    assert not warnings_of(load_labelled(csv(q=["1 - bad", "5 - gut"]), schema, encoder, {}))
    new = load_labelled(csv(q=[3, "9 - Don't know"]), schema, encoder, {})
    assert "far outside the training values" in warnings_of(new)


def test_school_forms_are_categories(csv):
    data = load_dataset(CASES / "digit-and-letter.csv", Y)
    assert len(data.inputs["form"].cat.categories) == 21
    stages = [*range(1, 11), "2a", "3b"]
    assert "2a" in load_dataset(csv(120, stage=stages), Y).inputs["stage"].cat.categories


def test_one_stop_names_all_stray_words_with_an_option_to_paste(tmp_path, capsys):
    command = ["fit", str(CASES / "stray-words.csv"), "--target=stage", "--cores=1"]
    command += ["--method=proportionalodds", f"--out={tmp_path / 'model'}"]
    assert main(command) != 0
    advice = capsys.readouterr().err.partition("give ")[2].partition(". ")[0]
    assert advice == "--missing ferritin=lost --missing albumin=clotted --missing 'urea=not done'"
    assert main(command + shlex.split(advice)) == 0


def test_problems_of_different_kinds_come_together(csv):
    path = csv(y=["low", "high"], lab=["<0.1", *np.arange(59) / 4], who=["a", "b", ""])
    with pytest.raises(InputError, match=r"(?s)3 problems.*--order.*--group.*'<0.1'") as error:
        load_dataset(path, Y | {"group": "who"})
    assert "--missing" not in str(error.value)
    with pytest.raises(InputError, match=r"(?s)no column 'a'.*no column 'b'"):
        load_dataset(path, Y | {"drop": ["a"], "numeric": ["b"]})


def test_new_rows_report_all_their_stray_words(csv):
    data, schema = load_table(csv(a=[1.5, 4]), Y)
    with pytest.raises(InputError, match="--missing x=lost --missing a=gone"):
        new_inputs(csv(x=[1, "lost"], a=["gone", 2]), schema, data)


def test_all_lines_that_do_not_fit_are_named(tmp_path):
    (tmp_path / "t").write_text("a,b,y\n" + "1,2,1\n2,1,2\n1,2,3,4\n5,1\n" * 2)
    with pytest.raises(InputError, match="--skip-lines 4,5,8,9"):
        load_dataset(tmp_path / "t", Y)


def test_long_names_can_be_told_apart_and_typed(csv):
    data = load_dataset(CASES / "long-names.csv", {"target": "overall"})
    assert all(part in "".join(notes_of(data)[2:4]) for part in ("Showers", "Lockers", "Parking"))
    grades = [
        f"{'I would say that the service ' * 2}{word} {'on the whole ' * 3}!" for word in "ab"
    ]
    with pytest.raises(InputError) as error:
        load_dataset(csv(y=grades), Y)
    assert all(grade in str(error.value) for grade in grades)


def test_the_stated_decimal_mark_settles_the_costs():
    options = TableOptions("y", costs=CASES / "costs-in-thousands.csv", decimal="point")
    assert prepare_table(CASES / "plain.csv", options, "fit")[0].costs[0].tolist() == [0, 100, 1000]
