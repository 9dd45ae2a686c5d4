"""The methods on one user's table, set against each other."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ordlab.analysis.decisions import Loss, Rule, grade_distances
from ordlab.core.arrays import Floats, Ints
from ordlab.core.weights import take
from ordlab.data.diagnostics.findings import diagnose
from ordlab.metrics import METRICS, rps
from ordlab.report.engine.wording import slug
from ordlab.report.statistics import TTest, corrected_t_test, holm
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Task

BASELINE = "median"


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

    def share_within(self, method: str, distance: int) -> float:
        """The share of held-out rows that are off by at most so many grades, over all splits."""
        counts = self._counts(method)
        return float(
            counts[grade_distances(len(self.task.data.grades)) <= distance].sum() / counts.sum()
        )

    def test(self, method: str, minus: str | None = None) -> TTest:
        """A method's score under the table's loss, or its difference from another's.

        The units are the splits. With one split they are its test rows, unless those come in
        groups and so are not independent.
        """
        if {method, minus} & (set(self.methods) - set(self.finished)):
            return TTest(np.nan, np.nan, np.nan)
        values = self._by_row(method)
        if minus is not None:
            values = [a - b for a, b in zip(values, self._by_row(minus), strict=True)]
        if len(values) == 1 and self.task.data.groups is None:
            return corrected_t_test(values[0], 0)
        return corrected_t_test([split.mean() for split in values], self.task.test_to_train)

    def against_best(self) -> dict[str, TTest]:
        """Each other method, and the baseline, minus the best learner. Holm corrects the p."""
        if not self.learners:
            return {}
        others = dict.fromkeys([*self.learners[1:], BASELINE])
        tests = {method: self.test(method, minus=self.learners[0]) for method in others}
        adjusted = holm([test.p for test in tests.values()])
        return {m: replace(tests[m], p=p) for m, p in zip(tests, adjusted, strict=True)}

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
        return [self.loss.by_row(*outcome) for outcome in self._outcomes(method)]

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
