"""Fitted attributes that have had another name."""

from typing import Any


def stored_as(old_name: str, doc: str) -> Any:
    """An attribute whose value is kept under its old name, as in all pickles and model files."""
    return property(
        lambda self: getattr(self, old_name),
        lambda self, value: setattr(self, old_name, value),
        doc=doc,
    )
