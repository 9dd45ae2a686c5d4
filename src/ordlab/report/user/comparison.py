"""The methods on one user's table, set against each other."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import stats

from ordlab.analysis.decisions import Loss, Rule, grade_distances
from ordlab.analysis.precision import bonferroni_stretch, effective_size, standard_error
from ordlab.core.arrays import Floats, Ints
from ordlab.core.weights import take
from ordlab.data.diagnostics.findings import diagnose
from ordlab.metrics import METRICS, rps
from ordlab.report.engine.wording import slug
from ordlab.report.statistics import LEVEL, TIE_DIGITS, TTest, corrected_t_test, holm
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Task

BASELINE = "median"

# The spread between fewer rows says nothing.
FEWEST_OF_A_GRADE = 5


class Comparison:
    """The methods on one table, from best to worst under its loss, and then those that failed."""

    def __init__(self, results: Results, task: Task) -> None:
        self.results, self.task = results, task
        self.folder = f"{slug(task.experiment)}/{slug(task.dataset)}"
        self.loss = Loss(task.data.metric, task.data.costs)
        # A user's table was diagnosed as it was read, and a published one or an archive was not.
        data = task.data
        self.warnings = diagnose(data.once()) if data.lines is None else data.diagnostics
        self.metric = METRICS[self.loss.metric]
        errors = {
            m: -self.metric.sign * results.of(task, m, self.loss.metric).mean for m in task.fits
        }
        self.methods = sorted(errors, key=lambda m: np.nan_to_num(errors[m], nan=np.inf))
        self.finished = [m for m in self.methods if not np.isnan(results.of(task, m).mean)]
        self.learners = [method for method in self.finished if method != BASELINE]
        self.labels = {method: results.label(method) for method in self.methods}
        self.baseline = "the median grade" if self.loss.metric == "mae" else "the best single grade"
        if self.loss.metric != "mae" and BASELINE in self.labels:
            self.labels[BASELINE] = "Best single grade"
        if self.loss.scores_probabilities:
            self.baseline = "the grades' frequencies"
            self.labels |= {BASELINE: "Grade frequencies"} if BASELINE in self.labels else {}
        self._by_rows: dict[str, list[Floats]] = {}

    @cached_property
    def n_tested(self) -> float:
        """The effective number of independent rows that some split holds out."""
        rows = np.unique(np.concatenate([test for _, test in self.task.splits]))
        data = self.task.data
        return effective_size(len(rows), take(data.weights, rows), take(data.groups, rows))

    def error_over_splits(self, errors: list[float]) -> float:
        """The standard error of a mean over the splits, from each split's own. NaN is unknown.

        More splits of the same rows lower it only so far (Nadeau and Bengio's correction).
        """
        known = [error**2 for error in errors if not np.isnan(error)]
        if not known:
            return np.nan
        return float(np.sqrt(np.mean(known) * min(1 / len(known) + self.task.test_to_train, 1)))

    def share_within(self, method: str, distance: int) -> float:
        """The share of held-out rows that are off by at most so many grades, over all splits."""
        counts = self._counts(method)
        return float(
            counts[grade_distances(len(self.task.data.grades)) <= distance].sum() / counts.sum()
        )

    def test(self, method: str, minus: str | None = None) -> TTest:
        """A method's score under the table's loss, or its difference from another's.

        The spread between splits shows how much training varies. But stratified splits hide how
        much the grades of new rows would, and a few splits can agree by luck. So the test must
        also pass by the spread between held-out rows, or groups. Periods are not stratified.
        """
        if {method, minus} & (set(self.methods) - set(self.finished)):
            return TTest(np.nan, np.nan, np.nan)
        values = self._by_row(method)
        if minus is not None:
            values = [a - b for a, b in zip(values, self._by_row(minus), strict=True)]
        by_split = corrected_t_test([split.mean() for split in values], self.task.test_to_train)
        has_periods = self.task.data.times is not None
        if self.loss.scores_probabilities or (has_periods and by_split.margin > 0):
            return by_split
        errors = [
            standard_error(split, None, take(self.task.data.groups, test))
            for split, (_, test) in zip(values, self.task.splits, strict=True)
        ]
        by_row = _t_test(by_split.mean, self.error_over_splits(errors), self.n_tested)
        margin, p = np.fmax([by_split.margin, by_split.p], [by_row.margin, by_row.p])
        return TTest(by_split.mean, float(margin), float(p))

    @cached_property
    def against_best(self) -> dict[str, TTest]:
        """Each other method, and the baseline, minus the best learner.

        Any learner might have come out best. So Holm's correction counts all pairs of learners,
        and for the baseline its tests against all of them.
        """
        if not self.learners:
            return {}
        tests = {}
        with_baseline = [(learner, BASELINE) for learner in self.learners]
        for pairs in (list(combinations(self.learners, 2)), with_baseline):
            raw = [self.test(other, minus=learner) for learner, other in pairs]
            for (learner, other), test, p in zip(pairs, raw, holm([t.p for t in raw]), strict=True):
                if learner == self.learners[0]:
                    tests[other] = replace(test, p=p)
        return tests

    def interval_of_best(self) -> tuple[float, float]:
        """The winner was probably lucky, so its interval reaches further on the worse side.

        It allows for each method that might have won in its place.
        """
        score, sign = self.test(self.learners[0]), self.metric.sign
        n_behind = sum(self.against_best[method].p < LEVEL for method in self.learners[1:])
        size = len(self.task.splits) if len(self.task.splits) > 1 else self.n_tested
        reach = score.margin * bonferroni_stretch(len(self.learners) - n_behind, size)
        ends = np.sort([score.mean + sign * score.margin, score.mean - sign * reach])
        low, high = ends.clip(*self.metric.limits)
        return float(low), float(high)

    def grade_margins(self, method: str) -> Floats:
        """Half the width of the 95% confidence interval of each of `grade_errors`."""
        data, margins = self.task.data, []
        outcomes = list(zip(self.task.splits, self._outcomes(method), strict=True))
        for rank in range(len(data.grades)):
            means, errors, tested = [], [], []
            for (_, test), (truth, predicted, _) in outcomes:
                if len(rows := test[truth == rank]):
                    distances = np.abs(predicted[truth == rank] - rank).astype(float)
                    weights = take(data.weights, rows)
                    means.append(np.average(distances, weights=weights))
                    errors.append(standard_error(distances, weights, take(data.groups, rows)))
                    tested += rows.tolist()
            if not tested:
                margins.append(np.nan)
                continue
            rows = np.unique(tested)
            size = effective_size(len(rows), take(data.weights, rows), take(data.groups, rows))
            by_row = _t_test(0, self.error_over_splits(errors), size).margin
            by_split = corrected_t_test(means, self.task.test_to_train).margin
            margins.append(np.fmax(by_row, by_split) if size >= FEWEST_OF_A_GRADE else np.nan)
        return np.array(margins)

    def confusion(self, method: str) -> Floats:
        """The share of each true grade (row) that went to each predicted one, over all splits."""
        counts = self._counts(method)
        totals = counts.sum(axis=1, keepdims=True)
        return np.asarray(counts / np.where(totals > 0, totals, np.nan))

    def grade_errors(self, method: str) -> Floats:
        return np.asarray(
            (self.confusion(method) * grade_distances(len(self.task.data.grades))).sum(axis=1)
        )

    def seconds(self, method: str) -> float:
        return float(np.mean([fit.seconds for fit in self.task.fits[method]]))

    def _outcomes(self, method: str) -> Iterator[tuple[Ints, Ints, Floats | None]]:
        """For each split, the true ranks, the predicted ones and the weights of its test rows."""
        data = self.task.data
        for split, (train, test) in enumerate(self.task.splits):
            if method in self.task.fits:
                predicted = np.asarray(self.task.fits[method][split].predictions)
            else:  # the baseline is shown even if nobody asked for it
                weights = take(data.weights, train)
                rule = Rule.learn(self.loss, data.ranks[train], len(data.grades), weights)
                predicted = np.full(len(test), rule.constant())
            yield data.ranks[test], predicted, take(data.weights, test)

    def _by_row(self, method: str) -> list[Floats]:
        if self.loss.scores_probabilities:  # which a report does not have, so a split is one unit
            return [np.array([score]) for score in self._probability_scores(method)]
        if method not in self._by_rows:
            self._by_rows[method] = [self.loss.by_row(*each) for each in self._outcomes(method)]
        return self._by_rows[method]

    def _probability_scores(self, method: str) -> Iterator[float]:
        if method in self.task.fits:
            yield from self.results.of(self.task, method, self.loss.metric).values
            return
        data, scale = self.task.data, np.arange(len(self.task.data.grades))
        for train, test in self.task.splits:
            rule = Rule.learn(self.loss, data.ranks[train], len(scale), take(data.weights, train))
            forecast, weights = np.tile(rule.shares, (len(test), 1)), take(data.weights, test)
            yield rps(data.ranks[test], forecast, labels=scale, sample_weight=weights)

    def _counts(self, method: str) -> Floats:
        counts = np.zeros((len(self.task.data.grades),) * 2)
        for truth, predicted, weights in self._outcomes(method):
            np.add.at(counts, (truth, predicted), 1 if weights is None else weights)
        return counts


def _t_test(mean: float, error: float, size: float) -> TTest:
    """Of a mean over `size` independent rows."""
    if np.isnan(error) or size < 2:
        return TTest(mean, np.nan, np.nan)
    if round(error, TIE_DIGITS) == 0:
        # Rows that all agree are only as convincing as so many tosses of a coin that do.
        return TTest(mean, 0.0, 1.0 if round(mean, TIE_DIGITS) == 0 else 0.5 ** (size - 1))
    margin = error * stats.t.isf(LEVEL / 2, size - 1)
    return TTest(mean, float(margin), float(2 * stats.t.sf(abs(mean) / error, size - 1)))
