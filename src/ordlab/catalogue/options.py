"""Checking the options of a command, or of its twin in Python, before any work is done."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ordlab.data.tables.cells import quote, suggestion, to_cell
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.options.table import Command, TableOptions, declarations

# Why a function refuses an option that others take.
NOT_TAKEN = {
    "odds": "is for prediction, and odds ratios do not take it",
    "fit": "is for odds ratios, and fit does not take it",
    "evaluate": "is settled when the model is fitted, and cannot be given here",
}


def table_options(command: Command, given: Mapping[str, Any]) -> TableOptions:
    """The checked options, from a command's flags or from its function's keywords."""
    declared, values = declarations(), {}
    for name, value in given.items():
        if value is None:
            continue
        if name not in declared:
            raise InputError(f"There is no option {quote(name)}.{suggestion(name, declared)}")
        if command not in (*declared[name].commands, *declared[name].only_in_python):
            raise InputError(f"The option {name} {NOT_TAKEN[command]}.")
        if not declared[name].takes_objects:
            value = _plain(value)
            validator = Draft202012Validator(declared[name].form.schema)
            if error := best_match(validator.iter_errors(value)):
                raise InputError(f"The value of {option(name)} is not valid: {error.message}.")
        values[name] = value
    return TableOptions(**values)


def check_method(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(
            f"There is no method {quote(name)}.{suggestion(name, known)} "
            f"The methods are {', '.join(sorted(known))}."
        )


def _plain(value: Any) -> Any:
    """NumPy's and pandas' values as the lists, text and numbers that a config would give."""
    if isinstance(value, bool):
        return value
    if isinstance(value, Mapping):
        return {to_cell(name): _plain(item) for name, item in value.items()}
    if pd.api.types.is_list_like(value):
        return [_plain(at) if pd.api.types.is_list_like(at) else to_cell(at) for at in value]
    return to_cell(value)
