"""The kinds of table, and the worlds that they are drawn from."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import stats

from ordlab.data.dataset import Dataset
from ordlab.data.prepare import prepare_table
from ordlab.data.tables.record import Schema
from ordlab.options.table import TableOptions

# The three grades have 30%, 40% and 30% of the rows, so the two ends are equally hard.
CUTS = stats.norm.ppf([0.3, 0.7])

# A world is the effect of each of the first columns on a latent score, whose noise has sd 1.
NOISE, STRONG, EQUAL = (), (3.0,), (1.0,) * 5

# The share of every column's variance, and of the noise's, that lies between subjects.
BETWEEN_SUBJECTS = 0.7


class Claim(NamedTuple):
    sentence: str
    is_true: bool
    is_made: bool


@dataclass(frozen=True)
class Design:
    """How a table was gathered. `options` is what its user tells ordlab."""

    n_rows: int = 200
    n_columns: int = 6
    visits: int = 1
    missing: float = 0.0
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def has_counts(self) -> bool:
        return self.options.get("weight_kind") == "counts"

    @property
    def is_only_for_compare(self) -> bool:
        return bool({"time", "metric"} & set(self.options))

    def population(self, n_rows: int) -> Self:
        """Independent rows of the same kind, on which a model's true scores are measured."""
        return replace(self, n_rows=n_rows, visits=1)

    def normal(self, random: np.random.Generator, n_columns: int = 1) -> np.ndarray:
        """Standard normal columns, in which the rows of a subject are alike."""
        shared = random.normal(size=(self.n_rows // self.visits, n_columns)).repeat(self.visits, 0)
        own = random.normal(size=shared.shape)
        return np.sqrt(BETWEEN_SUBJECTS) * shared + np.sqrt(1 - BETWEEN_SUBJECTS) * own

    def uniform(self, random: np.random.Generator) -> np.ndarray:
        return stats.norm.cdf(self.normal(random)[:, 0])

    def cases(self, random: np.random.Generator, effects: tuple[float, ...]) -> pd.DataFrame:
        """A row for each case, with the inputs x0, x1, ... and the grade y."""
        X = self.normal(random, self.n_columns)
        latent = X[:, : len(effects)] @ effects + self.normal(random)[:, 0]
        grades = np.digitize(latent / np.linalg.norm([*effects, 1]), CUTS)
        X = X.round().clip(-1, 1) if self.has_counts else X.round(3)
        X[random.random(X.shape) < self.missing] = np.nan
        return pd.DataFrame(X + 0.0).add_prefix("x").assign(y=grades)

    def file(self, random: np.random.Generator, cases: pd.DataFrame) -> pd.DataFrame:
        """The cases as the user holds them, with subjects, weights or times."""
        if self.has_counts:
            return cases.value_counts().rename("w").reset_index()
        if self.visits > 1:
            cases = cases.assign(who=np.arange(len(cases)) // self.visits + 1)
        if "weight" in self.options:
            cases = cases.assign(w=random.lognormal(0, 0.8, len(cases)))
        if "time" in self.options:
            cases = cases.assign(year=2000 + np.arange(len(cases)) * 10 // len(cases))
        return cases

    def read(
        self, random: np.random.Generator, cases: pd.DataFrame, purpose: Any, model: Any = None
    ) -> tuple[Dataset, Schema]:
        options = TableOptions(target="y", **self.options)
        return prepare_table(self.file(random, cases), options, purpose, model)


DESIGNS = {
    "plain": Design(),
    "few rows": Design(n_rows=40),
    "twenty columns": Design(n_columns=20),
    "missing values": Design(missing=0.2),
    "sampling weights": Design(options={"weight": "w"}),
    "counts": Design(n_rows=400, options={"weight": "w", "weight_kind": "counts"}),
    "subjects": Design(n_rows=200, visits=5, options={"group": "who"}),
    "few subjects": Design(n_rows=240, visits=20, options={"group": "who"}),
    "periods": Design(n_rows=300, options={"time": "year"}),
    "MMAE": Design(options={"metric": "mmae"}),
    "kappa": Design(options={"metric": "qwk"}),
}
