"""Why the methods decide as they do on a user's table, from the fits' stored explanations."""

import math
from collections import defaultdict
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from scipy import stats

from ordlab.core.arrays import Floats
from ordlab.data.diagnostics.findings import is_dependence
from ordlab.report.engine.items import Figure, Finding, Item, Number, Row, Section, Table, whole
from ordlab.report.engine.wording import count, listing
from ordlab.report.statistics import LEVEL, Estimate
from ordlab.report.studies.ranking import member_weights
from ordlab.report.user import plots
from ordlab.report.user.comparison import Comparison
from ordlab.report.user.plots import Effect
from ordlab.report.user.typical_cases import case_tables

DRAWN_COLUMNS = 15
LISTED_COLUMNS = 30
NAMED_COLUMNS = 3

LEAST_RISE = 0.005  # grades
ONE_WAY = 0.5  # three in four changed predictions go the same way
UNCLEAR, UNTESTED = "no clear effect", "not tested"
DIRECTIONS = {1: "more gives a higher grade", -1: "more gives a lower grade", 0: "acts both ways"}

INTRODUCTION = (
    "These describe what the models use, not what causes a grade. Columns that carry the same "
    "information share their importance, so each may look smaller than it is."
)


def explanations(comparison: Comparison, title: str) -> Section:
    n_columns = comparison.task.data.inputs.shape[1]
    recorded = {
        method: parts
        for method in comparison.learners
        if (parts := _recorded(comparison, method, "importance"))
    }
    if not recorded:
        return Section(title)
    best = next(iter(recorded))
    # Every column is a chance of a false find, even one that was not shuffled, since the others
    # were picked for their correlation. The table of all methods multiplies those chances.
    effects = {
        method: _effects(comparison, parts, n_columns * (1 if method == best else len(recorded)))
        for method, parts in recorded.items()
    }
    columns = [effect.column for effect in effects[best]]
    items: list[Item] = [_importance(comparison, best, effects[best]), _rises(comparison, effects)]
    items += _phrase_tables(comparison, best)
    items += _prototype_items(comparison, columns)
    items += _threshold_items(comparison)
    items.append(member_weights(comparison.results, [comparison.task], comparison.folder))
    introduction = INTRODUCTION
    if len(columns) < n_columns:
        introduction += (
            f" Of the {n_columns:,} columns, only the {len(columns)} most correlated with the "
            "grade were shuffled, so one that matters only together with others may be missed."
        )
    return Section(title, introduction, [_finding(comparison, best, effects[best])], items)


def _recorded(comparison: Comparison, method: str, part: str) -> list[Any]:
    """One part of a method's explanation, for each split."""
    recorded = (fit.details.get("explanation", {}) for fit in comparison.task.fits[method])
    return [explanation[part] for explanation in recorded if part in explanation]


def _effects(
    comparison: Comparison, splits: list[list[dict[str, Any]]], n_tests: int
) -> list[Effect]:
    """The effect of each column, the significant ones first, with Bonferroni's correction."""
    critical = _critical(comparison, n_tests)
    effects = [_effect(comparison, entries, critical) for entries in zip(*splits, strict=True)]
    return sorted(effects, key=lambda effect: (not _is_clear(effect), -effect.rise.mean))


def _critical(comparison: Comparison, n_tests: int) -> float:
    """How many standard errors a one-sided test needs."""
    return float(stats.t.isf(LEVEL / n_tests, max(comparison.n_tested - 1, 1)))


def _effect(comparison: Comparison, entries: tuple[dict[str, Any], ...], critical: float) -> Effect:
    """The test goes by the spread between rows, or groups, and not by that between splits.

    A chance link between a column and the grade is in every split, so splits that agree prove
    little. And a column that matters more in one period than in another matters no less for that.
    """
    rises = [entry["rise"] for entry in entries]
    by_split = np.array([entry["standard_error"] for entry in entries], dtype=float)
    rise, error = Estimate.of(rises), comparison.error_over_splits(by_split.tolist())
    if np.isnan(error):
        sign, words = 0, UNTESTED
    elif rise.mean <= max(LEAST_RISE, critical * error):
        sign, words = 0, UNCLEAR
    else:
        sign, words = _direction(entries)
    span = min(rises), max(rises)
    return Effect(entries[0]["column"], rise, critical * error, sign, words, error, span)


def _is_clear(effect: Effect) -> bool:
    return effect.words not in (UNCLEAR, UNTESTED)


def _direction(entries: tuple[dict[str, Any], ...]) -> tuple[int, str]:
    if "is_text" in entries[0]:
        return 0, "acts by its wording or length"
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


def _finding(comparison: Comparison, method: str, effects: list[Effect]) -> Finding:
    label = comparison.labels[method]
    if all(effect.words == UNTESTED for effect in effects):
        evidence = "No split holds out more than one row or group."
        return Finding(
            f"Which columns matter to {label} could not be tested.", "untested", evidence
        )
    named = list(filter(_is_clear, effects))[:NAMED_COLUMNS]
    if not named:
        evidence = "Shuffling any one column changes its error by no more than chance could."
        if (reach := max(effect.rise.mean + effect.margin for effect in effects)) > LEAST_RISE:
            evidence += f" These rows cannot rule out a rise of up to {reach:.2f} grades."
        return Finding(f"No single column clearly matters to {label}.", "why", evidence)
    sentences = [
        f"{effect.column}: {effect.words} ({_size(comparison, effect)})." for effect in named
    ]
    if close := _as_important(comparison, named[0], effects[len(named) :]):
        rest = [count(n_more, "more column")] if (n_more := len(close[NAMED_COLUMNS:])) else []
        sentences.append(f"But {listing(close[:NAMED_COLUMNS] + rest)} may matter as much.")
    status = "why"
    if any(map(is_dependence, comparison.warnings)):
        status = "in doubt"
        sentences.append("A column may only serve to recognise related rows: see the warnings.")
    names = listing(effect.column for effect in named)
    statement = f"{label} relies {'on' if close else 'most on'} {names}."
    return Finding(statement, status, " ".join(sentences))


def _size(comparison: Comparison, effect: Effect) -> str:
    margin = effect.error * _critical(comparison, 2)  # two-sided, for a 95% confidence interval
    text = f"shuffling it adds {effect.rise.mean:.2f} ± {margin:.2f} to the error"
    if effect.rise.n == 1:
        return text
    unit = "split" if comparison.task.data.times is None else "period"
    return f"{text}, from {effect.span[0]:.2f} to {effect.span[1]:.2f} by {unit}"


def _as_important(comparison: Comparison, first: Effect, others: list[Effect]) -> list[str]:
    """The columns whose importance is not clearly below that of the first, the largest first."""
    # Any column might have come first, so every pair counts as a test.
    critical = _critical(comparison, math.perm(len(others) + NAMED_COLUMNS, 2))
    return [
        other.column
        for other in sorted(others, key=lambda effect: -effect.rise.mean)
        if first.rise.mean - other.rise.mean <= critical * np.hypot(first.error, other.error)
    ]


def _importance(comparison: Comparison, method: str, effects: list[Effect]) -> Figure:
    shown = effects[:DRAWN_COLUMNS]
    return Figure(
        f"{comparison.folder}/importance",
        f"Which columns {comparison.labels[method]} needs",
        "Permutation importance: how much the error on held-out rows rises when a column takes "
        "the values of other rows, and which way it moves the prediction. A bar whose whisker "
        "reaches 0 could be chance, given the number of columns.",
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


def _phrase_tables(comparison: Comparison, method: str) -> list[Item]:
    """Only where the wording predicts held-out grades: a regression finds phrases in any noise."""
    columns = list(zip(*_recorded(comparison, method, "phrases"), strict=True))
    tables: list[Item] = []
    for number, splits in enumerate(columns, 1):
        if np.mean([split["z"] for split in splits]) <= _critical(comparison, 2 * len(columns)):
            continue
        found = splits[0]
        rows = [
            _phrase_cells("Raises the grade", raising) | _phrase_cells("Lowers the grade", lowering)
            for raising, lowering in zip_longest(found["raising"], found["lowering"])
        ]
        caption = (
            "Every method gets the text as its length and a score, which is a ridge regression of "
            "the grade on its wording. An effect is how many grades a phrase adds to that score, "
            "as learnt on the first split: a mean over the texts that have it, among "
            f"{found['n_texts']:,} different ones. The score predicts held-out grades, but no "
            "single phrase was tested, and some will be here by chance."
        )
        title = f"Phrases in {found['column']} that raise and lower the grade"
        tables.append(Table(f"{comparison.folder}/phrases-{number}", title, caption, rows))
    return tables


def _phrase_cells(side: str, found: dict[str, Any] | None) -> Row:
    if found is None:
        return {}
    return {
        (side, "phrase"): found["phrase"],
        (side, "effect"): Number(found["effect"], style="+.2f"),
        (side, "texts"): whole(found["texts"]),
    }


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
