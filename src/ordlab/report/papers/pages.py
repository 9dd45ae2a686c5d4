"""The pages that a report has beside index.html. The workflow asks too, so this imports little."""

from collections.abc import Mapping
from typing import Any

NUMBERS, AUDIT, PROVENANCE = "numbers", "audit", "provenance"


def follows_paper(experiment: str, protocol: str, metric: str | None) -> bool:
    """Both papers tune for the MAE, so their numbers say nothing about another metric's."""
    return experiment == protocol and protocol in ("lvq", "kernel") and metric in (None, "mae")


def linked_pages(experiments: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Their names, without a suffix. A study that follows no paper has none."""
    papers = [
        paper
        for paper in ("lvq", "kernel")
        if (own := experiments.get(paper))
        and follows_paper(paper, own.get("protocol", ""), own.get("metric"))
    ]
    is_audited = any("variant" in experiment for experiment in experiments.values())
    return [*papers, NUMBERS, *[AUDIT] * is_audited, PROVENANCE] if papers else []
