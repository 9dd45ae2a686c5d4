# The plan, and the functions through which the rules read it.
#
# An artefact's name ends in a hash of all that decides its content (see ordlab.pipeline.plan), so one that
# exists is never out of date. That is why inputs are `ancient`: file times say nothing here.

import json
import os
import shlex
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

from ordlab.catalogue.entries import source_of
from ordlab.errors import InputError
from ordlab.pipeline.plan import folder, resources as needs
from ordlab.catalogue.validation import load_config
from ordlab.pipeline.plan.index import Plan

ROOT = Path(workflow.basedir)
ENVIRONMENT = str(ROOT / "envs" / "ordlab.yaml")
USES_CONDA = any(
    method.name == "CONDA" for method in workflow.deployment_settings.deployment_method
)

RUN = "{params.python} -m ordlab.pipeline.steps {params.spec:q}"
TO_LOG = "> {log:q} 2>&1"
STEP = f"{RUN} {{output:q}} --threads={{threads}} {TO_LOG}"
STEP_WITH_SOURCE = f"{RUN} {{output:q}} --source={{params.source:q}} {TO_LOG}"

try:
    config = load_config(config)
    if workflow.is_main_process and not workflow.dryrun:
        turn = folder.wait_for_turn()
    plan = Plan(config)
except InputError as error:
    raise WorkflowError(str(error)) from None

outdated = {name for name, study in plan.studies.items() if not study.stamp.exists()}


wildcard_constraints:
    name=r"[^/]+-[0-9a-f]{12}",
    block=r"\d+-\d+",


def sources(wildcards):
    return [ancient(path) for path in plan.inputs(wildcards.name, wildcards.get("block"))]


def study_sources(wildcards):
    return plan.study_inputs(wildcards.name)


def report_sources(study_name):
    """Asked for by a file's name, a report under another key must still look too old."""
    renewal = [folder.LOCK] if study_name in outdated and folder.LOCK.exists() else []
    return lambda wildcards: [*plan.study_inputs(plan.studies[study_name].report.name), *renewal]


def report_files(study_name):
    """Snakemake restores only what is asked for, so the stamp alone would not do."""
    study = plan.studies[study_name]
    return [study.stamp, study.directory / "index.html", study.directory / "summary.csv"]


def report_folder(wildcards, input):
    return str(Path(input[0]).parent)


def spec(wildcards):
    return plan[wildcards.name].spec_text


# Snakemake does not track params that take `input`, and these three may change freely.
def python(wildcards, input):
    if USES_CONDA:
        return f'PYTHONPATH={shlex.quote(folder.import_path())} "$CONDA_PREFIX/bin/python"'
    return shlex.quote(sys.executable)


def download_source(wildcards, input):
    dataset = plan[wildcards.name].label
    return json.dumps({"dataset": dataset, **source_of(config, dataset)})


def table_path(wildcards, input):
    return plan[wildcards.name].file or "published"


def threads_needed(wildcards):
    return needs.threads(plan[wildcards.name].rows)


def memory_needed(wildcards, attempt):
    return needs.megabytes(plan[wildcards.name].rows, attempt)


def minutes_needed(wildcards, attempt):
    return needs.minutes(plan[wildcards.name].rows, wildcards.block, attempt)


def say_what_was_rendered():
    for name in sorted(outdated):
        if plan.studies[name].stamp.exists():
            print(f"\nReport: {plan.studies[name].directory / 'index.html'}", file=sys.stderr)
            print(config["studies"][name].get("note", ""), file=sys.stderr)
