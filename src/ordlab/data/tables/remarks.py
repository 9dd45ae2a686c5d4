"""Remarks on single columns, folded so that a wide table does not bury the one that matters."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ordlab.data.tables.cells import listing

WARNING = "Warning: "


class Remark(NamedTuple):
    topic: str  # of several remarks on one topic, only the first is spelt out
    column: str
    text: str


def folded(remarks: Iterable[Remark]) -> list[str]:
    by_topic: dict[str, list[Remark]] = defaultdict(list)
    for remark in remarks:
        by_topic[remark.topic].append(remark)
    return [
        first.text + (f" Likewise in {listing((at.column for at in rest), 6)}." if rest else "")
        for first, *rest in by_topic.values()
    ]


def warnings_last(notes: list[str]) -> list[str]:
    return sorted(notes, key=lambda note: note.startswith(WARNING))
