"""What the LVQ paper claims, and what our results say to it."""

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.report.contrasts import (
    HOLDS,
    IN_PART,
    MIXED,
    REFUTED,
    UNCLEAR,
    Contrast,
    beside_print,
    contrast,
)
from ordlab.report.items import Finding
from ordlab.report.results import VARIANT_NAMES, Results, having, runs, swept, test_to_train
from ordlab.report.sections.lvq_tables import TWINS
from ordlab.report.statistics import LEVEL, corrected_t_test, geometric_mean, ratio
from ordlab.report.study import Task
from ordlab.report.wording import count, p_value


def claims(results: Results, tasks: list[Task]) -> list[Finding]:
    label = results.label

    def beats(first: str, second: str, statement: str) -> list[Finding]:
        if not having(tasks, first, second):
            return []
        status = contrast(results, tasks, first, second).status
        return [Finding(statement, status, beside_print(results, tasks, first, second))]

    findings = []
    for ordinal, nominal in TWINS.items():
        statement = f"Ordinal {label(ordinal)} beats nominal {label(nominal)}."
        findings += beats(ordinal, nominal, statement)
    return [
        *findings,
        *_more_in_mae(results, tasks),
        *_steadier(results, tasks),
        *_less_sensitive(results, tasks),
        *beats("ogmlvq", "omlvq", f"{label('ogmlvq')} beats {label('omlvq')}."),
    ]


def training_curves(task: Task, method: str) -> dict[int, Floats]:
    """The training MAE by epoch, for each split that did not fail."""
    finished = (fit for fit in runs(task, method, "curve") if fit.error is None)
    return {fit.split: np.asarray(fit.details["training_mae"], dtype=float) for fit in finished}


def _more_in_mae(results: Results, tasks: list[Task]) -> list[Finding]:
    pairs = [pair for pair in TWINS.items() if having(tasks, *pair)]
    tasks = having(tasks, *(method for pair in pairs for method in pair))
    if not (pairs and tasks):
        return []

    def ordinal_over_nominal(metric: str) -> list[float]:
        ratios = [ratio(*results.means(tasks, pair, metric).T) for pair in pairs]
        return [geometric_mean(on_task) for on_task in np.transpose(ratios)]

    gains = Contrast.of(tasks, ordinal_over_nominal("mae"), ordinal_over_nominal("mze"))
    evidence = gains.omissions.strip()
    if len(gains.first):
        mae, mze = gains.against_one()
        evidence = (
            f"Against their twins', the ordinal learners' MAE is {mae.average}, and their MZE "
            f"{mze.average}. The gain is larger in MAE {gains.tally}.{gains.omissions}"
        )
    return [Finding("The gain is larger in MAE than in MZE.", gains.status, evidence)]


def _steadier(results: Results, tasks: list[Task]) -> list[Finding]:
    tests, phrases = [], []
    for task in tasks:
        for ordinal, nominal in TWINS.items():
            first, second = _jitters(task, ordinal), _jitters(task, nominal)
            if not (splits := sorted(first.keys() & second.keys())):
                continue
            paired = np.array([(first[split], second[split]) for split in splits])
            means = paired.mean(axis=0)
            tests.append(corrected_t_test(paired @ [1, -1], test_to_train(task)))
            phrases.append(
                f"{means[0]:.4f} for {results.label(ordinal)} against {means[1]:.4f} for "
                f"{results.label(nominal)} on {task.label} ({len(splits)} of "
                f"{count(len(task.splits), 'split')}, {p_value(tests[-1].p)})"
            )
    if not tests:
        return []
    # Two data sets are too few for Wilcoxon's test, so each is tested over its own splits.
    steadier = [test.mean < 0 for test in tests if test.p < LEVEL]
    if not any(steadier):
        status = REFUTED if steadier else UNCLEAR
    elif all(steadier):
        status = HOLDS if len(steadier) == len(tests) else IN_PART
    else:
        status = MIXED
    evidence = (
        "In the second half of training, the MAE moves from one epoch to the next by "
        f"{', and by '.join(phrases)}. Each learner runs at its own cross-validated rates."
    )
    return [Finding("Ordinal learners train more stably.", status, evidence)]


def _jitters(task: Task, method: str) -> dict[int, float]:
    """The first half of a curve is its descent, which is no sign of instability."""
    return {
        split: float(np.abs(np.diff(curve[len(curve) // 2 :])).mean())
        for split, curve in training_curves(task, method).items()
        if len(curve) > 2
    }


def _less_sensitive(results: Results, tasks: list[Task]) -> list[Finding]:
    tasks = [task for task in tasks if all(swept(task, method) for method in TWINS)]
    if not tasks:
        return []
    robust, other = ([_shift(results, task, m) for task in tasks] for m in ("ogmlvq", "omlvq"))
    shifts = Contrast.of(tasks, robust, other)
    evidence = shifts.omissions.strip()
    if len(shifts.first):
        its, others = map(_factor, shifts.against_one())
        evidence = (
            f"Moving L_min by one changes its MAE by a factor of {its}, and OMLVQ's by {others}. "
            f"It changes less {shifts.tally}.{shifts.omissions}"
        )
    return [Finding("OGMLVQ is less sensitive to L_min than OMLVQ.", shifts.status, evidence)]


def _factor(shifts: Contrast) -> str:
    without = f" ({shifts.carried[1]:.2f} without {shifts.carried[0]})" if shifts.carried else ""
    return f"{shifts.ratio:.2f}{without}"


def _shift(results: Results, task: Task, method: str) -> float:
    """The factor, up or down, between the MAE at L_min +- 1 and at L_min on the same splits."""
    chosen = results.of(task, method)
    moved = [r for v in VARIANT_NAMES if v and (r := results.get(task, method, "mae", v))]
    if chosen.failures:
        return np.nan
    factors = np.array([ratio(r.mean, chosen.values[r.splits].mean()) for r in moved])
    with np.errstate(divide="ignore"):
        sizes = np.abs(np.log(factors))
    return float(np.exp(np.average(sizes, weights=[len(result.splits) for result in moved])))
