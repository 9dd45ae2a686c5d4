"""The one rule by which every claim of both papers is judged."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.report.papers import published
from ordlab.report.papers.judged import paper_of
from ordlab.report.papers.verdicts import INCONCLUSIVE
from ordlab.report.statistics import FEWEST_PAIRS, LEVEL, corrected_t_test, holm
from ordlab.report.studies.contrasts import HOLDS, MIXED, REFUTED, UNTESTED, Contrast
from ordlab.report.studies.results import Results, having
from ordlab.report.studies.study import Task

TOO_FEW, WHERE_TESTED = "too few results", "holds where tested"

RULE = (
    "A claim is split into one comparison for each method and metric that it names. If Wilcoxon's "
    f"test across the data sets gives p < {LEVEL}, the comparison holds or does not hold, as most "
    "of them go. Otherwise each data set counts by its own corrected resampled t-test, with Holm's "
    "correction. The comparison is mixed if one data set is significant one way, and another is "
    "significant the other way or at least half go the other way. Failing that, it holds or does "
    "not hold if most data sets are significant, and is otherwise inconclusive, which is no "
    f"evidence that there is no difference. A test needs {FEWEST_PAIRS} data sets or splits, and "
    "there are too few results if neither Wilcoxon's nor the t-test of each of the paper's data "
    "sets can be made. A claim holds if all its comparisons hold, and is mixed if one holds while "
    "another gets a different verdict. If none holds, it takes the first of these that any has: "
    "does not hold, mixed, inconclusive."
)


@dataclass(frozen=True, eq=False)
class Paired:
    """On one data set, by split, two measures of which the first is claimed to be the lower."""

    task: Task
    first: Floats
    second: Floats
    printed: tuple[float, float] = (np.nan, np.nan)  # their means in the paper


@dataclass(frozen=True, eq=False)
class Comparison:
    """One method and metric of a claim, which the paper makes on `in_paper` data sets."""

    name: str
    metric: str
    pairs: list[Paired]
    in_paper: int
    allowance: float = 1.0  # the claim is that first < allowance * second

    def _contrast(self, means: list[tuple[float, float]], factor: float = 1.0) -> Contrast:
        first, second = np.reshape(means, (-1, 2)).T
        return Contrast.of([pair.task for pair in self.pairs], first, factor * second)

    @cached_property
    def means(self) -> list[tuple[float, float]]:
        return [(pair.first.mean(), pair.second.mean()) for pair in self.pairs]

    @cached_property
    def effect(self) -> Contrast:
        """The means as they are, without the allowance."""
        return self._contrast(self.means)

    @cached_property
    def across(self) -> Contrast:
        return self._contrast(self.means, self.allowance)

    def printed(self, factor: float = 1.0) -> Contrast | None:
        """The paper's means on the data sets for which we have ours, if it prints them all."""
        means = [
            (np.nan, np.nan) if np.isnan(ours).any() else pair.printed
            for pair, ours in zip(self.pairs, self.means, strict=True)
        ]
        theirs = self._contrast(means, factor)
        return theirs if theirs.names and theirs.names == self.across.names else None

    @cached_property
    def differences(self) -> list[Floats]:
        """By data set and split. A negative one is for the claim."""
        return [pair.first - self.allowance * pair.second for pair in self.pairs]

    @cached_property
    def p_values(self) -> Floats:
        """Of each data set's t-test, after Holm's correction. NaN where there is none."""
        # A few splits of a small test set can differ by the same amount, which would give p = 0.
        return holm(
            [
                corrected_t_test(own, pair.task.test_to_train).p
                if len(own) >= FEWEST_PAIRS
                else np.nan
                for pair, own in zip(self.pairs, self.differences, strict=True)
            ]
        )

    @property
    def significant(self) -> tuple[int, int]:
        """How many data sets are significantly for it, and how many against."""
        tests = zip(self.differences, self.p_values, strict=True)
        is_for = [bool(own.mean() < 0) for own, p in tests if p < LEVEL]
        return is_for.count(True), is_for.count(False)

    @cached_property
    def status(self) -> str:
        across, (n_for, n_against) = self.across, self.significant
        if not (n := len(across.first)):
            return UNTESTED
        if n < FEWEST_PAIRS and np.count_nonzero(~np.isnan(self.p_values)) < self.in_paper:
            return TOO_FEW
        losses = int((across.first > across.second).sum())
        if across.p < LEVEL:
            # On ten data sets or fewer, the test is significant only on the majority's side.
            return HOLDS if across.wins > losses else REFUTED
        if (n_for and (n_against or 2 * losses >= n)) or (n_against and 2 * across.wins >= n):
            return MIXED
        if 2 * max(n_for, n_against) > n:
            return HOLDS if n_for else REFUTED
        return INCONCLUSIVE


@dataclass(frozen=True)
class Claim:
    """In our words. `note` says how it is measured, or why it has no comparisons."""

    statement: str
    source: str
    comparisons: list[Comparison] = field(default_factory=list)
    note: str = ""

    @property
    def is_main(self) -> bool:
        return not self.source.startswith("section")

    @property
    def status(self) -> str:
        return combined(self.comparisons)

    @property
    def by_metric(self) -> dict[str, list[Comparison]]:
        grouped: dict[str, list[Comparison]] = {}
        for each in self.comparisons:
            grouped.setdefault(each.metric, []).append(each)
        return grouped


def combined(comparisons: Iterable[Comparison]) -> str:
    """The verdict on all of them together."""
    statuses = {each.status for each in comparisons}
    judged = statuses - {TOO_FEW, UNTESTED}
    if judged == {HOLDS}:
        return HOLDS if statuses == judged else WHERE_TESTED
    if HOLDS in judged:
        return MIXED
    in_order = (REFUTED, MIXED, INCONCLUSIVE, TOO_FEW)
    return next((status for status in in_order if status in statuses), UNTESTED)


def paired_errors(
    results: Results, tasks: list[Task], first: str, second: str, metric: str
) -> list[Paired]:
    """Two methods' errors, on the tasks that have both. An accuracy becomes an error rate."""

    def ours(task: Task, method: str) -> Floats:
        values = results.of(task, method, metric).values
        return 1 - values if metric == "accuracy" else values

    return [
        Paired(
            task,
            ours(task, first),
            ours(task, second),
            (printed_error(task, first, metric), printed_error(task, second, metric)),
        )
        for task in having(tasks, first, second)
    ]


def printed_error(task: Task, method: str, metric: str, variant: str = "") -> float:
    cell = published.printed(paper_of(task), task.dataset, method, metric, variant)
    return cell.error if cell else np.nan
