"""Writing xlsx and ods workbooks, in which each cell has a type of its own."""

import datetime
import io
import re
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ordlab.data.tables.output.column import Column, as_text
from ordlab.data.tables.output.typed import Spool, as_number
from ordlab.errors import InputError

SHEET_ROWS = 1_048_575  # below the header
CELL_CHARACTERS = 32_767

# Excel has no earlier date right, and shows no negative duration.
_FIRST_DAY = datetime.date(1900, 3, 1)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_XLSX_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def write_xlsx(path: Path, spool: Spool) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # Zipped in memory, since xlsxwriter does not close a file that it fails to write.
    content = io.BytesIO()
    book = Workbook(content, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _XLSX_FORMATS.items()}
    sheet = book.add_worksheet("predictions")
    for at, kind in enumerate(spool.types):
        if kind in formats:  # or Excel would show ### for lack of room
            sheet.set_column(at, at, len(_XLSX_FORMATS[kind]) + 2)
    for line, row in enumerate(_rows(spool)):
        for at, cell in enumerate(row):
            if isinstance(cell, str):  # `write` would make a formula of =1+1
                sheet.write_string(line, at, cell)
            elif _is_beyond_excel(cell):
                sheet.write_string(line, at, as_text(cell))
            elif cell is not None:
                sheet.write(line, at, cell, formats.get(type(cell)))
    try:
        book.close()
    except FileCreateError as error:
        (cause,) = error.args  # an OSError
        traceback.clear_frames(cause.__traceback__)  # closes the archive, while that is possible
        raise cause from None
    path.write_bytes(content.getbuffer())


def _is_beyond_excel(cell: Any) -> bool:
    if isinstance(cell, datetime.date):
        return cell.toordinal() < _FIRST_DAY.toordinal()
    return isinstance(cell, datetime.timedelta) and cell < datetime.timedelta()


def write_ods(path: Path, spool: Spool) -> None:
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.teletype import addTextToElement
    from odf.text import P

    book, sheet = OpenDocumentSpreadsheet(), Table(name="predictions")
    for row in _rows(spool):
        sheet.addElement(line := TableRow())
        for cell in row:
            line.addElement(element := TableCell(**_ods_value(cell)))
            if cell is not None:
                element.addElement(paragraph := P())
                addTextToElement(paragraph, as_text(cell))
    book.spreadsheet.addElement(sheet)
    book.write(content := io.BytesIO())
    path.write_bytes(content.getbuffer())


def _ods_value(cell: Any) -> dict[str, Any]:
    match cell:
        case None:
            return {}
        case str():
            return {"valuetype": "string", "stringvalue": cell}
        case bool():
            return {"valuetype": "boolean", "booleanvalue": str(cell).lower()}
        case datetime.date():
            return {"valuetype": "date", "datevalue": cell.isoformat()}
        case datetime.time() | datetime.timedelta():
            period = re.sub(r"(-?)(.+):(.+):(.+)", r"\1PT\2H\3M\4S", as_text(cell))
            return {"valuetype": "time", "timevalue": period}
    return {"valuetype": "float", "value": cell}


def _rows(spool: Spool) -> Iterator[list[Any]]:
    """The header and the rows, as a sheet can hold them."""
    yield [_sheet_text(column.name) for column in spool.columns]
    types = spool.types
    for chunk in spool.chunks():
        columns = [_cells(spool, column, kind) for column, kind in zip(chunk, types, strict=True)]
        for row in zip(*columns, strict=True):
            yield [_sheet_text(cell) if isinstance(cell, str) else cell for cell in row]


def _cells(spool: Spool, column: Column, kind: Any) -> list[Any]:
    if column.origin != "text":
        return list(map(as_number, column.shown()))
    # A word such as NA can stay among the numbers here.
    pairs = zip(spool.typed(column, kind), column.stored, strict=True)
    return [(text or None) if cell is None else cell for cell, text in pairs]


def _sheet_text(text: str) -> str:
    if len(text) > CELL_CHARACTERS:
        raise InputError(
            f"A cell of a sheet holds {CELL_CHARACTERS:,} characters, but one here has "
            f"{len(text):,}. Write a .csv or .parquet file."
        )
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)
