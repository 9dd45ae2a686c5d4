"""The warnings that open a page about a user's table."""

from collections.abc import Iterable

from ordlab.analysis.cautions.caution import PREFIX, Caution
from ordlab.report.items import Finding, Section


def cautions_section(cautions: Iterable[Caution], notes: Iterable[str] = ()) -> Section:
    """`notes` are those from reading the table, of which some may be warnings too."""
    findings = [Finding(caution.statement, "caution", caution.advice) for caution in cautions]
    findings += [
        Finding(note.removeprefix(PREFIX), "caution", "")
        for note in notes
        if note.startswith(PREFIX)
    ]
    return Section("Warnings: read these first", findings=findings)
