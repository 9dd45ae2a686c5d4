"""Checking the options of a command, or of its twin in Python, before any work is done."""

from collections.abc import Collection

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ordlab.catalogue.entries import workflow_root
from ordlab.data.tables.cells import quote, suggestion
from ordlab.data.tables.reader import Options
from ordlab.errors import InputError


def check_options(options: Options) -> None:
    path = workflow_root() / "workflow" / "schemas" / "table.schema.yaml"
    schema = yaml.safe_load(path.read_text(encoding="utf-8"))
    rules = {"properties": schema["properties"], "additionalProperties": False}
    if error := best_match(Draft202012Validator(rules).iter_errors(options)):
        option = f"{error.absolute_path[0]}: " if error.absolute_path else ""
        raise InputError(f"{option}{error.message}.")


def check_method(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(
            f"There is no method {quote(name)}.{suggestion(name, known)} "
            f"The methods are {', '.join(sorted(known))}."
        )
