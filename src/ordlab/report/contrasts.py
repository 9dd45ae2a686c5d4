"""Whether one list of errors is lower than another, across data sets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ordlab.core.arrays import Floats
from ordlab.report.items import Finding
from ordlab.report.results import Results, having
from ordlab.report.statistics import LEVEL, TIE_DIGITS, geometric_mean, ratio, wilcoxon
from ordlab.report.study import Task
from ordlab.report.wording import change, count, listing, p_value

HOLDS, WEAKLY, MIXED, REFUTED = "holds", "holds weakly", "mixed", "does not hold"
UNTESTED = "untested"

CLAIM_RULE = (
    "A claim holds if the geometric mean and most data sets are on its side and Wilcoxon's test "
    f"gives p < {LEVEL}; it holds weakly without that significance; and it is mixed if the mean "
    "and the majority disagree."
)


@dataclass(frozen=True, eq=False)
class Contrast:
    """Paired errors on the data sets where both exist. The others are `left_out`."""

    first: Floats
    second: Floats
    left_out: list[str]

    @classmethod
    def of(cls, tasks: list[Task], first: ArrayLike, second: ArrayLike) -> Self:
        pairs = np.array([first, second], dtype=float).round(TIE_DIGITS)
        known = ~np.isnan(pairs).any(axis=0)
        left_out = [task.label for task, kept in zip(tasks, known, strict=True) if not kept]
        return cls(pairs[0, known], pairs[1, known], left_out)

    @property
    def _ratios(self) -> Floats:
        ratios = ratio(self.first, self.second)
        return ratios[ratios > 0]

    @property
    def ratio(self) -> float:
        """The geometric mean of first / second, where neither alone is zero."""
        return geometric_mean(self._ratios) if len(self._ratios) else np.nan

    @property
    def wins(self) -> int:
        return int((self.first < self.second).sum())

    @property
    def p(self) -> float:
        return wilcoxon(self.first, self.second)

    @property
    def status(self) -> str:
        """What the data say to the claim that the first errors are the lower."""
        if not len(self.first):
            return UNTESTED
        on_average, on_most = self.ratio < 1, self.wins > (self.first > self.second).sum()
        if on_average and on_most:
            return HOLDS if self.p < LEVEL else WEAKLY
        return MIXED if on_average or on_most else REFUTED

    @property
    def tally(self) -> str:
        ties = int((self.first == self.second).sum())
        equal = f" (equal on {ties})" if ties else ""
        return f"on {self.wins} of {count(len(self.first), 'data set')}{equal}, {p_value(self.p)}"

    @property
    def omissions(self) -> str:
        """A sentence, with a space before it, on what the figures leave out."""
        text = ""
        if self.left_out:
            text += f" Left out, for a failed fit or an undefined ratio: {listing(self.left_out)}."
        if zeros := len(self.first) - len(self._ratios):
            text += f" The average skips {count(zeros, 'data set')} with an error of zero."
        return text

    def describe(self, subject: str) -> str:
        if not len(self.first):
            return self.omissions.strip()
        return f"{subject} is {change(self.ratio)} on average; lower {self.tally}.{self.omissions}"


def contrast(
    results: Results, tasks: list[Task], first: str, second: str, metric: str = "mae"
) -> Contrast:
    tasks = having(tasks, first, second)
    return Contrast.of(tasks, *results.means(tasks, [first, second], metric).T)


def beats(results: Results, tasks: list[Task], first: str, second: str) -> list[Finding]:
    """The finding on "first beats second" in MAE, or none if they never ran side by side."""
    if not having(tasks, first, second):
        return []
    mae = contrast(results, tasks, first, second)
    statement = f"{results.label(first)} beats {results.label(second)}."
    return [Finding(statement, mae.status, mae.describe("Its MAE"))]
