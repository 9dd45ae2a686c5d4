"""From a study to files: its tables, its figures and the pages that show them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap
from pathlib import Path

import yaml

from ordlab.core.files import scratch_folder
from ordlab.errors import InputError
from ordlab.metrics import METRICS
from ordlab.report.contents import contents, sections
from ordlab.report.engine import formats
from ordlab.report.engine.folder import write_files
from ordlab.report.engine.items import Item, Manuscript, Section, Table
from ordlab.report.engine.page import page_texts, save_figures, save_tables
from ordlab.report.papers import kernel, lvq
from ordlab.report.papers.front import pages
from ordlab.report.papers.judged import printed_for, protocol_note, verdict_on
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Study

SUMMARY_COLUMNS = (
    *("experiment", "dataset", "method", "metric", "mean", "sd", "splits"),
    *("published_mean", "published_sd", "verdict"),
    *("published_sd_kind", "quoted_from", "failed_splits", "note"),
)


def write_tables(study: Study, folder: Path) -> None:
    """Write summary.csv, and each table in every format."""
    results = Results(study)
    write_files(folder, {"summary.csv": formats.csv_text(_summary(results)).encode()})
    _save_tables(results, contents(results), folder)


def _save_tables(results: Results, sections: list[Section], folder: Path) -> None:
    study = results.study
    entries = study.provenance.get("methods", {})
    labels = {results.label(name): entry.get("latex") for name, entry in entries.items()}
    labels |= {task.label: task.latex for task in study.tasks if task.latex}
    manuscript = Manuscript({text: tex for text, tex in labels.items() if tex}, **study.tabular)
    tables: list[Item] = [
        replace(item, manuscript=manuscript)
        for section in sections
        for item in section.items
        if isinstance(item, Table)
    ]
    save_tables([Section("", items=tables)], folder, protocol_note(study).replace("`", ""))


def write_figures(study: Study, folder: Path) -> None:
    """Write each figure as PNG and PDF."""
    save_figures(contents(Results(study)), folder)


def one_file(study: Study, name: str) -> bytes:
    """One figure or table, by its path within a report, as the whole report would have it."""
    results, path = Results(study), name.partition(".")[0]
    if study.tasks:
        every = contents(results) if path == "overview" else sections(results)
    else:
        every = [Section("Schematics", items=[lvq.correct_classes(), *kernel.schematics(results)])]
    chosen = [replace(each, items=[i for i in each.items if i.path == path]) for each in every]
    with scratch_folder() as folder:
        _save_tables(results, chosen, folder)
        save_figures(chosen, folder)
        if not (folder / name).is_file():
            raise InputError(f"The study {study.name} has no {name}.")
        return (folder / name).read_bytes()


def write_pages(study: Study, tables_folder: Path, figures_folder: Path) -> dict[str, str]:
    """Each page's text by its file name, given the folders of the tables and the figures."""
    return page_texts(
        pages(study),
        contents(Results(study)),
        tables_folder,
        figures_folder,
        note=protocol_note(study),
        config=yaml.safe_dump(study.provenance["config"], default_flow_style=None, width=120),
        data_files=["summary.csv"],
    )


def _summary(results: Results) -> Iterator[tuple[str | float, ...]]:
    yield SUMMARY_COLUMNS
    note = formats.short_note(protocol_note(results.study))
    cells = (
        (task, method, metric)
        for task in results.study.tasks
        for method in task.fits
        for metric in METRICS
        if task.metric or metric not in ("amae", "max_mae")
    )
    for result in filter(None, starmap(results.get, cells)):
        task, ours, printed = result.task, result.estimate, printed_for(result)
        yield (
            *(task.experiment, task.dataset, result.method, result.metric),
            *(ours.mean, ours.sd, ours.n),
            *((printed.mean, printed.spread) if printed else ("", "")),
            verdict_on(result),
            *((printed.spread_kind, printed.quoted_from) if printed else ("", "")),
            result.failures,
            note,
        )
