"""A study's scores, predictions and chosen hyperparameters, as data frames."""

import json
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ordlab.errors import InputError

__all__ = ["StudyResults", "load"]

SCORES = "per-split/scores.csv"
PREDICTIONS = "per-split/predictions.csv.gz"
PARAMETERS = "per-split/parameters.csv"
LINES = "per-split/lines.csv"

KEYS = ["experiment", "dataset", "method", "split"]


class StudyResults:
    """What `load` gives. Each frame starts with `experiment`, `dataset`, `method` and `split`.

    Splits, rows and grades count from 0. A frame is read when it is first used.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()

    def __repr__(self) -> str:
        return f"StudyResults({str(self._folder)!r})"

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each split, with a column for each metric and the CPU `seconds`.

        A failed split has NaN for all of them, and a reused one has no seconds. A report without
        the folder per-split/ gives the scores of its splits.csv, which has four decimals.
        """
        if (self._folder / SCORES).is_file():
            return self._read(SCORES, na_values=[""])
        return self._read("splits.csv", na_values=[""]).assign(seconds=float("nan"))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Each test `row` of each split that was fitted, with its `truth` and `prediction`."""
        return self._read(PREDICTIONS)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """A row for each `parameter` that a split's search chose, with its `value`."""
        table = self._read(PARAMETERS)
        return table.assign(value=pd.Series(map(_parsed, table["value"]), dtype=object))

    def _read(self, name: str, **options: Any) -> pd.DataFrame:
        if not (self._folder / name).is_file():
            raise InputError(
                f"{self._folder} has no {name}. Run its study to write that. A reference report "
                "never holds predictions."
            )
        # A name such as 2024 or null is still text.
        texts = dict.fromkeys([*KEYS[:3], "parameter", "value"], str)
        return pd.read_csv(self._folder / name, dtype=texts, keep_default_na=False, **options)


def load(folder: str | PathLike[str]) -> StudyResults:
    """Read the results of a study, or of `ordlab compare`.

    Parameters
    ----------
    folder : path
        The report's folder, such as "reports/mine". Only its folder per-split/ is needed.
    """
    path = Path(folder)
    if not ((path / SCORES).is_file() or (path / "splits.csv").is_file()):
        raise InputError(f"{path} is not a study's report folder: it has no {SCORES}.")
    return StudyResults(path)


def _parsed(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
