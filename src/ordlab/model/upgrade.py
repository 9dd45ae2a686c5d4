"""Bringing a model that an earlier release stored up to date."""

from typing import Any


def upgrade_model(attributes: dict[str, Any]) -> dict[str, Any]:
    """The attributes of a `Model` as they are today."""
    if "schema" in attributes:
        return attributes
    kept = dict(attributes)
    schema = {"units": kept.pop("units"), "options": kept.pop("options")}
    return kept | {"schema": schema | {"target": kept["target"], "grades": kept["grades"]}}
