"""The warnings that open a page about a user's table."""

from collections.abc import Iterable

from ordlab.messages import Message
from ordlab.report.engine.items import Finding, Section


def warnings_section(messages: Iterable[Message], suffix: str = "") -> Section:
    findings = [Finding(each.statement, "caution", each.advice) for each in messages if each.warns]
    return Section(f"Warnings{suffix}", findings=findings)
