"""Fitted attributes that are stored under another name."""

from typing import Any


def stored_as(old_name: str, doc: str) -> Any:
    """An attribute that is kept under `old_name`, as it is in pickles and model files."""
    return property(
        lambda self: getattr(self, old_name),
        lambda self, value: setattr(self, old_name, value),
        doc=doc,
    )
