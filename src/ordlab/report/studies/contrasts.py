"""Whether one list of errors is lower than another, across data sets."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import gmean

from ordlab.core.arrays import Floats
from ordlab.report import statistics
from ordlab.report.engine.wording import change, count, listing, p_value
from ordlab.report.statistics import FEWEST_PAIRS, LEVEL, TIE_DIGITS, ratio
from ordlab.report.studies.results import Results, having, task_names
from ordlab.report.studies.study import Task

HOLDS, MIXED, REFUTED = "holds", "mixed", "does not hold"
UNCLEAR, TOO_FEW, UNTESTED = "no clear difference", "too few data sets", "untested"


@dataclass(frozen=True, eq=False)
class Contrast:
    """Paired errors on the data sets where both exist, by `names`. The others are `left_out`."""

    first: Floats
    second: Floats
    names: list[str]
    left_out: list[str]

    @classmethod
    def of(cls, tasks: list[Task], first: ArrayLike, second: ArrayLike) -> Self:
        pairs = np.array([first, second], dtype=float).round(TIE_DIGITS)
        known, names = ~np.isnan(pairs).any(axis=0), np.array(task_names(tasks), dtype=object)
        return cls(pairs[0, known], pairs[1, known], list(names[known]), list(names[~known]))

    @property
    def _ratios(self) -> dict[int, float]:
        """By position, first / second where neither alone is zero."""
        return {i: value for i, value in enumerate(ratio(self.first, self.second)) if value > 0}

    @property
    def ratio(self) -> float:
        """The geometric mean of first / second."""
        return float(gmean(list(self._ratios.values()))) if self._ratios else np.nan

    @property
    def influential(self) -> tuple[str, float] | None:
        """The data set that dominates `ratio`, if one does, and the ratio without it."""
        ratios = self._ratios
        if not (found := statistics.influential_effect(np.log(list(ratios.values())))):
            return None
        return self.names[list(ratios)[found[0]]], float(np.exp(found[1]))

    @property
    def wins(self) -> int:
        return int((self.first < self.second).sum())

    @property
    def p(self) -> float:
        return statistics.wilcoxon(self.first, self.second)

    @property
    def typical(self) -> tuple[float, float, float]:
        """The Hodges-Lehmann estimate of the ratio, and the ends of its confidence interval."""
        return statistics.typical_ratio(self.first, self.second)

    @property
    def status(self) -> str:
        """What the data say to the claim that the first errors are the lower."""
        if len(self.first) < FEWEST_PAIRS:
            return TOO_FEW if len(self.first) else UNTESTED
        if self.p >= LEVEL:
            return UNCLEAR
        losses = (self.first > self.second).sum()
        if self.wins > losses and not self.ratio >= 1:
            return HOLDS
        return REFUTED if self.wins < losses and not self.ratio <= 1 else MIXED

    @property
    def average(self) -> str:
        """Such as "14% lower on average", with the average without an influential data set."""
        text = f"{change(self.ratio)} on average"
        if self.influential:
            name, without = self.influential
            text += f" ({name} accounts for much of that: without it, {change(without)})"
        return text

    @property
    def tally(self) -> str:
        """Such as "on 5 of 10 data sets, p = 0.65"."""
        ties = int((self.first == self.second).sum())
        equal = f" (equal on {ties})" if ties else ""
        test = f", {p_value(self.p)}" if len(self.first) >= FEWEST_PAIRS else ""
        return f"on {self.wins} of {count(len(self.first), 'data set')}{equal}{test}"

    @property
    def bounds(self) -> str:
        """A sentence, with a space before it, on that estimate and its confidence interval."""
        if not np.isfinite(self.typical).all():
            return ""
        typical, low, high = map(change, self.typical)
        return f" Typically it is {typical} (95% confidence interval: {low} to {high})."

    @property
    def left_out_sentence(self) -> str:
        if not self.left_out:
            return ""
        return f" Left out, for a failed fit or an undefined value: {listing(self.left_out)}."

    @property
    def omissions(self) -> str:
        """A sentence, with a space before it, on what the figures leave out."""
        text = self.left_out_sentence
        if zeros := len(self.first) - len(self._ratios):
            text += f" The average skips {count(zeros, 'data set')} with an error of zero."
        return text

    def describe(self, subject: str) -> str:
        if not len(self.first):
            return self.omissions.strip()
        return f"{subject} is {self.average}, and lower {self.tally}.{self.bounds}{self.omissions}"


def contrast(
    results: Results, tasks: list[Task], first: str, second: str, metric: str = "mae"
) -> Contrast:
    tasks = having(tasks, first, second)
    return Contrast.of(tasks, *results.means(tasks, [first, second], metric).T)


def answer(status: str) -> str:
    """A claim's status as the answer to a question."""
    return {HOLDS: "yes", REFUTED: "no"}.get(status, status)
