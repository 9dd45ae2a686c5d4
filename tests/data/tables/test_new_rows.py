"""New rows are read by the records of training."""

import numpy as np
import pytest
from reading import load_labelled, load_table, notes_of, open_new_rows

from ordlab.data.encode import Encoder
from ordlab.errors import InputError


@pytest.fixture
def train(tmp_path):
    def train(content, **options):
        path = tmp_path / "table"
        path.write_text(content)
        data, schema = load_table(path, {"target": "y"} | options)
        encoder = Encoder.learn(data.inputs)

        def read(content, labelled=False, **options):
            path.write_text(content)
            if labelled:
                return load_labelled(path, schema, encoder, options)
            with open_new_rows(path, schema, encoder, options) as rows:
                return next(rows.chunks(100))[1].to_numpy().tolist()

        return read

    return train


def column(*cells):
    return "w;y\n" + "".join(f"{cell};{row % 2}\n" for row, cell in enumerate(cells * 2))


THOUSANDS = {"content": column("1,200", "9,400", "4,100"), "decimal": "point"}
SMALL = {"content": column("0.5", "2.25", "9.5")}
LARGE = {"content": column("1200.5", "9400.25", "4100")}


@pytest.mark.parametrize(
    ("training", "cells", "values"),
    [
        (THOUSANDS, ["8,500;1"], [8500]),
        (THOUSANDS, ["8,500;0,5"], [8500]),
        (THOUSANDS, ["8.500;1", "1.200,5;1"], [8500, 1200.5]),
        (SMALL, ["8.500;1"], [8.5]),
        (SMALL, ["8,500;1", "0,125;1"], [8.5, 0.125]),
        (LARGE, ["8,500;1"], [8500]),
        (LARGE, ["1200,5;1"], [1200.5]),
        (SMALL, ["8,500;1"], "could be 8500 or 8.5"),
        (LARGE, ["8.500;1"], "could be 8.5 or 8500"),
        (THOUSANDS, ["8,500;1", "4,5;1"], "Line 3, column 'w': '4,5' is not a number"),
    ],
)
def test_a_number_in_doubt_is_read_as_in_training_or_not_at_all(train, training, cells, values):
    read, content = train(**training), "w;other\n" + "\n".join(cells)
    if isinstance(values, str):
        with pytest.raises(InputError, match=values):
            read(content)
    else:
        assert read(content) == [[value] for value in values]


def test_missing_codes_stay_with_their_columns(train):
    read = train("a,b,y\n" + "1,9,1\n9,3,2\n2,4,1\n" * 2, missing=["a=9", "y=9"])
    np.testing.assert_array_equal(read("b,a\n9,9\n", missing=["y=9"]), [[np.nan, 9]])


def test_a_tick_may_be_spelt_otherwise(train):
    read = train(column("Sauna", ""))
    ticks = read("w,other\nSAUNA,1\n1,1\n0,1\n,1\n")
    assert ticks == [["Sauna"], ["Sauna"], ["not ticked"], ["not ticked"]]


def test_without_a_header_the_columns_are_those_of_training(train):
    read = train("5,1,0.5\n7,2,1.5\n" * 2, no_header=True, target="2")
    for content in ("6,1,2.5\n", "6,2.5\n", "1,3\n6,2.5\n7,0.5\n"):
        assert read(content)[0] == [6, 2.5]
    with pytest.raises(InputError, match="the 3 columns of training"):
        read("6,1,2.5,4\n")
    assert train("y,a,b\n" + "1,5,0.5\n2,7,1.5\n" * 2)("6,2.5\n", no_header=True) == [[6, 2.5]]


def test_a_repeated_name_must_have_been_repeated_in_training(train):
    assert train("a,a,y\n" + "1,5,1\n2,7,2\n" * 2)("a,a\n3,6\n") == [[3, 6]]
    with pytest.raises(InputError, match="both called 'w'"):
        train(**SMALL)("w,w\n1,2\n")


def test_new_values_fall_into_the_bins_of_training(train):
    read = train("w,y\n1,10\n2,20\n5,30\n9,40\n", bins=2)
    new = read("w,y\n1,-5\n1,24\n1,26\n1,500\n1,10 to 20\n1,\n", labelled=True)
    assert new.ranks.tolist() == [0, 0, 1, 1, 0]


def test_a_grade_that_training_lacks_stops_the_reading(train):
    with pytest.raises(InputError, match="Line 2, column 'y': '7' is not in the model's grades"):
        train(**SMALL)("w,y\n1,7\n", labelled=True)


def test_weights_are_taken_as_in_training_or_missed_aloud(train):
    read = train("w,n,y\n" + "1,5,1\n2,7,2\n" * 2, weight="n", weight_kind="sampling")
    new = read("w,n,y\n1,3,1\n1,0,2\n", labelled=True)
    assert (new.weights.tolist(), new.weight_kind) == ([3], "sampling")
    assert notes_of(read("w,y\n1,1\n", labelled=True))[-1].startswith(
        "Warning: Training had --weight"
    )
