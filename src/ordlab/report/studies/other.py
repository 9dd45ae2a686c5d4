"""Plain results, for experiments and data sets that no paper has figures for."""

from ordlab.report.engine.items import Item, Section
from ordlab.report.engine.wording import slug
from ordlab.report.studies.choices import choices
from ordlab.report.studies.ranking import Ranking, all_results, leader
from ordlab.report.studies.results import Results, shared_methods
from ordlab.report.studies.study import Task


def other(results: Results, experiment: str, tasks: list[Task]) -> Section:
    folder = f"{slug(experiment)}/all"
    ranking = Ranking(results, tasks, shared_methods(tasks))
    items: list[Item] = [all_results(results, tasks, m, folder) for m in ("mae", "mze", "mmae")]
    items += ranking.distances(tasks, folder)
    findings = leader(ranking)
    findings += choices(results, ranking.methods) if findings else []
    return Section(f"Experiment {experiment}", "", findings, items + ranking.items(folder))
