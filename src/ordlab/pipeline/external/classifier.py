"""A command as a classifier, so that it gets the same search as any other method."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ordlab.base import OrdinalClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.files import scratch_folder
from ordlab.core.probability import exceedance_of, exceeds, median_rank
from ordlab.pipeline.external.program import Program

# Probabilities that were rounded for printing sum to one only within about this.
SUM_TOLERANCE = 0.01

FILES = {name: f"ordlab-{name}.csv" for name in ("train", "test", "out")} | {
    "params": "ordlab-params.json"
}


class Output(NamedTuple):
    """What a command wrote, which is one of these or both."""

    predictions: Ints | None
    probabilities: Floats | None


@dataclass(eq=False, repr=False)
class CommandClassifier(OrdinalClassifier):
    """A command trains and predicts in one go, so `fit` only keeps the rows."""

    program: Program
    params: dict[str, Any]
    seed: int
    classes: Any = None

    def set_params(self, **candidate: Any) -> Self:
        """Whatever a grid names is a parameter of the command."""
        self.params = self.params | candidate
        return self

    def fit(self, X: Any, y: Any) -> Self:
        self._training = self._check_training(X, y)
        self._latest: tuple[Floats, Output] | None = None
        return self

    def output(self, X: Floats) -> Output:
        """A search asks for grades and for probabilities of the same rows, which takes one run."""
        if self._latest is None or not np.array_equal(self._latest[0], X):
            self._latest = X, self._run(X)
        return self._latest[1]

    def _predict_ranks(self, X: Floats) -> Ints:
        predictions = self.output(X).predictions
        return median_rank(self._exceedance(X).round(12)) if predictions is None else predictions

    def _exceedance(self, X: Floats) -> Floats:
        probabilities = self.output(X).probabilities
        if probabilities is None:
            return exceeds(self._predict_ranks(X), len(self.grades_))
        return exceedance_of(probabilities)

    def _run(self, X: Floats) -> Output:
        (rows, ranks), n_grades = self._training, len(self.grades_)
        names = [f"x{column + 1}" for column in range(X.shape[1])]
        with scratch_folder() as folder:
            paths = {name: folder.absolute() / file for name, file in FILES.items()}
            pd.DataFrame(rows, columns=names).assign(grade=ranks).to_csv(
                paths["train"], index=False
            )
            pd.DataFrame(X, columns=names).to_csv(paths["test"], index=False)
            paths["params"].write_text(json.dumps(self.params), encoding="utf-8")
            values = {**paths, "seed": self.seed, "grades": n_grades}
            self.program.run(folder, {name: str(value) for name, value in values.items()})
            try:
                return read_output(paths["out"], len(X), n_grades)
            except ValueError as error:
                raise self.program.error(str(error)) from None


def read_output(path: Path, n_rows: int, n_grades: int) -> Output:
    """An error's text completes the sentence "The command ..."."""
    if not path.is_file():
        raise ValueError("wrote no file {out}")
    try:
        table = pd.read_csv(path)
    except ValueError:
        raise ValueError("wrote an {out} that is empty, or is not a CSV file") from None
    grades = {
        name: int(match[1]) for name in table if (match := re.fullmatch(r"probability_(\d+)", name))
    }
    if not grades and "prediction" not in table:
        raise ValueError("wrote no column named prediction, or probability_0, probability_1, ...")
    if len(table) != n_rows:
        raise ValueError(f"wrote {len(table):,} rows for {n_rows:,} test rows")
    return Output(
        _predictions(table["prediction"], n_grades) if "prediction" in table else None,
        _probabilities(table, grades, n_grades) if grades else None,
    )


def _predictions(column: pd.Series, n_grades: int) -> Ints:
    numbers = pd.to_numeric(column, errors="coerce")
    if len(wrong := column[~numbers.isin(range(n_grades))]):
        raise ValueError(f"predicted {wrong.iloc[0]}, which is off the scale 0 to {n_grades - 1}")
    return np.asarray(numbers, dtype=np.int64)


def _probabilities(table: pd.DataFrame, grades: dict[str, int], n_grades: int) -> Floats:
    """A grade without a column, as one that training lacked may be, has no probability."""
    probabilities = np.zeros((len(table), n_grades))
    for name, grade in grades.items():
        if grade >= n_grades:
            raise ValueError(f"wrote {name}, which is off the scale 0 to {n_grades - 1}")
        probabilities[:, grade] = pd.to_numeric(table[name], errors="coerce")
    probabilities[np.abs(probabilities) < 1e-9] = 0  # as differences of cumulative ones can leave
    sums = probabilities.sum(axis=1, keepdims=True)
    if not ((probabilities >= 0).all() and (np.abs(sums - 1) <= SUM_TOLERANCE).all()):
        raise ValueError("wrote probabilities that are missing, negative, or do not sum to 1")
    return np.asarray(probabilities / sums)
