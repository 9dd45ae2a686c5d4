"""Reading new rows into the columns that a model was trained on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ordlab.core.arrays import Array, Floats
from ordlab.data.encode import Column, Encoder
from ordlab.data.tables.cells import counted, listing, match, missing_keys, nearest, quote
from ordlab.data.tables.load import Schema
from ordlab.data.tables.numbers import DecimalMarks, read_numbers
from ordlab.data.tables.reader import Options
from ordlab.data.tables.table import RawColumn, Table
from ordlab.errors import InputError

# So many standard deviations from the training mean suggest another unit or decimal mark.
FAR = 20

# Values are cut off here, or methods that compute in single precision could overflow.
FARTHEST = 1e6

UNSEEN = "is a category that training did not see, and counts as missing"
NOT_A_NUMBER = "is not a number, and counts as missing"
NO_INPUT = "has no value that the model can use, so its prediction means nothing"
FAR_OUT = "is far outside the training values"


@dataclass
class _Oddity:
    first: str
    n_rows: int = 0


class Aligner:
    """Encodes a table chunk by chunk, and remembers what to warn about."""

    def __init__(
        self, schema: Schema, encoder: Encoder, given: Options, usual_mark: str | None
    ) -> None:
        options = given | {
            name: [*schema["options"].get(name, []), *given.get(name, [])]
            for name in ("missing", "numeric")
        }
        self._encoder, self._units, self._options = encoder, schema["units"], options
        self._missing = missing_keys(options.get("missing", ()))
        self._marks = DecimalMarks(options.get("decimal"), usual_mark)
        self._oddities: dict[tuple[str, str], _Oddity] = {}
        self._slices = encoder.slices
        self.n_missing = 0

    def read(self, table: Table) -> pd.DataFrame:
        columns = self._encoder.columns
        raw = dict(zip(self._slices, map(table.column, self._locate(table)), strict=True))
        self._marks.observe(raw[column.name] for column in columns if column.levels is None)
        lenient = match(self._options.get("numeric", ()), list(raw))
        inputs = pd.DataFrame(
            {
                column.name: self._numbers(column, raw[column.name], at in lenient)
                if column.levels is None
                else self._categories(column.levels, raw[column.name])
                for at, column in enumerate(columns)
            }
        )
        is_missing = inputs.isna().to_numpy()
        self.n_missing += int(is_missing.sum())
        if len(blank := np.flatnonzero(is_missing.all(axis=1))):
            first = _Oddity(f"{table.line_word} {table.lines[blank[0]]}")
            self._oddities.setdefault(("", NO_INPUT), first).n_rows += len(blank)
        return inputs

    def warnings(self) -> list[str]:
        return [
            f"{oddity.first} {remark} ({counted(oddity.n_rows, 'such row')})."
            for (_, remark), oddity in self._oddities.items()
        ]

    def _locate(self, table: Table) -> list[int]:
        needed = list(self._slices)
        owners = match(table.names, needed)
        found = {
            name: [at for at in table.positions(name) if owners[at] == index]
            for index, name in enumerate(needed)
        }
        if absent := [name for name, positions in found.items() if not positions]:
            spare = [name for name, owner in zip(table.names, owners, strict=True) if owner < 0]
            raise InputError(
                f"The table lacks {counted(len(absent), 'column')} that the model needs: "
                f"{listing(absent, 30)}.{_renaming_advice(absent, spare)}{table.header_advice()}"
            )
        return [table.only(positions) for positions in found.values()]

    def _numbers(self, column: Column, raw: RawColumn, lenient: bool) -> Floats:
        unit = self._units.get(column.name)
        numbers = read_numbers(raw, self._marks.of(raw), self._missing, unit)
        if numbers.is_text.any() and not lenient:
            raise InputError(
                f"{raw.first(numbers.is_text)} is not a number{f' in {unit}' if unit else ''}, as "
                "it was in training. Mend it, name the column in --numeric (such cells count as "
                "missing) or the value in --missing, or leave it out with --skip-lines."
            )
        self._notice(raw, numbers.is_text, NOT_A_NUMBER)
        if numbers.unit and unit is None:
            remark = f"is read as a number in {quote(numbers.unit)}; training named no unit"
            self._notice(raw, ~np.isnan(numbers.values), remark)
        at = self._slices[column.name].start
        distance = np.abs(numbers.values - self._encoder.mean[at]) / self._encoder.scale[at]
        self._notice(raw, distance > FAR, FAR_OUT)
        return numbers.values[raw.codes]

    def _categories(self, levels: list[str], raw: RawColumn) -> pd.Categorical:
        codes = np.array(match(raw.distinct, levels), dtype=np.int64)
        self._notice(raw, (codes < 0) & ~raw.among(self._missing), UNSEEN)
        return pd.Categorical.from_codes(codes[raw.codes], levels)

    def _notice(self, raw: RawColumn, flagged: Array, remark: str) -> None:
        if flagged.any():
            oddity = self._oddities.setdefault((raw.name, remark), _Oddity(raw.first(flagged)))
            oddity.n_rows += int(raw.counts[flagged].sum())


def _renaming_advice(absent: Iterable[str], spare: list[str]) -> str:
    pairs = ((name, nearest(name, spare)) for name in absent)
    return next(
        (f" If {quote(near)} is {quote(name)}, rename it." for name, near in pairs if near), ""
    )
