"""Tables as CSV, Markdown, LaTeX and a bare tabular, in which any text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import isnan

from ordlab.data.tables.output.csv_text import defuse
from ordlab.report.engine.items import REUSED, Cell, Header, Manuscript, Number, Table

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

# The star takes no room, so that the numbers stay aligned. A comment says what each sign means.
STAR, DAGGER = r"\rlap{$^*$}", r"$^\dagger$"
TABULAR_SIGNS = {
    STAR: "Star: worse than the best by the corrected resampled t-test, with Holm's correction.",
    DAGGER: "Dagger: reused from a reference report, and not fitted in this run.",
}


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
        columns.append(["note", *[short_note(note)] * len(table.rows)])
    return csv_text(zip(*columns, strict=True))


def short_note(note: str) -> str:
    """A study's note, as every row of a CSV file repeats it."""
    return "not the full protocol" if "full protocol" in note else " ".join(note.split())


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
    header = [
        r"\toprule",
        *_latex_groups(table, escape_latex),
        _latex_row(table.names),
        r"\midrule",
    ]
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


def to_tabular(table: Table, note: str) -> str:
    """A bare `tabular` for a manuscript: no verdict, remark or caption, and no scaling."""
    rows = [
        {header: _bare(cell) for header, cell in row.items() if header not in table.minor}
        for row in table.rows + table.footer
    ]
    whole, typeset = replace(table, rows=rows), partial(_typeset, manuscript=table.manuscript)
    names = " & ".join(map(typeset, whole.names)) + r" \\"
    lines = [" & ".join(map(typeset, row)) + r" \\" for row in whole.cells]
    body, footer = lines[: len(table.rows)], lines[len(table.rows) :]
    layout = "".join(map(_latex_column, zip(*whole.cells, strict=True)))
    grid = [
        *(rf"\begin{{tabular}}{{{layout}}}", r"\toprule", *_latex_groups(whole, typeset), names),
        *(r"\midrule", *body, *([r"\midrule", *footer] if footer else [])),
        *(r"\bottomrule", r"\end{tabular}%"),
    ]
    used = [meaning for sign, meaning in TABULAR_SIGNS.items() if any(sign in row for row in grid)]
    comments = [f"% {text}" for text in [*used, escape_latex(note)] if text]
    return "\n".join([*grid, *comments, ""])


def _bare(cell: Cell) -> Cell:
    return cell if isinstance(cell, str) else replace(cell, verdict="", remark="")


def _typeset(cell: Cell, manuscript: Manuscript) -> str:
    if isinstance(cell, str):
        return _typeset_name(cell, manuscript.labels)
    if not cell.text:
        return "--"
    figure = ["{}", r"\textbf{{{}}}", r"\textit{{{}}}"][cell.place].format(_figure(cell.text))
    if manuscript.spread and cell.spread_text:
        figure += rf"{{\scriptsize$\,\pm\,${_figure(cell.spread_text)}}}"
    return figure + STAR * cell.is_marked


def _figure(text: str) -> str:
    """With a true minus sign, and a power of ten in place of the e."""
    digits, power, exponent = text.partition("e")
    if power and exponent.lstrip("+-").isdigit():
        return rf"{_figure(digits)}$\times10^{{{int(exponent)}}}$"
    return text.replace("%", r"\%").replace("-", "$-$").replace("inf", r"$\infty$")


def _typeset_name(text: str, labels: dict[str, str]) -> str:
    if text in labels:
        return labels[text]
    if text.endswith(REUSED):
        return _typeset_name(text.removesuffix(REUSED), labels) + DAGGER
    if " - " in text:  # a difference between two methods
        return " -- ".join(_typeset_name(part, labels) for part in text.split(" - "))
    return escape_latex(text)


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


def _latex_groups(table: Table, escape: Callable[[str], str]) -> list[str]:
    names, rules, start = [], "", 1
    for group, span in table.groups:
        names.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(group)}}}")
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
