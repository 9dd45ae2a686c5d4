"""What the LVQ paper claims, and what our results say to it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.stats import gmean

from ordlab.core.arrays import Floats
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import count, listing, p_value
from ordlab.report.papers import published
from ordlab.report.papers.claims import beats, claim
from ordlab.report.papers.lvq_tables import NOMINAL_OF
from ordlab.report.statistics import LEVEL, corrected_t_test, holm, ratio
from ordlab.report.studies.contrasts import HOLDS, IN_PART, MIXED, REFUTED, UNCLEAR, Contrast
from ordlab.report.studies.results import VARIANT_NAMES, Results, having, swept
from ordlab.report.studies.study import Task

MOVED_L_MIN = [variant for variant in VARIANT_NAMES if variant]


def claims(results: Results, tasks: list[Task]) -> list[Finding]:
    label, findings = results.label, []
    for ordinal, nominal in NOMINAL_OF.items():
        statement = f"ordinal {label(ordinal)} beats nominal {label(nominal)}"
        findings += beats(results, tasks, ordinal, nominal, statement)
    return [
        *findings,
        *_more_in_mae(results, tasks),
        *_steadier(results, tasks),
        *_less_sensitive(results, tasks),
        *beats(results, tasks, "ogmlvq", "omlvq", f"{label('ogmlvq')} beats {label('omlvq')}"),
    ]


def training_curves(task: Task, method: str) -> dict[int, Floats]:
    """The training MAE by epoch, for each split that did not fail."""
    finished = (fit for fit in task.runs.get((method, "curve"), []) if fit.error is None)
    return {fit.split: np.asarray(fit.details["training_mae"], dtype=float) for fit in finished}


def _more_in_mae(results: Results, tasks: list[Task]) -> list[Finding]:
    pairs = [pair for pair in NOMINAL_OF.items() if having(tasks, *pair)]
    tasks = having(tasks, *(method for pair in pairs for method in pair))
    if not (pairs and tasks):
        return []

    def ordinal_over_nominal(metric: str) -> list[float]:
        ratios = [ratio(*results.means(tasks, pair, metric).T) for pair in pairs]
        return [float(gmean(on_task)) for on_task in np.transpose(ratios)]

    gains = Contrast.of(tasks, ordinal_over_nominal("mae"), ordinal_over_nominal("mze"))
    evidence = gains.omissions.strip()
    if len(gains.first):
        mae, mze = gains.against_one()
        evidence = (
            f"Against the nominal learners', the ordinal learners' MAE is {mae.average}, and "
            f"their MZE {mze.average}. The gain is larger in MAE {gains.tally}.{gains.omissions}"
        )
    return [claim("the gain is larger in MAE than in MZE", gains.status, evidence)]


@dataclass(frozen=True)
class Paired:
    """On one data set, by split, a measure that is claimed to be lower for the first method."""

    task: Task
    first: dict[int, float]
    second: dict[int, float]
    names: tuple[str, ...] = ("", "")  # each follows its mean in a sentence

    @property
    def values(self) -> Floats:
        splits = sorted(self.first.keys() & self.second.keys())
        return np.array([(self.first[split], self.second[split]) for split in splits])


def _within_data_sets(pairs: list[Paired], style: str) -> tuple[str, list[str]]:
    """The claim's status, and for each data set a phrase with both means and their p.

    The paper makes these claims on too few data sets for Wilcoxon's test, so each is tested over
    its own splits, with Holm's correction.
    """
    tests = [corrected_t_test(pair.values @ [1, -1], pair.task.test_to_train) for pair in pairs]
    p_values = holm([test.p for test in tests])
    lower = [test.mean < 0 for test, p in zip(tests, p_values, strict=True) if p < LEVEL]
    if not any(lower):
        status = REFUTED if lower else UNCLEAR
    elif all(lower):
        status = HOLDS if len(lower) == len(tests) else IN_PART
    else:
        status = MIXED
    phrases = []
    for pair, p in zip(pairs, p_values, strict=True):
        used, drawn = len(pair.values), len(pair.task.splits)
        some = f"{used} of {count(drawn, 'split')}, " * (used < drawn)
        means = zip(pair.values.mean(axis=0), pair.names, strict=True)
        both = " against ".join(f"{mean:{style}}{name}" for mean, name in means)
        phrases.append(f"{both} on {pair.task.label} ({some}{p_value(p)})")
    return status, phrases


def _steadier(results: Results, tasks: list[Task]) -> list[Finding]:
    pairs = [
        Paired(task, _fluctuations(task, ordinal), _fluctuations(task, nominal), names)
        for task in tasks
        for ordinal, nominal in NOMINAL_OF.items()
        for names in [(f" for {results.label(ordinal)}", f" for {results.label(nominal)}")]
    ]
    if not (pairs := [pair for pair in pairs if len(pair.values)]):
        return []
    status, phrases = _within_data_sets(pairs, ".4f")
    evidence = (
        "In the second half of training, the MAE moves from one epoch to the next by "
        f"{', and by '.join(phrases)}. Each learner runs at its own cross-validated rates."
    )
    return [claim("ordinal learners train more stably", status, evidence)]


def _fluctuations(task: Task, method: str) -> dict[int, float]:
    """The first half of a curve is its descent, which is no sign of instability."""
    return {
        split: float(np.abs(np.diff(curve[len(curve) // 2 :])).mean())
        for split, curve in training_curves(task, method).items()
        if len(curve) > 2
    }


def _less_sensitive(results: Results, tasks: list[Task]) -> list[Finding]:
    pairs = [
        Paired(task, _shifts(results, task, "ogmlvq"), _shifts(results, task, "omlvq"))
        for task in tasks
        if all(swept(task, method) for method in NOMINAL_OF)
    ]
    if not (pairs := [pair for pair in pairs if len(pair.values)]):
        return []
    status, phrases = _within_data_sets(pairs, ".3f")
    evidence = f"Moving L_min by one changes their MAE, up or down, by {listing(phrases)}."
    printed = [
        (_printed_shift(pair.task, "ogmlvq"), _printed_shift(pair.task, "omlvq")) for pair in pairs
    ]
    if known := [shifts for shifts in printed if not np.isnan(shifts).any()]:
        less = sum(first < second for first, second in known)
        evidence += f" In the paper's Table 5 OGMLVQ's changes less on {less} of {len(known)}."
    return [claim("OGMLVQ is less sensitive to L_min than OMLVQ", status, evidence)]


def _shifts(results: Results, task: Task, method: str) -> dict[int, float]:
    """By split, the mean size of the change in MAE at L_min +- 1. Failed splits are left out."""
    chosen, sizes = results.of(task, method).values, defaultdict(list)
    for variant in MOVED_L_MIN:
        if moved := results.get(task, method, "mae", variant):
            for split, value in zip(moved.splits, moved.values, strict=True):
                sizes[int(split)].append(abs(value - chosen[split]))
    return {split: float(np.mean(own)) for split, own in sizes.items() if not np.isnan(own).any()}


def _printed_shift(task: Task, method: str) -> float:
    chosen = published.errors("lvq")[task.dataset, method, "mae", ""]
    moved = [
        published.printed("lvq", task.dataset, method, "mae", variant) for variant in MOVED_L_MIN
    ]
    sizes = [abs(cell.mean - chosen.mean) for cell in moved if cell]
    return float(np.mean(sizes)) if sizes else np.nan
