"""Statistics of several methods across data sets."""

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
    p_cell,
    whole,
)
from ordlab.report.engine.wording import count, listing, p_value
from ordlab.report.studies.contrasts import HOLDS, Contrast
from ordlab.report.studies.disagreement import PairTests, disagreements
from ordlab.report.studies.ranking_plots import (
    draw_against_time,
    draw_critical_difference,
    draw_distances,
)
from ordlab.report.studies.results import Results, seconds_of, task_names
from ordlab.report.studies.study import AUTO, Task

UNFOLDED_PAIRS = 6
NAMED_PLACES = 4


@dataclass(frozen=True)
class Ranking:
    """Methods that all ran on the same tasks, ranked by their mean `metric` on each."""

    results: Results
    tasks: list[Task]
    methods: list[str]
    metric: str = "mae"

    @property
    def name(self) -> str:
        return METRICS[self.metric].label

    @property
    def higher_is_better(self) -> bool:
        return METRICS[self.metric].sign > 0

    def heading(self, method: str) -> str:
        return self.results.heading(method, self.tasks)

    @property
    def possible(self) -> bool:
        return len(self.tasks) > 1 and len(self.methods) > 1

    @cached_property
    def scores(self) -> Floats:
        return self.results.means(self.tasks, self.methods, self.metric)

    @property
    def errors(self) -> Floats:
        """The scores, turned so that lower is better. Those that rise have 1 as their best."""
        return 1 - self.scores if self.higher_is_better else self.scores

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
        cause = "a failed split" + " or an undefined score" * self.higher_is_better
        return f" Ranked last for {cause}: {listing(failed)}." if failed else ""

    def items(self, folder: str) -> list[Item]:
        if not self.possible:
            return []
        return [self._diagram(folder), self._ranks(folder), self._pairs(folder)]

    def distances(self, tasks: list[Task], folder: str) -> list[Figure]:
        if not self.possible:
            return []
        results, methods = self.results, self.ordered
        draw = partial(
            draw_distances,
            datasets=task_names(tasks),
            methods=[self.heading(method) for method in methods],
            scores=results.means(tasks, methods, self.metric),
            metric=METRICS[self.metric],
        )
        figure = Figure(
            f"{folder}/gaps",
            "How far each method is from the best",
            f"The framed cell of a row holds the best mean {self.name} on that data set, and each "
            "other cell its difference from that. Dark is good.",
            draw,
            (min(4 + 0.5 * len(methods), 10.8), 2.2 + 0.23 * len(tasks)),
        )
        return [figure]

    def _diagram(self, folder: str) -> Figure:
        ranks = self.mean_ranks
        width = statistics.critical_difference(len(self.methods), len(self.tasks))
        labels = {method: self.heading(method) for method in self.methods}
        draw = partial(
            draw_critical_difference,
            labels=labels,
            mean_ranks=ranks,
            difference=width,
            name=self.name,
        )
        return Figure(
            f"{folder}/critical-difference",
            "Critical-difference diagram",
            "A bar joins methods whose mean ranks Nemenyi's test cannot tell apart at the 5% "
            f"level. {self.friedman}{self.failures}{self._disagreements(width)}",
            draw,
            (min(6 + 0.3 * len(labels), 10.5), 1.5 + 0.16 * len(labels)),
        )

    def _disagreements(self, critical_difference: float) -> str:
        ranks, label = dict(zip(self.methods, self.mean_ranks, strict=True)), self.results.label
        tests = [
            PairTests(label(first), label(second), *tested, ranks[second] - ranks[first])
            for (first, second), tested in self.pairs.items()
        ]
        return disagreements(tests, critical_difference)

    def _ranks(self, folder: str) -> Table:
        ranks = statistics.rank_rows(self.errors)
        best = (ranks == ranks.min(axis=1, keepdims=True)) & ~np.isnan(self.errors)
        # One error of zero would make a method's geometric mean zero, whatever its other errors.
        has_zero = (self.errors == 0).any(axis=1)
        mean, geometric = f"Mean {self.name}", f"Geometric mean {self.name}"
        rows: list[Row] = []
        for index in self.order:
            method, scores = self.methods[index], self.scores[:, index]
            failed = sum(self.results.of(task, method).failures > 0 for task in self.tasks)
            remark = f"failed on {count(failed, 'data set')}" if failed else ""
            row: Row = {
                "Method": self.heading(method),
                "Mean rank": Number(self.mean_ranks[index], style=".2f"),
                "Best on": whole(best[:, index].sum()),
                mean: Number(scores.mean(), remark=remark),
            }
            if not self.higher_is_better:
                row[geometric] = Number(np.nan if has_zero.all() else gmean(scores[~has_zero]))
            rows.append(row | {"Seconds per split": Number(self.seconds[index], style=".2f")})
        mark_best((row, "Mean rank") for row in rows)
        for header in (mean, geometric):
            mark_best(((row, header) for row in rows), highest=self.higher_is_better)
        caption = (
            f"{self.friedman}{self.failures} Seconds are processor time for the search, the fit "
            "and the predictions, averaged over the data sets."
        )
        if has_zero.any() and not self.higher_is_better:
            names = listing(list(compress(task_names(self.tasks), has_zero)))
            caption += f" The geometric mean leaves out {names}, where a method makes no error."
        return Table(f"{folder}/ranks", "Mean ranks", caption, rows)

    @cached_property
    def seconds(self) -> Floats:
        """Each method's processor time for one split, averaged over the data sets."""
        times = [[seconds_of(task, method).mean for method in self.methods] for task in self.tasks]
        return np.asarray(np.mean(times, axis=0))

    def against_time(self, folder: str) -> list[Figure]:
        means = self.scores.mean(axis=0)
        points = {
            method: (self.results.label(method), seconds, mean)
            for method, seconds, mean in zip(self.methods, self.seconds, means, strict=True)
            if seconds > 0 and not np.isnan(mean)
        }
        if len(points) < 2:
            return []
        caption = (
            "Processor time for the search, the fit and the predictions of one split. Both are "
            "means over the data sets. The line joins the methods that no quicker one beats."
        )
        if others := [self.heading(method) for method in self.methods if method not in points]:
            caption += f" Left out, for lack of a time or a mean: {listing(others)}."
        draw = partial(draw_against_time, points=points, metric=METRICS[self.metric])
        title = f"{self.name} against time"
        return [Figure(f"{folder}/error-against-time", title, caption, draw, (7.5, 4.0))]

    @cached_property
    def pairs(self) -> dict[tuple[str, str], tuple[Contrast, float]]:
        """Each pair of methods, the better ranked first: its contrast, and its p after Holm."""
        pairs = list(combinations(self.ordered, 2))
        errors = dict(zip(self.methods, self.errors.T, strict=True))
        contrasts = [Contrast.of(self.tasks, errors[one], errors[other]) for one, other in pairs]
        adjusted = statistics.holm([pair.p if len(pair.first) else np.nan for pair in contrasts])
        return dict(zip(pairs, zip(contrasts, adjusted, strict=True), strict=True))

    def _pairs(self, folder: str) -> Table:
        rows: list[Row] = [
            {
                "Method": self.heading(first),
                "Against": self.heading(second),
                **self._effect(pair),
                "p": p_cell(pair.p if len(pair.first) else np.nan, bold=False),
                "p after Holm": p_cell(adjusted),
                **({"Left out": listing(pair.left_out)} if pair.left_out else {}),
            }
            for (first, second), (pair, adjusted) in self.pairs.items()
        ]
        caption = (
            f"Two-sided, on the mean {self.name} of each data set, and corrected for "
            f"{count(len(rows), 'pair')}; bold is below 0.05."
        )
        if not self.higher_is_better:
            caption += (
                " The ratio is a geometric mean, also given without a data set that dominates it."
            )
        title = "Wilcoxon's signed-rank test"
        return Table(f"{folder}/wilcoxon", title, caption, rows, len(rows) > UNFOLDED_PAIRS)

    def _effect(self, pair: Contrast) -> Row:
        """A ratio for errors, but a difference for scores that can be zero or negative."""
        wins = f"{pair.wins} of {len(pair.first)}"
        if self.higher_is_better:
            difference = Number(_mean_gain(pair), style="+.3f")
            return {f"Higher {self.name} on": wins, "Mean difference": difference}
        ratio = Number(pair.ratio, remark=_without(pair))
        return {f"Lower {self.name} on": wins, f"Ratio of {self.name}": ratio}

    def describe(self, pair: Contrast, subject: str) -> str:
        if not (self.higher_is_better and len(pair.first)):
            return pair.describe(subject)
        return (
            f"{subject} differs by {_mean_gain(pair):+.3f} on average, and is higher "
            f"{pair.tally}.{pair.left_out_sentence}"
        )


def _mean_gain(pair: Contrast) -> float:
    return float(np.mean(pair.second - pair.first)) if len(pair.first) else np.nan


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
    subject = f"Against {label(others[0])}, before that correction, its {ranking.name}"
    evidence = (
        f"{', '.join(places)}. {ranking.friedman}{ranking.failures} By Wilcoxon's test with Holm's "
        f"correction, {label(first)} {outcome}. "
    ) + ranking.describe(tests[others[0]][0], subject)
    verb = "has" if len(leaders) == 1 else "share"
    statement = f"{listing(leaders)} {verb} the best mean rank of {len(ranks)} methods."
    return [Finding(statement, "no clear lead" if close else "best", evidence)]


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
