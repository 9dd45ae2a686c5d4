"""What `predict` copies from its input comes out as it went in."""

import csv
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from python_calamine import CalamineWorkbook
from table_files import WRITERS, workbook

from ordlab.cli import main
from ordlab.data.tables.columns import reader
from ordlab.model import fit, save

TYPED = ["xlsx", "ods", "parquet", "sav", "dta"]
X = [0.5, 1.5, 2.5]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    save(fit(pd.DataFrame({"x": X * 4, "y": [1, 2] * 6}), "y", method="median"), path)
    return path


@pytest.fixture
def predict(model, tmp_path, monkeypatch):
    def predict(source, suffix, *options):
        assert main(["predict", str(model), source, f"--out=out.{suffix}", *options]) == 0
        return read(f"out.{suffix}")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reader, "CHUNK_CELLS", 1)  # each row is a chunk
    return predict


def read(name):
    """The columns by their names, with None for a blank."""
    suffix = Path(name).suffix[1:]
    if suffix == "parquet":
        return pq.read_table(name).to_pydict()
    if suffix in ("sav", "dta"):
        columns = read_statistics(name)[0].items()
    else:
        if suffix == "csv":
            rows = csv.reader(Path(name).read_text(encoding="utf-8").splitlines(keepends=True))
        else:
            rows = CalamineWorkbook.from_path(name).get_sheet_by_index(0).to_python()
        columns = [(header, cells) for header, *cells in zip(*rows, strict=True)]
    return {header: [None if cell == "" else cell for cell in cells] for header, cells in columns}


def read_statistics(name, **settings):
    read = pyreadstat.read_sav if name.endswith("sav") else pyreadstat.read_dta
    return read(name, user_missing=True, output_format="dict", **settings)


def write_csv(**columns):
    pd.DataFrame({"x": X} | columns).to_csv("in.csv", index=False)


@pytest.mark.parametrize("suffix", ["csv", *TYPED])
def test_codes_in_a_text_file_stay_apart(predict, suffix):
    codes = {
        "icd": ["250.1", "250.10", "250.00"],
        "all_two_places": ["250.10", "401.90", "272.40"],
        "point_zero": ["250", "250.0", "3"],
        "zeros": ["12", "007", "7"],
        "digits": ["1", "12345678901234567890", "0.12345678901234567890"],
        "exponent": ["1e-3", "2E-10", "-0"],
        "country": ["NA", "NA", "NA"],
        "answers": ["1", "n/a", "?"],
        "spaces": ["a  b", "a\nb\tc", "<r>a & b</r>"],
    }
    write_csv(**codes)
    out = predict("in.csv", suffix)
    assert {name: out[name] for name in codes} == codes


@pytest.mark.parametrize("suffix", TYPED)
def test_numbers_in_a_text_file_become_numbers(predict, suffix):
    write_csv(x=["0.50", "1.0", "2"], age=["7", "NA", "-3"], share=["0.00001", "1.0", "1e-07"])
    out = predict("in.csv", suffix)
    assert (out["x"], out["share"]) == ([0.5, 1, 2], [1e-5, 1, 1e-7])
    assert out["age"] == [7, "NA" if suffix in ("xlsx", "ods") else None, -3]


@pytest.mark.parametrize("suffix", ["csv", *TYPED])
@pytest.mark.parametrize("source", TYPED)
def test_text_numbers_and_dates_keep_their_types(predict, source, suffix):
    columns = {
        "x": X,
        "code": ["12", "250.1", "7"],
        "day": [date(1955, 2, 28), None, date(2024, 12, 31)],
        "moment": [datetime(2024, 1, 2, 3, 4, 5), datetime(1999, 12, 31, 23, 59), None],
    }
    WRITERS[source](pd.DataFrame(columns), f"in.{source}")
    if suffix == "csv":
        columns = {name: [v and str(v) for v in values] for name, values in columns.items()}
    out = predict(f"in.{source}", suffix)
    assert {name: out[name] for name in columns} == columns


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "parquet"])
def test_a_sheet_keeps_each_cell_beside_its_own_row(predict, suffix):
    rows = [[0.5, True, time(8, 30), 7], [9, False, time(9), 9], [1.5, False, time(23, 1), "07"]]
    sheet = [["A title"], [], *([None, *row] for row in [["x", "ill", "at", "mixed"], *rows])]
    Path("in.xlsx").write_bytes(workbook(One=sheet))
    out = predict("in.xlsx", suffix, "--skip-lines=5")
    assert list(map(repr, out["ill"])) == ["True", "False"]
    assert out["at"] == [time(8, 30), time(23, 1)]
    assert out["mixed"] == ["7" if suffix == "parquet" else 7, "07"]


def test_a_duration_is_not_cut_to_a_day(predict):
    stay = [timedelta(hours=hours) for hours in (2, 26, 50)]
    pq.write_table(pa.table({"x": X, "stay": stay}), "in.parquet")
    assert predict("in.parquet", "xlsx")["stay"] == stay
    assert predict("in.parquet", "csv")["stay"] == ["02:00:00", "26:00:00", "50:00:00"]
    predict("in.parquet", "sav")
    Path("out.sav").rename("in.sav")
    assert predict("in.sav", "parquet")["stay"] == stay


def test_parquet_keeps_every_type(predict):
    frame = pd.DataFrame(
        {
            "x": pd.Series(X, dtype="float32"),
            "visits": pd.Series([2**62, None, 1], dtype="Int64"),
            "size": pd.Categorical(["s", "l", "s"], ["s", "m", "l"], ordered=True),
            "price": [Decimal("250.10"), Decimal("0.05"), None],
            "moment": pd.Series([datetime(2024, 1, 2, tzinfo=UTC)] * 3),
            "tags": [["a"], [], ["b", "c"]],
            "note": ["", None, "NA"],
        }
    )
    frame.to_parquet("in.parquet", row_group_size=2)
    predict("in.parquet", "parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet")[list(frame)], frame)
    out = predict("in.parquet", "xlsx")
    assert (out["visits"][0], out["moment"][0]) == (str(2**62), "2024-01-02 00:00:00+00:00")
    assert predict("in.parquet", "csv")["price"] == ["250.10", "0.05", None]


LONG_NAME = "größe_of_the_household_in_2024"
LABELS = {1: "low", 2: "high", 8: "Refused"}


def write_survey():
    frame = pd.DataFrame(
        {"x": X, "q": [1, 8, 9], "y": [2, 1, 1], LONG_NAME: [-1, 3, None], "s": ["a", "z", ""]}
    )
    pyreadstat.write_sav(
        frame.assign(month=[1.3e10, 99, None]),
        "in.sav",
        column_labels={"q": "Trust in the council"},
        variable_value_labels={"q": LABELS, "y": {1: "1", 2: "2"}, "s": {"a": "Aachen"}},
        missing_ranges={"q": [8, 9], LONG_NAME: [{"lo": -9, "hi": -1}], "s": ["z"], "month": [99]},
        variable_measure={"q": "ordinal"},
        variable_format={"q": "F1.0", "month": "MOYR8"},
    )


def write_panel():
    pyreadstat.write_dta(
        pd.DataFrame({"x": X, "q": [1.0, "a", "c"], "Q": [1.0, 2, None], "month": [720.0, 0, 1]}),
        "in.dta",
        column_labels={"q": "Trust in the council"},
        variable_value_labels={"q": {1: "low", "a": "Refused"}},
        missing_user_values={"q": ["a", "c"]},
        variable_format={"month": "%tm"},
    )


@pytest.mark.parametrize(("write", "suffix"), [(write_survey, "sav"), (write_panel, "dta")])
def test_a_statistics_file_keeps_all_that_it_declares(predict, capsys, write, suffix):
    write()
    predict(f"in.{suffix}", suffix)
    (old, about_old), (new, about_new) = (
        read_statistics(f"{name}.{suffix}", disable_datetime_conversion=True)
        for name in ("in", "out")
    )
    assert {name: new[name] for name in old} == old
    for declared in (
        *("column_names_to_labels", "variable_value_labels", "missing_ranges"),
        *("missing_user_values", "variable_measure", "original_variable_types"),
    ):
        before, after = getattr(about_old, declared), getattr(about_new, declared)
        assert {name: after[name] for name in before} == before
    assert "Warning" not in capsys.readouterr().err


def test_missing_codes_of_spss_stay_missing_and_apart_in_stata(predict, capsys):
    write_survey()
    out, about = predict("in.sav", "dta"), read_statistics("out.dta")[1]
    assert (out["q"], out[LONG_NAME]) == ([1, "a", "b"], ["a", 3, None])
    assert about.variable_value_labels["q"] == {1: "low", 2: "high", "a": "Refused", "b": "9"}
    assert about.column_names_to_labels["q"] == "Trust in the council"
    assert "other values in 's' lost their labels" in capsys.readouterr().err


def test_missing_values_of_stata_stay_missing_and_apart_in_spss(predict):
    write_panel()
    out, about = predict("in.dta", "sav"), read_statistics("out.sav")[1]
    assert [about.variable_value_labels["q"][code] for code in out["q"]] == ["low", "Refused", ".c"]
    assert pyreadstat.read_sav("out.sav")[0]["q"].isna().tolist() == [False, True, True]
    assert predict("in.dta", "csv")["q"] == ["1", ".a", ".c"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_missing_codes_that_cannot_be_declared_are_kept_with_a_warning(predict, capsys, suffix):
    write_survey()
    assert list(map(int, predict("in.sav", suffix)["q"])) == [1, 8, 9]
    assert "Warning: The missing codes in 'q', " in capsys.readouterr().err
