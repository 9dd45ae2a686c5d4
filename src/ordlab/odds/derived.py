"""Finding columns that were computed from others: a square, a logarithm or a product added by hand.

Such a column cannot be held fixed while its source changes, so effects must move the two together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.odds.terms import Inputs, Term, matrix_of
from ordlab.options.formula import as_written

MOST_TERMS = 60
FIRST_ROWS = 200  # on which candidates are tried, before all rows confirm them

# The share of a column's variance that may stay unexplained, as by rounding: of all of it, and of
# what a straight line leaves.
UNEXPLAINED = 1e-3
UNEXPLAINED_CURVE = 0.01
COLLINEAR = 1e-10

# Each kind with its notation in a formula.
CURVES = {"square": "I({}**2)", "log": "log({})", "root": "sqrt({})", "cube": "I({}**3)"}


@dataclass(frozen=True, eq=False)
class Derived:
    """A column as a function of one other term, or of the product of two."""

    column: str
    kind: str
    sources: tuple[Term, ...]
    coefficients: Floats
    is_smooth: bool = True

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(source.label for source in self.sources)

    @property
    def notation(self) -> str:
        return CURVES.get(self.kind, "{}:{}").format(*map(as_written, self.columns))

    def is_linear_in(self, column: str) -> bool:
        return self.kind == "product"

    def evaluate(self, inputs: Inputs) -> Floats:
        n_rows = max(np.size(inputs[name]) for name in self.columns)
        basis = _basis(self.kind, self.sources, matrix_of(self.sources, inputs, n_rows))
        return (basis @ self.coefficients)[:, None]


def find_derived(terms: Sequence[Term], X: Floats) -> list[Derived]:
    """`terms` are plain numbers and levels. Of two that give each other, the later is derived."""
    terms, sample = terms[:MOST_TERMS], X[:: len(X) // FIRST_ROWS + 1, :MOST_TERMS]
    is_number = np.array([term.level is None for term in terms])
    candidates = [
        (int(target), sources, kind)
        for sources, kind in (_functions(terms, X) if is_number.any() else ())
        for target in np.flatnonzero(
            is_number & _explains(_basis(kind, _at(terms, sources), sample[:, sources]), sample)
        )
        if target not in sources
    ]
    found: dict[int, Derived] = {}
    used: set[int] = set()
    for target, sources, kind in sorted(candidates, key=lambda each: -each[0]):
        if target in used or found.keys() & {target, *sources}:
            continue
        basis, term = _basis(kind, _at(terms, sources), X[:, sources]), terms[target]
        if _explains(basis, X[:, [target]])[0]:
            coefficients = np.linalg.lstsq(basis, X[:, target] * term.spread + term.centre)[0]
            found[target] = Derived(term.label, kind, _at(terms, sources), coefficients)
            used.update(sources)
    return [found[target] for target in sorted(found)]


def _at(terms: Sequence[Term], positions: list[int]) -> tuple[Term, ...]:
    return tuple(terms[at] for at in positions)


def _functions(terms: Sequence[Term], X: Floats) -> Iterator[tuple[list[int], str]]:
    for at, term in enumerate(terms):
        least = X[:, at].min() * term.spread + term.centre
        is_defined = {"log": least > 0, "root": least >= 0}
        if term.level is None:
            yield from (([at], kind) for kind in CURVES if is_defined.get(kind, True))
    for first, second in combinations(range(len(terms)), 2):
        if terms[first].label != terms[second].label:
            yield [first, second], "product"


def _basis(kind: str, sources: Sequence[Term], X: Floats) -> Floats:
    """The constant, the sources themselves, and then what is not linear in them."""
    first = X[:, 0]
    if kind in ("log", "root"):
        values = (first * sources[0].spread + sources[0].centre).clip(1e-300)
        curve = [np.log(values) if kind == "log" else np.sqrt(values)]
    else:
        curve = [first * X[:, -1], first**3] if kind == "cube" else [first * X[:, -1]]
    return np.column_stack([np.ones(len(X)), X, *curve])


def _explains(basis: Floats, targets: Floats) -> Floats:
    """For each target, whether the basis gives it, and needs its last column to do so."""
    if len(basis) < 2 * basis.shape[1]:
        return np.zeros(targets.shape[1], dtype=bool)
    orthonormal, triangle = np.linalg.qr(basis)
    is_new = np.abs(triangle.diagonal()) > 1e-8 * np.linalg.norm(basis, axis=0)
    centred = targets - targets.mean(axis=0)
    total, parts = (centred**2).sum(axis=0), (orthonormal.T @ centred) ** 2
    left = total - parts.sum(axis=0)
    is_close = (left < UNEXPLAINED * total) & (left < UNEXPLAINED_CURVE * parts[-1])
    return np.asarray(is_new.all() & is_close & (parts[-1] > COLLINEAR * total))
