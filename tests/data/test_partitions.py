"""A folder in ORCA's layout is used as it is, or refused with the name of the file at fault."""

import numpy as np
import pytest

from ordlab.catalogue.validation import load_config
from ordlab.data.partitions import partition_files, read_partitions
from ordlab.errors import InputError
from ordlab.pipeline.plan.tasks import TaskPlan

FILES = {
    "train_toy.0": "3 0.5 2\n1 -2 1\n1 -2 1\n",
    "test_toy.0": "4 1e2 4\n",
    "train_toy.1": "9 9 4\n8 NaN 1\n",
    "test_toy.1": "7 7 2\n6 6 2\n",
}


def write(folder, changes=()):
    for name, text in (FILES | dict(changes)).items():
        if text is not None:
            (folder / name).write_bytes(text.encode())
    return folder


def read(folder):
    return read_partitions(partition_files(folder))


def test_each_split_has_the_rows_of_its_files_in_their_order(tmp_path):
    data = read(write(tmp_path))
    assert data.grades == ["1", "2", "3", "4"]
    rows = np.column_stack([data.inputs, data.ranks + 1])
    for split, mask in enumerate(data.test_masks):
        for is_test, side in enumerate(["train", "test"]):
            expected = np.loadtxt(tmp_path / f"{side}_toy.{split}", ndmin=2)
            np.testing.assert_array_equal(rows[mask == is_test], expected)
    assert data.once().ranks.tolist() == [1, 0, 0, 3]


def test_split_ten_comes_after_split_nine(tmp_path):
    files = {f"{side}_toy.{k}": f"{k} 1\n{k} 2\n" for side in ("train", "test") for k in range(11)}
    data = read(write(tmp_path, files))
    assert [data.inputs[mask == 1].iloc[0, 0] for mask in data.test_masks] == list(range(11))


def test_grades_in_steps_of_ten_are_neighbours(tmp_path):
    data = read(write(tmp_path, dict.fromkeys(FILES, "0 10\n0 30\n0 20\n")))
    assert (data.grades, data.ranks[:3].tolist()) == (["10", "20", "30"], [0, 2, 1])


def test_files_as_other_programs_save_them_read_the_same(tmp_path):
    clean = read(write(tmp_path))
    untidy = {
        "train_toy.0": "\ufeff  3.0\t0.5   2.0000e+00 \r\n1 -2 1\r\n\r\n1 -2 1",
        "train_toy.1": "9 9 4\r8 ? 1\r",
        "train_toy.0~": "a backup",
        "._train_toy.0": "a resource fork",
    }
    data = read(write(tmp_path, untidy))
    assert data.inputs.equals(clean.inputs)
    assert data.ranks.tolist() == clean.ranks.tolist()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"test_toy.1": None}, r"test_toy\.1 is missing"),
        ({"train_toy.0": None, "test_toy.0": None}, r"train_toy\.0 is missing"),
        (dict.fromkeys(FILES), "no files named like train_NAME.0"),
        ({"train_other.0": "1 1 1"}, r"test_toy\.0 and train_other\.0"),
        ({"train_toy.1": "1 1\n\n1 1 1\n2 2 2"}, r"train_toy\.1, line 1: it has 2 values"),
        ({"test_toy.1": "1 1 1 1"}, r"test_toy\.1 has 4 columns, but .*train_toy\.0 has 3"),
        ({"test_toy.0": "\n"}, r"test_toy\.0 has no rows"),
        ({"test_toy.0": "1,2,3"}, r"test_toy\.0 needs .* separated by spaces"),
        ({"test_toy.0": "a b grade\n1 1 1"}, r"test_toy\.0, line 1: 'a' is not a number"),
        ({"test_toy.0": "1 inf 1"}, r"test_toy\.0, line 1: 'inf' is not a finite"),
        ({"test_toy.0": "1 1 1\n1 1 0.5"}, r"test_toy\.0, line 2: .* whole number"),
        ({"test_toy.0": "1 1 NaN"}, r"test_toy\.0, line 1: .* whole number"),
        ({"test_toy.1": "1 1 999"}, r"more than 100 grades.*test_toy\.1"),
        (dict.fromkeys(FILES, "1 1 1"), "has the grade 1"),
    ],
)
def test_a_fault_names_its_file(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path, changes))


def fits_of(folder, splits=2):
    config = load_config({"datasets": {"toy": {"partitions": str(folder)}}})
    experiment = {"protocol": "kernel", "splits": splits}
    return TaskPlan(config, "trial", experiment, "toy").fits("median").name


def test_more_splits_than_files_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"datasets\.toy\.partitions: .* no .*train_toy\.2"):
        fits_of(write(tmp_path), splits=3)


def test_fits_depend_on_what_the_files_hold_and_not_on_their_place(tmp_path):
    (tmp_path / "moved").mkdir()
    before = fits_of(write(tmp_path))
    assert fits_of(write(tmp_path / "moved")) == before
    assert fits_of(write(tmp_path, {"test_toy.1": "7 7 2\n6 6 1\n"})) != before


def test_a_published_name_cannot_be_taken_over():
    with pytest.raises(InputError, match="another name, such as 'my-pasture'"):
        load_config({"datasets": {"pasture": {"partitions": "folder"}}})


MASKED = {
    "toy.csv": "size,age,y\n3,0.5,1\n1,,0\n2,7,2\n4,1e2,0\n",
    "metadata.csv": "dataset,rows\ntoy,4\n",
    "train_masks.json": '{"1": [false, true, true, true], "0": [true, false, true, false]}',
}


def write_masked(folder, changes=()):
    (folder / "toy").mkdir()
    return write(folder / "toy", dict.fromkeys(FILES) | MASKED | dict(changes))


def test_a_mask_is_true_for_the_training_rows(tmp_path):
    data = read(write_masked(tmp_path))
    assert (data.grades, data.ranks.tolist()) == (["0", "1", "2"], [1, 0, 2, 0])
    np.testing.assert_array_equal(data.inputs["age"], [0.5, np.nan, 7, 100])
    assert data.test_masks.tolist() == [[0, 1, 0, 1], [1, 0, 0, 0]]
    with pytest.raises(InputError, match=r"3 splits .*train_masks\.json has 2"):
        partition_files(tmp_path / "toy", 3)


@pytest.mark.parametrize(
    ("masks", "message"),
    [
        (None, "is missing"),
        ('{"0": [true, fal', "is not valid JSON"),
        ("[[true, false]]", "must map"),
        ('{"0": [true, false], "2": [true, false]}', "without a gap"),
        ('{"0": [0, 1, 2, 3]}', "list of true and false"),
        ('{"0": [true, "false", null, [true]]}', "list of true and false"),
        ('{"0": [true, false, true, true], "1": [true, false]}', 'mask "1": it has 2 rows'),
        ('{"0": [true, false, true]}', r"masks of 3 rows, but .*toy\.csv has 4"),
        ('{"0": [true, true, true, true]}', "no row to test on"),
    ],
)
def test_a_damaged_mask_names_its_file(tmp_path, masks, message):
    with pytest.raises(InputError, match=rf"toy.train_masks\.json.*{message}"):
        read(write_masked(tmp_path, {"train_masks.json": masks}))
