"""Gathering a table's problems, so that one run reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ordlab.errors import InputError
from ordlab.messages import option

MOST_SHOWN = 20

# With more different words than this, a column's text is not listed as missing codes.
MOST_WORDS = 8


@dataclass
class TextAmongNumbers(InputError):
    statement: str
    column: str
    words: list[str]  # the distinct cells that are no numbers
    line: int | None = None  # if they are all on one

    def __str__(self) -> str:
        return self.statement


class Problems:
    """`remedies` are the options that the caller accepts for text among numbers."""

    def __init__(self, *remedies: str) -> None:
        self._remedies = remedies
        self._found: list[InputError] = []

    @contextmanager
    def gathered(self) -> Iterator[None]:
        """An `InputError` ends the block, and is kept for `raise_all`."""
        try:
            yield
        except InputError as error:
            self._found.append(error)

    def raise_all(self) -> None:
        if not self._found:
            return
        strays = [error for error in self._found if isinstance(error, TextAmongNumbers)]
        others = [str(error) for error in self._found if not isinstance(error, TextAmongNumbers)]
        lines = list(dict.fromkeys(others + list(map(str, strays))))
        if len(lines) > MOST_SHOWN:
            lines[MOST_SHOWN:] = [f"And {len(lines) - MOST_SHOWN:,} more."]
        if len(lines) == 1:
            raise InputError(" ".join(lines + self._advice(strays)))
        title = f"The table has {len(dict.fromkeys(others)) + len(strays):,} problems."
        raise InputError("\n".join([title, *lines, *self._advice(strays)]))

    def _advice(self, strays: list[TextAmongNumbers]) -> list[str]:
        """From the remedy that loses least to the one that loses most."""
        if not strays:
            return []
        columns = [stray.column for stray in strays]
        words = [word for stray in strays for word in stray.words]
        steps = ["Correct such cells."]
        if len(strays) > 1 and len({stray.line for stray in strays}) == 1 and strays[0].line:
            steps.append(f"If that line is no case, give {option('skip_lines', [strays[0].line])}.")
        if bound := next((word for word in words if word[:1] in "<>≤≥"), None):
            steps.append(f"One like {bound!r} is low or high, not missing: write a number for it.")
        elif self._remedies and all(len(stray.words) <= MOST_WORDS for stray in strays):
            codes = option("missing", {stray.column: stray.words for stray in strays})
            steps.append(f"If they mean that the value is missing, give {codes}.")
        if "numeric" in self._remedies:
            steps.append(f"To read all text there as missing, give {option('numeric', columns)}.")
        if "drop" in self._remedies:
            steps.append(f"Or name a column in {option('categorical')} or {option('drop')}.")
        return [" ".join(steps)]
