"""Finding the column names in a formula, before anything in it is parsed or evaluated."""

import re
from collections.abc import Callable

# Text in quotes, numbers, functions and their keywords are passed over. All else is a name.
_TOKEN = re.compile(
    r"""`(?P<quoted>(?:[^`]|``)+)`
    | Q\(\s*(?P<mark>["'])(?P<called>.+?)(?P=mark)\s*\)
    | "[^"]*" | '[^']*'
    | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])
    | [\w.]+\s*(?:\(|=(?!=)) | (?:True|False)(?![\w.])
    | (?P<bare>\w[\w.]*)""",
    re.VERBOSE,
)


def with_names_replaced(formula: str, replacement: Callable[[str], str]) -> str:
    def replace(token: re.Match[str]) -> str:
        name = (token["quoted"] or "").replace("``", "`") or token["called"] or token["bare"]
        return replacement(name) if name else token[0]

    return _TOKEN.sub(replace, formula)


def names_in(formula: str) -> list[str]:
    """The columns that a formula names, each once.

    >>> names_in("arm * `BMI (kg/m²)` + cr(age, df=4)")
    ['arm', 'BMI (kg/m²)', 'age']
    """
    found: dict[str, str] = {}
    with_names_replaced(formula, lambda name: found.setdefault(name, name))
    return list(found)


def as_written(name: str) -> str:
    """A column's name as a formula needs it."""
    is_bare = name.isidentifier() and name not in ("True", "False")
    return name if is_bare else "`" + name.replace("`", "``") + "`"
