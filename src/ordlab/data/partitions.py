"""A folder of ready-made splits, in one of two layouts.

ORCA's has train_NAME.0, test_NAME.0, train_NAME.1, ..., each with numbers separated by spaces.
TOC-UCO's has NAME.csv, with a header, and train_masks.json. In both, the grade is the last column.
"""

import csv
import hashlib
import json
import math
import re
import statistics
from pathlib import Path

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.files import sha256
from ordlab.data.dataset import Dataset
from ordlab.data.tables.cells import counted, quote
from ordlab.data.tables.limits import GRADES
from ordlab.errors import InputError

MASKS = "train_masks.json"

_FILE_NAME = re.compile(r"(?:train|test)_(?P<name>.+)\.(?P<number>0|[1-9][0-9]*)")
_MISSING = {"?", "NA", ""}  # float() reads NaN by itself


def partition_files(folder: Path, n_splits: int = 1) -> list[Path]:
    """The files that define the folder's splits, of which there must be `n_splits` or more."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {str(folder)!r}.")
    is_masked = (folder / MASKS).exists() or (folder / f"{folder.name}.csv").exists()
    if is_masked and not any(folder.glob("train_*.0")):
        return _table_and_masks(folder, n_splits)
    return _file_pairs(folder, n_splits)


def training_rows(files: list[Path]) -> int:
    """The size of the first split's training set."""
    if files[-1].name == MASKS:
        return int(_read_masks(files[-1])[0].sum())
    return len(files[0].read_bytes().splitlines())


def _table_and_masks(folder: Path, n_splits: int) -> list[Path]:
    tables = [path for path in sorted(folder.glob("[!.]*.csv")) if path.name != "metadata.csv"]
    # A folder that was renamed still holds only one table.
    files = [tables[0] if len(tables) == 1 else folder / f"{folder.name}.csv", folder / MASKS]
    for path in files:
        if not path.is_file():
            raise InputError(f"{path} is missing. TOC-UCO's layout has NAME.csv and {MASKS}.")
    if n_splits > (count := len(_read_masks(files[1]))):
        raise InputError(
            f"{n_splits} splits are asked for, but {files[1]} has {count}. {_fewer_splits(count)}"
        )
    return files


def _fewer_splits(count: int) -> str:
    return f"Lower `splits` to {count}, or give this data set its own number in `splits_for`."


def _file_pairs(folder: Path, n_splits: int) -> list[Path]:
    """The training file and then the test file of every split."""
    paths = sorted(folder.iterdir())
    found = [match for path in paths if (match := _FILE_NAME.fullmatch(path.name))]
    if not found:
        inner = sorted([*folder.glob("*/train_*.0"), *folder.glob(f"*/{MASKS}")])
        advice = f" Did you mean {inner[0].parent}, or all of {folder / '*'}?" if inner else ""
        raise InputError(f"{folder} holds no files named like train_NAME.0 or {MASKS}.{advice}")
    name = found[0]["name"]
    if other := next((match[0] for match in found if match["name"] != name), None):
        raise InputError(
            f"{folder} holds files of two names, {found[0][0]} and {other}. "
            "Give each data set a folder of its own."
        )
    count = 1 + max(int(match["number"]) for match in found)
    files = []
    for number in range(count):
        for side in ("train", "test"):
            files.append(folder / f"{side}_{name}.{number}")
            if not files[-1].is_file():
                raise InputError(
                    f"{files[-1]} is missing. Each split needs a training file and a test file, "
                    "and the splits are numbered from 0 without a gap."
                )
    if n_splits > count:
        raise InputError(
            f"{n_splits} splits are asked for, but there is no {folder / f'train_{name}.{count}'}. "
            f"{_fewer_splits(count)}"
        )
    return files


def checksum(files: list[Path]) -> str:
    """One SHA-256 for the contents of all the files, in their order."""
    return hashlib.sha256("".join(map(sha256, files)).encode()).hexdigest()


def read_partitions(files: list[Path]) -> Dataset:
    """The data set that `partition_files` hold, with its splits."""
    return _read_masked(*files) if files[-1].name == MASKS else _read_pairs(files)


def _read_masked(table: Path, masks_file: Path) -> Dataset:
    lines = list(csv.reader(_lines(table)))
    cells = {number: line for number, line in enumerate(lines, 1) if line}
    header = cells.pop(min(cells, default=0), [])
    rows, masks = _numbers(table, cells, "commas"), _read_masks(masks_file)
    if len(header) != rows.shape[1]:
        raise InputError(f"{table} has {len(header)} names for {rows.shape[1]} columns.")
    if masks.shape[1] != len(rows):
        raise InputError(
            f"{masks_file} has masks of {masks.shape[1]:,} rows, but {table} has {len(rows):,} "
            "below its header."
        )
    ranks, grades = _scale(rows[:, -1].astype(np.int64), [table], [rows])
    if len(set(header)) < len(header):
        header = [f"{name} ({column})" for column, name in enumerate(header, 1)]
    inputs = pd.DataFrame(rows[:, :-1], columns=header[:-1])
    return Dataset(inputs, ranks, grades, header[-1], test_masks=(~masks).astype(np.int8))


def _read_masks(path: Path) -> Array:
    """For each split and each row, whether it is a training row."""
    try:
        masks = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if not (isinstance(masks, dict) and masks and set(masks) == set(map(str, range(len(masks))))):
        raise InputError(f'{path} must map "0", "1", ... to masks, without a gap.')
    ordered = [masks[str(split)] for split in range(len(masks))]
    for split, mask in enumerate(ordered):
        where = f'{path}, mask "{split}"'
        if not isinstance(mask, list) or mask.count(True) + mask.count(False) < len(mask):
            raise InputError(f"{where}: it must be a list of true and false.")
        if len(mask) != len(ordered[0]):
            raise InputError(
                f"{where}: it has {len(mask):,} rows, and the first {len(ordered[0]):,}."
            )
        if all(mask) or not any(mask):
            raise InputError(f"{where}: it leaves no row to {'test' if any(mask) else 'train'} on.")
    return np.array(ordered, dtype=bool)


def _read_pairs(files: list[Path]) -> Dataset:
    """The rows of ORCA's files, one file after the other, each in its own order.

    Files are often standardised split by split, so no row is taken for a copy of another.
    """
    tables = [_read_file(path) for path in files]
    width = tables[0].shape[1]
    for path, table in zip(files, tables, strict=True):
        if table.shape[1] != width:
            raise InputError(f"{path} has {table.shape[1]} columns, but {files[0]} has {width}.")
    rows = np.vstack(tables)
    ranks, grades = _scale(rows[:, -1].astype(np.int64), files, tables)
    split, is_test = np.divmod(np.repeat(np.arange(len(files)), list(map(len, tables))), 2)
    masks = np.full((len(files) // 2, len(rows)), -1, dtype=np.int8)
    masks[split, np.arange(len(rows))] = is_test
    inputs = pd.DataFrame(rows[:, :-1], columns=[str(column) for column in range(1, width)])
    return Dataset(inputs, ranks, grades, "grade", test_masks=masks, is_stacked=True)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").split("\n")


def _read_file(path: Path) -> Floats:
    rows = {number: line.split() for number, line in enumerate(_lines(path), 1) if line.strip()}
    return _numbers(path, rows, "spaces")


def _numbers(path: Path, rows: dict[int, list[str]], separator: str) -> Floats:
    """`rows` has the cells of each line, by its number."""
    if not rows:
        raise InputError(f"{path} has no rows.")
    usual = max(statistics.multimode(map(len, rows.values())))
    if usual < 2:
        raise InputError(f"{path} needs inputs and a grade on each line, separated by {separator}.")
    for number, cells in rows.items():
        if len(cells) != usual:
            values = counted(len(cells), "value")
            raise InputError(f"{path}, line {number}: it has {values}, where others have {usual}.")
    return np.array(
        [_row(cells, f"{path}, line {number}", separator) for number, cells in rows.items()]
    )


def _row(cells: list[str], where: str, separator: str) -> list[float]:
    values = []
    for cell in cells:
        try:
            values.append(math.nan if cell in _MISSING else float(cell))
        except ValueError:
            header = "no header" if separator == "spaces" else "one line of names"
            raise InputError(
                f"{where}: {quote(cell)} is not a number. These files have {header}, a point "
                f"as the decimal mark, and {separator} between the numbers."
            ) from None
        if math.isinf(values[-1]):
            raise InputError(f"{where}: {quote(cell)} is not a finite number.")
    if not (values[-1].is_integer() and abs(values[-1]) < 2**31):
        raise InputError(
            f"{where}: the last value is the grade, which must be a whole number such as 3, "
            f"not {quote(cells[-1])}."
        )
    return values


def _scale(labels: Ints, files: list[Path], tables: list[Floats]) -> tuple[Ints, list[str]]:
    """Even steps from the lowest grade to the highest, so that one that no row has still counts."""
    lowest, highest = labels.min(), labels.max()
    if lowest == highest:
        others = " and the other files" if len(files) > 1 else ""
        raise InputError(f"Every row of {files[0]}{others} has the grade {lowest}.")
    step = np.gcd.reduce(labels - lowest)
    if (highest - lowest) // step >= GRADES:
        extremes = [np.abs(table[:, -1] - np.median(labels)).max() for table in tables]
        suspect = files[int(np.argmax(extremes))]
        raise InputError(
            f"The last column runs from {lowest} to {highest}, which is more than {GRADES} "
            f"grades. Is it the grade in {suspect}?"
        )
    return (labels - lowest) // step, [str(grade) for grade in range(lowest, highest + 1, step)]
