"""What the Snakefile does before its rules: find its config and make the plan."""

import os
from collections.abc import Callable
from pathlib import Path

from ordlab.catalogue.entries import WORKFLOW_VARIABLE, Config
from ordlab.pipeline.cache import status
from ordlab.pipeline.cache.sources import PACKAGE, SOURCES_VARIABLE, sources_checksum
from ordlab.pipeline.plan.index import Plan


def use_workflow_in(root: Path, warn: Callable[[str], None]) -> None:
    """Use the config beside the Snakefile, both in this process and in every job."""
    if (root / "config").is_dir():
        os.environ[WORKFLOW_VARIABLE] = str(root.resolve())
    installed = os.environ[SOURCES_VARIABLE] = sources_checksum(PACKAGE)
    own = root / "src" / "ordlab"
    if own.is_dir() and sources_checksum(own) != installed:
        warn(
            f"Warning: the code in {own} differs from the installed ordlab in {PACKAGE}, which is "
            "the one that runs. Install with `pip install -e .` to run your edits."
        )


def make_plan(config: Config, is_main: bool, dry_run: bool) -> Plan:
    """The plan, without the results of the method that `rerun` names.

    A cluster's jobs read the Snakefile again. Only the main process discards results.
    """
    plan = Plan(config)
    if "rerun" not in config or not is_main:
        return plan
    discarded = plan.results_of(config["rerun"])
    if not dry_run:
        for folder in discarded:
            status.discard(folder)
    return Plan(config, discarded)
