"""The methods on one user's table, set against each other."""

import numpy as np

from ordlab.analysis.decisions import Loss, Rule
from ordlab.core.arrays import Floats, Ints
from ordlab.data.diagnostics.findings import diagnose
from ordlab.report.engine.wording import slug
from ordlab.report.statistics import TTest, corrected_t_test, holm
from ordlab.report.studies.results import METRIC_NAMES, Results, test_to_train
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
        self.metric_name = METRIC_NAMES[self.loss.metric]
        self.sign = -1 if self.loss.higher_is_better else 1  # which turns a score into an error
        errors = {m: self.sign * results.of(task, m, self.loss.metric).mean for m in task.fits}
        self.methods = sorted(errors, key=lambda m: np.nan_to_num(errors[m], nan=np.inf))
        self.finished = [m for m in self.methods if not np.isnan(results.of(task, m).mean)]
        self.learners = [method for method in self.finished if method != BASELINE]
        self.labels = {method: results.label(method) for method in self.methods}
        self.baseline = "the median grade" if self.loss.metric == "mae" else "the best single grade"
        if self.loss.metric != "mae" and BASELINE in self.labels:
            self.labels[BASELINE] = "Best single grade"

    def weights(self, rows: Ints) -> Floats | None:
        return None if self.task.data.weights is None else self.task.data.weights[rows]

    def predictions(self, method: str) -> list[Ints]:
        if method not in self.task.fits:  # the baseline is shown even if nobody asked for it
            return [np.full(len(test), self._constant(train)) for train, test in self.task.splits]
        return [fit.predictions for fit in self.task.fits[method] if fit.predictions is not None]

    def share_within(self, method: str, distance: int) -> float:
        """The share of held-out rows that are off by at most so many grades, over all splits."""
        counts = self._counts(method)
        return float(counts[self._distances() <= distance].sum() / counts.sum())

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
        return corrected_t_test([split.mean() for split in values], test_to_train(self.task))

    def against_best(self) -> dict[str, TTest]:
        """Each other method, and the baseline, minus the best learner. Holm corrects the p."""
        if not self.learners:
            return {}
        others = dict.fromkeys([*self.learners[1:], BASELINE])
        tests = {method: self.test(method, minus=self.learners[0]) for method in others}
        adjusted = holm([test.p for test in tests.values()])
        return {
            method: TTest(test.mean, test.margin, p)
            for (method, test), p in zip(tests.items(), adjusted, strict=True)
        }

    def confusion(self, method: str) -> Floats:
        """The share of each true grade (row) that went to each predicted one, over all splits."""
        counts = self._counts(method)
        totals = counts.sum(axis=1, keepdims=True)
        return np.asarray(counts / np.where(totals > 0, totals, np.nan))

    def grade_errors(self, method: str) -> Floats:
        return np.asarray((self.confusion(method) * self._distances()).sum(axis=1))

    def seconds(self, method: str) -> float:
        return float(np.mean([fit.seconds for fit in self.task.fits[method]]))

    def _constant(self, train: Ints) -> int:
        data = self.task.data
        rule = Rule.learn(self.loss, data.ranks[train], len(data.grades), self.weights(train))
        return int(rule.decide(rule.shares[None])[0])

    def _outcomes(self, method: str) -> list[tuple[Ints, Ints, Floats | None]]:
        """For each split, the true ranks, the predicted ones and the weights of its test rows."""
        splits = zip(self.task.splits, self.predictions(method), strict=True)
        return [
            (self.task.data.ranks[test], predicted, self.weights(test))
            for (_, test), predicted in splits
        ]

    def _by_row(self, method: str) -> list[Floats]:
        return [self.loss.by_row(*outcome) for outcome in self._outcomes(method)]

    def _counts(self, method: str) -> Floats:
        counts = np.zeros((len(self.task.data.grades),) * 2)
        for truth, predicted, weights in self._outcomes(method):
            np.add.at(counts, (truth, predicted), 1 if weights is None else weights)
        return counts

    def _distances(self) -> Ints:
        ranks = np.arange(len(self.task.data.grades))
        return np.asarray(np.abs(ranks[:, None] - ranks))
