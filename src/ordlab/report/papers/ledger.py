"""Every published error that a study bears on, under the stated protocol and each variant."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Number
from ordlab.report.papers import published
from ordlab.report.papers.judged import judge, paper_of, paper_tasks
from ordlab.report.papers.published import PAPERS, Printed
from ordlab.report.papers.verdicts import BETTER, FAILED, NOT_RUN, REACHED, REPRODUCED, Judgement
from ordlab.report.studies.results import VARIANT_NAMES, Result, Results, result_cell, swept
from ordlab.report.studies.study import Task

STATED = "stated protocol"

WINE_LEVELS = 11  # wines are scored from 0 to 10, though only 3 to 8 occur


@dataclass(frozen=True)
class Variant:
    """Another reading of a paper's protocol. `key` is the name of the experiment that runs it."""

    key: str
    of: str
    name: str
    note: str = ""
    stands_for: dict[str, str] = field(default_factory=dict, compare=False)

    trains: ClassVar[bool] = True

    def result(
        self, results: Results, dataset: str, method: str, metric: str, refit: str = ""
    ) -> Result | None:
        """Its result in place of that of the paper's `method` on the paper's `dataset`."""
        for task in results.study.tasks:
            if task.experiment == self.key and self.counterpart(task.dataset) == dataset:
                for own in task.fits:
                    if self.counterpart(own) == method:
                        return results.get(task, own, metric, refit)
        return None

    def counterpart(self, name: str) -> str:
        return self.stands_for.get(name, name)


class ElevenLevels(Variant):
    """The one variant that trains nothing: it scores the main run's predictions another way."""

    trains = False

    def result(
        self, results: Results, dataset: str, method: str, metric: str, refit: str = ""
    ) -> Result | None:
        wines = [task for task in paper_tasks(results, self.of) if task.dataset == "redwine"]
        if (dataset, metric) != ("redwine", "mmae") or not wines:
            return None
        if not (mmae := results.get(wines[0], method, metric, refit)):
            return None
        ranks, splits = wines[0].data.ranks, wines[0].splits
        seen = np.array([len(np.unique(ranks[splits[split][1]])) for split in mmae.splits])
        return replace(mmae, values=mmae.values * seen / WINE_LEVELS)


ELEVEN_LEVELS = ElevenLevels(
    "eleven-levels",
    "lvq",
    "Redwine's MMAE over eleven levels",
    "The sum of the errors by grade is divided by the wine scale's eleven levels, 0 to 10, and "
    "not by the grades that occur.",
)


def variants(results: Results) -> list[Variant]:
    """The variants that the study declares. A study with none has no audit."""
    experiments = results.study.provenance["config"]
    declared = [
        Variant(key, **experiment["variant"])
        for key, experiment in experiments.items()
        if "variant" in experiment
    ]
    return [*declared, ELEVEN_LEVELS] if declared else []


@dataclass(frozen=True, eq=False)
class Entry:
    """One published error. A result is None if no split had room for that L_min."""

    task: Task
    printed: Printed
    stated: Result | None
    varied: dict[Variant, Result | None]

    @cached_property
    def judgement(self) -> Judgement:
        return self._judge(self.stated)

    @cached_property
    def under(self) -> dict[Variant, Judgement]:
        return {variant: self._judge(ours) for variant, ours in self.varied.items()}

    def _judge(self, ours: Result | None) -> Judgement:
        return judge(ours, self.printed) if ours else Judgement(NOT_RUN)

    def cell_under(self, variant: Variant) -> Number:
        cell, verdict = result_cell(self.varied[variant]), self.under[variant].verdict
        return cell if verdict == FAILED else replace(cell, verdict=verdict)

    @property
    def verdict(self) -> str:
        return self.judgement.verdict

    @property
    def reaching_variant(self) -> Variant | None:
        """The variant that reaches what the stated protocol does not. A match comes first."""
        if self.verdict in REACHED:
            return None
        for wanted in (REPRODUCED, BETTER):
            for variant, judgement in self.under.items():
                if judgement.verdict == wanted:
                    return variant
        return None

    @property
    def best_verdict(self) -> str:
        variant = self.reaching_variant
        return self.under[variant].verdict if variant else self.verdict

    @property
    def reached_by(self) -> str:
        if self.verdict in REACHED:
            return STATED
        return self.reaching_variant.name if self.reaching_variant else ""

    @property
    def paper(self) -> str:
        return self.task.experiment

    @property
    def is_quoted(self) -> bool:
        return bool(self.printed.quoted_from)

    @property
    def table(self) -> str:
        return f"{PAPERS[self.paper]}, {self.printed.table}"

    @property
    def metric(self) -> str:
        """Such as "MAE at L_min + 1"."""
        refit = self.printed.variant
        return METRICS[self.printed.metric].label + (f" at {VARIANT_NAMES[refit]}" if refit else "")


def ledger(results: Results) -> list[Entry]:
    """The published errors of the methods that ran, by task, method, refit and metric."""
    audited = variants(results)
    return [
        Entry(
            task,
            printed,
            results.get(task, printed.method, printed.metric, printed.variant),
            _varied(results, [each for each in audited if each.of == task.experiment], printed),
        )
        for task in results.study.tasks
        for printed in _printed_for(task)
    ]


def _printed_for(task: Task) -> Iterator[Printed]:
    for method in task.fits:
        for refit in sorted(VARIANT_NAMES) if swept(task, method) else [""]:
            for metric in METRICS:
                if cell := published.printed(paper_of(task), task.dataset, method, metric, refit):
                    yield cell


def _varied(
    results: Results, audited: list[Variant], cell: Printed
) -> dict[Variant, Result | None]:
    """A variant that changes a method's error also affects its errors at other L_min."""
    key = (cell.dataset, cell.method, cell.metric)
    return {
        variant: variant.result(results, *key, cell.variant)
        for variant in audited
        if variant.result(results, *key)
    }
