"""Workbooks (xlsx, xls and ods): choosing the sheet, and handing on its rows."""

import datetime
import zipfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ordlab.data.tables.cells import Cell, listing, match, quote, suggestion, to_cell
from ordlab.data.tables.formats.damage import explaining_damage
from ordlab.data.tables.formats.grid import Grid, Record, head_of, names_found
from ordlab.data.tables.formats.xlsx import column_letters, rewritten_sheet
from ordlab.errors import InputError
from ordlab.messages import option

DAMAGED = "is not an xlsx, xls or ods workbook, is damaged, or needs a password"


@dataclass(frozen=True)
class _Sheet:
    path: Path
    cells: CalamineSheet
    lines: Sequence[int]  # empty if no row was removed
    letters: Sequence[str]

    def records(self) -> Iterator[Record]:
        if self.cells.start is None:
            return
        with explaining_damage(f"{self.path.name} {DAMAGED}"):
            for line, values in zip(self.lines or count(1), self.cells.iter_rows(), strict=False):
                if values.count("") < len(values):
                    margin: list[Cell] = [""] * (len(self.letters) - len(values))
                    cells = [cell if type(cell) is str else _cell(cell) for cell in values]
                    yield line, margin + cells

    def stored_rows(self) -> Iterator[tuple[int, list[Any]]]:
        for line, values in zip(self.lines or count(1), self.cells.iter_rows(), strict=False):
            yield line, [*[""] * (len(self.letters) - len(values)), *values]


def read_workbook(path: Path, title: Cell | None, expected: Collection[str], limited: bool) -> Grid:
    with explaining_damage(f"{path.name} {DAMAGED}"):
        _check_is_no_archive(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if title is None:
            titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        else:
            titles = [_named(title, [sheet.name for sheet in sheets])]
        sheet = _likeliest(path, book, titles, expected, limited)
    form = [f"sheet {quote(sheet.cells.name)}"]
    return Grid(sheet.records(), form, letters=sheet.letters, sheet_rows=sheet.stored_rows())


def count_sheets(path: Path) -> int:
    with explaining_damage(f"{path.name} {DAMAGED}"), path.open("rb") as file:
        return len(CalamineWorkbook.from_filelike(file).sheet_names)


def _check_is_no_archive(path: Path) -> None:
    """Survey tools hand out their exports zipped."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
        if not any(name.endswith(".xml") for name in names):
            raise InputError(f"{path.name} is an archive of {listing(names, 3)}. Unpack it first.")


def _named(title: Cell, titles: list[str]) -> str:
    (position,) = match([title], titles)
    if position < 0:
        raise InputError(
            f"There is no sheet {quote(title)}.{suggestion(title, titles)} "
            f"The sheets are {listing(titles)}."
        )
    return titles[position]


def _likeliest(
    path: Path, book: CalamineWorkbook, titles: list[str], expected: Collection[str], limited: bool
) -> _Sheet:
    """The one sheet with the expected columns. If none has any, the fullest."""
    best = None
    refusal = InputError(f"The workbook has no visible sheet. Name one with {option('sheet')}.")
    merits: dict[str, tuple[int, int]] = {}
    for title in titles:
        try:
            sheet = _load(path, book, title, limited)
        except InputError as error:  # a sheet beyond the limits matters only if it is the table
            refusal = error
            continue
        head = head_of(sheet.records())
        size = sum(len(cells) - cells.count("") for _, cells in head)
        merits[title] = max(names_found(head, expected), default=0), size
        if merits[title] == max(merits.values()):
            best = sheet
    most = max((found for found, _ in merits.values()), default=0)
    if best is None or (not most and len(merits) < len(titles)):
        raise refusal
    if most and len(tied := [title for title in merits if merits[title][0] == most]) > 1:
        raise InputError(
            f"The sheets {listing(tied)} could each be the table. Choose one with "
            f"{option('sheet')}."
        )
    return best


def _load(path: Path, book: CalamineWorkbook, title: str, limited: bool) -> _Sheet:
    copy = rewritten_sheet(path, title, limited) if zipfile.is_zipfile(path) else None
    content, lines, letters = copy or (None, [], [])
    cells = (CalamineWorkbook.from_filelike(content) if content else book).get_sheet_by_name(title)
    width = cells.end[1] + 1 if cells.end else 0
    return _Sheet(path, cells, lines, letters[:width] or list(map(column_letters, range(width))))


def _cell(value: Any) -> Cell:
    if type(value) is float and abs(value) < 1e15:
        return int(value) if value.is_integer() else value
    is_day = isinstance(value, datetime.datetime) and value.time() == datetime.time()
    return to_cell(value.date() if is_day else value)
