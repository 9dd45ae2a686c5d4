"""Which columns the options name, and the missing codes that they give each."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from ordlab.data.tables.cells import Cell, key, quote, tidy
from ordlab.data.tables.columns.table import Table
from ordlab.data.tables.problems import Problems
from ordlab.errors import InputError
from ordlab.messages import option
from ordlab.options.table import TableOptions, with_role

UNCHOSEN = "columns"  # the role of the columns that `columns` does not name


def roles_of(table: Table, options: TableOptions) -> dict[int, str]:
    """The option that names each column, for those that any does."""
    header = table.header
    roles: dict[int, str] = {}
    given, design = options.given(), with_role("design")
    named = [(role, given[role]) for role in design if role in given]
    named += [(role, name) for role in with_role("reading") for name in given.get(role, ())]
    chosen, problems = set(), Problems()
    for role, name in named:
        with problems.gathered():
            by = option(role)
            for at in [header.find_one(name, by)] if role in design else header.find(name, by):
                if roles.setdefault(at, role) != role:
                    raise InputError(
                        f"Column {quote(name)} is named in both {option(roles[at])} and {by}."
                    )
    chooser, names = options.chosen()
    for name in names or ():
        with problems.gathered():
            chosen.update(header.find(name, option(chooser)))
    problems.raise_all()
    if names is None:
        return roles
    others = (at for at in range(len(header.names)) if roles.get(at) not in design)
    return roles | {at: UNCHOSEN for at in others if at not in chosen}


class MissingCodes:
    """The option `missing`: codes for every column, and COL=CODE for one."""

    def __init__(self, table: Table, options: TableOptions, trained: Collection[str] = ()) -> None:
        """A new table may lack one of the columns that a model was `trained` with."""
        self._excused = set(map(key, trained))
        self.shared: list[str] = []
        self.own: dict[int, list[str]] = defaultdict(list)
        stated = options.missing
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

    def _add(self, table: Table, name: Cell, codes: Sequence[Cell]) -> None:
        if key(name) not in self._excused:
            table.header.find(name, option("missing"))
        for position in table.header.positions(name):
            self.own[position] += map(key, codes)
