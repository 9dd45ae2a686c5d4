"""What a figure of the LVQ paper shows in our run, and whether that goes against the paper.

Each function gives sentences with a space before them, or nothing.
"""

from collections.abc import Collection

from ordlab.metrics import METRICS
from ordlab.report.engine.wording import count, listing
from ordlab.report.papers.lvq_claims import fluctuations
from ordlab.report.papers.lvq_tables import NOMINAL_OF
from ordlab.report.statistics import TIE_DIGITS
from ordlab.report.studies.contrasts import contrast
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Task


def on_bars(results: Results, tasks: list[Task], metrics: list[str]) -> str:
    exceptions = []
    for metric in metrics:
        for ordinal, nominal in NOMINAL_OF.items():
            both = contrast(results, tasks, ordinal, nominal, metric)
            means = zip(both.names, both.first, both.second, strict=True)
            if names := [name for name, first, second in means if first > second]:
                exceptions.append(
                    f"{results.label(ordinal)}'s {METRICS[metric].label} on {listing(names)}"
                )
    opening = " Against the paper's claim, these are above the nominal learner's"
    return f"{opening}: {'; '.join(exceptions)}." if exceptions else ""


def on_predictions(results: Results, task: Task, shown: Collection[str]) -> str:
    def by_split(method: str) -> dict[int, float]:
        result = results.of(task, method)
        pairs = zip(result.splits, result.values, task.fits[method], strict=True)
        return {int(split): value for split, value, fit in pairs if fit.error is None}

    return "".join(
        _on_split(results, ordinal, "MAE", by_split(ordinal), by_split(nominal), 0, ".2f")
        for ordinal, nominal in NOMINAL_OF.items()
        if ordinal in shown and nominal in shown
    )


def on_curves(results: Results, task: Task, split: int) -> str:
    measure = "mean change between epochs, in the second half of training,"
    pairs = {o: (fluctuations(task, o), fluctuations(task, n)) for o, n in NOMINAL_OF.items()}
    return "".join(
        _on_split(results, ordinal, measure, first, second, split, ".4f")
        for ordinal, (first, second) in pairs.items()
        if split in first and split in second
    )


def _on_split(
    results: Results,
    ordinal: str,
    measure: str,
    first: dict[int, float],
    second: dict[int, float],
    split: int,
    style: str,
) -> str:
    """The paper's figure shows the ordinal learner's measure, `first`, as the lower."""
    differences = {s: round(first[s] - second[s], TIE_DIGITS) for s in first.keys() & second.keys()}
    opening = "As in the paper," if differences[split] < 0 else "This split goes against the paper:"
    relation = "below" if differences[split] < 0 else "above" if differences[split] else "equal to"
    text = (
        f" {opening} {results.label(ordinal)}'s {measure} is {relation} "
        f"{results.label(NOMINAL_OF[ordinal])}'s ({first[split]:{style}} against "
        f"{second[split]:{style}})."
    )
    lower = sum(difference < 0 for difference in differences.values())
    return f"{text} It is the lower on {lower} of {count(len(differences), 'split')}."
