"""The answers that open the report on a user's table."""

import numpy as np

from ordlab.data.diagnostics.findings import is_optimistic
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import change, count, listing, p_value
from ordlab.report.statistics import LEVEL
from ordlab.report.user.comparison import BASELINE, Comparison
from ordlab.report.user.shared import hardest_grade


def findings(comparison: Comparison) -> list[Finding]:
    if not comparison.learners:
        return []
    return [
        _best(comparison),
        *_baseline(comparison),
        *_rivals(comparison),
        _hardest_grade(comparison),
    ]


def _best(comparison: Comparison) -> Finding:
    best = comparison.learners[0]
    score, metric = comparison.test(best), comparison.metric
    has_rivals = len(comparison.learners) > 1
    evidence = (
        f"It gets {comparison.share_within(best, 0):.0%} of held-out rows exactly right, and "
        f"{comparison.share_within(best, 1):.0%} within one grade."
    )
    if score.margin > 0:
        low, high = comparison.interval_of_best()
        evidence += (
            f" The 95% confidence interval of its {metric.label} is {low:,.2f} to {high:,.2f}"
            f"{', allowing for its having been picked as the best' * has_rivals}."
        )
    elif has_rivals:
        evidence += " Having been picked as the best, it may do a little worse on new rows."
    statement = f"{comparison.labels[best]}'s {metric.name} is {score.mean:,.2f}"
    statement += " grades" if metric.in_grades else ""
    if has_rivals:
        extreme = "highest" if metric.sign > 0 else "lowest"
        statement += f", the {extreme} of {len(comparison.learners)} methods"
    return Finding(f"{statement}.", "in doubt" if _is_optimistic(comparison) else "best", evidence)


def _baseline(comparison: Comparison) -> list[Finding]:
    test, baseline = comparison.against_best[BASELINE], comparison.test(BASELINE).mean
    if np.isnan(baseline):
        return []
    score = comparison.test(comparison.learners[0]).mean
    gain = -comparison.metric.sign * test.mean
    if np.isnan(test.p):
        status = "untested"
    elif gain > 0 and test.p < LEVEL:
        status = "yes"
    else:
        status = "not clearly" if gain + test.margin > 0 else "no"
    evidence = f"The baseline's {comparison.metric.name} is {baseline:,.2f}, and this method's is "
    evidence += (
        f"{score:.2f}" if comparison.metric.sign > 0 else change(score / (baseline or np.nan))
    )
    question = f"Does it beat always predicting {comparison.baseline}?"
    evidence += f" ({p_value(test.p)})."
    if status == "not clearly" and comparison.task.data.times is not None:
        n_periods = count(len(comparison.task.splits), "period")
        evidence += f" The test counts {n_periods}, not their rows, since the next may differ."
    if status == "yes" and _is_optimistic(comparison):
        status = "in doubt"
        evidence += " But this may be optimistic: see the warnings above."
    return [Finding(question, status, evidence)]


def _is_optimistic(comparison: Comparison) -> bool:
    return any(map(is_optimistic, comparison.warnings))


def _rivals(comparison: Comparison) -> list[Finding]:
    best, *others = comparison.learners
    if not others:
        return []
    tests, labels = comparison.against_best, comparison.labels
    question = "Is it clearly ahead of the other methods?"
    if all(np.isnan(tests[method].p) for method in others):
        return [Finding(question, "untested", "There are too few splits for a test.")]
    behind = [method for method in others if tests[method].p < LEVEL]
    close = [method for method in others if method not in behind]
    sentences = []
    if close:
        quickest = min([best, *close], key=comparison.seconds)
        sentences.append(
            "On these data it does not differ significantly from "
            f"{listing(labels[method] for method in close)}. The quickest of that group is "
            f"{labels[quickest]}, at {comparison.seconds(quickest):.2f} s a fit."
        )
    if behind:
        sentences.append(f"It is ahead of {listing(labels[method] for method in behind)}.")
    status = "of some" if close and behind else "not clearly" if close else "yes"
    if behind and _is_optimistic(comparison):
        status = "in doubt"
        sentences.append(
            "But the problems in the warnings above favour some methods more than others."
        )
    return [Finding(question, status, " ".join(sentences))]


def _hardest_grade(comparison: Comparison) -> Finding:
    best, data = comparison.learners[0], comparison.task.data.once()
    errors = comparison.grade_errors(best)
    rank = int(np.nanargmax(errors))
    if errors[rank] == 0:
        return Finding("It makes no mistake on any grade.", "check", "Is there target leakage?")
    n_rows, shares = int((data.ranks == rank).sum()), comparison.confusion(best)[rank]
    margins = comparison.grade_margins(best)
    return hardest_grade(data.grades, errors, margins, n_rows, shares, "caution")
