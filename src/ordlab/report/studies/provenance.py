"""Where the numbers come from: versions, data, searches and time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from math import prod
from typing import Any

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Finding, Number, Row, Section, Table, whole
from ordlab.report.engine.wording import listing
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Study, Task


def provenance(results: Results) -> Section:
    study = results.study
    tables = [_run(study), _machines(results), _data(study), _searches(results), _skipped(results)]
    reused = _reused(results)
    return Section("Provenance", findings=_on_reuse(reused), items=[reused, *tables])


def grid_points(recipe: dict[str, Any]) -> int:
    grid = recipe.get("grid") or {}
    parts = [grid] if isinstance(grid, dict) else grid
    if any(isinstance(values, dict) for part in parts for values in part.values()):
        return int(recipe["n_iter"])  # they are drawn from ranges
    size = sum(prod(map(len, part.values())) for part in parts)
    return int(min(size, recipe.get("n_iter", size)))


def _reused(results: Results) -> Table:
    datasets: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for task in results.study.tasks:
        for method in filter(task.reuses, task.fits):
            reference = task.fits[method][0].details["reference"]
            datasets[task.experiment, results.label(method), reference].append(task.label)
    rows: list[Row] = [
        {"Experiment": name, "Method": method, "Reference": reference, "Data sets": listing(labels)}
        for (name, method, reference), labels in datasets.items()
    ]
    caption = "These scores were read from the reference reports that ship with ordlab."
    return Table("provenance/reused", "Reused scores", caption, rows)


def _on_reuse(reused: Table) -> list[Finding]:
    if not reused.rows:
        return []
    methods = listing(dict.fromkeys(str(row["Method"]) for row in reused.rows))
    evidence = (
        "They come from ordlab's reference reports, which had the same data, splits, metric and "
        "settings. They have no predictions or times, and a metric that those reports lack is "
        "missing."
    )
    return [Finding(f"The scores of {methods} are reused, not fitted here.", "reused", evidence)]


def varies_with_size(tasks: list[Task], method: str) -> bool:
    """Whether a method's recipe changed with the size of the data."""
    recipes = [task.recipes[method] for task in tasks if task.recipes.get(method)]
    return any(recipe != recipes[0] for recipe in recipes)


def _run(study: Study) -> Table:
    facts = study.provenance
    fits = (fit for task in study.tasks for fit in chain(*task.runs.values()))
    seconds = sum(fit.seconds for fit in fits if not fit.is_reused)
    entries = {
        "Study": study.name,
        "Seed": f"{facts['seed']}; each split is seeded from it, the data set and its own number",
        "Finished": facts["finished"],
        "Processor": _each(machine["processor"] for machine in facts["machines"]),
        "Processor time of all fits": f"{seconds / 60:,.1f} minutes",
        "Versions": ", ".join(f"{name} {_each(each)}" for name, each in _versions(study).items()),
    }
    rows: list[Row] = [{"Item": name, "Value": str(value)} for name, value in entries.items()]
    return Table("provenance/run", "This run", "Its config is at the end of the page.", rows)


def _each(values: Iterable[str]) -> str:
    distinct = sorted(set(values))
    return distinct[0] if len(distinct) == 1 else f"{listing(distinct)} (mixed)"


def _versions(study: Study) -> dict[str, set[str]]:
    """By package, the versions that made the study's fits."""
    versions = defaultdict(set)
    for machine in study.provenance["machines"]:
        for name, version in machine["versions"].items():
            versions[name].add(version)
    return versions


def _machines(results: Results) -> Table:
    """Empty unless the cached fits come from more than one processor or version."""
    machines = results.study.provenance["machines"]
    mixed = [name for name, each in _versions(results.study).items() if len(each) > 1]
    processors = {machine["processor"] for machine in machines}
    rows: list[Row] = [
        {
            "Data set": dataset,
            "Method": results.label(method),
            **({"Processor": machine["processor"]} if len(processors) > 1 else {}),
            **{name: machine["versions"].get(name, "") for name in mixed},
        }
        for machine in machines
        for dataset, method in machine["results"]
        if mixed or len(processors) > 1
    ]
    caption = (
        "These results were not all made alike. One that is listed twice has parts from both. "
        "Delete results/ to make them all afresh."
    )
    return Table("provenance/versions", "Mixed versions or processors", caption, rows)


def _data(study: Study) -> Table:
    rows: list[Row] = [
        {
            "Data set": task.label,
            "Rows": whole(len(task.data.once().ranks)),
            **{key.title(): task.source[key] for key in ("credit", "origin") if key in task.source},
            "SHA-256": task.source.get("sha256", ""),
        }
        for task in {task.dataset: task for task in study.tasks}.values()
    ]
    caption = "The files that the data were read from."
    if any(task.data.is_stacked for task in study.tasks):
        caption += (
            " A folder of ready-made splits has one checksum for all its files, and the rows of "
            "its first split. No split of it was drawn here."
        )
    return Table("provenance/data", "Data and checksums", caption, rows, folded=len(rows) > 1)


def _searches(results: Results) -> Table:
    users: dict[str, dict[tuple[int, int, float, int, str], dict[str, None]]] = defaultdict(dict)
    for task in results.study.tasks:
        for method, recipe in task.recipes.items():
            most = recipe.get("search_rows") or 0
            subset = most if most < len(task.splits[0][0]) else 0  # 0: all the training rows
            fixed = ", ".join(f"{key}={value}" for key, value in recipe.get("params", {}).items())
            race = recipe.get("race") or 0
            search = (grid_points(recipe), recipe.get("folds", 5), race, subset, fixed)
            users[method].setdefault(search, {})[task.label] = None
    is_raced = any(race for searches in users.values() for _, _, race, _, _ in searches)
    rows: list[Row] = [
        {
            "Method": results.label(method),
            "Grid points": whole(points),
            "Folds": whole(folds) if points > 1 else Number(),
            **({"Race": f"1 in {race:g}" if race and points > 1 else ""} if is_raced else {}),
            "Rows searched": "" if points == 1 else f"{subset:,}" if subset else "all",
            "Fixed settings": fixed,
            "Data sets": "all" if len(searches) == 1 else listing(labels),
        }
        for method, searches in users.items()
        for (points, folds, race, subset, fixed), labels in searches.items()
    ]
    metrics = dict.fromkeys(METRICS[task.data.metric].label for task in results.study.tasks)
    caption = (
        f"Hyperparameters were chosen by cross-validated {' or '.join(metrics)} within each "
        "training part, and the final fit used all its rows. A method with one candidate has "
        "fixed settings, or tunes itself."
    )
    if is_raced:
        caption += (
            " In a race, only that share of the points, the best so far, goes on after each fold. "
            "Points that are sampled are drawn anew for each split."
        )
    return Table("provenance/searches", "The hyperparameter searches", caption, rows, folded=True)


def _skipped(results: Results) -> Table:
    rows: list[Row] = [
        {
            "Experiment": task.experiment,
            "Data set": task.label,
            "Method": results.label(method),
            "Points skipped": whole(errors.total()),
            "Commonest error": errors.most_common(1)[0][0],
        }
        for task in results.study.tasks
        for method, fits in task.fits.items()
        if (errors := Counter(p["error"] for fit in fits for p in fit.details.get("skipped", [])))
    ]
    caption = "Summed over the splits. The search chose among the candidates that worked."
    return Table("provenance/skipped", "Candidates that failed", caption, rows, folded=True)
