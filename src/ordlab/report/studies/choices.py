"""How the methods' grids and defaults were chosen, to stand beside the claims that it bears on."""

from collections import defaultdict
from functools import cache

from ordlab.catalogue.entries import Config, default_config
from ordlab.report.engine.items import Finding
from ordlab.report.engine.wording import listing
from ordlab.report.studies.results import Results

UNSTATED = "the config does not say how these settings were chosen."
CHANGED = "this run's config changes the shipped settings, and does not say how it chose them."


@cache
def shipped() -> Config:
    return default_config()


def choices(results: Results, methods: list[str]) -> list[Finding]:
    """One finding, from the key `chosen` of each method's entry."""
    entries = results.study.provenance.get("methods", {})
    by_sentence = defaultdict(list)
    for method in methods:
        if sentence := _sentence(entries.get(method, {}), shipped()["methods"].get(method)):
            by_sentence[sentence].append(results.label(method))
    if not by_sentence:
        return []
    evidence = " ".join(f"{listing(labels)}: {text}" for text, labels in by_sentence.items())
    return [Finding("How the grids and defaults behind this were chosen.", "settings", evidence)]


def _sentence(entry: Config, original: Config | None) -> str:
    if not entry:
        return ""
    if original is None or entry.get("chosen") != original.get("chosen"):
        return str(entry.get("chosen", UNSTATED))
    # An entry that a user changed keeps the shipped sentence, which is then no longer true.
    is_changed = entry | {"label": ""} != original | {"label": ""}
    return CHANGED if is_changed else str(entry.get("chosen", ""))
