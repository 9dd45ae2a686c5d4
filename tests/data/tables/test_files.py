"""However a table is saved, it reads as the values that went into it."""

import csv
import datetime
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import load_dataset, notes_of
from table_files import workbook

from ordlab.data.tables import limits
from ordlab.errors import InputError

ORDER = ["None", "mild", "sévère"]
ENTRY = {"target": "grade", "order": ORDER}
TOWNS = ['"Old" Town', "Köln; Süd", "New York, NY"]
CLEAN = "dose,town,grade\n0.5,a,None\n1.5,b,mild\n-2,a,sévère\n4,b,mild\n"

rows_of_values = st.lists(
    st.tuples(
        st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.sampled_from([*TOWNS, None]),
        st.sampled_from(ORDER),
    ),
    max_size=12,
).map(
    # These make sure that every grade and town occurs twice, and that the amounts vary.
    lambda rows: 2 * list(zip([1234.5, -0.25, 7.0], TOWNS, ORDER, strict=True)) + rows
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "table"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_dataset(path, ENTRY | options)

    return read


def assert_holds(data, rows):
    amounts, towns, grades = zip(*rows, strict=True)
    amount, town = (data.inputs[name] for name in sorted(data.inputs, key=str.lower))
    np.testing.assert_array_equal(amount, np.array(amounts, dtype=float))
    assert [None if pd.isna(name) else name.lower() for name in town] == [
        name and name.lower() for name in towns
    ]
    assert [data.grades[rank] for rank in data.ranks] == list(grades)


def assert_is_clean(data):
    assert_holds(
        data, [(0.5, "a", "None"), (1.5, "b", "mild"), (-2, "a", "sévère"), (4, "b", "mild")]
    )


@pytest.mark.slow
@settings(max_examples=150)
@given(
    rows=rows_of_values,
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([".", ",", ".,", ",.", ",\xa0", ".'"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    gap=st.sampled_from(["", "NA", "?", "n/a"]),
    above=st.sampled_from([[], [["Grade"], []], [["Export, 2024; final", "", ""], ["by", "me"]]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    random=st.randoms(use_true_random=False),
)
def test_any_text_file(
    read, rows, separator, marks, encoding, line_end, gap, above, quoting, random
):
    def number(value):
        return f"{value:,.2f}".translate({ord("."): marks[0], ord(","): marks[1:]})

    def sloppy(text):
        return random.choice(["{}", " {}", "{}  "]).format(random.choice([str, str.upper])(text))

    lines = [[sloppy(name) for name in ("amount", "town", "grade")]]
    for amount, town, grade in rows:
        lines.append(
            [gap if amount is None else number(amount), sloppy(town or gap), sloppy(grade)]
        )
    lines.insert(random.randint(1, len(lines)), ["", "", ""])
    order = random.sample(range(4), 4)  # with an empty column somewhere
    lines = [[[*line, ""][position] for position in order] for line in lines]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(above + lines)
    content = text.getvalue().encode(encoding)
    assert_holds(read(random.choice([bytes, gzip.compress])(content)), rows)


@settings(max_examples=10)
@given(rows=rows_of_values, offset=st.integers(0, 2))
def test_any_workbook(read, rows, offset):
    table = [[None] * offset + list(row) for row in [("Amount", "Town ", "GRADE"), *rows]]
    assert_holds(read(workbook(Notes=[["Read me"]], Data=[["Title"]] * offset + table)), rows)


@given(rows=rows_of_values, separator=st.sampled_from([",", ", ", "\t", ",\t"]))
def test_any_arff_file(read, rows, separator):
    head = "% note\n@RELATION r\n@attribute 'amount (€)' real\n@attribute town string\n"
    head += "@attribute grade{None,mild,sévère}\n\n@data\n"
    lines = [separator.join("?" if cell is None else repr(cell) for cell in row) for row in rows]
    assert_holds(read(head + "\n".join(lines)), rows)


@settings(max_examples=150)
@given(position=st.integers(0, len(CLEAN)), cut=st.integers(0, 5), noise=st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(read, position, cut, noise):
    content = CLEAN.encode()
    try:
        data = read(content[:position] + noise + content[position + cut :])
    except InputError:
        return
    assert len(data.inputs) == len(data.ranks) == 4


def test_sparse_arff_rows_and_declared_categories(read):
    data = read(
        "@relation r\n@attribute x numeric\n@attribute code {7,8}\n@attribute grade {None,mild}\n"
        "@data\n{0 1.5}\n{1 8, 2 'mild'}\n{}\n2,8,mild\n"
    )
    assert data.inputs.to_dict("list") == {"x": [1.5, 0, 0, 2], "code": ["7", "8", "7", "8"]}
    assert data.ranks.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("content", "options", "note"),
    [
        ("sep=,\n" + CLEAN, {}, "header on line 2"),
        ("Target,grade\n" + CLEAN, {}, "above the header: line 1."),
        ("a,b,grade\n" + CLEAN, {"header_line": 2}, "above the header: line 1."),
        (CLEAN + "Source: the clinic\n", {}, "footnote: line 6."),
        (CLEAN + "Source: me,,\n\x1a", {}, "footnote: line 6."),
        (CLEAN + "dose,town,grade\n", {}, "repeat of the header: line 6."),
        (CLEAN + ",,\n,,\n", {}, "empty: line 6 and 1 more."),
        (CLEAN + "1,2,3,4\n", {"skip_lines": [6]}, "as asked: line 6."),
        (CLEAN + "1,a\n", {"pad_rows": True}, "1 row with no grade"),
        (CLEAN.replace("grade\n", "grade\nmg,,\n"), {}, "header on lines 1 to 2"),
        (CLEAN.replace(",", "   "), {"separator": "space"}, "space-separated"),
        (CLEAN.replace(",", " "), {}, "space-separated"),
        (CLEAN.replace("dose", '"daily\ndose"'), {}, "Numbers: 'daily dose'"),
        (CLEAN.encode("mac-roman"), {"encoding": "mac-roman"}, "mac-roman"),
    ],
)
def test_what_is_passed_over_is_noted(read, content, options, note):
    data = read(content, **options)
    assert_is_clean(data)
    assert note in "\n".join(notes_of(data))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("dose,town,grade\n", {}, "no rows below its header"),
        (CLEAN, {"target": "grde"}, "no column 'grde' for --target. Did you mean 'grade'"),
        ("Title\n" + CLEAN, {"target": "grde"}, "Did you mean 'grade'"),
        ("1,2,3\n4,5,6\n", {}, "row of column names"),
        (CLEAN.replace(",", ":"), {}, "--separator"),
        (CLEAN, {"separator": "ab"}, "one character"),
        (CLEAN, {"encoding": "klingon"}, "names no known encoding"),
        (CLEAN, {"header_line": 9}, "empty from line 9"),
        (CLEAN.replace("town", "grade"), {}, "Columns 2 and 3 are both called 'grade'"),
        (CLEAN.replace("1.5", "1,5"), {}, "Line 3 has 4 cells.*--skip-lines 3"),
        (CLEAN.replace("1.5,", ""), {}, "Line 3 has 2 cells.*--pad-rows"),
        (CLEAN.replace("1.5,b,mild", "1.5"), {}, "Line 3 has 1 cell,"),
        (CLEAN.replace(",b,", ',"b,'), {}, "Line 3 opens a quote"),
        (CLEAN + "4,Total,mild\n" + "Total,,mild\n", {}, "Line 7 looks like a row of totals"),
        (CLEAN.encode() + b"1,\xff,mild\n", {}, "Line 6 of table is not valid UTF-8.*--encoding"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, "incomplete gzip"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), {}, "needs a password"),
        (b"PK\x03\x04" + bytes(50), {}, "not an xlsx, xls or ods workbook"),
        (bytes(range(256)), {}, "not a text file"),
        ("@relation r\n@attribute x real\n", {}, "no @data"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_two_likely_sheets_need_a_choice(read):
    rows = list(csv.reader(io.StringIO(CLEAN)))
    content = workbook(Old=rows[:2], New=rows)
    with pytest.raises(InputError, match=r"'Old', 'New'.*--sheet"):
        read(content)
    with pytest.raises(InputError, match="Did you mean 'New'"):
        read(content, sheet="Neww")
    assert_is_clean(read(content, sheet="new"))


def test_a_workbook_mixes_numbers_with_typed_text(read):
    day = datetime.datetime(2024, 1, 31)
    rows = [[1.234, day, "None"], ["2,5", day, "mild"], [3, day, "None"], ["#DIV/0!", day, "mild"]]
    data = read(workbook(Data=[["dose", "visit", "grade"], *rows]))
    np.testing.assert_array_equal(data.inputs["dose"], [1.234, 2.5, 3, np.nan])
    assert "Dropped as dates: 'visit'." in notes_of(data)


def test_a_workbook_that_understates_its_size_is_read_whole(read):
    content = io.BytesIO()
    original = zipfile.ZipFile(io.BytesIO(workbook(Data=csv.reader(io.StringIO(CLEAN)))))
    assert b'"A1:C5"' in original.read("xl/worksheets/sheet1.xml")
    with zipfile.ZipFile(content, "w") as archive:
        for name in original.namelist():
            archive.writestr(name, original.read(name).replace(b'"A1:C5"', b'"A1:A1"'))
    assert_is_clean(read(content.getvalue()))


@pytest.mark.parametrize(
    ("limit", "most", "what"),
    [
        ("ROWS", 4, "rows"),
        ("COLUMNS", 3, "columns"),
        ("CELLS", 12, "cells"),
        ("CATEGORIES", 2, "categories in column 'town'"),
        ("GRADES", 3, "grades"),
        ("ENCODED_COLUMNS", 3, "numeric columns and categories"),
        ("ENCODED_CELLS", 12, "encoded cells"),
    ],
)
def test_limits(read, monkeypatch, limit, most, what):
    monkeypatch.setattr(limits, limit, most)
    assert_is_clean(read(CLEAN))
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(InputError, match=f"more than {most - 1} {what}"):
        read(CLEAN)
