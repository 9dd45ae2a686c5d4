"""Which rows name the columns, and that no row of data is taken for one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import load_dataset, notes_of

from ordlab.errors import InputError

DOSES = [f"{row * 1.5 + 0.25}" for row in range(12)]
BODY = "".join(f"{dose},{'ab'[row % 2]},{row % 3 + 1}\n" for row, dose in enumerate(DOSES))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("headers") / "table"

    def read(content, target="y", **options):
        path.write_text(content, encoding="utf-8")
        return load_dataset(path, {"target": target} | options)

    return read


@pytest.mark.parametrize(
    ("header", "target", "options", "names"),
    [
        ("x,c,y\nHow much?,Which town?,How good?\n", "y", {}, ["x", "c"]),
        ("x,c,y\n{'ImportId': 'a'},{'ImportId': 'b'},{'ImportId': 'c'}\n", "y", {}, ["x", "c"]),
        ("x,c,y\n[mg],,\n", "y", {}, ["x", "c"]),
        ("x,c,y\nfirst,a,\nsecond,b,\n", "y", {"header_rows": 3}, ["x", "c"]),
        ("Age,Rate,\nOpen-Ended Response,Town,y\n", "y", {}, ["Age", "Rate - Town"]),
        ("Age,Rate,\nOpen-Ended Response,Town,y\n", "Rate - y", {}, ["Age", "Rate - Town"]),
        ("Rate,,y\nDose,Town,Response\n", "y", {}, ["Rate - Dose", "Rate - Town"]),
        ("x,Scores,\n,c,y\n", "y", {}, ["x", "c"]),
        ("Before,After,\nscore,score,y\n", "y", {}, ["Before - score", "After - score"]),
        ("Details,Values,\nx,c,y\n", "y", {}, ["x", "c"]),
        ("x,x,y\n", "y", {}, ["x", "x (2)"]),
        ("y,c,y\n", "y (2)", {}, ["y", "c"]),
        ("0,1,2\n", "2", {}, ["0", "1"]),
        ("x,2023,2024\n", "2024", {}, ["x", "2023"]),
        ("7,a,1\n", "1", {"header_line": 1}, ["7", "a"]),
        ("", "3", {"no_header": True}, ["1", "2"]),
    ],
)
def test_names(read, header, target, options, names):
    data = read(header + BODY, target, **options)
    assert list(data.inputs) == names
    assert data.inputs.iloc[:, 0].tolist() == list(map(float, DOSES))


def test_an_odd_first_row_is_data(read):
    assert len(read("x,c,y\n?,never seen again,2\n" + BODY).ranks) == 13
    with pytest.raises(InputError, match="Line 2, column 'x': 'soon'"):
        read("x,c,y\nsoon,never seen again,2\n" + BODY)


@given(
    rows=st.lists(
        st.tuples(st.sampled_from([1, 2, 3, 4.5, 17]), st.sampled_from("ab?"), st.integers(1, 3)),
        min_size=8,
        max_size=20,
    ),
    separator=st.sampled_from(",; "),
    target=st.sampled_from(["1", "3", "y"]),
)
def test_a_table_without_a_header_is_never_read_unasked(read, rows, separator, target):
    with pytest.raises(InputError, match="--no-header"):
        read("".join(separator.join(map(str, row)) + "\n" for row in rows), target)


def test_data_that_equals_a_header_of_numbers_is_kept(read):
    assert len(read("1,2,3\n" + "1,2,3\n2,1,1\n" * 3, "3", header_line=1).ranks) == 6


@pytest.mark.parametrize("separator", ",\t ")
@pytest.mark.parametrize("name", ['"{}"', "case{}"])
def test_row_names(read, separator, name):
    rows = (f"{name.format(at)},{row}\n" for at, row in enumerate(BODY.splitlines(), 1))
    data = read(("x,c,y\n" + "".join(rows)).replace(",", separator))
    assert data.inputs["x"].tolist() == list(map(float, DOSES))


@pytest.mark.parametrize(
    "content",
    [
        "x,c,y\n" + BODY.replace(".", ","),  # decimal commas without quotes
        "id,c,y\n" + "".join(f"{row},a,{row % 2},extra\n" for row in range(1, 9)),
    ],
)
def test_rows_that_are_too_long_for_another_reason_are_refused(read, content):
    with pytest.raises(InputError, match="Line 2 has 4 cells"):
        read(content)


def test_quotes_that_swallow_rows_are_warned_about_but_not_a_cell_of_several_lines(read):
    swallowed = "x,c,y\n" + BODY + '1,"6 inch,1\n2,a,2\n3,pipe 12",3\n'
    assert 'Warning: The quotes (") on line 14 and line 16' in notes_of(read(swallowed))[-1]
    prose = "x,c,y\n" + BODY + '1,"first, then\nsecond\nthird",3\n'
    assert not any("quotes" in note for note in notes_of(read(prose)))
