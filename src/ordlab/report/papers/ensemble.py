"""How AutoOrdinal compares with the best published errors."""

from collections import Counter
from dataclasses import replace
from functools import partial

from ordlab.report.engine.items import Figure, Finding, Item, Number, Row, Table, whole
from ordlab.report.engine.wording import count, listing
from ordlab.report.papers import published
from ordlab.report.papers.agreement_plots import VersusBest, draw_against_best
from ordlab.report.papers.judged import error_ratio, judge, our_cell, printed_cell
from ordlab.report.papers.lvq_tables import COLUMNS
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.verdicts import BETTER, FAILED, INCONCLUSIVE, REPRODUCED, WORSE
from ordlab.report.studies.contrasts import Contrast
from ordlab.report.studies.results import Results, having, task_names
from ordlab.report.studies.study import AUTO, Task


def _versus_best(
    results: Results, tasks: list[Task], every_column: bool = False
) -> list[VersusBest]:
    printed = [
        (task, best)
        for task in having(tasks, AUTO)
        if (best := published.best_printed(task.experiment, task.dataset, every_column))
    ]
    pairs = []
    for name, (task, best) in zip(task_names([task for task, _ in printed]), printed, strict=True):
        ours = results.of(task, AUTO)
        judgement = judge(ours, best)
        method = COLUMNS[best.method] if task.experiment == "lvq" else best.method.upper()
        pairs.append(VersusBest(name, ours, best, method, judgement.verdict, judgement.margin))
    return pairs


def _score(pairs: list[VersusBest]) -> str:
    """Such as "9 better, 8 level and 1 worse". Ours is no reproduction of another method."""
    counts = Counter(each.verdict for each in pairs)
    shown = [BETTER, REPRODUCED, WORSE, *(v for v in (INCONCLUSIVE, FAILED) if counts[v])]
    return listing(f"{counts[verdict]} {_renamed(verdict)}" for verdict in shown)


def _renamed(verdict: str) -> str:
    return "level" if verdict == REPRODUCED else verdict


def against_published(results: Results, tasks: list[Task]) -> list[Finding]:
    if not (pairs := _versus_best(results, tasks)):
        return []
    ours, best = zip(*((each.ours.mean, each.best.mean) for each in pairs), strict=True)
    mae = Contrast.of([each.ours.task for each in pairs], ours, best)
    sentences = ["Each row is judged by the rule for reproduced numbers."]
    if losses := [each for each in pairs if each.verdict == WORSE]:
        details = listing(
            f"{each.name} ({each.ours.mean:.3f} against {each.best.mean:.3f})" for each in losses
        )
        sentences.append(f"It is worse on {details}.")
    if len(mae.first):
        sentences.append(f"Its MAE is {mae.average}.")
    sentences.append(mae.omissions.strip())
    with_all = _versus_best(results, tasks, every_column=True)
    if [each.best for each in with_all] != [each.best for each in pairs]:
        sentences.append(
            f"This leaves out the LVQ and KDLOR columns; with them the count is {_score(with_all)}."
        )
    wins = sum(each.verdict == BETTER for each in pairs)
    return [
        Finding(
            f"{results.label(AUTO)} against the best MAE that the papers print, on "
            f"{count(len(pairs), 'row')}: {_score(pairs)}.",
            f"{wins} of {len(pairs)} better",
            " ".join(filter(None, sentences)),
        )
    ]


def against_published_items(results: Results, tasks: list[Task]) -> list[Item]:
    if not (pairs := _versus_best(results, tasks)):
        return []
    label, rows = results.label(AUTO), []
    for each in pairs:
        result, task, best = each.ours, each.ours.task, each.best
        verdict = "" if each.verdict == FAILED else _renamed(each.verdict)
        row: Row = {
            "Protocol": PAPERS[task.experiment],
            "Data set": each.name,
            "Splits": whole(len(task.splits)),
            "Best printed method": each.best_method + " (quoted)" * bool(best.quoted_from),
            "Best printed MAE": printed_cell(best),
            label: replace(our_cell(result), verdict=verdict),
            "Margin": Number(each.margin, style=".4f"),
            "Ratio": Number(error_ratio(result, best), place=int(each.verdict == BETTER)),
        }
        rows.append(row)
    title = f"{label} against the best printed MAE"
    draw = partial(draw_against_best, title=f"{title}: {_score(pairs)}", pairs=pairs)
    caption = (
        "The lowest MAE that either paper prints for a row, leaving out the LVQ and KDLOR columns. "
        "The splits are not the papers', so within the margin of the verdict rule the two are "
        "level."
    )
    return [
        Figure("extended/against-print", title, caption, draw, (10.0, 1.5 + 0.24 * len(rows))),
        Table("extended/best-printed", title, f"{caption} Wins are bold.", rows),
    ]
