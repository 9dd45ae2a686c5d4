"""The whole comparison, for experiments and data sets that no paper has figures for."""

from ordlab.metrics import METRICS
from ordlab.report.engine.items import Item, Section
from ordlab.report.engine.wording import count, slug
from ordlab.report.studies.choices import choices
from ordlab.report.studies.ranking import Ranking, leader
from ordlab.report.studies.results import Results, shared_methods
from ordlab.report.studies.score_tables import score_tables, t_tests_of_all_pairs
from ordlab.report.studies.study import Task


def other(results: Results, experiment: str, tasks: list[Task]) -> Section:
    folder = f"{slug(experiment)}/all"
    ranking = Ranking(results, tasks, shared_methods(tasks), tasks[0].ranked_by)
    ranked, *others = score_tables(results, tasks, folder)
    items: list[Item] = [ranked, *ranking.distances(tasks, folder), *ranking.items(folder)]
    items += [t_tests_of_all_pairs(results, tasks, folder), *ranking.against_time(folder), *others]
    findings = leader(ranking)
    findings += choices(results, ranking.methods) if findings else []
    return Section(f"Experiment {experiment}", _introduction(ranking), findings, items)


def _introduction(ranking: Ranking) -> str:
    metric = METRICS[ranking.metric]
    aim = "tuned for and ranked by" if ranking.tasks[0].metric else "ranked by"
    return (
        f"{count(len(ranking.methods), 'method')} on the same splits of "
        f"{count(len(ranking.tasks), 'data set')}, {aim} {metric.label}, the {metric.name} "
        f"({metric.better} is better)."
    )
