"""Excel workbooks: choosing the sheet, and streaming its rows."""

import datetime
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ordlab.data.tables.cells import Cell, listing, match, quote, suggestion, to_cell
from ordlab.data.tables.decoding import FORMATS
from ordlab.data.tables.source import Record, Source, head_of, names_found
from ordlab.errors import InputError

# openpyxl has no error of its own for a broken file. XML parsers raise SyntaxError.
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, LookupError, ValueError, TypeError, SyntaxError)


@contextmanager
def open_workbook(path: Path, sheet: Cell | None, expected: Collection[str]) -> Iterator[Source]:
    import openpyxl  # takes a third of a second, which text files need not pay

    with path.open("rb") as file, warnings.catch_warnings():
        # Its warnings are about styles and other parts that would be lost on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except DAMAGE:
            raise InputError(f"{path.name} is damaged, or no xlsx workbook. {FORMATS}") from None
        with closing(book):
            chosen = _likeliest(book, expected) if sheet is None else _named(book, sheet)
            yield Source(_records(chosen), notes=[f"sheet {quote(chosen.title)}"], is_grid=True)


def _named(book: Any, name: Cell) -> Any:
    titles = [sheet.title for sheet in book.worksheets]
    (position,) = match([name], titles)
    if position < 0:
        raise InputError(
            f"There is no sheet {quote(name)}.{suggestion(name, titles)} "
            f"--sheet takes one of {listing(titles)}."
        )
    return book.worksheets[position]


def _likeliest(book: Any, expected: Collection[str]) -> Any:
    """The one visible sheet with the expected columns. If none has any, the fullest."""
    heads = {
        sheet: head_of(_records(sheet))
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    if not heads:
        raise InputError("The workbook has no visible sheet. Name one with --sheet.")
    found = {sheet: max(names_found(head, expected), default=0) for sheet, head in heads.items()}
    best = [sheet for sheet in heads if found[sheet] == max(found.values())]
    if len(best) > 1 and found[best[0]]:
        titles = listing(sheet.title for sheet in best)
        raise InputError(f"The sheets {titles} could each be the table. Choose one with --sheet.")
    return max(best, key=lambda sheet: sum(len(cells) for _, cells in heads[sheet]))


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [_cell(value) for value in values]
    except DAMAGE:
        raise InputError(f"The sheet {quote(sheet.title)} is damaged. {FORMATS}") from None


def _cell(value: Any) -> Cell:
    is_day = isinstance(value, datetime.datetime) and value.time() == datetime.time()
    return to_cell(value.date() if is_day else value)
