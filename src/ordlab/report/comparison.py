"""The methods on one user's table, set against each other."""

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.report.results import Results, test_to_train
from ordlab.report.statistics import TTest, corrected_t_test, holm
from ordlab.report.study import Task
from ordlab.report.wording import slug

BASELINE = "median"


class Comparison:
    """The methods on one table, from the lowest MAE to the highest, and then those that failed."""

    def __init__(self, results: Results, task: Task) -> None:
        self.results, self.task = results, task
        self.folder = f"{slug(task.experiment)}/{slug(task.dataset)}"
        errors = {method: results.of(task, method).mean for method in task.fits}
        self.methods = sorted(errors, key=lambda m: np.nan_to_num(errors[m], nan=np.inf))
        self.finished = [method for method in self.methods if not np.isnan(errors[method])]
        self.learners = [method for method in self.finished if method != BASELINE]
        self.labels = {method: results.label(method) for method in self.methods}

    def predictions(self, method: str) -> list[Ints]:
        if method not in self.task.fits:  # the baseline is shown even if nobody asked for it
            ranks = self.task.data.ranks
            return [
                np.full(len(test), np.quantile(ranks[train], 0.5, method="lower"))
                for train, test in self.task.splits
            ]
        return [fit.predictions for fit in self.task.fits[method] if fit.predictions is not None]

    def distances(self, method: str) -> list[Ints]:
        """For each split, by how many grades each prediction is off."""
        splits = zip(self.task.splits, self.predictions(method), strict=True)
        return [np.abs(self.task.data.ranks[test] - predicted) for (_, test), predicted in splits]

    def test(self, method: str, minus: str | None = None) -> TTest:
        """A method's MAE, or its difference from another's.

        The units are the splits. With one split they are its test rows, unless those come in
        groups and so are not independent.
        """
        if {method, minus} & (set(self.methods) - set(self.finished)):
            return TTest(np.nan, np.nan, np.nan)
        values = self.distances(method)
        if minus is not None:
            values = [a - b for a, b in zip(values, self.distances(minus), strict=True)]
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
        size = len(self.task.data.grades)
        counts = np.zeros((size, size))
        for (_, test), predicted in zip(self.task.splits, self.predictions(method), strict=True):
            np.add.at(counts, (self.task.data.ranks[test], predicted), 1)
        totals = counts.sum(axis=1, keepdims=True)
        return np.asarray(counts / np.where(totals > 0, totals, np.nan))

    def grade_errors(self, method: str) -> Floats:
        ranks = np.arange(len(self.task.data.grades))
        return np.asarray((self.confusion(method) * np.abs(ranks[:, None] - ranks)).sum(axis=1))

    def seconds(self, method: str) -> float:
        return float(np.mean([fit.seconds for fit in self.task.fits[method]]))
