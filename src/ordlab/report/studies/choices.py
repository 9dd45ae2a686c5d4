"""How the methods' grids and defaults were chosen, to stand beside the claims that it bears on."""

from collections import defaultdict
from functools import cache

from ordlab.catalogue.entries import Config, default_config, settings_of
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
    # A shipped method's sentence is about the published data sets that it was developed on.
    if not any("origin" in task.source for task in results.study.tasks):
        methods = [method for method in methods if not is_as_shipped(results, method)]
    by_sentence = defaultdict(list)
    for method in methods:
        if sentence := _sentence(entries.get(method, {}), shipped()["methods"].get(method)):
            by_sentence[sentence].append(results.label(method))
    if not by_sentence:
        return []
    evidence = " ".join(f"{listing(labels)}: {text}" for text, labels in by_sentence.items())
    return [Finding("How the grids and defaults behind this were chosen.", "settings", evidence)]


def is_as_shipped(results: Results, method: str) -> bool:
    entry = results.study.provenance.get("methods", {}).get(method, {})
    original = shipped()["methods"].get(method)
    return original is not None and _is_unchanged(entry, original)


def _is_unchanged(entry: Config, original: Config) -> bool:
    return settings_of(entry) == settings_of(original) and entry.get("chosen") == original.get(
        "chosen"
    )


def _sentence(entry: Config, original: Config | None) -> str:
    if not entry:
        return ""
    if original is None or entry.get("chosen") != original.get("chosen"):
        return str(entry.get("chosen", UNSTATED))
    # An entry that a user changed keeps the shipped sentence, which is then no longer true.
    return str(entry.get("chosen", "")) if _is_unchanged(entry, original) else CHANGED
