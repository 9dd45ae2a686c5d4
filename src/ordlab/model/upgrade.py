"""Bringing a model of an earlier file format up to date."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from ordlab.data.encode import Encoder
from ordlab.data.tables.cells import key, match
from ordlab.data.tables.inference.grades import cuts_between
from ordlab.data.tables.record import ColumnRecord, Schema

_NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?)"
_BIN = re.compile(rf"{_NUMBER}(?: to {_NUMBER})?")


def upgrade_model(attributes: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a `Model` as they are today.

    Format 1 had no records, only the units and the options --missing and --numeric. It did not
    keep the decimal mark, so a number that depends on it is checked against the column's size.
    """
    if "schema" in attributes:
        return attributes
    kept = dict(attributes)
    units, options = kept.pop("units"), kept.pop("options")
    missing = [key(code) for code in options.get("missing", ())]
    columns = _columns(kept["encoder"], units, missing, options.get("numeric", ()))
    return kept | {"schema": Schema(columns, _target(kept["target"], kept["grades"], missing))}


def _columns(
    encoder: Encoder, units: dict[str, str], missing: list[str], numeric: list[Any]
) -> list[ColumnRecord]:
    slices, records = encoder.slices, []
    lenient = set(match(numeric, list(slices)))
    for position, column in enumerate(encoder.columns):
        if column.levels is not None:
            own = [code for code in missing if code not in map(key, column.levels)]
            records.append(
                ColumnRecord(column.name, "categories", missing=own, levels=column.levels)
            )
            continue
        at = slices[column.name].start
        power = math.log10(math.hypot(encoder.mean[at], encoder.scale[at]))
        record = ColumnRecord(
            column.name, "numbers", missing=missing, unit=units.get(column.name, "")
        )
        magnitudes = round(power - 1.5, 1), round(power + 0.5, 1)
        records.append(replace(record, magnitudes=magnitudes, is_lenient=position in lenient))
    return records


def _target(name: str, grades: list[str], missing: list[str]) -> ColumnRecord:
    """The bounds of bins were kept only in their names, such as "25 to 87.5"."""
    record = ColumnRecord(name, "categories", missing=missing, levels=grades, is_ordered=True)
    bins = [found for grade in grades if (found := _BIN.fullmatch(grade))]
    if len(bins) < len(grades) or not any(found[2] for found in bins):
        return record
    lows, highs = np.array([(found[1], found[2] or found[1]) for found in bins], dtype=float).T
    if (np.diff(lows) <= 0).any():
        return record
    return replace(record, kind="numbers", cuts=cuts_between(lows, highs))
