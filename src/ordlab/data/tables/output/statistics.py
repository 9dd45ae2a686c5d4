"""Writing SPSS and Stata files, with labels, missing codes and dates as each program holds them."""

import os
import re
from collections import defaultdict
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import pandas as pd

from ordlab.data.tables.output.column import Column, MissingLetter, as_text, whole
from ordlab.data.tables.output.stored_times import time_writer
from ordlab.data.tables.output.typed import Spool
from ordlab.errors import InputError

_RESERVED = {
    "SPSS": "(?i:all|and|by|eq|[gl][et]|ne|not|or|to|with)",
    "Stata": r"byte|double|float|if|int?|long|str[lL\d]+|using|with",
}
_VALID_NAME = {"SPSS": r"[^\W\d_]([\w.@#$]{0,62}[\w@#$])?", "Stata": r"[^\W\d]\w{0,31}"}

# The bytes of a variable's label, and of a value's.
_LABEL_BYTES = {"SPSS": (255, 120), "Stata": (320, 32_000)}

_END_OF_DTA = b"</stata_dta>"


def write_statistics(path: Path, spool: Spool) -> None:
    import pyreadstat

    program = "SPSS" if path.suffix.lower() == ".sav" else "Stata"
    parts = zip(*spool.chunks(), strict=True)
    columns = [_joined(spool, *pair, program) for pair in zip(parts, spool.types, strict=True)]
    if program == "SPSS":
        columns = [_for_spss(_times_as_numbers(column, program)) for column in columns]
    else:  # recoded first, or an early date could fall into a range of missing codes
        columns = [_times_as_numbers(_for_stata(column), program) for column in columns]
    names = _variable_names(columns, program)
    frame = pd.DataFrame(dict(zip(names, map(_series, columns), strict=True)))
    write: Any = pyreadstat.write_sav if program == "SPSS" else pyreadstat.write_dta
    try:
        write(frame, path, **_declarations(names, columns, program))
        _check_is_whole(path, program, len(frame))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        _raise_if_full(path)
        raise InputError(f"The output could not be written as {path.suffix}: {error}.") from error


def _check_is_whole(path: Path, program: str, n_rows: int) -> None:
    """pyreadstat reports no failed write, so only reading the file shows one."""
    import pyreadstat

    _raise_if_full(path)
    read: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    last, _ = read(path, row_offset=n_rows - 1, disable_datetime_conversion=True)
    with path.open("rb") as file:
        file.seek(-len(_END_OF_DTA), os.SEEK_END)
        if len(last) != 1 or (program == "Stata" and file.read() != _END_OF_DTA):
            raise pyreadstat.ReadstatError("its end is missing")


def _raise_if_full(path: Path) -> None:
    """Have the system say so, if the file ends where it does for lack of room."""
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        file.write(b"\0")
        os.ftruncate(file.fileno(), size)


def _joined(spool: Spool, parts: tuple[Column, ...], kind: Any, program: str) -> Column:
    """The whole column. Only one that stays in its program keeps its display format."""
    column = parts[0]
    if column.origin == program:
        return replace(column, stored=[value for part in parts for value in part.stored])
    if column.is_variable:
        values = [value for part in parts for value in part.values()]
        return replace(column, stored=values, display_format="")
    values = [value for part in parts for value in spool.typed(part, kind)]
    return replace(column, stored=values, is_text=kind is str)


def _times_as_numbers(column: Column, program: str) -> Column:
    display_format, as_number = time_writer(program, set(map(type, column.stored)))
    if not display_format:
        return column
    return replace(
        column, stored=list(map(as_number, column.stored)), display_format=display_format
    )


def _for_spss(column: Column) -> Column:
    """SPSS has no missing values such as .a, so each becomes a code below all the values."""
    values = {*column.stored, *column.value_labels} - {None}
    if not (letters := sorted(value for value in values if type(value) is MissingLetter)):
        return column
    largest = max(map(abs, values - set(letters)), default=0)
    first = -(10 ** len(str(int(largest)))) - 1
    recoded = _recoded(column, {letter: first - at for at, letter in enumerate(letters)})
    return replace(recoded, missing_ranges=[(first - len(letters) + 1, first)])


def _for_stata(column: Column) -> Column:
    """Stata's missing codes are .a to .z, and it labels only those and whole numbers."""
    if column.is_text:
        return replace(column, value_labels={}, missing_ranges=())
    codes = set(filter(column.is_declared_missing, {*column.stored, *column.value_labels}))
    if column.origin != "Stata" and len(codes) <= len(ascii_lowercase):
        letters = (MissingLetter(f".{letter}") for letter in ascii_lowercase)
        column = _recoded(column, dict(zip(sorted(codes), letters, strict=False)))
    labels = {
        whole(code): label
        for code, label in column.value_labels.items()
        if type(code) is MissingLetter or (code % 1 == 0 and abs(code) < 2**31 - 27)
    }
    return replace(column, value_labels=labels, missing_ranges=())


def _recoded(column: Column, new_codes: dict[Any, Any]) -> Column:
    """A code that had no label gets its old spelling as one."""
    labels = {code: as_text(whole(code)) for code in new_codes} | column.value_labels
    return replace(
        column,
        stored=[new_codes.get(value, value) for value in column.stored],
        value_labels={new_codes.get(code, code): label for code, label in labels.items()},
    )


def _series(column: Column) -> Any:
    if column.is_text:
        return pd.Series([value or "" for value in column.stored], dtype=object)
    if not _letters(column):
        return pd.Series(column.stored, dtype=float)
    values = [v if v is None else v[1] if isinstance(v, str) else float(v) for v in column.stored]
    return pd.Series(values, dtype=object)


def _letters(column: Column) -> list[str]:
    values = {*column.stored, *column.value_labels}
    return sorted(value[1] for value in values if type(value) is MissingLetter)


def _declarations(names: list[str], columns: list[Column], program: str) -> dict[str, Any]:
    """The keywords for pyreadstat. A column without a label has its full name as one."""
    declared: dict[str, dict[str, Any]] = defaultdict(dict)
    label_bytes, value_label_bytes = _LABEL_BYTES[program]
    for name, column in zip(names, columns, strict=True):
        if column.is_variable:
            label = column.label or (column.name if name != column.name else "")
        else:
            label = (name == column.name and column.label) or column.name
        declared["column_labels"][name] = _cut(label, label_bytes) or None
        if column.value_labels:
            declared["variable_value_labels"][name] = {
                code[1] if type(code) is MissingLetter else code: _cut(text, value_label_bytes)
                for code, text in column.value_labels.items()
            }
        if column.display_format and not column.is_text:
            declared["variable_format"][name] = column.display_format
        if letters := _letters(column):
            declared["missing_user_values"][name] = letters
        if column.missing_ranges:
            ranges = [{"lo": low, "hi": high} for low, high in column.missing_ranges]
            declared["missing_ranges"][name] = ranges
        if program == "SPSS":
            declared["variable_measure"][name] = column.measure
    return declared


def _cut(text: str, n_bytes: int) -> str:
    return text.encode()[:n_bytes].decode(errors="ignore")


def _variable_names(columns: list[Column], program: str) -> list[str]:
    """A variable keeps its name if the program allows it. Other names become short and ASCII."""
    names: dict[str, str] = {}  # by what tells them apart, which in SPSS is not their case
    for at, column in enumerate(columns, 1):
        name = column.name
        is_allowed = re.fullmatch(_VALID_NAME[program], name) and not _is_reserved(name, program)
        if not (column.is_variable and is_allowed):
            name = re.sub(r"\W", "_", name, flags=re.ASCII)[:26].rstrip("_")
            if not name[:1].isalpha() or _is_reserved(name.lower(), *_RESERVED):
                name = f"v{name}"
        fold = str if column.origin == program == "Stata" else str.lower
        choices = chain([name], (f"{name[:26]}_{number}" for number in count(at)))
        name = next(choice for choice in choices if fold(choice) not in names)
        names[fold(name)] = name
    return list(names.values())


def _is_reserved(name: str, *programs: str) -> bool:
    return any(re.fullmatch(_RESERVED[program], name) for program in programs)
