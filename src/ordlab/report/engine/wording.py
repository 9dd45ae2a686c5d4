"""Small phrases that the findings share."""

import hashlib
import re
from collections.abc import Iterable
from math import isfinite, isnan


def listing(names: Iterable[str]) -> str:
    """a; a and b; a, b and c."""
    *first, last = list(names) or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def change(ratio: float) -> str:
    """A ratio of errors as "4.2% lower" or "12% higher"."""
    if not isfinite(ratio):
        return "not comparable"
    size = abs(ratio - 1)
    return f"{size:.{int(size < 0.1)}%} {'lower' if ratio < 1 else 'higher'}"


def three_decimals(value: float) -> str:
    return "undefined" if isnan(value) else f"{value:.3f}"


def p_value(p: float) -> str:
    if isnan(p):
        return "too few splits for a test"
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def shorten(text: str, limit: int = 28) -> str:
    """One line of at most `limit` characters, keeping both ends, which tell names apart."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    tail = limit // 3
    return line if len(line) <= limit else f"{line[: limit - tail - 1]}…{line[-tail:]}"


def slug(text: str) -> str:
    """A safe file name. Different texts get different names, on any file system."""
    safe = re.sub(r"[^a-z0-9_]+", "-", text.lower())[:40].strip("-")
    if safe and safe == text:
        return safe
    return f"{safe or 'table'}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
