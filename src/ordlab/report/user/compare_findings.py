"""The answers that open the report on a user's table."""

import numpy as np

from ordlab.data.diagnostics.findings import is_optimistic
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import change, count, listing, p_value
from ordlab.report.statistics import LEVEL
from ordlab.report.user.comparison import BASELINE, Comparison

SCORES = {
    "mae": "is off by {:.2f} grades on average",
    "mmae": "is off by {:.2f} grades when every grade counts equally",
    "mze": "gets a share of {:.2f} wrong",
    "qwk": "reaches a weighted kappa of {:.2f}",
    "cost": "has a mean cost of {:,.2f} a row",
}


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
    score, loss = comparison.test(best), comparison.loss
    evidence = (
        f"It gets {comparison.share_within(best, 0):.0%} of held-out rows exactly right, and "
        f"{comparison.share_within(best, 1):.0%} within one grade."
    )
    if not np.isnan(score.margin):
        low, high = np.clip([score.mean - score.margin, score.mean + score.margin], *loss.limits)
        noun = {"qwk": "kappa", "cost": "cost"}.get(loss.metric, "error")
        evidence += f" The 95% interval of its {noun} is {low:,.2f} to {high:,.2f}."
    statement = f"{comparison.labels[best]} {SCORES[loss.metric].format(score.mean)}"
    if len(comparison.learners) > 1:
        extreme = "highest" if loss.higher_is_better else "least"
        statement += f", the {extreme} of {len(comparison.learners)} methods"
        evidence += " Having been picked as the best, it may do a little worse on new rows."
    return Finding(f"{statement}.", "in doubt" if _is_flattered(comparison) else "best", evidence)


def _baseline(comparison: Comparison) -> list[Finding]:
    test, baseline = comparison.against_best()[BASELINE], comparison.test(BASELINE).mean
    if np.isnan(baseline):
        return []
    score, is_ahead = comparison.test(comparison.learners[0]).mean, comparison.sign * test.mean > 0
    status = "yes" if is_ahead and test.p < LEVEL else "not clearly" if is_ahead else "no"
    gain = change(score / (baseline or np.nan))
    evidence = {
        "mae": f"Against the median's {baseline:.2f}, its error is {gain}",
        "qwk": f"Any single grade has a kappa of 0, and its own is {score:.2f}",
        "cost": f"Against that grade's {baseline:,.2f}, its cost is {gain}",
    }.get(comparison.loss.metric, f"Against that grade's {baseline:.2f}, its error is {gain}")
    question = f"Does it beat always predicting {comparison.baseline}?"
    evidence += f" ({p_value(test.p)})."
    if status == "yes" and _is_flattered(comparison):
        status, evidence = (
            "in doubt",
            f"{evidence} But that may be owed to what is warned of above.",
        )
    return [Finding(question, status, evidence)]


def _is_flattered(comparison: Comparison) -> bool:
    return any(map(is_optimistic, comparison.warnings))


def _rivals(comparison: Comparison) -> list[Finding]:
    best, *others = comparison.learners
    if not others:
        return []
    tests, labels = comparison.against_best(), comparison.labels
    question = "Is it clearly ahead of the other methods?"
    if all(np.isnan(tests[method].p) for method in others):
        return [Finding(question, "untested", "There are too few splits for a test.")]
    behind = [method for method in others if tests[method].p < LEVEL]
    close = [method for method in others if method not in behind]
    sentences = []
    if close:
        quickest = min([best, *close], key=comparison.seconds)
        sentences.append(
            f"These data cannot tell it from {listing(labels[method] for method in close)}. The "
            f"quickest of that group is {labels[quickest]}, at "
            f"{comparison.seconds(quickest):.2f} s a fit."
        )
    if behind:
        sentences.append(f"It is ahead of {listing(labels[method] for method in behind)}.")
    status = "of some" if close and behind else "not clearly" if close else "yes"
    if behind and _is_flattered(comparison):
        status = "in doubt"
        sentences.append("But what is warned of above helps some methods more than others.")
    return [Finding(question, status, " ".join(sentences))]


def _hardest_grade(comparison: Comparison) -> Finding:
    best, data = comparison.learners[0], comparison.task.data.once()
    errors = comparison.grade_errors(best)
    rank = int(np.nanargmax(errors))
    shares = comparison.confusion(best)[rank]
    evidence = (
        f"The table has {count(int((data.ranks == rank).sum()), 'such row')}. They are off by "
        f"{errors[rank]:.2f} grades on average, and {shares[rank]:.0%} are recognised."
    )
    if errors[rank] == 0:
        return Finding(
            "It makes no mistake on any grade.", "check", "Does a column leak the grade?"
        )
    mistaken = int(np.argmax(np.where(np.arange(len(shares)) == rank, -1, shares)))
    evidence += f' The commonest mistake is "{data.grades[mistaken]}".'
    return Finding(f'It does worst on the grade "{data.grades[rank]}".', "caution", evidence)
