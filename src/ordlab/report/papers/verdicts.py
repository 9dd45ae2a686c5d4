"""The one rule that sets our figures against the published ones."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from ordlab.report.engine.wording import listing
from ordlab.report.statistics import LEVEL, Estimate

REPRODUCED, BETTER, WORSE = "reproduced", "better", "worse"
DIFFERS = "differs"  # for figures that are neither better nor worse, such as weights
INCONCLUSIVE, FAILED, NOT_RUN = "inconclusive", "failed", "not run"
VERDICTS = (REPRODUCED, BETTER, WORSE, DIFFERS, INCONCLUSIVE, FAILED, NOT_RUN)
REACHED = (REPRODUCED, BETTER)

# On a large data set the spreads are so small that any unstated detail would be significant.
TOLERANCE = 0.02

# A margin above this share of the published value would accept almost anything.
WIDE_SHARE = 1 / 3

# Many published weights are zero or nearly so, and against those every margin is wide.
NARROW_SHARE_OF_SCALE = 0.05

RULE = (
    "The margin of a published error is half the 95% confidence interval of Welch's t-test, which "
    f"uses both spreads and both numbers of splits, or {TOLERANCE:.0%} of that error if this is "
    "more. Outside the margin ours is better or worse. Inside it the number is reproduced, unless "
    "the margin exceeds a third of the published error: then the verdict is inconclusive. A "
    "number is reached if it is reproduced or ours is better. A printed spread that looks like a "
    "standard error is first turned into a standard deviation."
)

BESIDE_PUBLISHED = (
    "They have the paper's numbering and order, and its values are shaded. Ours is reproduced if "
    'the two agree within a margin for their spreads, which the page "Published numbers" defines.'
)


@dataclass(frozen=True)
class Judgement:
    """A verdict and the margin that was applied. `by_floor` if the spreads gave a smaller one."""

    verdict: str
    margin: float = np.nan
    by_floor: bool = False


def welch_margin(ours: Estimate, published: Estimate) -> float:
    """Half the width of Welch's confidence interval for the difference of the two means.

    A side that has no spread borrows the other's. If neither has one, the margin is NaN.
    """
    known = [side for side in (ours, published) if not np.isnan(side.sd)]
    if not any(side.sd for side in known):
        return 0.0 if known else np.nan
    if len(known) == 1:
        variance, freedom = known[0].sd ** 2 * (1 / ours.n + 1 / published.n), known[0].n - 1.0
    else:
        variance = sum(side.sd**2 / side.n for side in known)
        freedom = variance**2 / sum((side.sd**2 / side.n) ** 2 / (side.n - 1) for side in known)
    return float(stats.t.isf(LEVEL / 2, freedom) * np.sqrt(variance))


def judge_error(ours: Estimate, published: Estimate, is_accuracy: bool = False) -> Judgement:
    """Judge an error, or an accuracy by its error rate."""
    error = 1 - published.mean if is_accuracy else published.mean
    judgement = _judge(ours, published, TOLERANCE * error, WIDE_SHARE * error)
    return _better_or_worse(judgement, is_better=(ours.mean > published.mean) == is_accuracy)


def judge_gain(ours: Estimate, published: Estimate) -> Judgement:
    """Judge the share by which one error lies below another."""
    floor = TOLERANCE * (1 - published.mean)
    judgement = _judge(ours, published, floor, WIDE_SHARE * published.mean)
    return _better_or_worse(judgement, is_better=ours.mean > published.mean)


def judge_single_run(ours: Estimate, published: float, scale: float) -> Judgement:
    """Judge a value between 0 and `scale`, such as a weight, that is printed for one split."""
    widest = max(WIDE_SHARE * published, NARROW_SHARE_OF_SCALE * scale)
    return _judge(ours, Estimate(published, np.nan, 1), TOLERANCE * scale, widest)


def judge_exact(ours: float, published: float, rounding: float) -> Judgement:
    """Judge a value that no split or seed affects."""
    margin = TOLERANCE * published + rounding
    return Judgement(REPRODUCED if abs(ours - published) <= margin else DIFFERS, margin, True)


def tally(verdicts: Iterable[str]) -> str:
    """Such as "9 reproduced, 0 better and 3 worse". Rarer verdicts are named if they occur."""
    counts = Counter(verdicts)
    shown = [verdict for verdict in VERDICTS if counts[verdict] or verdict in (*REACHED, WORSE)]
    return listing(f"{counts[verdict]} {verdict}" for verdict in shown)


def _judge(ours: Estimate, published: Estimate, floor: float, widest: float) -> Judgement:
    if np.isnan(ours.mean):
        return Judgement(FAILED)
    from_spreads = welch_margin(ours, published)
    if np.isnan(from_spreads):
        return Judgement(INCONCLUSIVE)
    margin, by_floor = max(from_spreads, floor), floor > from_spreads
    if abs(ours.mean - published.mean) > margin:
        return Judgement(DIFFERS, margin, by_floor)
    is_wide = margin > widest and not by_floor
    return Judgement(INCONCLUSIVE if is_wide else REPRODUCED, margin, by_floor)


def _better_or_worse(judgement: Judgement, is_better: bool) -> Judgement:
    if judgement.verdict != DIFFERS:
        return judgement
    return replace(judgement, verdict=BETTER if is_better else WORSE)
