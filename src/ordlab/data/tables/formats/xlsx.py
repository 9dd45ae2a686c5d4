"""Looking over a sheet of an xlsx file before the library loads it.

The library holds the whole rectangle around a sheet's cells in memory, so one comment in a far
corner would end the process. It also cannot tell a blank from a formula without a result.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ordlab.data.tables import limits
from ordlab.data.tables.cells import UNCALCULATED
from ordlab.data.tables.formats.grid import HEAD

BLOCK = 2**22

# A rectangle may have this many blank cells, besides three for each filled one.
SPARE_CELLS = 1_000_000

# Zeros that stand in for results come in runs of this length, on average, between true results.
LONG_RUN = 10

_CALCULATE_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_TAG = rb"(?:\w+:)?"
_CELL = re.compile(rb"""<%bc\s(?:[^>]*?\s)?r=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>""" % _TAG)
_FORMULA = re.compile(
    rb"""(<(%b)c\b[^>]*(?<!/)>)\s*<\2f\b[^>]*(?:/>|>[^<]*</\2f>)\s*"""
    rb"""(?:<\2v\s*/>|<\2v>([^<]*)</\2v>)?\s*</\2c>""" % _TAG
)


# A workbook with one rewritten sheet. If its empty rows and columns were removed, the original
# numbers and letters of the others.
Copy = tuple[io.BytesIO, list[int], list[str]]


def rewritten_sheet(path: Path, title: str, limited: bool) -> Copy | None:
    """Check the limits. Return a copy if the library cannot load the sheet as it is."""
    with zipfile.ZipFile(path) as archive:
        book = next((name for name in _parts(archive) if name.endswith("workbook.xml")), None)
        if book is None:  # an ods file
            return None
        part = _part_of(archive, book, title)
        n_cells, letters, last_line, results = _survey(archive, part, limited)
        # Some programs store 0 for a formula, and ask the spreadsheet to calculate on opening.
        is_pending = _CALCULATE_ON_LOAD.search(archive.read(_parts(archive)[book]))
        false_zeros = {at for at in results if is_pending and _has_placeholders(results[at])}
        area = last_line * max(map(_column_number, letters), default=0)
        is_scattered = area > 4 * n_cells + SPARE_CELLS
        if not (is_scattered or false_zeros or any(b"?" in each for each in results.values())):
            return None
        sheet = _FORMULA.sub(lambda cell: _marked(cell, false_zeros), archive.read(part))
        if not is_scattered:
            return _repacked(archive, part, sheet), [], []
        lines = sorted({int(cell[2]) for cell in _CELL.finditer(sheet)})
        limits.check_sheet(len(lines) * len(letters))
        columns = sorted(letters, key=_column_number)
        content = _repacked(archive, part, _compacted(sheet, lines, columns))
        return content, lines, [letter.decode() for letter in columns]


def column_letters(position: int) -> str:
    """A for 0, and AA for 26."""
    before = column_letters(position // 26 - 1) if position >= 26 else ""
    return before + chr(ord("A") + position % 26)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each member of the archive, by its `_path`."""
    return {_path(name): name for name in archive.namelist()}


def _path(name: str) -> str:
    """As spreadsheets compare names: in any letter case, and with either slash."""
    return name.replace("\\", "/").lower()


def _part_of(archive: zipfile.ZipFile, book: str, title: str) -> str:
    parts = _parts(archive)
    sheets = ElementTree.fromstring(archive.read(parts[book])).iterfind(".//{*}sheet")
    sheet = {sheet.get("name"): sheet for sheet in sheets}[title]
    (link,) = (value for name, value in sheet.items() if name.endswith("}id"))
    folder = book.removesuffix("workbook.xml")
    links = ElementTree.fromstring(archive.read(parts[f"{folder}_rels/workbook.xml.rels"]))
    target = {found.get("Id"): _path(found.attrib["Target"]) for found in links}[link]
    return parts[target[1:] if target.startswith("/") else folder + target]


def _blocks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """The sheet's XML in pieces that cut no cell in two."""
    rest = b""
    with archive.open(part) as file:
        while block := file.read(BLOCK):
            whole, end, rest = (rest + block).rpartition(b"row>")
            if not end and len(rest) > 4 * BLOCK:  # nothing but empty rows
                rest = rest[-BLOCK:]
            yield whole + end
    yield rest


def _survey(
    archive: zipfile.ZipFile, part: str, limited: bool
) -> tuple[int, set[bytes], int, dict[bytes, bytearray]]:
    """The number of cells, the columns in use, the last line, and each column's `_result`s."""
    letters: set[bytes] = set()
    results: dict[bytes, bytearray] = defaultdict(bytearray)
    n_rows = n_cells = last_line = 0
    for block in _blocks(archive, part):
        n_rows += block.count(b"</row>") + block.count(b":row>")
        n_cells += block.count(b"</c>") + block.count(b":c>")
        limits.check_sheet(n_cells)
        if limited:
            limits.check_size(n_rows - HEAD)
        if cells := _CELL.findall(block):
            letters.update(letter for letter, _ in cells)
            last_line = max(last_line, *map(int, {line for _, line in cells}))
        if b"f>" in block or b"<f " in block:
            for formula in _FORMULA.finditer(block):
                results[_column_of(formula)] += _result(formula)
    return n_cells, letters, last_line, results


def _result(formula: re.Match[bytes]) -> bytes:
    """One letter: 0 or 1 for that result, x for another, and ? for none."""
    if b'"str"' in formula[1]:  # text, which may be empty
        return b"x"
    return formula[3] if formula[3] in (b"0", b"1") else b"x" if formula[3] else b"?"


def _has_placeholders(results: bytearray) -> bool:
    """Whether a column's zeros are no results, though its heading, total or first rows have one."""
    if b"x" not in results and results.count(b"1") > 1:  # a 0/1 indicator
        return False
    n_zeros, n_runs = results.count(b"0"), len(re.findall(b"0+", results))
    return n_zeros >= max(LONG_RUN * min(n_runs, len(results) - n_zeros), 1)


def _column_of(formula: re.Match[bytes]) -> bytes:
    return cell[1] if (cell := _CELL.match(formula[1])) else b""


def _marked(formula: re.Match[bytes], false_zeros: set[bytes]) -> bytes:
    result = _result(formula)
    if result != b"?" and (result != b"0" or _column_of(formula) not in false_zeros):
        return formula[0]
    start = re.sub(rb"""\st=["']\w+["']""", b"", formula[1])[:-1]
    tag, text = formula[2], UNCALCULATED.encode()
    return b'%b t="str"><%bv>%b</%bv></%bc>' % (start, tag, text, tag, tag)


def _compacted(sheet: bytes, lines: list[int], columns: list[bytes]) -> bytes:
    """The sheet without its empty rows and columns."""
    new_line = {line: at for at, line in enumerate(lines, 1)}
    new_letters = {letter: column_letters(at).encode() for at, letter in enumerate(columns)}

    def moved(cell: re.Match[bytes]) -> bytes:
        place = b"%b%d" % (new_letters[cell[1]], new_line[int(cell[2])])
        return sheet[cell.start() : cell.start(1)] + place + sheet[cell.end(2) : cell.end()]

    return _CELL.sub(moved, sheet)


def _repacked(archive: zipfile.ZipFile, part: str, sheet: bytes) -> io.BytesIO:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        copy.writestr(part, sheet)
        for path, name in _parts(archive).items():
            if name != part and path.endswith((".xml", ".rels")) and "/worksheets/" not in path:
                copy.writestr(name, archive.read(name))
    content.seek(0)
    return content
