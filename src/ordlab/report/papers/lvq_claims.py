"""What the LVQ paper claims, and the measure by which each claim is tested."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.metrics import METRICS
from ordlab.report.engine.wording import listing
from ordlab.report.papers import published
from ordlab.report.papers.claim_rule import Claim, Comparison, Paired, paired_errors, printed_error
from ordlab.report.papers.gains import REAL_WORLD, gains
from ordlab.report.papers.judged import paper_tasks
from ordlab.report.papers.lvq_tables import NOMINAL_OF, real_world
from ordlab.report.papers.verdicts import FAILED, NOT_RUN
from ordlab.report.studies.results import VARIANT_NAMES, Results, having, swept
from ordlab.report.studies.study import Task

MOVED_L_MIN = [variant for variant in VARIANT_NAMES if variant]
ERRORS = ("mze", "mae", "mmae")

# The paper does not define "competitive". It calls the errors on bank comparable, which are up to
# 4% above the median of their rivals, and those on california the worst, from 6% above it.
COMPETITIVE = 0.05


def lvq_claims(results: Results) -> list[Claim]:
    return [
        Claim(
            "The ordinal learners have lower errors than the nominal ones",
            "abstract and conclusion",
            [_lower(results, *pair, metric) for metric in ERRORS for pair in NOMINAL_OF.items()],
            "As in the paper, MMAE is judged on the imbalanced sets, cars and redwine."
            + _printed_gains(results),
        ),
        Claim(
            "The ordinal learners compete with other ordinal methods",
            "abstract and conclusion",
            [_competes(results, method, metric) for metric in ERRORS[:2] for method in NOMINAL_OF],
            f"We take this to mean an error at most {COMPETITIVE:.0%} above the median of the "
            f"rivals in Tables 2 to 4. {_source_of_rivals(results)}",
        ),
        Claim(
            "The ordinal learners gain more in MAE and MMAE than in MZE",
            "conclusion",
            [
                _gains_more(results, method, metric)
                for metric in ERRORS[1:]
                for method in NOMINAL_OF
            ],
            "The measure is the ordinal learner's error over the nominal one's, against the same "
            "ratio in MZE.",
        ),
        Claim(
            "The ordinal learners train more stably",
            "conclusion",
            [_steadier(results, method) for method in NOMINAL_OF],
            "The measure is the mean change of the training MAE from one epoch to the next, in the "
            "second half of training. Each learner runs at its own cross-validated settings.",
        ),
        Claim(
            "Prototype models are easier to interpret, and often cheaper to build, than other "
            "non-linear classifiers",
            "abstract",
            note="The paper reports no experiment on either.",
        ),
        Claim(
            "Training keeps the prototypes in the order of their classes",
            "conclusion",
            note="The paper's evidence is the lower MAE, which the first claim covers.",
        ),
        Claim(
            "OGMLVQ is less sensitive to L_min than OMLVQ",
            "section 4.3",
            [_less_sensitive(results, metric) for metric in ERRORS[1:]],
            "L_min is the largest distance in grades at which a prototype still counts as correct. "
            "The measure is the size of the change in the error, up or down, when it moves by one.",
        ),
        Claim(
            "OGMLVQ has lower errors than OMLVQ",
            "section 4.4",
            [_lower(results, "ogmlvq", "omlvq", metric) for metric in ERRORS],
        ),
    ]


def _scope(results: Results, metric: str) -> tuple[list[Task], int]:
    """Of the data sets on which the paper reports a metric: those that ran, and their number."""
    tasks = paper_tasks(results, "lvq")
    if metric == "mmae":
        return real_world(tasks), len(REAL_WORLD)
    return tasks, len(published.records("lvq-datasets"))


def _against(results: Results, first: str, second: str) -> str:
    return f"{results.label(first)} / {results.label(second)}"


def _lower(results: Results, first: str, second: str, metric: str) -> Comparison:
    tasks, in_paper = _scope(results, metric)
    pairs = paired_errors(results, tasks, first, second, metric)
    return Comparison(_against(results, first, second), METRICS[metric].label, pairs, in_paper)


def _printed_gains(results: Results) -> str:
    """A sentence, with a space before it, since a gain can be real and yet far from the paper's."""
    by_metric = defaultdict(list)
    for gain in gains(results):
        if gain.group == "benchmark" and gain.judgement.verdict not in (NOT_RUN, FAILED):
            by_metric[METRICS[gain.metric].label].append(
                f"{gain.estimate.mean:+z.0%} for {results.label(gain.ordinal)} "
                f"(printed {gain.percent:+.0f}%)"
            )
    parts = [f"in {metric} {listing(each)}" for metric, each in by_metric.items()]
    return f" On the benchmark sets our mean gains are: {'; '.join(parts)}." if parts else ""


def _gains_more(results: Results, ordinal: str, metric: str) -> Comparison:
    def relative(pair: Paired) -> Floats:
        """Its mean is the ratio of the means, and one split's error of zero does not upset it."""
        return np.asarray(1 + (pair.first - pair.second) / (pair.second.mean() or np.nan))

    nominal = NOMINAL_OF[ordinal]
    lower = _lower(results, ordinal, nominal, metric)
    in_mze = paired_errors(results, _scope(results, metric)[0], ordinal, nominal, "mze")
    pairs = [
        Paired(own.task, relative(own), relative(mze))
        for own, mze in zip(lower.pairs, in_mze, strict=True)
    ]
    return replace(lower, name=f"{results.label(ordinal)}'s ratio / its MZE ratio", pairs=pairs)


def _rivals(task: Task, metric: str) -> list[str]:
    return [
        cell.method
        for cell in published.errors("lvq").values()
        if cell.quoted_from and (cell.dataset, cell.metric) == (task.dataset, metric)
    ]


def _competes(results: Results, method: str, metric: str) -> Comparison:
    (tasks, in_paper), pairs = _scope(results, metric), []
    for task in having(tasks, method):
        quoted = {rival: printed_error(task, rival, metric) for rival in _rivals(task, metric)}
        rerun = {rival: own.mean for rival in quoted if (own := results.get(task, rival, metric))}
        ours = results.of(task, method, metric).values
        median = np.full(len(ours), np.median(list((quoted | rerun).values())))
        printed = printed_error(task, method, metric), float(np.median(list(quoted.values())))
        pairs.append(Paired(task, ours, median, printed))
    name = f"{results.label(method)} / median rival"
    return Comparison(name, METRICS[metric].label, pairs, in_paper, 1 + COMPETITIVE)


def _source_of_rivals(results: Results) -> str:
    tasks = paper_tasks(results, "lvq")
    ran = {rival in task.fits for task in tasks for rival in _rivals(task, "mae")}
    if ran == {True}:
        return "Their errors are ours, on the same splits."
    if True in ran:
        return "Their errors are ours where this study ran them, and otherwise as quoted there."
    return (
        'Their errors are as quoted there, so they come from other splits; the study "extended" '
        "runs them on ours."
    )


def training_curves(task: Task, method: str) -> dict[int, Floats]:
    """The training MAE by epoch, for each split that did not fail."""
    finished = (fit for fit in task.runs.get((method, "curve"), []) if fit.error is None)
    return {fit.split: np.asarray(fit.details["training_mae"], dtype=float) for fit in finished}


def fluctuations(task: Task, method: str) -> dict[int, float]:
    """By split. The first half of a curve is its descent, which is no sign of instability."""
    return {
        split: float(np.abs(np.diff(curve[len(curve) // 2 :])).mean())
        for split, curve in training_curves(task, method).items()
        if len(curve) > 2
    }


def _on_shared_splits(task: Task, first: dict[int, float], second: dict[int, float]) -> Paired:
    splits = sorted(first.keys() & second.keys())
    return Paired(task, np.array([first[s] for s in splits]), np.array([second[s] for s in splits]))


def _steadier(results: Results, ordinal: str) -> Comparison:
    """Figures 6 and 7 show each pair of learners on one data set."""
    nominal = NOMINAL_OF[ordinal]
    pairs = [
        _on_shared_splits(task, fluctuations(task, ordinal), fluctuations(task, nominal))
        for task in paper_tasks(results, "lvq")
    ]
    pairs = [pair for pair in pairs if len(pair.first)]
    return Comparison(_against(results, ordinal, nominal), "Training MAE", pairs, 1)


def _less_sensitive(results: Results, metric: str) -> Comparison:
    cells = published.errors("lvq").values()
    in_paper = {cell.dataset for cell in cells if cell.variant and cell.metric == metric}
    methods, pairs = ("ogmlvq", "omlvq"), []
    for task in paper_tasks(results, "lvq"):
        if task.dataset in in_paper and all(swept(task, method) for method in methods):
            pair = _on_shared_splits(task, *(_shifts(results, task, m, metric) for m in methods))
            first, second = (_printed_shift(task, method, metric) for method in methods)
            pairs += [replace(pair, printed=(first, second))] if len(pair.first) else []
    return Comparison(_against(results, *methods), METRICS[metric].label, pairs, len(in_paper))


def _shifts(results: Results, task: Task, method: str, metric: str) -> dict[int, float]:
    """By split, the mean size of the change at L_min +- 1. Failed splits are left out."""
    chosen, sizes = results.of(task, method, metric).values, defaultdict(list)
    for variant in MOVED_L_MIN:
        if moved := results.get(task, method, metric, variant):
            for split, value in zip(moved.splits, moved.values, strict=True):
                sizes[int(split)].append(abs(value - chosen[split]))
    return {split: float(np.mean(own)) for split, own in sizes.items() if not np.isnan(own).any()}


def _printed_shift(task: Task, method: str, metric: str) -> float:
    moved = np.array([printed_error(task, method, metric, variant) for variant in MOVED_L_MIN])
    return float(np.nanmean(np.abs(moved - printed_error(task, method, metric))))
