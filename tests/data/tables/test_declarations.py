"""What a file declares about a column goes before what its cells look like."""

import datetime
import struct
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from reading import load_dataset, load_table, new_inputs, notes_of, warnings_of
from table_files import WRITERS, workbook

from ordlab.data.tables.record import ColumnRecord, Schema
from ordlab.errors import InputError

CASES = Path(__file__).parent / "cases"
Y = {"target": "y"}


def frame(**columns):
    """Each column is repeated to 60 rows."""
    columns = {"x": np.arange(60) / 7, "y": [1, 2, 3]} | columns
    return pd.DataFrame({name: (list(cells) * 60)[:60] for name, cells in columns.items()})


@pytest.fixture
def saved(tmp_path):
    def saved(suffix, table, **settings):
        WRITERS[suffix](table, path := tmp_path / f"table.{suffix}", **settings)
        return path

    return saved


def levels(values):
    return list(values.cat.categories)


def test_a_site_that_is_stored_as_text():
    data = load_dataset(CASES / "text-codes.xpt", {"target": "SCORE"})
    assert {"302", "305", "640"} <= set(levels(data.inputs["CENTRE"]))
    assert data.inputs["AGE"].dtype == float
    assert not warnings_of(data)


@pytest.mark.parametrize("suffix", ["sav", "dta", "parquet", None])
def test_numerals_that_are_declared_text_are_categories(saved, suffix):
    table = frame(site=["302", "305", "640", "7"])
    source = saved(suffix, table) if suffix else table
    assert levels(load_dataset(source, Y).inputs["site"]) == ["302", "305", "640", "7"]
    assert load_dataset(source, Y | {"numeric": ["site"]}).inputs["site"][0] == 302


def test_text_that_declares_nothing_is_read_as_numbers(saved):
    table = frame(kids=["0", "1", "2", "3"])
    for source in (saved("parquet", table.astype(str)), saved("xlsx", table)):
        assert load_dataset(source, Y).inputs["kids"][3] == 3
    assert load_dataset(frame(kids=["0", "1", "?", "3"]), Y).inputs["kids"][3] == 3


def test_text_that_hardly_repeats_is_read_as_numbers_with_a_warning(saved):
    data = load_dataset(saved("dta", frame(pay=[str(row**2) for row in range(60)])), Y)
    assert data.inputs["pay"][7] == 49
    assert "--categorical pay" in warnings_of(data)


def test_leading_zeros_mark_codes_which_may_lose_them_later(saved):
    padded = frame(site=["01", "02", "05", "11"], age=[f"{row + 9:03}" for row in range(0, 90, 2)])
    data, schema = load_table(saved("csv", padded), Y)
    assert levels(data.inputs["site"]) == ["01", "02", "05", "11"]
    assert data.inputs["age"][1] == 11
    new = new_inputs(saved("xlsx", frame(site=[5, 11], age=[30])), schema, data)
    assert new["site"][:2].tolist() == ["05", "11"]


def test_leading_zeros_mark_codes_with_a_point_unless_the_decimals_are_fixed(saved):
    padded = frame(icd=["038.9", "250.01", "250.10", "486"], dose=["02.5", "05.0", "12.5"])
    data, schema = load_table(saved("csv", padded), Y)
    assert levels(data.inputs["icd"]) == ["038.9", "250.01", "250.10", "486"]
    assert data.inputs["dose"][:3].tolist() == [2.5, 5, 12.5]
    assert "--categorical dose" in " ".join(notes_of(data))
    new = new_inputs(saved("xlsx", frame(icd=[38.9, 486], dose=[2.5])), schema, data)
    assert new["icd"][:2].tolist() == ["038.9", "486"]


def test_numbers_that_are_declared_nominal_get_a_warning(saved):
    table = frame(site=[3, 7, 12, 4], sex=[1, 2])
    path = saved("sav", table, variable_measure={"site": "nominal", "sex": "nominal"})
    assert warnings_of(load_dataset(path, Y)).endswith("give --categorical site.")


def test_a_workbooks_column_of_digits_as_text_gets_a_warning(saved):
    data = load_dataset(saved("xlsx", frame(site=["302", "305", "640"], kids=[0, 1, 2])), Y)
    assert warnings_of(data).endswith("give --categorical site.")


def test_numbers_may_later_be_given_by_their_labels(saved):
    labels = {"pain": {0: "None", 4: "Worst", 9: "Refused"}}
    path = saved("dta", frame(pain=[0, 1, 2, 3, 4, 9]), variable_value_labels=labels)
    for code in ("9", "Refused"):
        data, schema = load_table(path, Y | {"missing": {"pain": [code]}})
        new = new_inputs(saved("csv", frame(pain=["None", 2, "worst", "Refused"])), schema, data)
        np.testing.assert_array_equal(new["pain"][:4], [0, 2, 4, np.nan])


def test_alphabetical_categories_suggest_no_order():
    with pytest.raises(InputError, match=r"lowest first\.$"):
        load_dataset(frame(y=["low", "mid", "high"]).astype({"y": "category"}), Y)


def test_periods_in_parquet_are_dates(saved):
    path = saved("parquet", frame(wave=pd.period_range("2024-01", periods=3, freq="M")))
    assert load_dataset(path, Y).dropped == {"wave": "dates"}
    assert np.diff(load_dataset(path, Y | {"time": "wave"}).times[:3]).tolist() == [29, 31]


def test_letter_codes_have_no_order():
    with pytest.raises(InputError, match=r"'high', 'low', 'medium'.*--order"):
        load_dataset(CASES / "letter-codes.sav", Y)
    for order in (["low", "medium", "high"], ["L", "M", "H"]):
        data = load_dataset(CASES / "letter-codes.sav", Y | {"order": order})
        assert data.ranks[:3].tolist() == [2, 0, 1]


def test_text_codes_that_are_numerals_go_by_value(saved):
    labels = {str(code): f"step {chr(ord('k') - code)}" for code in range(11)}
    path = saved("sav", frame(y=labels), variable_value_labels={"y": labels})
    assert load_dataset(path, Y).grades == list(labels.values())


def test_categories_of_numbers_in_parquet():
    data = load_dataset(CASES / "number-categories.parquet", Y)
    assert data.inputs["site"][:2].tolist() == ["101", "307"]
    assert "--order 3,2,1" in warnings_of(data)
    assert not warnings_of(
        load_dataset(CASES / "number-categories.parquet", Y | {"order": [3, 2, 1]})
    )


def test_an_order_that_parquet_has_lost_is_asked_for(tmp_path):
    scale = pd.CategoricalDtype(["S", "M", "L"], ordered=True)
    table = frame(size="LSM", dose=[10, 5], y="MLS").astype({"size": scale, "y": scale})
    table["dose"] = pd.Categorical(table["dose"], [10, 5], ordered=True)
    table.to_parquet(tmp_path / "t", use_dictionary=False)
    with pytest.raises(InputError, match="--order"):
        load_dataset(tmp_path / "t", Y)
    data = load_dataset(tmp_path / "t", Y | {"order": ["S", "M", "L"]})
    assert not data.inputs["size"].cat.ordered
    assert "'size' is ordered, but has not kept the order" in warnings_of(data)
    assert "--input-order dose=10,5" in warnings_of(data)


@pytest.mark.parametrize(
    ("first", "later", "grades"),
    [("SM", "SML", "SML"), ("ML", "SM", "SML"), ("SM", "SL", None), ("SM", "MS", None)],
)
def test_levels_of_all_row_groups_count(tmp_path, first, later, grades):
    def part(names):
        y = pd.Categorical(list(names * 6)[:6], list(names), ordered=True)
        return pa.table({"x": [0.5, 1.5, 4] * 2, "y": y})

    with pq.ParquetWriter(tmp_path / "t", part(first).schema) as writer:
        writer.write_table(part(first))
        writer.write_table(part(later))
    if grades:
        assert load_dataset(tmp_path / "t", Y).grades == list(grades)
    else:
        with pytest.raises(InputError, match="--order"):
            load_dataset(tmp_path / "t", Y)


def test_binary_text_is_text(saved):
    path = saved("parquet", frame(town=[b"Oslo", "Köln".encode()]))
    data = load_dataset(path, Y)
    assert data.inputs["town"][:2].tolist() == ["Oslo", "Köln"]
    stored = ["b'Oslo'", r"b'K\xc3\xb6ln'"]  # as a model of format 2 may have them
    schema = Schema(
        [ColumnRecord("town", "categories", levels=stored)], ColumnRecord("y", "numbers")
    )
    assert new_inputs(path, schema, data)["town"][:2].tolist() == stored


def test_the_declared_weight_is_no_input():
    path = CASES / "declared-weight.sav"
    data = load_dataset(path, Y)
    assert (list(data.inputs), data.weights) == (["x"], None)
    assert "--weight wt" in warnings_of(data)
    assert load_dataset(path, Y | {"weight": "wt"}).weights[:2].tolist() == [2, 6]
    assert not warnings_of(load_dataset(path, Y | {"drop": ["wt"]}))
    assert "wt" in load_dataset(path, Y | {"numeric": ["wt"]}).inputs


def test_the_declared_weight_is_found_behind_long_text_and_labels(saved):
    table = frame(remark=["a" * 300, "b"], town=["Santiago de Chile", "Oslo"], w=[0.5, 2], z=[1, 4])
    path = saved("sav", table, column_labels={"x": "Seven"}, missing_ranges={"y": [8, 9]})
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 76, 2 + (32 + 6) + 3 + 1)  # a record for each 8 bytes of text
    path.write_bytes(content)
    assert "--weight w," in warnings_of(load_dataset(path, Y))


def test_durations_are_hours_and_months_are_dates():
    data = load_dataset(CASES / "duration-and-month.sav", Y)
    assert data.inputs["stay"][:3].tolist() == [2, 26, 50]
    assert data.dropped == {"wave": "dates"}


@pytest.mark.parametrize("hours", [[2, 26, 50.5], [0.25, 2, 20]])
@pytest.mark.parametrize("kind", ["parquet", "xlsx", "frame", "dta", "xpt"])
def test_durations_in_every_format(saved, tmp_path, kind, hours):
    source = table = frame(stay=[datetime.timedelta(hours=each) for each in hours])
    if kind == "xlsx":
        rows = [list(table), *table.astype(object).to_numpy().tolist()]
        (source := tmp_path / "book").write_bytes(workbook(Data=rows))
    elif kind == "parquet":
        source = saved(kind, table)
    elif kind != "frame":
        display, per_hour = ("%tcHH:MM", 3.6e6) if kind == "dta" else ("TIME8.", 3600)
        table = frame(stay=np.multiply(hours, per_hour))
        source = saved(kind, table, variable_format={"stay": display})
    data, schema = load_table(source, Y)
    assert data.inputs["stay"][:3].tolist() == hours
    new = new_inputs(saved("csv", frame(stay=["1:30:00", "PT26H", "3"])), schema, data)
    assert new["stay"][:3].tolist() == [1.5, 26, 3]


def test_text_is_a_duration_only_if_it_cannot_be_a_time_of_day(saved):
    table = frame(stay=["02:00:00", "26:30:00"], came=["02:00:00", "23:30:00"])
    data = load_dataset(saved("csv", table), Y)
    assert data.inputs["stay"][1] == 26.5
    assert data.dropped == {"came": "dates"}
    table = frame(stay=["2:00", "26:30"], wait=["0 days 02:00:00", "0 days 05:15:00"])
    inputs = load_dataset(saved("csv", table), Y).inputs
    assert (inputs["stay"][1], inputs["wait"][1]) == (26.5, 5.25)


@pytest.mark.parametrize(
    ("suffix", "display", "counts", "days"),
    [
        ("sav", "MOYR8", [13_923_446_400, 13_926_124_800], ["2024-01-01", "2024-02-01"]),
        ("sav", "QYR8", [13_923_446_400, 13_931_308_800], ["2024-01-01", "2024-04-01"]),
        ("dta", "%tm", [768, 769], ["2024-01-01", "2024-02-01"]),
        ("dta", "%tq", [256, 257], ["2024-01-01", "2024-04-01"]),
        ("dta", "%tw", [3328, 3329], ["2024-01-01", "2024-01-08"]),
        ("dta", "%tdDD/NN/CCYY", [23376, 23407], ["2024-01-01", "2024-02-01"]),
        ("dta", "%tcCCYY.NN.DD_HH:MM", [0, 86_400_000], ["1960-01-01", "1960-01-02"]),
        ("xpt", "MONYY7.", [23376, 23407], ["2024-01-01", "2024-02-01"]),
        ("xpt", "year4.", [23376, 23407], ["2024-01-01", "2024-02-01"]),
        ("xpt", "DTDATE9.", [0, 86_400], ["1960-01-01", "1960-01-02"]),
    ],
)
def test_a_date_in_any_display_format(saved, suffix, display, counts, days):
    path = saved(suffix, frame(seen=map(float, counts)), variable_format={"seen": display})
    assert load_dataset(path, Y).dropped == {"seen": "dates"}
    times = load_dataset(path, Y | {"time": "seen"}).times
    assert times[:2].tolist() == np.array(days, "M8[D]").astype(int).tolist()
    # A model that has such a column as numbers goes on reading them.
    data, schema = load_table(path, Y | {"numeric": ["seen"]})
    assert new_inputs(path, schema, data)["seen"][:2].tolist() == counts


@pytest.mark.parametrize("name", ["date-with-missing-code.sav", "far-date.dta"])
def test_an_odd_date_stops_nothing(name):
    data, schema = load_table(CASES / name, Y)
    assert (len(data.ranks), data.dropped) == (60, {"seen": "dates"})
    assert len(new_inputs(CASES / name, schema, data)) == 60


def test_formulas_are_judged_by_column():
    path = CASES / "one-formula-calculated.xlsx"
    with pytest.raises(InputError, match="Line 2, column 'twice' holds a formula") as error:
        load_dataset(path, Y)
    assert "problems" not in str(error.value)


def test_a_calculated_heading_does_not_vouch_for_its_column(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book") as book:
        sheet = book.add_worksheet()
        sheet.write_formula(0, 0, '="twice"', value="twice")
        sheet.write_column(0, 1, ["y", *[1, 2, 3] * 5])
        sheet.write_column(1, 0, ["=2*B2"] * 15)
    with pytest.raises(InputError, match="Line 2, column 'twice' holds a formula"):
        load_dataset(tmp_path / "book", Y)


@pytest.mark.parametrize(
    ("results", "line"),
    [([2.5] * 20 + [0] * 20, 22), ([0, 0, 2.5, 0] * 10, None), (([1] + [0] * 19) * 2, None)],
)
def test_a_long_run_of_zeros_holds_no_results(tmp_path, results, line):
    with xlsxwriter.Workbook(path := tmp_path / "book") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["y", *[1, 2] * 20])
        sheet.write(0, 1, "f")
        for row, result in enumerate(results, 1):
            sheet.write_formula(row, 1, "=Z1", value=result)
    if line:
        with pytest.raises(InputError, match=f"Line {line}, column 'f' holds a formula"):
            load_dataset(path, Y)
    else:
        assert load_dataset(path, Y).inputs["f"].tolist() == results


def test_a_workbook_with_backslashes_in_its_paths(tmp_path):
    rows = [["x", "y", "twice"], *([row / 2, row % 3, "=2*A2"] for row in range(9))]
    (tmp_path / "sound").write_bytes(workbook(Data=rows))
    with (
        zipfile.ZipFile(tmp_path / "sound") as sound,
        zipfile.ZipFile(tmp_path / "odd", "w") as odd,
    ):
        for name in sound.namelist():
            odd.writestr(name.replace("/", "\\"), sound.read(name))
    assert load_dataset(tmp_path / "odd", Y | {"drop": ["twice"]}).inputs["x"][3] == 1.5


def test_a_damaged_catalogue_is_named(saved, tmp_path):
    (tmp_path / "formats.sas7bcat").write_bytes(b"broken")
    with pytest.raises(InputError, match=r"^formats\.sas7bcat, which holds the value labels"):
        load_dataset(saved("xpt", frame()), Y)


def test_a_label_for_no_answer_at_the_top_of_a_scale():
    path, options = CASES / "non-answer-label.sav", {"target": "savings"}
    assert "--missing savings=5" in warnings_of(load_dataset(path, options))
    data = load_dataset(path, options | {"missing": ["savings=5"]})
    assert (data.grades, warnings_of(data)) == (["None", "A little", "Some", "A lot"], "")


def labelled(saved, labels, **columns):
    table = frame(**{"y": range(1, len(labels) + 1)} | columns)
    return saved("sav", table, variable_value_labels={"y": dict(enumerate(labels, 1))})


@pytest.mark.parametrize(
    "labels",
    [
        *(
            ["S", "M", "L", "XL", last]
            for last in (
                *("Weiß nicht / k.A.", "NS/NC", "Ne sait pas (ne pas lire)", "Não sabe", "不知道"),
                *("Refused (vol.)", "Затрудняюсь ответить", "DK/NA", "5. Missing", "(Ez dakit)"),
                *("Don't want to answer", "Not evaluable", "Non renseigné", "わかりません"),
            )
        ),
        ["Under 10", "10 to 19", "20 to 49", "50 or more", "Ei oska öelda"],
        ["never", "sometimes", "about half the time", "most of the time", "always", "Other"],
    ],
)
def test_other_grades_that_are_no_answer(saved, labels):
    assert f"--missing y={len(labels)}" in warnings_of(load_dataset(labelled(saved, labels), Y))


@pytest.mark.parametrize(
    "labels",
    [
        ["Sound", "Filled", "Decayed", "Missing teeth"],
        ["Never", "1-2 times", "3-5 times", "Daily"],
        ["Mild", "Moderate", "Severe/critical", "Dead (any cause)"],
        ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"],
        ["Accepted", "Hesitated", "Delayed", "Refused treatment"],
        ["0 days", "1-2 days", "3-4 days", "5-6 days", "Every day"],
        ["No response", "Partial response", "Complete response"],
        ["Nada", "Poco", "Bastante", "Mucho"],
    ],
)
def test_clean_scales_get_no_warning(saved, labels):
    assert not warnings_of(load_dataset(labelled(saved, labels), Y))


@pytest.mark.parametrize("is_refusal", [True, False])
def test_an_end_grade_whose_rows_are_out_of_line(saved, is_refusal):
    random = np.random.default_rng(0)
    age = random.normal(size=400)
    y = np.digitize(2 * age + random.logistic(size=400), [-2, 0, 2, 99 if is_refusal else 3.5]) + 1
    y[: 40 * is_refusal] = 5
    table = pd.DataFrame({"age": age, "y": y})
    path = saved("sav", table, variable_value_labels={"y": dict(enumerate("ABCDE", 1))})
    assert ("--missing y=5" in warnings_of(load_dataset(path, Y))) == is_refusal
    assert ("--missing y=5" in warnings_of(load_dataset(saved("csv", table), Y))) == is_refusal


def test_a_declared_order_with_no_answer_in_it():
    scale = pd.CategoricalDtype(["S", "M", "L", "Refused"], ordered=True)
    data = load_dataset(frame(q=scale.categories).astype({"q": scale}), Y)
    assert "--missing q=Refused" in warnings_of(data)


def test_an_ordinal_input_with_no_answer_in_it_says_how_to_order_it(saved):
    labels = {"q": {1: "wenig", 2: "etwas", 3: "viel", 4: "keine Angabe"}}
    settings = {"variable_value_labels": labels, "variable_measure": {"q": "ordinal"}}
    data = load_dataset(saved("sav", frame(q=[1, 2, 3, 4]), **settings), Y)
    assert not data.inputs["q"].cat.ordered
    assert "--missing 'q=keine Angabe'" in "".join(notes_of(data))
