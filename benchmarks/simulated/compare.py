"""What the page of `ordlab compare` concludes, with quick methods in place of the tuned ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ordlab.analysis.decisions import Loss
from ordlab.analysis.explain import explain
from ordlab.cli.compare import default_splits
from ordlab.core.weights import take
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.split import draw_test_mask
from ordlab.report.engine.items import Finding
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Fit, Study, Task
from ordlab.report.user.compare_findings import findings
from ordlab.report.user.comparison import Comparison
from ordlab.report.user.explanations import explanations
from simulated.tables import EQUAL, NOISE, STRONG, Claim, Design

RULE = {"train_share": 0.75, "stratify": True}


@dataclass
class Method:
    """Ridge regression on the rank, or the median rank of the nearest rows, rounded to a grade."""

    columns: tuple[str, ...] = ()  # that it sees; by default all
    penalty: float = 1.0
    neighbours: int = 0

    def fit(self, encoder: Encoder, X: np.ndarray, ranks: np.ndarray, weights: Any) -> Self:
        fitted = Method(self.columns, self.penalty, self.neighbours)
        fitted.seen = [not self.columns or each.column in self.columns for each in encoder.features]
        fitted.X, fitted.ranks = X[:, fitted.seen], ranks
        fitted.mean = np.average(ranks, weights=weights)
        weighted = fitted.X.T * (1 if weights is None else weights)
        gram = weighted @ fitted.X + self.penalty * np.eye(len(weighted))
        fitted.slopes = np.linalg.solve(gram, weighted @ (ranks - fitted.mean))
        return fitted

    def predict(self, X: np.ndarray) -> np.ndarray:
        if self.neighbours:
            nearest = cdist(X[:, self.seen], self.X).argpartition(self.neighbours)
            score = np.median(self.ranks[nearest[:, : self.neighbours]], axis=1)
        else:
            score = self.mean + X[:, self.seen] @ self.slopes
        return np.rint(score).clip(0, 2).astype(int)


VARIED = {
    "linear": Method(),
    "shrunk": Method(penalty=10),
    "first three": Method(("x0", "x1", "x2")),
    "neighbours": Method(neighbours=3),
    "blind": Method(("x1", "x2", "x3")),
}
# In the world EQUAL these are equally good, though their predictions differ.
TIED = {f"pair {at}": Method((f"x{at}", f"x{(at + 1) % 5}")) for at in range(5)}


class Page:
    """The findings on one table."""

    def __init__(self, data: Dataset, methods: dict[str, Method], seed: int) -> None:
        self.data, self.splits = data, _splits(data, seed)
        self.encoders, self.models = [], {name: [] for name in methods}
        fits: dict[str, list[Fit]] = {name: [] for name in methods}
        scores = []
        for split, (train, test) in enumerate(self.splits):
            weights = take(data.weights, train)
            self.encoders.append(Encoder.learn(data.inputs.iloc[train], weights, mark_gaps=True))
            X = self.encoders[-1].encode(data.inputs)
            for name, method in methods.items():
                model = method.fit(self.encoders[-1], X[train], data.ranks[train], weights)
                self.models[name].append(model)
                fits[name].append(Fit(split, model.predict(X[test])))
                outcome = data.ranks[test], fits[name][-1].predictions, take(data.weights, test)
                for metric in {"mae", data.metric}:
                    score = Loss(metric).score(*outcome)
                    scores.append(["table", "table", name, "", split, metric, score])
        self.comparison = _comparison(data, self.splits, fits, scores)
        self.best, self.fits = self.comparison.learners[0], fits
        self.findings = findings(self.comparison)

    def says(self, words: str, *statuses: str) -> bool:
        return any(words in each.statement and each.status in statuses for each in self.findings)

    def hardest_grade(self) -> str | None:
        found = re.match(r'It does worst on the grade "(\d)"', self.findings[-1].statement)
        return found and found[1]

    def importance(self, seed: int) -> Finding:
        """Only the best method is explained, since the finding is about no other."""
        data = self.data
        for split, (_, test) in enumerate(self.splits):
            self.fits[self.best][split].details["explanation"] = explain(
                self.models[self.best][split],
                self.encoders[split],
                data.inputs.iloc[test],
                data.ranks[test],
                seed + split,
                test_weights=take(data.weights, test),
                test_groups=take(data.groups, test),
            )
        return explanations(self.comparison, "").findings[0]

    def interval_misses(self, population: pd.DataFrame) -> bool:
        """Whether the best method's confidence interval lacks its models' true mean score."""
        truth, loss = population["y"].to_numpy(), self.comparison.loss
        scores = [
            loss.score(truth, model.predict(encoder.encode(population)))
            for model, encoder in zip(self.models[self.best], self.encoders, strict=True)
        ]
        low, high = self.comparison.interval_of_best()
        return not low <= np.mean(scores) <= high


def on_noise(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    data, _ = design.read(random, design.cases(random, NOISE), "compare")
    page = Page(data, VARIED, _seed(random))
    yield Claim("compare: beats the baseline", False, page.says("beat always", "yes"))
    yield Claim("compare: relies on a column", False, bool(_named(page.importance(_seed(random)))))
    yield Claim("compare: does worst on a grade", False, page.hardest_grade() in ("0", "2"))
    yield Claim("any warning about the table", False, _warns(data))


def on_ties(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    data, _ = design.read(random, design.cases(random, EQUAL), "compare")
    page = Page(data, TIED, _seed(random))
    yield Claim("compare: is ahead of a method", False, page.says("ahead", "yes", "of some"))
    yield Claim("compare: does worst on a grade", False, page.hardest_grade() in ("0", "2"))
    misses = page.interval_misses(design.population(2000).cases(random, EQUAL))
    yield Claim("compare: the error is in its interval", False, misses)


def on_equal_columns(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """Five columns matter equally, so it relies "most" on no three of them."""
    data, _ = design.read(random, design.cases(random, EQUAL), "compare")
    found = Page(data, {"linear": Method()}, _seed(random)).importance(_seed(random))
    yield Claim("compare: relies most on a column", False, "most on" in found.statement)
    is_wrong = bool(re.search("more gives a lower|acts both|a missing value gives", found.evidence))
    yield Claim("compare: more gives a higher or lower grade", False, is_wrong)


def on_effect(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    data, _ = design.read(random, design.cases(random, STRONG), "compare")
    page = Page(data, VARIED, _seed(random))
    found = page.importance(_seed(random))
    yield Claim("compare: beats the baseline", True, page.says("beat always", "yes"))
    yield Claim("compare: does not beat the baseline", False, page.says("beat always", "no"))
    is_ahead = any(re.search(r"It is ahead of [^.]*blind", each.evidence) for each in page.findings)
    yield Claim("compare: is ahead of a method", True, is_ahead)
    yield Claim("compare: relies on a column", True, "x0" in _named(found))
    yield Claim("compare: relies on a column", False, bool(_named(found) - {"x0"}))
    yield Claim("compare: relies most on a column", True, "most on x0" in found.statement)
    is_right = "x0: more gives a higher" in found.evidence
    yield Claim("compare: more gives a higher or lower grade", True, is_right)
    yield Claim("any warning about the table", False, _warns(data))


def on_categories(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    cases = design.cases(random, STRONG)
    cases["x0"] = pd.cut(cases["x0"], [-np.inf, -0.5, 0.5, np.inf], labels=list("bca")).astype(
        object
    )
    data, _ = design.read(random, cases, "compare")
    said = Page(data, {"linear": Method()}, _seed(random)).importance(_seed(random)).evidence
    is_right = "x0: highest for a, lowest for b" in said
    yield Claim("compare: is highest for a category", True, is_right)
    yield Claim("compare: is highest for a category", False, "highest for" in said and not is_right)


def on_hard_grade(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """The top grade goes to a fifth of the rows at random, and so cannot be predicted."""
    cases = design.cases(random, STRONG)
    cases["y"] = np.where(random.random(len(cases)) < 0.2, 2, cases["y"].clip(upper=1))
    data, _ = design.read(random, cases, "compare")
    page = Page(data, {"neighbours": Method(("x0",), neighbours=7)}, _seed(random))
    yield Claim("compare: does worst on a grade", True, page.hardest_grade() == "2")


def _seed(random: np.random.Generator) -> int:
    return int(random.integers(2**30))


def _named(finding: Finding) -> set[str]:
    return set(re.findall(r"x\d+", finding.statement))


def _warns(data: Dataset) -> bool:
    """That a grade is rare is a count, and no conclusion."""
    return any(message.kind != "rare" for message in data.diagnostics)


def _splits(data: Dataset, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    masks = data.test_masks
    if masks is None:
        seeds = range(seed, seed + default_splits(data))
        masks = [draw_test_mask(data.ranks, data.groups, RULE, each) for each in seeds]
    return [(np.flatnonzero(mask == 0), np.flatnonzero(mask == 1)) for mask in masks]


def _comparison(data: Dataset, splits: list, fits: dict, scores: list) -> Comparison:
    names = dict.fromkeys(["experiment", "protocol", "dataset", "label"], "table")
    task = Task(**names, data=data, dimension=0, splits=splits, fits=fits, recipes={}, source={})
    columns = ["experiment", "dataset", "method", "variant", "split", "metric", "value"]
    frame = pd.DataFrame(scores, columns=columns)
    study = Study(name="", title="", note="", tasks=[task], scores=frame, labels={}, provenance={})
    return Comparison(Results(study), task)
