"""AutoOrdinal: how it stands to the best printed errors, and what it relies on."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from ordlab.report.engine.items import (
    Figure,
    Finding,
    Item,
    Number,
    Row,
    Table,
    mark_best,
    our_cell,
    printed_cell,
    whole,
)
from ordlab.report.engine.wording import count, listing
from ordlab.report.papers import published
from ordlab.report.papers.agreement_plots import Duel, draw_against_best
from ordlab.report.papers.lvq_tables import COLUMNS
from ordlab.report.papers.published import PAPERS, Printed
from ordlab.report.papers.verdicts import BETTER, FAILED, INCONCLUSIVE, REPRODUCED, WORSE
from ordlab.report.studies.contrasts import Contrast
from ordlab.report.studies.results import Results, having, task_names
from ordlab.report.studies.study import Task

AUTO = "auto"

Target = tuple[Task, Printed]


def _targets(tasks: list[Task], every_column: bool = False) -> list[Target]:
    return [
        (task, best)
        for task in having(tasks, AUTO)
        if (best := published.best_printed(task.experiment, task.dataset, every_column))
    ]


def _duels(results: Results, targets: list[Target]) -> list[Duel]:
    duels = []
    for name, (task, best) in zip(task_names([task for task, _ in targets]), targets, strict=True):
        ours = results.of(task, AUTO)
        judgement = ours.judged_against(best)
        holder = COLUMNS[best.method] if task.experiment == "lvq" else best.method.upper()
        duels.append(Duel(name, ours.mean, best.mean, holder, judgement.verdict, judgement.margin))
    return duels


def _score(duels: list[Duel]) -> str:
    """Such as "9 better, 8 level and 1 worse". Ours is no reproduction of another method."""
    counts = Counter(duel.verdict for duel in duels)
    shown = [BETTER, REPRODUCED, WORSE, *(v for v in (INCONCLUSIVE, FAILED) if counts[v])]
    return listing(f"{counts[verdict]} {_renamed(verdict)}" for verdict in shown)


def _renamed(verdict: str) -> str:
    return "level" if verdict == REPRODUCED else verdict


def against_print(results: Results, tasks: list[Task]) -> list[Finding]:
    if not (targets := _targets(tasks)):
        return []
    duels = _duels(results, targets)
    ours, best = zip(*((duel.ours, duel.best) for duel in duels), strict=True)
    mae = Contrast.of([task for task, _ in targets], ours, best)
    sentences = ["Each row is judged by the rule for reproduced numbers."]
    if losses := [duel for duel in duels if duel.verdict == WORSE]:
        gaps = listing(f"{duel.name} ({duel.ours:.3f} against {duel.best:.3f})" for duel in losses)
        sentences.append(f"It is worse on {gaps}.")
    if len(mae.first):
        sentences.append(f"Its MAE is {mae.average}.")
    sentences.append(mae.omissions.strip())
    if (unsparing := _targets(tasks, every_column=True)) != targets:
        sentences.append(
            "This leaves out the LVQ and KDLOR columns; with them the count is "
            f"{_score(_duels(results, unsparing))}."
        )
    wins = sum(duel.verdict == BETTER for duel in duels)
    return [
        Finding(
            f"{results.label(AUTO)} against the best MAE that the papers print, on "
            f"{count(len(duels), 'row')}: {_score(duels)}.",
            f"{wins} of {len(duels)} better",
            " ".join(filter(None, sentences)),
        )
    ]


def against_print_items(results: Results, tasks: list[Task]) -> list[Item]:
    if not (targets := _targets(tasks)):
        return []
    label, duels = results.label(AUTO), _duels(results, targets)
    rows = []
    for duel, (task, best) in zip(duels, targets, strict=True):
        result = results.of(task, AUTO)
        verdict = "" if duel.verdict == FAILED else _renamed(duel.verdict)
        row: Row = {
            "Protocol": PAPERS[task.experiment],
            "Data set": duel.name,
            "Splits": whole(len(task.splits)),
            "Best printed method": duel.holder + " (quoted)" * bool(best.quoted_from),
            "Best printed MAE": printed_cell(best),
            label: replace(our_cell(result), verdict=verdict),
            "Margin": Number(duel.margin, style=".4f"),
            "Ratio": Number(result.error_ratio(best), place=int(duel.verdict == BETTER)),
        }
        rows.append(row)
    title = f"{label} against the best printed MAE"
    draw = partial(draw_against_best, title=f"{title}: {_score(duels)}", duels=duels)
    caption = (
        "The lowest MAE that either paper prints for a row, leaving out the LVQ and KDLOR columns. "
        "The splits are not the papers', so within the margin of the verdict rule the two are "
        "level."
    )
    return [
        Figure("extended/against-print", title, caption, draw, (10.0, 1.5 + 0.24 * len(rows))),
        Table("extended/best-printed", title, f"{caption} Wins are bold.", rows),
    ]


def member_weights(results: Results, tasks: list[Task], folder: str) -> Table:
    """The weights that the ensemble gave its members, averaged over the splits."""
    rows = []
    for task, name in zip(tasks, task_names(tasks), strict=True):
        weights = [fit.details.get("member_weights") for fit in task.fits.get(AUTO, [])]
        if weights and all(weights):
            known = [each for each in weights if each]
            cells: Row = {
                ("Weight", member.replace("_", " ")): Number(
                    float(np.mean([each.get(member, 0) for each in known])), style=".2f"
                )
                for member in dict.fromkeys(member for each in known for member in each)
            }
            mark_best(((cells, header) for header in cells), highest=True)
            rows.append({"Data set": name, **cells})
    caption = "Chosen from out-of-fold predictions on the training rows; mean over the splits."
    title = f"What {results.label(AUTO)} relies on"
    return Table(f"{folder}/ensemble-weights", title, caption, rows)
