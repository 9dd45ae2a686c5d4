"""Why the methods decide as they do on a user's table, from the fits' stored explanations."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from ordlab.core.arrays import Floats
from ordlab.report.engine.items import Figure, Finding, Item, Number, Row, Section, Table
from ordlab.report.engine.wording import listing
from ordlab.report.statistics import Estimate
from ordlab.report.studies.ranking import member_weights
from ordlab.report.user import plots
from ordlab.report.user.comparison import Comparison
from ordlab.report.user.plots import Effect
from ordlab.report.user.typical_cases import case_tables

DRAWN_COLUMNS = 15
LISTED_COLUMNS = 30
NAMED_COLUMNS = 3

LEAST_RISE = 0.005  # grades
LEAST_ERRORS = 2.0  # standard errors
ONE_WAY = 0.5  # three in four changed predictions go the same way
UNCLEAR = "no clear effect"
DIRECTIONS = {1: "more gives a higher grade", -1: "more gives a lower grade", 0: "acts both ways"}

INTRODUCTION = (
    "These describe what the models use, not what causes a grade. Columns that carry the same "
    "information share their importance, so each may look smaller than it is."
)


def explanations(comparison: Comparison, title: str) -> Section:
    n_columns = comparison.task.data.inputs.shape[1]
    effects = {
        method: _effects(parts, comparison.task.test_to_train, n_columns)
        for method in comparison.learners
        if (parts := _recorded(comparison, method, "importance"))
    }
    if not effects:
        return Section(title)
    best = next(iter(effects))
    columns = [effect.column for effect in effects[best]]
    items: list[Item] = [_importance(comparison, best, effects[best]), _rises(comparison, effects)]
    items += _prototype_items(comparison, columns)
    items += _threshold_items(comparison)
    items.append(member_weights(comparison.results, [comparison.task], comparison.folder))
    introduction = INTRODUCTION
    if len(columns) < n_columns:
        introduction += (
            f" Of the {n_columns:,} columns, only the {len(columns)} most correlated with the "
            "grade were shuffled, so one that matters only together with others may be missed."
        )
    return Section(title, introduction, [_finding(comparison.labels[best], effects[best])], items)


def _recorded(comparison: Comparison, method: str, part: str) -> list[Any]:
    """One part of a method's explanation, for each split."""
    recorded = (fit.details.get("explanation", {}) for fit in comparison.task.fits[method])
    return [explanation[part] for explanation in recorded if part in explanation]


def _effects(
    splits: list[list[dict[str, Any]]], test_to_train: float, n_columns: int
) -> list[Effect]:
    """The effect of each column, the significant ones first."""
    # In a wide table some noise would clear any fixed critical value, so it rises with the columns.
    # Those that were not shuffled count too, since the others were picked for their correlation.
    critical = max(LEAST_ERRORS, stats.norm.isf(0.25 / n_columns))
    effects = [_effect(entries, critical, test_to_train) for entries in zip(*splits, strict=True)]
    return sorted(effects, key=lambda effect: (effect.words == UNCLEAR, -effect.rise.mean))


def _effect(entries: tuple[dict[str, Any], ...], critical: float, test_to_train: float) -> Effect:
    column, rise = entries[0]["column"], Estimate.of([entry["rise"] for entry in entries])
    error = _standard_error(entries, rise, test_to_train)
    if rise.mean <= max(LEAST_RISE, critical * error):
        return Effect(column, rise, critical * error, 0, UNCLEAR)
    return Effect(column, rise, critical * error, *_direction(entries))


def _standard_error(
    entries: tuple[dict[str, Any], ...], rise: Estimate, test_to_train: float
) -> float:
    """The standard error of the mean rise in MAE.

    A chance link between a column and the grade is in every split, so splits that agree prove
    little. What counts is the spread between rows, unless that between splits is larger, and more
    splits of the same rows lower it only so far (Nadeau and Bengio's correction).
    """
    between_rows = np.mean([entry["standard_error"] ** 2 for entry in entries])
    variance = np.fmax(between_rows, rise.sd**2)
    return float(np.sqrt(variance * min(1 / rise.n + test_to_train, 1)))


def _direction(entries: tuple[dict[str, Any], ...]) -> tuple[int, str]:
    if "levels" in entries[0]:
        shifts = defaultdict(list)
        for entry in entries:
            for level, shift in entry["levels"].items():
                shifts[level].append(shift)
        levels = sorted(shifts, key=lambda level: sum(shifts[level]) / len(entries))
        return 0, f"highest for {levels[-1]}, lowest for {levels[0]}"
    of_missing = np.mean([entry["gap_direction"] for entry in entries])
    if abs(of_missing) >= ONE_WAY:
        return 0, f"a missing value gives a {'higher' if of_missing > 0 else 'lower'} grade"
    direction = np.mean([entry["direction"] for entry in entries])
    sign = int(np.sign(direction)) if abs(direction) >= ONE_WAY else 0
    return sign, DIRECTIONS[sign]


def _finding(label: str, effects: list[Effect]) -> Finding:
    strongest = [effect for effect in effects if effect.words != UNCLEAR][:NAMED_COLUMNS]
    if not strongest:
        evidence = "Shuffling any one column changes its error by no more than chance would."
        return Finding(f"No single column clearly matters to {label}.", "why", evidence)
    evidence = " ".join(
        f"{effect.column}: {effect.words} (shuffling it adds {effect.rise.mean:.2f} to the error)."
        for effect in strongest
    )
    names = listing(effect.column for effect in strongest)
    return Finding(f"{label} relies most on {names}.", "why", evidence)


def _importance(comparison: Comparison, method: str, effects: list[Effect]) -> Figure:
    shown = effects[:DRAWN_COLUMNS]
    return Figure(
        f"{comparison.folder}/importance",
        f"Which columns {comparison.labels[method]} needs",
        "Permutation importance: how much the error on held-out rows rises when a column takes "
        "the values of other rows, and which way it moves the prediction. A bar whose whisker "
        "reaches 0 could be chance.",
        partial(plots.draw_importance, effects=shown),
        (10.0, 0.9 + 0.28 * len(shown)),
    )


def _rises(comparison: Comparison, effects: dict[str, list[Effect]]) -> Table:
    best, labels = next(iter(effects)), comparison.task.data.labels
    rows: dict[str, Row] = {
        effect.column: {
            "Column": effect.column,
            **({"Label": labels.get(effect.column, "")} if labels else {}),
            f"Effect in {comparison.labels[best]}": effect.words,
        }
        for effect in effects[best]
    }
    for method, own in effects.items():
        for effect in own:
            remark = {1: "up", -1: "down", 0: ""}[effect.sign]
            cell = Number(effect.rise.mean, remark=remark)
            rows[effect.column]["Rise in MAE", comparison.labels[method]] = cell
    caption = 'The same for every method. "Up" and "down" say where a larger value moves the grade.'
    path, folded = f"{comparison.folder}/importance-by-method", len(rows) > LISTED_COLUMNS
    return Table(path, "Importance by method", caption, list(rows.values()), folded)


def _prototype_items(comparison: Comparison, columns: list[str]) -> list[Item]:
    method = next((m for m in comparison.learners if _recorded(comparison, m, "relevance")), None)
    if method is None:
        return []
    relevance = _recorded(comparison, method, "relevance")[0]
    projection = _recorded(comparison, method, "projection")[0]
    label, folder, data = comparison.labels[method], comparison.folder, comparison.task.data
    cases = _recorded(comparison, method, "cases")
    side = 2.4 + 0.42 * len(relevance["inputs"])
    return [
        *(case_tables(data, label, folder, cases[0], columns[:LISTED_COLUMNS]) if cases else []),
        Figure(
            f"{folder}/relevance",
            f"The relevance matrix of {label}",
            "The distance that it learnt on the first split, among the standardised inputs that "
            "weigh most. The diagonal is each input's share of the distance. A positive entry off "
            "it means that two inputs add up, and a negative one that one offsets the other.",
            partial(plots.draw_relevance, relevance=relevance),
            (side + 1, side - 0.8),
        ),
        Figure(
            f"{folder}/projection",
            f"The table as {label} sees it",
            "Held-out rows of the first split, coloured by their true grade, with the prototypes "
            f"as stars. The two axes hold {projection['variance']:.0%} of the learnt variance.",
            partial(plots.draw_projection, projection=projection, grades=data.grades),
            (7.8, 4.6),
        ),
    ]


def _threshold_items(comparison: Comparison) -> list[Item]:
    """From the best method whose kernels have a width for each column."""
    for method in comparison.learners:
        splits = _recorded(comparison, method, "steps")
        if splits and any(np.ptp(shares) > 1e-9 for shares in splits[0]["shares"].values()):
            break
    else:
        return []
    grades = comparison.task.data.grades
    thresholds = [*(f"above {grade}" for grade in grades[:-1]), "all grades"]
    weights = np.mean([split["weights"] for split in splits], axis=0)
    shares = {
        column: np.mean([split["shares"][column] for split in splits], axis=0)
        for column in splits[0]["shares"]
    }
    columns = sorted(shares, key=lambda column: -shares[column] @ weights)
    shown = columns[:DRAWN_COLUMNS]

    def row(name: str, values: Floats, style: str) -> Row:
        cells = zip(thresholds, values, strict=True)
        return {"Column": name, **{("Threshold", at): Number(n, style=style) for at, n in cells}}

    rows = [row("(weight of the kernel)", weights, ".2f")] + [
        row(column, np.median([split["widths"][column] for split in splits], axis=0), ".3g")
        for column in columns
        if column in splits[0]["widths"]
    ]
    matrix = np.array([shares[column] for column in shown])
    return [
        Figure(
            f"{comparison.folder}/steps",
            "Which columns matter at which threshold of the scale",
            f'{comparison.labels[method]} learns a kernel for each question "is the grade above '
            "this one?\", and one for all grades at once. Cells give each column's share of that "
            "kernel's distance, and bars the kernel's weight in the model; means over the splits.",
            partial(
                plots.draw_thresholds,
                names=shown,
                thresholds=thresholds,
                shares=matrix,
                weights=weights,
            ),
            (min(3.2 + 0.8 * len(thresholds), 10.8), 2.2 + 0.26 * len(shown)),
        ),
        Table(
            f"{comparison.folder}/widths",
            "Kernel widths in the table's units",
            "Two rows that differ by about this much in a numeric column start to count as "
            "dissimilar at that threshold. Medians over the splits.",
            rows,
            folded=True,
            in_csv={f"Threshold {name}": f"Step {name}" for name in thresholds},
        ),
    ]
