"""The typical case of each grade, and of each prototype, in the table's units."""

from typing import Any

import numpy as np
import pandas as pd

from ordlab.analysis.typical import FEWEST_MEASURED, FEWEST_PEOPLE
from ordlab.data.dataset import Dataset
from ordlab.data.texts import is_text
from ordlab.report.engine.items import Row, Table
from ordlab.report.engine.wording import count

Case = dict[str, Any]


def case_tables(
    data: Dataset, label: str, folder: str, cases: dict[str, list[Case]], columns: list[str]
) -> list[Table]:
    people = "rows" if data.groups is None else "groups"
    key = (
        "A number is a median, with the quartiles in brackets; a category is the "
        "commonest, with its share. Only measured values count, and n says how many where some "
        f"are missing. A case needs {FEWEST_PEOPLE} {people}, and a value {FEWEST_MEASURED}."
    )
    if len(columns) < data.inputs.shape[1]:
        key += f" These are the {len(columns)} most important columns."
    sizes = np.bincount(data.once().ranks, minlength=len(data.grades))
    by_grade = [case for case in cases["grades"] if sizes[case["rank"]]]
    headers = [("Grade", data.grades[case["rank"]]) for case in by_grade]
    texts = {"(rows described)": [_size(case, int(sizes[case["rank"]])) for case in by_grade]}
    if any("values" in case for case in by_grade):
        texts |= {name: [_text(case, data.inputs[name]) for case in by_grade] for name in columns}
    typical: list[Row] = [
        {"Column": name, **dict(zip(headers, line, strict=True))} for name, line in texts.items()
    ]
    caption = (
        f"{label} gives a row the grade of the nearest prototype. These are the table's rows that "
        "it classifies correctly, as trained on the first split, so they are the clearer cases of "
        f"each grade. {key}"
    )
    tables = [Table(f"{folder}/typical-cases", "A typical case of each grade", caption, typical)]
    shown = [case for case in cases["prototypes"] if "values" in case]
    if shown:
        shown.sort(key=lambda case: (case["rank"], -case["rows"]))
        rows = [_prototype_row(data, case, columns) for case in shown]
        caption = f"The rows of its own grade to which each prototype is the nearest. {key}"
        if n_hidden := len(cases["prototypes"]) - len(shown):
            caption += f" Left out for having too few rows: {count(n_hidden, 'prototype')}."
        tables.append(Table(f"{folder}/prototypes", "Each prototype", caption, rows, folded=True))
    return tables


def _size(case: Case, n_rows: int) -> str:
    return f"{case['rows']:,} of {n_rows:,}" + ("" if "values" in case else ": too few")


def _prototype_row(data: Dataset, case: Case, columns: list[str]) -> Row:
    return {
        "Grade": data.grades[case["rank"]],
        "Rows of that grade": f"{case['rows']:,} of {case['won']:,} won",
        **{("Value", column): _text(case, data.inputs[column]) for column in columns},
    }


def _text(case: Case, column: pd.Series) -> str:
    if "values" not in case:
        return ""
    summary = case["values"][column.name]
    if "level" in summary:
        text = f"{summary['level']} ({summary['share']:.0%})"
    elif "quartiles" in summary:
        low, median, high = _rounded(summary["quartiles"])
        text = f"{median} ({low} to {high}){' characters' * is_text(column)}"
    else:
        return "too few measured"
    return text if summary["measured"] == case["rows"] else f"{text}, n = {summary['measured']:,}"


def _rounded(quartiles: list[float]) -> list[str]:
    """Rounded to two significant digits of the interquartile range, without trailing zeros."""
    reach = quartiles[-1] - quartiles[0] or abs(quartiles[0]) / 100 or 1
    decimals = int(np.clip(1 - np.floor(np.log10(reach)), 0, 15))
    return [np.format_float_positional(value, decimals, trim="-") for value in quartiles]
