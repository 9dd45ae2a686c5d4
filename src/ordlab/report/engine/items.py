"""What a report is made of. All text is plain: each format escapes it for itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from math import isnan, nan
from typing import TYPE_CHECKING

from ordlab.report.statistics import LEVEL, TIE_DIGITS

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


@dataclass(frozen=True)
class Number:
    """A numeric cell. Without a value it shows only its remark."""

    value: float = nan
    spread: float = nan
    style: str = ".3f"
    remark: str = ""
    verdict: str = ""
    place: int = 0  # 1 is set in bold, 2 in italics
    printed: bool = False  # from a paper, not ours
    is_marked: bool = False  # significantly worse than the best, which only a bare tabular shows

    @property
    def text(self) -> str:
        return "" if isnan(self.value) else format(self.value, self.style)

    @property
    def spread_text(self) -> str:
        return "" if isnan(self.spread) else format(self.spread, self.style.lstrip("+"))


Cell = Number | str
Header = str | tuple[str, str]  # a name, or a group and a name within it
Row = dict[Header, Cell]


# Follows the name of a method whose scores come from a reference report.
REUSED = " (reused)"


@dataclass(frozen=True)
class Manuscript:
    """How a study wants its bare tabulars."""

    labels: dict[str, str] = field(default_factory=dict)  # the LaTeX that replaces a plain name
    spread: bool = True  # whether a number is followed by its ±
    marks: bool = False  # whether differences are tested and marked


@dataclass(frozen=True)
class Table:
    """`path` has no suffix. A row may lack some of the columns."""

    path: str
    title: str
    caption: str
    rows: list[Row]
    folded: bool = False  # closed on the page until it is asked for
    # Headings that the CSV file spells otherwise, since programs look its columns up by name.
    in_csv: dict[str, str] = field(default_factory=dict)
    # For the bare tabular alone: columns to leave out, and rows to add below a rule.
    minor: tuple[Header, ...] = ()
    footer: list[Row] = field(default_factory=list)
    manuscript: Manuscript = field(default_factory=Manuscript)

    @property
    def headers(self) -> list[Header]:
        """All columns. One that only a later row has goes after its neighbour in that row."""
        headers: list[Header] = []
        for row in self.rows:
            position = 0
            for header in row:
                if header not in headers:
                    headers.insert(position, header)
                position = headers.index(header) + 1
        return headers

    @property
    def cells(self) -> list[list[Cell]]:
        headers = self.headers
        return [[row.get(header, "") for header in headers] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        columns = zip(*self.cells, strict=True)
        return [any(isinstance(cell, Number) for cell in column) for column in columns]

    @property
    def names(self) -> list[str]:
        """Each column's name within its group."""
        return [header if isinstance(header, str) else header[1] for header in self.headers]

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper row of the header, as names and spans. Empty if no column is in a group."""
        spans: list[tuple[str, int]] = []
        for header in self.headers:
            group = "" if isinstance(header, str) else header[0]
            width = spans.pop()[1] if spans and spans[-1][0] == group else 0
            spans.append((group, width + 1))
        return spans if any(group for group, _ in spans) else []


@dataclass(frozen=True)
class Figure:
    """`draw` runs only when the figure is written. `size` is in inches."""

    path: str
    title: str
    caption: str
    draw: Callable[["Canvas"], None]
    size: tuple[float, float]


Item = Table | Figure


@dataclass(frozen=True)
class Finding:
    """A statement, what the data say to it in a word or two, and the figures behind that."""

    statement: str
    status: str
    evidence: str


@dataclass(frozen=True)
class Brief:
    """What index.html says of another page, in a few lines."""

    page: str
    title: str
    introduction: str
    findings: list[Finding]
    conclusion: str


@dataclass(frozen=True)
class Page:
    """`name` has no suffix. `terms` are defined at the top, each by the rest of its sentence."""

    name: str
    title: str
    introduction: str = ""
    terms: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    title: str
    introduction: str = ""
    findings: list[Finding] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    page: str = "index"  # which is also where it goes in a report without that page
    briefs: list[Brief] = field(default_factory=list)  # shown beside its figure


def whole(value: float, printed: bool = False) -> Number:
    return Number(value, style=".0f", printed=printed)


def p_cell(p: float, bold: bool = True) -> Number:
    """Three decimals, or two digits of a smaller value. Bold if it is significant."""
    return Number(p, style=".1e" if 0 < p < 0.001 else ".3f", place=int(bold and p < LEVEL))


def mark_best(slots: Iterable[tuple[Row, Header]], places: int = 1, highest: bool = False) -> None:
    """Mark the best numbers in `slots`. Ours and the published ones are ranked separately."""
    filled = [
        (row, header, cell)
        for row, header in slots
        if isinstance(cell := row.get(header), Number) and not isnan(cell.value)
    ]
    for printed in (False, True):
        side = [slot for slot in filled if slot[2].printed == printed]
        values = sorted({round(cell.value, TIE_DIGITS) for *_, cell in side}, reverse=highest)
        for row, header, cell in side:
            place = values.index(round(cell.value, TIE_DIGITS)) + 1
            if place <= places and len(side) > 1:
                row[header] = replace(cell, place=place)


def mark_best_in_row(row: Row) -> Row:
    mark_best((row, header) for header in row)
    return row
