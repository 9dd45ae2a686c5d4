"""Statistics of several methods across data sets, and of pairs within each."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, compress

import numpy as np
import pandas as pd
from scipy.stats import gmean

from ordlab.core.arrays import Floats, Ints
from ordlab.metrics import METRICS
from ordlab.report import statistics
from ordlab.report.engine.items import (
    Figure,
    Finding,
    Item,
    Number,
    Row,
    Table,
    mark_best,
    mark_best_in_row,
    p_cell,
    whole,
)
from ordlab.report.engine.wording import count, listing, p_value
from ordlab.report.studies.contrasts import HOLDS, Contrast, contrast
from ordlab.report.studies.ranking_plots import draw_critical_difference, draw_distances
from ordlab.report.studies.results import Results, having, methods_of, result_cell, task_names
from ordlab.report.studies.study import AUTO, Task

UNFOLDED_PAIRS = 6
NAMED_PLACES = 4


@dataclass(frozen=True)
class Ranking:
    """Methods that all ran on the same tasks, ranked by their mean MAE on each."""

    results: Results
    tasks: list[Task]
    methods: list[str]

    @property
    def possible(self) -> bool:
        return len(self.tasks) > 1 and len(self.methods) > 1

    @cached_property
    def errors(self) -> Floats:
        return self.results.means(self.tasks, self.methods)

    @property
    def mean_ranks(self) -> Floats:
        return np.asarray(statistics.rank_rows(self.errors).mean(axis=0))

    @property
    def order(self) -> Ints:
        return np.argsort(self.mean_ranks, kind="stable")

    @property
    def ordered(self) -> list[str]:
        return [self.methods[index] for index in self.order]

    @property
    def friedman(self) -> str:
        value, p = statistics.friedman(statistics.rank_rows(self.errors))
        return (
            f"Friedman's test over {count(len(self.tasks), 'data set')}: "
            f"chi-square {value:.1f}, {p_value(p)}."
        )

    @property
    def failures(self) -> str:
        """A sentence, with a space before it, that names the ranks given for a failure."""
        failed = [
            f"{self.results.label(self.methods[column])} on {self.tasks[row].label}"
            for row, column in np.argwhere(np.isnan(self.errors))
        ]
        return f" Ranked last for a failed split: {listing(failed)}." if failed else ""

    def items(self, folder: str) -> list[Item]:
        if not self.possible:
            return []
        return [self._diagram(folder), self._ranks(folder), self._pairs(folder)]

    def distances(self, tasks: list[Task], folder: str) -> list[Figure]:
        if not self.possible:
            return []
        results, methods = self.results, self.ordered
        labels = [results.label(method) for method in methods]
        errors = results.means(tasks, methods)
        figure = Figure(
            f"{folder}/gaps",
            "How far each method is from the best",
            "The framed cell of a row holds the lowest mean MAE on that data set, and each other "
            "cell by how much a method exceeds it. Dark is good.",
            partial(draw_distances, datasets=task_names(tasks), methods=labels, errors=errors),
            (min(4 + 0.5 * len(methods), 10.8), 2.2 + 0.23 * len(tasks)),
        )
        return [figure]

    def _diagram(self, folder: str) -> Figure:
        ranks = self.mean_ranks
        width = statistics.critical_difference(len(self.methods), len(self.tasks))
        labels = {method: self.results.label(method) for method in self.methods}
        return Figure(
            f"{folder}/critical-difference",
            "Critical-difference diagram",
            "A bar joins methods whose mean ranks Nemenyi's test cannot tell apart at the 5% "
            f"level. {self.friedman}{self.failures}",
            partial(draw_critical_difference, labels=labels, mean_ranks=ranks, difference=width),
            (min(6 + 0.3 * len(labels), 10.5), 1.5 + 0.16 * len(labels)),
        )

    def _ranks(self, folder: str) -> Table:
        ranks = statistics.rank_rows(self.errors)
        best = (ranks == ranks.min(axis=1, keepdims=True)) & ~np.isnan(self.errors)
        # One error of zero would make a method's geometric mean zero, whatever its other errors.
        has_zero = (self.errors == 0).any(axis=1)
        rows: list[Row] = []
        for index in self.order:
            method, errors = self.methods[index], self.errors[:, index]
            failed = int(np.isnan(errors).sum())
            remark = f"failed on {count(failed, 'data set')}" if failed else ""
            typical = np.nan if failed or has_zero.all() else float(gmean(errors[~has_zero]))
            seconds = [np.mean([fit.seconds for fit in task.fits[method]]) for task in self.tasks]
            rows.append(
                {
                    "Method": self.results.label(method),
                    "Mean rank": Number(self.mean_ranks[index], style=".2f"),
                    "Best on": whole(best[:, index].sum()),
                    "Mean MAE": Number(errors.mean(), remark=remark),
                    "Geometric mean MAE": Number(typical),
                    "Seconds per split": Number(float(np.mean(seconds)), style=".1f"),
                }
            )
        for header in ("Mean rank", "Mean MAE", "Geometric mean MAE"):
            mark_best((row, header) for row in rows)
        caption = (
            f"{self.friedman}{self.failures} Seconds are processor time for the search, the fit "
            "and the predictions, averaged over the data sets."
        )
        if has_zero.any():
            names = listing(list(compress(task_names(self.tasks), has_zero)))
            caption += f" The geometric mean leaves out {names}, where a method makes no error."
        return Table(f"{folder}/ranks", "Mean ranks", caption, rows)

    @cached_property
    def pairs(self) -> dict[tuple[str, str], tuple[Contrast, float]]:
        """Each pair of methods, the better ranked first: its contrast, and its p after Holm."""
        pairs = list(combinations(self.ordered, 2))
        contrasts = [contrast(self.results, self.tasks, *pair) for pair in pairs]
        adjusted = statistics.holm([pair.p if len(pair.first) else np.nan for pair in contrasts])
        return dict(zip(pairs, zip(contrasts, adjusted, strict=True), strict=True))

    def _pairs(self, folder: str) -> Table:
        rows: list[Row] = [
            {
                "Method": self.results.label(first),
                "Against": self.results.label(second),
                "Lower MAE on": f"{pair.wins} of {len(pair.first)}",
                "Ratio of MAE": Number(pair.ratio, remark=_without(pair)),
                "p": p_cell(pair.p if len(pair.first) else np.nan, bold=False),
                "p after Holm": p_cell(adjusted),
                **({"Left out": listing(pair.left_out)} if pair.left_out else {}),
            }
            for (first, second), (pair, adjusted) in self.pairs.items()
        ]
        caption = (
            "Two-sided, on the mean MAE of each data set, and corrected for "
            f"{count(len(rows), 'pair')}; bold is below 0.05. The ratio is a geometric mean, "
            "also given without a data set that dominates it."
        )
        title = "Wilcoxon's signed-rank test"
        return Table(f"{folder}/wilcoxon", title, caption, rows, len(rows) > UNFOLDED_PAIRS)


def _without(pair: Contrast) -> str:
    return f"{pair.influential[1]:.3f} without {pair.influential[0]}" if pair.influential else ""


def leader(ranking: Ranking) -> list[Finding]:
    """Which method ranks first, and whether the tests can tell it from the others."""
    if not ranking.possible:
        return []
    label, ranks = ranking.results.label, ranking.mean_ranks
    first, *others = ranking.ordered
    leaders = [label(ranking.methods[i]) for i in ranking.order if ranks[i] == ranks.min()]
    places = [f"{label(ranking.methods[i])} {ranks[i]:.2f}" for i in ranking.order[:NAMED_PLACES]]
    tests = {other: ranking.pairs[first, other] for other in others}
    close = [
        label(other)
        for other, (pair, adjusted) in tests.items()
        if not (pair.status == HOLDS and adjusted < statistics.LEVEL)
    ]
    if not close:
        outcome = "is ahead of every other"
    elif len(close) == len(others):
        outcome = "is clearly ahead of none"
    else:
        outcome = f"is not clearly ahead of {listing(close)}"
    evidence = (
        f"{', '.join(places)}. {ranking.friedman}{ranking.failures} By Wilcoxon's test with Holm's "
        f"correction, {label(first)} {outcome}. "
    ) + tests[others[0]][0].describe(f"Against {label(others[0])}, before that correction, its MAE")
    verb = "has" if len(leaders) == 1 else "share"
    statement = f"{listing(leaders)} {verb} the best mean rank of {len(ranks)} methods."
    return [Finding(statement, "no clear lead" if close else "best", evidence)]


def t_tests(
    results: Results, tasks: list[Task], pairs: list[tuple[str, str]], folder: str
) -> Table:
    rows: list[Row] = []
    for task, name in zip(tasks, task_names(tasks), strict=True):
        row: Row = {}
        for first, second in pairs:
            if having([task], first, second):
                differences = results.of(task, first).values - results.of(task, second).values
                test = statistics.corrected_t_test(differences, task.test_to_train)
                group = f"{results.label(first)} - {results.label(second)}"
                remark = "failed" if np.isnan(test.mean) else ""
                row[group, "MAE"] = Number(test.mean, test.margin, "+.3f", remark)
                row[group, "p"] = p_cell(test.p)
        if row and len(task.splits) > 1:
            rows.append({"Data set": name, **row})
    caption = (
        "The difference in MAE, with its 95% confidence interval, by the corrected resampled "
        "t-test, which allows for the overlap of the splits. No p is corrected for multiple "
        "testing; bold is below 0.05."
    )
    return Table(f"{folder}/t-tests", "Differences within each data set", caption, rows)


def all_results(results: Results, tasks: list[Task], metric: str, folder: str) -> Table:
    """Every method on every data set."""
    rows, label = [], METRICS[metric].label
    for task, name in zip(tasks, task_names(tasks), strict=True):
        cells: Row = {
            (label, results.label(method)): result_cell(results.get(task, method, metric))
            for method in methods_of(tasks)
        }
        mark_best_in_row(cells)
        rows.append({"Data set": name, "Splits": whole(len(task.splits)), **cells})
    caption = "Mean and standard deviation over the splits. The lowest in each row is bold."
    title = f"{label} of every method on every data set"
    return Table(f"{folder}/{metric}", title, caption, rows, folded=metric != "mae")


def member_weights(results: Results, tasks: list[Task], folder: str) -> Table:
    """The weights that the ensemble gave its members, averaged over the splits."""
    rows = []
    for task, name in zip(tasks, task_names(tasks), strict=True):
        weights = [fit.details.get("member_weights") for fit in task.fits.get(AUTO, [])]
        if weights and all(weights):
            means = pd.DataFrame(weights).fillna(0).mean()
            cells: Row = {
                ("Weight", member.replace("_", " ")): Number(weight, style=".2f")
                for member, weight in means.items()
            }
            mark_best(((cells, header) for header in cells), highest=True)
            rows.append({"Data set": name, **cells})
    caption = "Chosen from out-of-fold predictions on the training rows; mean over the splits."
    title = f"What {results.label(AUTO)} relies on"
    return Table(f"{folder}/ensemble-weights", title, caption, rows)
