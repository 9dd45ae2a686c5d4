"""What the Snakefile does before its rules: find its config, wait for its turn, and plan."""

import os
from collections.abc import Callable
from pathlib import Path

from ordlab.catalogue.entries import WORKFLOW_VARIABLE, Config
from ordlab.pipeline.cache import evidence
from ordlab.pipeline.cache.sources import PACKAGE, SOURCES_VARIABLE, sources_checksum
from ordlab.pipeline.plan.index import Plan


def use_workflow_in(root: Path, warn: Callable[[str], None]) -> None:
    """Make the config beside the Snakefile the one that counts, here and in every job."""
    if (root / "config").is_dir():
        os.environ[WORKFLOW_VARIABLE] = str(root.resolve())
    installed = os.environ[SOURCES_VARIABLE] = sources_checksum(PACKAGE)
    own = root / "src" / "ordlab"
    if own.is_dir() and sources_checksum(own) != installed:
        warn(
            f"Warning: the code in {own} differs from the installed ordlab in {PACKAGE}, which is "
            "the one that runs. Install with `pip install -e .` for your edits to count."
        )


def make_plan(config: Config, leads: bool, dry: bool) -> Plan:
    """The plan, without the results of the method that `rerun` names.

    A cluster's jobs read the Snakefile again. Only the process that `leads` them discards anything.
    """
    plan = Plan(config)
    if "rerun" not in config or not leads:
        return plan
    discarded = plan.results_of(config["rerun"])
    if not dry:
        for folder in discarded:
            evidence.discard(folder)
    return Plan(config, discarded)
