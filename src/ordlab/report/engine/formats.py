"""Tables as CSV, Markdown and LaTeX, in which any text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from math import isnan

from ordlab.data.tables.output.csv_text import defuse
from ordlab.report.engine.items import Cell, Header, Number, Table

SHORT_NOTE = "not the full protocol"

LATEX_SYMBOLS = {
    **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
    **{symbol: f"{{{symbol}}}" for symbol in "[]*`'-,"},  # no options, no ligatures
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "δ": r"$\delta$",
    "…": r"\dots{}",
}
LATEX_ACCENTED = re.compile("[a-zA-Z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327\u0328]")

# Inside a document both commands raise the same error, which is how the file can tell.
LATEX_OPENING = r"""% Compiles alone, or by \input with booktabs, graphicx and longtable.
\ifx\documentclass\usepackage\def\finishtable{}\else
\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{booktabs,graphicx,longtable}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\pagestyle{empty}\def\finishtable{\end{document}}
\begin{document}\fi"""
LATEX_PAGE_ROWS = 32
LATEX_LINE_CHARACTERS = 45


def csv_text(rows: Iterable[Iterable[str | float]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_csv_field, row) for row in rows)
    return output.getvalue()


def _csv_field(value: str | float) -> str:
    if not isinstance(value, str):
        return "" if isnan(value) else f"{value:.6g}" if value % 1 else f"{value:.0f}"
    return str(defuse(value.replace("\r", " ")))


def to_csv(table: Table, note: str) -> str:
    """A number's spread, verdict and remark each get a column of their own."""
    columns: list[list[str | float]] = []
    for header, cells in zip(table.headers, zip(*table.cells, strict=True), strict=True):
        name = table.in_csv.get(_flat(header), _flat(header))
        numbers = [cell if isinstance(cell, Number) else Number() for cell in cells]
        columns.append([name, *(cell if isinstance(cell, str) else cell.value for cell in cells)])
        if any(number.spread_text for number in numbers):
            columns.append([f"{name} spread", *(number.spread for number in numbers)])
        for part in ("verdict", "remark"):
            if any(texts := [getattr(number, part) for number in numbers]):
                columns.append([f"{name} {part}", *texts])
    if note:
        columns.append(["note", *[SHORT_NOTE] * len(table.rows)])
    return csv_text(zip(*columns, strict=True))


def to_markdown(table: Table, note: str) -> str:
    lines = [
        [escape_markdown(_flat(header)) for header in table.headers],
        ["--:" if numeric else ":--" for numeric in table.numeric],
        *([_inline(cell, escape_markdown, "**{}**", "*{}*") for cell in r] for r in table.cells),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    heading = f"**{escape_markdown(table.title)}.** {escape_markdown(table.caption)}"
    return "\n\n".join([heading, grid, *([escape_markdown(note)] if note else [])]) + "\n"


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#!])", r"\\\1", " ".join(text.split()))


def to_latex(table: Table, note: str) -> str:
    header = [r"\toprule", *_latex_groups(table), _latex_row(table.names), r"\midrule"]
    body = [*map(_latex_row, table.cells), r"\bottomrule"]
    layout = "".join(map(_latex_column, zip(*table.cells, strict=True)))
    if _latex_lines(table) > LATEX_PAGE_ROWS:
        opening = rf"{{\scriptsize\setlength\tabcolsep{{3pt}}\begin{{longtable}}{{{layout}}}"
        grid = [opening, *header, r"\endhead", *body, r"\end{longtable}}"]
    else:
        fit = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
        opening = rf"\begin{{center}}\small{fit}{{\begin{{tabular}}{{{layout}}}"
        grid = [opening, *header, *body, r"\end{tabular}}\end{center}"]
    caption = escape_latex(f"{table.caption} {note}")
    heading = rf"\par\noindent\textbf{{{escape_latex(table.title)}.}} {caption}\par\nopagebreak"
    return "\n".join([LATEX_OPENING, heading, *grid, r"\finishtable", ""])


def _latex_lines(table: Table) -> int:
    """Rows of sentences wrap. A table with a word too long to wrap is scaled to one page."""
    texts = [[cell for cell in row if isinstance(cell, str)] for row in table.cells]
    words = [word for row in texts for text in row for word in text.split()]
    if any(len(word) > LATEX_LINE_CHARACTERS for word in words):
        return len(texts)
    return sum(1 + max(map(len, row), default=0) // LATEX_LINE_CHARACTERS for row in texts)


def _latex_column(cells: tuple[Cell, ...]) -> str:
    if numbers := [cell for cell in cells if isinstance(cell, Number)]:
        return "l" if any(number.verdict or number.remark for number in numbers) else "r"
    texts = list(map(str, cells))
    breaks = all(len(word) <= LATEX_LINE_CHARACTERS for text in texts for word in text.split())
    return r"p{0.3\linewidth}" if breaks and max(map(len, texts)) > LATEX_LINE_CHARACTERS else "l"


def _latex_groups(table: Table) -> list[str]:
    names, rules, start = [], "", 1
    for group, span in table.groups:
        names.append(rf"\multicolumn{{{span}}}{{c}}{{{escape_latex(group)}}}")
        rules += rf"\cmidrule(lr){{{start}-{start + span - 1}}}" if group else ""
        start += span
    return [" & ".join(names) + r" \\", rules] if names else []


def _latex_row(cells: Iterable[Cell]) -> str:
    texts = (_inline(cell, escape_latex, r"\textbf{{{}}}", r"\textit{{{}}}") for cell in cells)
    return " & ".join(texts) + r" \\"


def escape_latex(text: str) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", " ".join(text.split()))))


def _latex_character(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so those are spelt as code points."""
    if character in LATEX_SYMBOLS:
        return LATEX_SYMBOLS[character]
    accented = LATEX_ACCENTED.fullmatch(unicodedata.normalize("NFD", character))
    latin = character <= "ÿ" or character in "ŁłŒœĐđ€" or (accented and character <= "ž")
    return character if latin and character.isprintable() else f"{{[U+{ord(character):04X}]}}"


def _flat(header: Header) -> str:
    return header if isinstance(header, str) else " ".join(header)


def _inline(cell: Cell, escape: Callable[[str], str], bold: str, italic: str) -> str:
    if isinstance(cell, str):
        return escape(cell)
    figure = escape(" ± ".join(filter(None, [cell.text, cell.spread_text])))
    figure = ["{}", bold, italic][cell.place].format(figure)
    aside = escape("; ".join(filter(None, [cell.verdict, cell.remark])))
    return f"{figure} ({aside})" if figure and aside else figure or aside
