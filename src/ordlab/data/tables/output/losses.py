"""Saying what the input declares and the output's format cannot hold in the same way."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ordlab.data.tables.cells import listing
from ordlab.data.tables.output.column import Column, MissingLetter
from ordlab.messages import Message, note, warning

_SUFFIXES = {"SPSS": ".sav", "Stata": ".dta"}


class Losses:
    def __init__(self, suffix: str) -> None:
        self._suffix = suffix
        self._columns: dict[str, Column] = {}
        self._missing_codes: dict[str, set[Any]] = defaultdict(set)  # those that occur

    def add(self, columns: list[Column]) -> None:
        for column in columns:
            if column.is_variable and _SUFFIXES.get(column.origin) != self._suffix:
                self._columns[column.name] = column
                values = column.stored if self._suffix in _SUFFIXES.values() else column.shown()
                self._missing_codes[column.name].update(
                    filter(column.is_declared_missing, set(values))
                )

    def notes(self) -> list[Message]:
        names: dict[Message, list[str]] = defaultdict(list)
        for name, column in self._columns.items():
            for message in self._messages(column, self._missing_codes[name]):
                names[message].append(name)
        return [
            replace(message, statement=message.statement.format(listing(found, 6)))
            for message, found in names.items()
        ]

    def _messages(self, column: Column, codes: set[Any]) -> Iterator[Message]:
        are_letters = any(type(code) is MissingLetter for code in codes)
        if codes and self._suffix == ".sav":
            yield note("The missing values such as .a in {} became negative codes, with labels.")
        elif 0 < len(codes) <= 26 and self._suffix == ".dta" and not column.is_text:
            yield note("The missing codes in {} became .a, .b and so on, with labels.")
        elif are_letters and self._suffix == ".parquet":
            yield warning(
                "Parquet has one kind of missing value, so those such as .a in {} are null."
            )
        elif codes and not are_letters:
            yield warning(
                "The missing codes in {} are written as values: this format cannot declare them.",
                "Leave them out of any calculation, or write a .sav file.",
            )
        labelled = [code for code in column.value_labels if not column.is_declared_missing(code)]
        if self._suffix == ".dta" and any(column.is_text or code % 1 for code in labelled):
            yield warning(
                "Stata labels only whole numbers, so other values in {} lost their labels."
            )
