"""Why the methods decide as they do on a user's table, from the fits' stored explanations."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ordlab.report.comparison import Comparison
from ordlab.report.items import Cell, Figure, Finding, Item, Number, Row, Section, Table
from ordlab.report.plots import table as plots
from ordlab.report.sections.ensemble import member_weights
from ordlab.report.statistics import Estimate
from ordlab.report.wording import listing

DRAWN_COLUMNS = 15
LISTED_COLUMNS = 30
NAMED_COLUMNS = 3

LEAST_RISE = 0.005  # grades
ONE_WAY = 0.5  # three in four changed predictions go the same way
UNCLEAR = "no clear effect"
DIRECTIONS = {1: "more gives a higher grade", -1: "more gives a lower grade", 0: "acts both ways"}

INTRODUCTION = (
    "These describe what the models use, not what causes a grade. Columns that carry the same "
    "information share their importance, so each may look smaller than it is."
)


@dataclass(frozen=True)
class Effect:
    """What one column does in one method. `sign` is 0 unless it pushes one way."""

    column: str
    rise: Estimate
    sign: int
    words: str


def explanations(comparison: Comparison, title: str) -> Section:
    effects = {
        method: _effects(parts)
        for method in comparison.learners
        if (parts := _recorded(comparison, method, "importance"))
    }
    if not effects:
        return Section(title)
    best = next(iter(effects))
    columns = [effect.column for effect in effects[best]]
    items: list[Item] = [_importance(comparison, best, effects[best]), _rises(comparison, effects)]
    items += _prototype_items(comparison, columns)
    items += _step_items(comparison)
    items.append(member_weights(comparison.results, [comparison.task], comparison.folder))
    return Section(title, INTRODUCTION, [_finding(comparison.labels[best], effects[best])], items)


def _recorded(comparison: Comparison, method: str, part: str) -> list[Any]:
    """One part of a method's explanation, for each split."""
    recorded = (fit.details.get("explanation", {}) for fit in comparison.task.fits[method])
    return [explanation[part] for explanation in recorded if part in explanation]


def _effects(splits: list[list[dict[str, Any]]]) -> list[Effect]:
    effects = [_effect(entries) for entries in zip(*splits, strict=True)]
    return sorted(effects, key=lambda effect: -effect.rise.mean)


def _effect(entries: tuple[dict[str, Any], ...]) -> Effect:
    column, rise = entries[0]["column"], Estimate.of([entry["rise"] for entry in entries])
    noise = rise.sd if rise.n > 1 else 2 * entries[0]["standard_error"]
    if rise.mean <= max(LEAST_RISE, noise):
        return Effect(column, rise, 0, UNCLEAR)
    if "levels" in entries[0]:
        shifts = defaultdict(list)
        for entry in entries:
            for level, shift in entry["levels"].items():
                shifts[level].append(shift)
        levels = sorted(shifts, key=lambda level: sum(shifts[level]) / len(entries))
        words = f"highest for {levels[-1]}, lowest for {levels[0]}"
        return Effect(column, rise, 0, words)
    direction = np.mean([entry["direction"] for entry in entries])
    sign = int(np.sign(direction)) if abs(direction) >= ONE_WAY else 0
    return Effect(column, rise, sign, DIRECTIONS[sign])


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
    return Finding(f"{label} leans most on {names}.", "why", evidence)


def _importance(comparison: Comparison, method: str, effects: list[Effect]) -> Figure:
    shown = effects[:DRAWN_COLUMNS]
    draw = partial(
        plots.draw_importance,
        names=[effect.column for effect in shown],
        rises=np.array([effect.rise.mean for effect in shown]),
        sds=np.array([effect.rise.sd for effect in shown]),
        signs=[effect.sign for effect in shown],
        words=[effect.words for effect in shown],
    )
    return Figure(
        f"{comparison.folder}/importance",
        f"Which columns {comparison.labels[method]} needs",
        "How much the error on held-out rows rises when a column takes the values of other rows, "
        "and which way it moves the prediction. Whiskers are one standard deviation.",
        draw,
        (10.0, 0.9 + 0.28 * len(shown)),
    )


def _rises(comparison: Comparison, effects: dict[str, list[Effect]]) -> Table:
    best = next(iter(effects))
    rows: dict[str, Row] = {
        effect.column: {
            "Column": effect.column,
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


def _in_units(value: float | str, column: pd.Series) -> Cell:
    """A category, or a number with enough decimals to tell the column's values apart."""
    if isinstance(value, str):
        return value
    reach = column.max() - column.min()
    decimals = int(np.clip(2 - np.floor(np.log10(reach)), 0, 12)) if reach > 0 else 3
    beyond = not column.min() - 0.01 * reach <= value <= column.max() + 0.01 * reach
    return Number(value, style=f".{decimals}f", remark="beyond the data" if beyond else "")


def _prototype_items(comparison: Comparison, columns: list[str]) -> list[Item]:
    method = next((m for m in comparison.learners if _recorded(comparison, m, "prototypes")), None)
    if method is None:
        return []
    prototypes, relevance, projection = (
        _recorded(comparison, method, part)[0] for part in ("prototypes", "relevance", "projection")
    )
    label, folder, grades = (
        comparison.labels[method],
        comparison.folder,
        comparison.task.data.grades,
    )
    ranks = [prototype["rank"] for prototype in prototypes]
    side = 2.4 + 0.42 * len(relevance["inputs"])
    return [
        *_typical_cases(comparison, label, prototypes, columns[:LISTED_COLUMNS]),
        Figure(
            f"{folder}/relevance",
            f"The relevance matrix of {label}",
            "The distance that it learnt on the first split, among the standardised inputs that "
            "weigh most. The diagonal is each input's share of the distance. A positive entry off "
            "it means that two inputs add up, and a negative one that one offsets the other.",
            partial(
                plots.draw_relevance,
                names=relevance["inputs"],
                matrix=np.array(relevance["matrix"]),
            ),
            (side + 1, side - 0.8),
        ),
        Figure(
            f"{folder}/projection",
            f"The table as {label} sees it",
            "Held-out rows of the first split, coloured by their true grade, with the prototypes "
            f"as stars. The two axes hold {projection['variance']:.0%} of the learnt variance.",
            partial(
                plots.draw_projection, projection=projection, prototype_ranks=ranks, grades=grades
            ),
            (7.8, 4.6),
        ),
    ]


def _typical_cases(
    comparison: Comparison, label: str, prototypes: list[dict[str, Any]], columns: list[str]
) -> list[Table]:
    grades, inputs = comparison.task.data.grades, comparison.task.data.inputs
    ordered = sorted(prototypes, key=lambda prototype: (prototype["rank"], prototype["share"]))
    busiest = {grades[prototype["rank"]]: prototype["values"] for prototype in ordered}
    typical: list[Row] = [
        {
            "Column": column,
            **{
                ("Grade", grade): _in_units(values[column], inputs[column])
                for grade, values in busiest.items()
            },
        }
        for column in columns
    ]
    every: list[Row] = [
        {
            "Grade": grades[prototype["rank"]],
            "Nearest to (% of rows)": Number(100 * prototype["share"], style=".1f"),
            **{
                ("Value", column): _in_units(prototype["values"][column], inputs[column])
                for column in columns
            },
        }
        for prototype in ordered
    ]
    caption = (
        f"{label} gives a row the grade of the nearest prototype. These are from the first split, "
        f"in the table's own units, for at most the {LISTED_COLUMNS} most important columns. "
        "Training pushes prototypes apart, so one may lie beyond the real rows."
    )
    choice = " Of a grade's prototypes, this is the one nearest to most held-out rows."
    return [
        Table(
            f"{comparison.folder}/typical-cases",
            "A typical case of each grade",
            caption + choice,
            typical,
        ),
        Table(f"{comparison.folder}/prototypes", "All prototypes", caption, every, folded=True),
    ]


def _step_items(comparison: Comparison) -> list[Item]:
    """From the best method whose kernels have a width for each column."""
    for method in comparison.learners:
        splits = _recorded(comparison, method, "steps")
        if splits and any(np.ptp(shares) > 1e-9 for shares in splits[0]["shares"].values()):
            return _steps(comparison, method, splits)
    return []


def _steps(comparison: Comparison, method: str, splits: list[dict[str, Any]]) -> list[Item]:
    grades = comparison.task.data.grades
    steps = [*(f"above {grade}" for grade in grades[:-1]), "all grades"]
    weights = np.mean([split["weights"] for split in splits], axis=0)
    shares = {
        column: np.mean([split["shares"][column] for split in splits], axis=0)
        for column in splits[0]["shares"]
    }
    columns = sorted(shares, key=lambda column: -shares[column] @ weights)
    shown = columns[:DRAWN_COLUMNS]
    rows: list[Row] = [
        {"Column": "(weight of the kernel)"}
        | _by_step(steps, [Number(w, style=".2f") for w in weights])
    ]
    for column in columns:
        if column in splits[0]["widths"]:
            widths = np.median([split["widths"][column] for split in splits], axis=0)
            rows.append(
                {"Column": column, **_by_step(steps, [Number(w, style=".3g") for w in widths])}
            )
    matrix = np.array([shares[column] for column in shown])
    return [
        Figure(
            f"{comparison.folder}/steps",
            "Which columns matter at which step of the scale",
            f'{comparison.labels[method]} learns a kernel for each question "is the grade above '
            "this one?\", and one for all grades at once. Cells give each column's share of that "
            "kernel's distance, and bars the kernel's weight in the model; means over the splits.",
            partial(plots.draw_steps, names=shown, steps=steps, shares=matrix, weights=weights),
            (min(3.2 + 0.8 * len(steps), 10.8), 2.2 + 0.26 * len(shown)),
        ),
        Table(
            f"{comparison.folder}/widths",
            "Kernel widths in the table's units",
            "Two rows that differ by about this much in a numeric column start to look unalike at "
            "that step. Medians over the splits.",
            rows,
            folded=True,
        ),
    ]


def _by_step(steps: list[str], cells: list[Cell]) -> Row:
    return {("Step", step): cell for step, cell in zip(steps, cells, strict=True)}
