"""What ordlab tells a user about a table, and how its advice spells an option."""

import json
import re
import shlex
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal

Spelling = Literal["flag", "keyword", "config"]

_spelling: ContextVar[Spelling] = ContextVar("spelling", default="keyword")


@dataclass(frozen=True)
class Message:
    """A note on what was inferred, or a warning. `note` and `warning` make one."""

    statement: str  # what was found
    advice: str = ""  # why that matters, and what to do about it
    warns: bool = True  # the default serves pickled warnings, which lack this field
    kind: str = ""  # lets code tell messages apart without reading their text
    column: str = ""  # the one that it is about, if any

    @property
    def text(self) -> str:
        return f"{self.statement} {self.advice}".rstrip()

    def __str__(self) -> str:
        return f"Warning: {self.text}" if self.warns else self.text


Caution = Message  # its name in pickled results


def note(statement: str, advice: str = "", *, kind: str = "", column: str = "") -> Message:
    return Message(statement, advice, False, kind, column)


def warning(statement: str, advice: str = "", *, kind: str = "", column: str = "") -> Message:
    return Message(statement, advice, True, kind, column)


def warnings_last(messages: Iterable[Message]) -> list[Message]:
    return sorted(messages, key=lambda message: message.warns)


def raise_warnings(messages: Iterable[Message], stacklevel: int = 2) -> None:
    """Pass those that warn to `warnings.warn`, with `stacklevel` as seen from the caller."""
    for message in messages:
        if message.warns:
            warnings.warn(message.text, stacklevel=stacklevel + 1)


@contextmanager
def options_spelt_as(spelling: Spelling) -> Iterator[None]:
    """The commands and the workflow set this once. Everywhere else, options are keywords."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def option(name: str, value: Any = None) -> str:
    """An option as the user would type it. `value` is what Python would take.

    >>> print(option("drop", ["x", "my id"]), option("missing", {"age": [99]}), option("bins"))
    drop=["x", "my id"] missing={"age": [99]} bins=
    >>> with options_spelt_as("flag"):
    ...     print(option("drop", ["x", "my id"]), option("missing", {"age": [99]}), option("bins"))
    --drop 'x,my id' --missing age=99 --bins
    """
    spelling = _spelling.get()
    if spelling == "flag":
        return _as_flag(name, value)
    literal = "" if value is None else json.dumps(value, ensure_ascii=False)
    if spelling == "config":
        return f"`{name}: {literal}`" if literal else f"`{name}:`"
    return f"{name}={value if isinstance(value, bool) else literal}"


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _as_flag(name: str, value: Any) -> str:
    if value is None or value is True:
        return flag(name)
    if isinstance(value, Mapping):
        texts = [f"{_item(column, '=')}={_listed(item)}" for column, item in value.items()]
    else:
        texts = [_listed(value)]
    # argparse would take a separate value that starts with a dash for another flag.
    return " ".join(flag(name) + ("=" if at[:1] == "-" else " ") + shlex.quote(at) for at in texts)


def _listed(value: Any) -> str:
    return ",".join(_item(item, ',"') for item in value) if isinstance(value, list) else str(value)


def _item(value: Any, special: str) -> str:
    """In double quotes if it holds one of the `special` characters, as in a CSV file."""
    text = str(value)
    return '"' + text.replace('"', '""') + '"' if re.search(f"[{special}]", text) else text
