"""Section 4.1 of the LVQ paper: the gain of each ordinal learner over its nominal counterpart."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ordlab.report.engine.items import Number
from ordlab.report.papers import published
from ordlab.report.papers.judged import paper_tasks
from ordlab.report.papers.ledger import Variant
from ordlab.report.papers.verdicts import NOT_RUN, Judgement, judge_gain
from ordlab.report.statistics import Estimate, influential_effect
from ordlab.report.studies.results import Result, Results, having

REAL_WORLD = ("cars", "redwine")


@dataclass(frozen=True, eq=False)
class Gain:
    """One printed gain, and for each data set of its group that ran, both learners' results."""

    group: str
    ordinal: str
    nominal: str
    metric: str
    percent: float
    pairs: dict[str, tuple[Result, Result]]

    @property
    def datasets(self) -> list[str]:
        return _members(self.group)

    @cached_property
    def _by_dataset(self) -> list[Estimate]:
        return [
            Estimate.of((nominal.values - ordinal.values) / (nominal.mean or np.nan))
            for ordinal, nominal in self.pairs.values()
        ]

    @property
    def estimate(self) -> Estimate:
        """The mean relative gain, with the spread that it would have from split to split."""
        each = self._by_dataset
        n = min(gain.n for gain in each)
        standard_error = np.sqrt(sum(gain.sd**2 / gain.n for gain in each)) / len(each)
        mean = float(np.mean([gain.mean for gain in each]))
        return Estimate(mean, standard_error * np.sqrt(n), n)

    @cached_property
    def judgement(self) -> Judgement:
        """An average over some of the paper's data sets is not the number that it prints."""
        if len(self.pairs) < len(self.datasets):
            return Judgement(NOT_RUN)
        printed = Estimate(self.percent / 100, np.nan, published.SPLITS["lvq"])
        return judge_gain(self.estimate, printed)

    @property
    def without_influential(self) -> str:
        """Such as "2.1 without cars", in per cent, if one data set dominates the average."""
        found = influential_effect(np.array([gain.mean for gain in self._by_dataset]))
        return f"{100 * found[1]:.1f} without {list(self.pairs)[found[0]]}" if found else ""

    @property
    def cell(self) -> Number:
        """In per cent."""
        ours, judgement = self.estimate, self.judgement
        if np.isnan(ours.mean):
            return Number(remark="failed or undefined")
        margin = "" if np.isnan(judgement.margin) else f"margin {100 * judgement.margin:.1f}"
        remark = "; ".join(filter(None, [margin, self.without_influential]))
        verdict = "" if judgement.verdict == NOT_RUN else judgement.verdict
        return Number(100 * ours.mean, 100 * ours.sd, ".1f", remark, verdict)


def gains(results: Results) -> list[Gain]:
    """The printed gains whose two learners ran side by side."""
    found = []
    for printed in published.records("lvq-gains"):
        pair, metric = (printed["ordinal"], printed["nominal"]), printed["metric"]
        pairs = {
            task.dataset: (results.of(task, pair[0], metric), results.of(task, pair[1], metric))
            for task in having(paper_tasks(results, "lvq"), *pair)
            if task.dataset in _members(printed["group"])
        }
        if pairs:
            found.append(Gain(**printed, pairs=pairs))
    return found


def gain_under(results: Results, gain: Gain, variant: Variant) -> Gain | None:
    """The gain with the variant's results put in, or None if it never ran both learners."""
    replaced = {}
    for dataset in gain.pairs:
        ordinal = variant.result(results, dataset, gain.ordinal, gain.metric)
        nominal = variant.result(results, dataset, gain.nominal, gain.metric)
        if ordinal and nominal:
            replaced[dataset] = (ordinal, nominal)
    return replace(gain, pairs=gain.pairs | replaced) if replaced else None


def _members(group: str) -> list[str]:
    names = published.by_dataset("lvq-datasets")
    return [name for name in names if (name in REAL_WORLD) == (group == "real-world")]
