# The plan, and the functions through which the rules read it.
#
# An artefact's name ends in a hash of everything that affects it (see ordlab.pipeline.plan). The
# rules say which kinds of artefact a job reads, and the plan knows their names.

import gc
import os
import re
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

from ordlab.catalogue.validation import load_config
from ordlab.errors import InputError
from ordlab.pipeline import launch_server
from ordlab.pipeline.cache.dependencies import is_environment_file
from ordlab.pipeline.cache.status import ENVIRONMENT_VARIABLE
from ordlab.pipeline.plan import folder, resources as needs, start
from ordlab.pipeline.plan.excerpts import FIGURE_SUFFIXES, TABLE_SUFFIXES
from ordlab.report.engine.folder import is_foreign
from ordlab.report.papers.pages import linked_pages

# Garbage collection would scan Snakemake's own objects again and again, for over a second in all.
gc.freeze()

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs" / "ordlab.yaml")
# `workflow.dryrun` is not yet set while the Snakefile is read.
IS_DRY = workflow.output_settings.dryrun
USES_CONDA = any(
    method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
)


def warn(message):
    if workflow.is_main_process:
        logger.warning(message, extra={"for_the_user": True})


@contextmanager
def plain_errors():
    """Stop with the message alone. Snakemake would bury it in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"error: {error}")


with plain_errors():
    start.use_workflow_in(ROOT, warn)
    config = load_config(config)
    if workflow.is_main_process:
        lock = None if IS_DRY else folder.acquire_lock(warn)
        folder.write_timestamp()
    plan = start.make_plan(config, workflow.is_main_process, IS_DRY)

# The studies that this run was asked for, and whose reports were out of date when it began.
outdated = set()

# The methods that name their own environment or resources. Each gets a training rule of its own.
OWN_NEEDS = {
    name: entry
    for name, entry in config["methods"].items()
    if entry.keys() & {"conda", "resources"}
}
for name, entry in OWN_NEEDS.items():
    if "conda" in entry and not USES_CONDA:
        warn(f"Warning: without `--sdm conda`, {name} runs outside its conda environment.")


wildcard_constraints:
    name=r"[^/]+-[0-9a-f]{12}",
    block=r"\d+-\d+",


# Inputs


def cached(role):
    """The artefacts that a job reads in one role. Each name is a cache key, so age is ignored."""

    def files(wildcards):
        block = wildcards.get("block")
        paths = plan.inputs(wildcards.name, role, block)
        if plan.is_finished(wildcards.name, block):
            # Otherwise Snakemake would rerun it if a missing input were built for another job.
            paths = [path for path in paths if Path(path).exists()]
        return [ancient(path) for path in paths]

    return files


def latest(role):
    """Like `cached`, but age counts, so the job reruns when a failed fit has been retried."""
    return lambda wildcards: plan.inputs(wildcards.name, role)


def if_it_failed(wildcards):
    """A block that holds a failure is tried again by every run."""
    output = plan.output(wildcards.name, wildcards.block)
    return folder.rerun_trigger(
        output.exists() and not plan.is_finished(wildcards.name, wildcards.block)
    )


def every_download(wildcards):
    plan.add(downloads := plan.downloads())
    return sorted({str(artefact.path) for artefact in downloads})


# A study's report. Snakemake calls these functions only for the studies that a run needs.


def report_files(study_name):
    return [plan.studies[study_name].directory / name for name in ("index.html", "summary.csv")]


def linked_reports(study_name):
    """The pages behind index.html. Links do not work within `--report`, so it lists each one."""
    study = plan.studies[study_name]
    pages = [study.directory / f"{page}.html" for page in linked_pages(study.entry["experiments"])]
    return [report(page, caption="../captions/linked.rst", category=study_name) for page in pages]


@plain_errors()
def planned(study_name):
    plan.add([plan.studies[study_name].page])
    return plan.studies[study_name]


def part_of_page(study_name, role):
    return lambda wildcards: plan.inputs(planned(study_name).page.name, role)


def if_report_is_outdated(study_name):
    def trigger(wildcards):
        if not planned(study_name).is_current():
            outdated.add(study_name)
        return folder.rerun_trigger(study_name in outdated)

    return trigger


def page_spec(study_name):
    return lambda wildcards, input: planned(study_name).page.spec_text


def report_stamp(study_name):
    return lambda wildcards: str(planned(study_name).stamp)


# One figure or table, asked for by its path


def report_file_pattern(suffixes):
    folders = {study.directory.as_posix() for study in plan.studies.values()}
    starts = "|".join("" if path == "." else re.escape(f"{path}/") for path in sorted(folders))
    return rf"(?:{starts})(?!(?:.*/)?(?:summary|splits|per-split/\w+)\.csv$).+\.(?:{'|'.join(suffixes)})"


def study_and_file(wildcards):
    path = Path(wildcards.file)
    holders = [study for study in plan.studies.values() if path.is_relative_to(study.directory)]
    study = max(holders, key=lambda study: len(study.directory.parts))
    return study, path.relative_to(study.directory).as_posix()


@plain_errors()
def scores_shown(wildcards):
    study, file = study_and_file(wildcards)
    if is_foreign(study.directory, file):
        raise InputError(f"{wildcards.file} is in the way, and no report wrote it. Move it.")
    artefact = study.one_file(file)
    plan.add([artefact])
    return artefact.inputs["scores"][0].path


@plain_errors()
def if_file_is_outdated(wildcards):
    study, file = study_and_file(wildcards)
    return folder.rerun_trigger(not study.has_current(file))


def file_spec(wildcards, input):
    study, file = study_and_file(wildcards)
    return study.one_file(file).spec_text


def file_stamp(wildcards, input):
    study, file = study_and_file(wildcards)
    return str(study.stamp_of(file))


# Params. Snakemake does not track a param whose function takes `input`, so these rerun nothing.


def spec(wildcards, input):
    return plan[wildcards.name].spec_text


def source(wildcards, input):
    """A table is not an input of its rule, since Snakemake reads `{a}` in a path as a wildcard."""
    return plan[wildcards.name].source


def step(wildcards, input):
    python = shlex.quote(sys.executable)
    if USES_CONDA:
        python = (
            f"PYTHONPATH={shlex.quote(folder.import_path())} "
            f'{ENVIRONMENT_VARIABLE}="$CONDA_PREFIX" "$CONDA_PREFIX/bin/python"'
        )
    return f"{python} -m ordlab.pipeline.steps"


def training_step(wildcards, input):
    """A command's environment need not hold Python, so its job takes the one that runs here."""
    if plan[wildcards.name].spec["recipe"].keys() >= {"command", "conda"}:
        return f"{shlex.quote(sys.executable)} -m ordlab.pipeline.steps"
    return step(wildcards, input)


def estimator_or_command(wildcards, input):
    return plan[wildcards.name].spec["step"]


# A method's own environment and resources


def fits_of(methods):
    """The pattern of the names of these methods' fits."""
    datasets, methods = ("|".join(map(re.escape, names)) for names in (config["datasets"], methods))
    return rf"(?:{datasets})-(?:{methods})-[0-9a-f]{{12}}"


def fits_of_all_but(methods):
    return rf"(?!{fits_of(methods)}[/-])[^/]+-[0-9a-f]{{12}}"


def environment_of(entry):
    """A file is found from the working folder, as every other path of a config is."""
    named = entry.get("conda", ENVIRONMENT)
    return str(Path(named).absolute()) if is_environment_file(named) else named


def resources_of(entry):
    return {"mem_mb": memory_needed, "runtime": minutes_needed} | entry.get("resources", {})


# Resources


def threads_needed(wildcards):
    return needs.threads(plan[wildcards.name].rows)


def memory_needed(wildcards, attempt):
    return needs.megabytes(plan[wildcards.name].rows, attempt)


def minutes_needed(wildcards, attempt):
    return needs.minutes(plan[wildcards.name].rows, wildcards.block, attempt)


# The start and the end of a run


def load_libraries_once():
    if not (USES_CONDA or workflow.non_local_exec):
        launch_server.start()


def announce_reports():
    for name in sorted(outdated):
        if plan.studies[name].is_current():
            print(f"\nReport: {plan.studies[name].directory / 'index.html'}", file=sys.stderr)
            print(config["studies"][name].get("note", ""), file=sys.stderr)
