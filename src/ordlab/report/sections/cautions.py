"""The warnings that open a page about a user's table."""

from collections.abc import Iterable

from ordlab.analysis.cautions.caution import PREFIX, Caution
from ordlab.report.items import Finding, Section
from ordlab.report.wording import count


def cautions_section(
    cautions: Iterable[Caution], notes: Iterable[str] = (), suffix: str = ""
) -> Section:
    """`notes` are those from reading the table, of which some may be warnings too."""
    findings = [Finding(caution.statement, "caution", caution.advice) for caution in cautions]
    if read := [note.removeprefix(PREFIX) for note in notes if note.startswith(PREFIX)]:
        statement = f"Reading the table gave {count(len(read), 'warning')}."
        findings.append(Finding(statement, "caution", " ".join(read)))
    return Section(f"Warnings{suffix}", findings=findings)
