"""Why Wilcoxon's test and Nemenyi's disagree on a pair of methods, where they do."""

from dataclasses import dataclass

from ordlab.report.engine.wording import count, p_value
from ordlab.report.statistics import FEWEST_PAIRS, LEVEL
from ordlab.report.studies.contrasts import Contrast

EXPLAINED_PAIRS = 3


@dataclass(frozen=True)
class PairTests:
    """Two methods, the better ranked first."""

    first: str
    second: str
    contrast: Contrast
    p_after_holm: float
    rank_distance: float


def disagreements(pairs: list[PairTests], critical_difference: float) -> str:
    """Sentences, with a space before them, or nothing if the tests agree on every pair."""
    differing = [
        pair
        for pair in pairs
        if (pair.p_after_holm < LEVEL) != (pair.rank_distance > critical_difference)
    ]
    if not differing:
        return ""
    sentences = [
        f" Nemenyi's test and Wilcoxon's, after Holm's correction, disagree on "
        f"{count(len(differing), 'pair')}. Nemenyi's sees only mean ranks, which depend on the "
        "other methods too; Wilcoxon's looks at the pair alone, and weighs larger "
        "differences more.",
        *(_reason(pair, critical_difference, len(pairs)) for pair in differing[:EXPLAINED_PAIRS]),
    ]
    if rest := differing[EXPLAINED_PAIRS:]:
        by_wilcoxon = sum(pair.p_after_holm < LEVEL for pair in rest)
        sentences.append(
            f"Of the other pairs, only Wilcoxon's separates {by_wilcoxon}, and only Nemenyi's "
            f"{len(rest) - by_wilcoxon}."
        )
    return " ".join(sentences)


def _reason(pair: PairTests, critical_difference: float, n_pairs: int) -> str:
    contrast, n = pair.contrast, len(pair.contrast.first)
    wins = f"{pair.first} beats {pair.second} on {contrast.wins} of {count(n, 'data set')}"
    ranks = (
        f"their mean ranks are {pair.rank_distance:.2f} apart, where Nemenyi's test needs "
        f"{critical_difference:.2f}"
    )
    if pair.p_after_holm < LEVEL:
        return f"{wins} ({p_value(pair.p_after_holm)}), but {ranks}."
    if contrast.left_out:
        cause = "Wilcoxon's leaves out the data sets without a score, where a method ranks last"
    elif n < FEWEST_PAIRS:
        cause = f"Wilcoxon's needs {FEWEST_PAIRS} data sets"
    elif contrast.p < LEVEL:
        cause = (
            f"the correction for {count(n_pairs, 'pair')} raises Wilcoxon's "
            f"{p_value(contrast.p)} to {p_value(pair.p_after_holm)}"
        )
    else:
        cause = f"the other data sets weigh enough for Wilcoxon's to give {p_value(contrast.p)}"
    return f"{wins}, and {ranks}; but {cause}."
