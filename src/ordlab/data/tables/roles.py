"""Which columns the options name, and the missing codes that they give each."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping

from ordlab.data.tables.cells import Cell, key, quote, tidy
from ordlab.data.tables.reader import Options
from ordlab.data.tables.table import Table
from ordlab.errors import InputError

# Options that name one column, which is then no input; and options that name several.
SINGLE_ROLES = ("target", "group", "split_column", "weight", "time")
LIST_ROLES = ("drop", "numeric", "categorical", "verbatim", "multiple", "input_order")

UNCHOSEN = "columns"  # the role of the columns that --columns does not name


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def typed_out(option: str, value: str) -> str:
    """An option as the user could paste it into a shell."""
    return f"{flag(option)} {shlex.quote(value)}"


def roles_of(table: Table, options: Options) -> dict[int, str]:
    """The option that names each column, for those that any does."""
    header = table.header
    roles: dict[int, str] = {}
    named = [(role, options[role]) for role in SINGLE_ROLES if role in options]
    named += [(role, name) for role in LIST_ROLES for name in options.get(role, ())]
    for role, name in named:
        is_single = role in SINGLE_ROLES
        for at in (
            [header.find_one(name, flag(role))] if is_single else header.find(name, flag(role))
        ):
            if roles.setdefault(at, role) != role:
                raise InputError(
                    f"Column {quote(name)} is named in both {flag(roles[at])} and {flag(role)}."
                )
    if "columns" not in options:
        return roles
    chosen = {at for name in options["columns"] for at in header.find(name, "--columns")}
    others = (at for at in range(len(header.names)) if roles.get(at) not in SINGLE_ROLES)
    return roles | {at: UNCHOSEN for at in others if at not in chosen}


class MissingCodes:
    """--missing: codes for every column, and COL=CODE for one."""

    def __init__(self, table: Table, options: Options, trained: Collection[str] = ()) -> None:
        """A new table may lack one of the columns that a model was `trained` with."""
        self._excused = set(map(key, trained))
        self.shared: list[str] = []
        self.own: dict[int, list[str]] = defaultdict(list)
        stated = options.get("missing", [])
        if isinstance(stated, Mapping):
            for name, codes in stated.items():
                self._add(table, name, codes)
            return
        for item in stated:
            pair = re.fullmatch(r"(.*\w.*)=(.+)", tidy(item))
            # A value may hold an equals sign too.
            if pair and (table.header.positions(pair[1]) or not (table.cells == item).any()):
                self._add(table, pair[1], [pair[2]])
            else:
                self.shared.append(key(item))

    def of(self, position: int) -> list[str]:
        return list(dict.fromkeys(self.shared + self.own[position]))

    def _add(self, table: Table, name: Cell, codes: list[Cell]) -> None:
        if key(name) not in self._excused:
            table.header.find(name, "--missing")
        for position in table.header.positions(name):
            self.own[position] += map(key, codes)
