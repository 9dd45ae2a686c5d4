"""The columns of a model's matrix, and how each is computed from a table's inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ordlab.core.arrays import Floats
from ordlab.data.tables.cells import quote

# For each column its values, or one value that stands for all rows.
Inputs = Mapping[str, Any]


class Function(Protocol):
    """Of one or more inputs, such as a logarithm or a spline."""

    @property
    def columns(self) -> tuple[str, ...]: ...
    @property
    def is_smooth(self) -> bool: ...
    def is_linear_in(self, column: str) -> bool: ...
    def evaluate(self, inputs: Inputs) -> Floats:
        """A matrix, with a column for each basis function."""


@dataclass(frozen=True)
class Part:
    """A factor of a product: a number, whether a category has a level, or a basis function."""

    column: str = ""
    level: str | None = None
    function: Function | None = None
    basis: int = 0

    @property
    def columns(self) -> tuple[str, ...]:
        return self.function.columns if self.function else (self.column,)

    @property
    def is_number(self) -> bool:
        return self.level is None and self.function is None

    def values(self, inputs: Inputs, evaluated: dict[Function, Floats]) -> Floats:
        """`evaluated` keeps the functions' matrices, which several terms share."""
        if self.function:
            if self.function not in evaluated:
                evaluated[self.function] = self.function.evaluate(inputs)
            return evaluated[self.function][:, self.basis]
        values = inputs[self.column]
        return np.asarray(values if self.level is None else values == self.level, dtype=float)


@dataclass(frozen=True)
class Term:
    """One column of the matrix: the product of its parts.

    The matrix holds (value - centre) / spread, so that units and outliers do not harm the fit.
    """

    label: str  # the input's name, or the formula's term, such as arm:sex
    parts: tuple[Part, ...] = field(compare=False)
    level: str | None = None
    reference: str | None = None
    centre: float = 0.0
    spread: float = 1.0
    above: str | None = None  # the grade below its threshold, if it has a coefficient for each

    @property
    def name(self) -> str:
        level = "" if self.level is None else f" = {quote(self.level)}"
        above = "" if self.above is None else f" above {quote(self.above)}"
        return quote(self.label) + level + above

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The inputs that it depends on."""
        return tuple(dict.fromkeys(name for part in self.parts for name in part.columns))

    @property
    def is_indicator(self) -> bool:
        return all(part.level is not None for part in self.parts)

    def increment(self, per: Mapping[str, float]) -> float:
        return prod(per.get(part.column, 1.0) for part in self.parts if part.is_number)


def matrix_of(terms: Sequence[Term], inputs: Inputs, n_rows: int) -> Floats:
    matrix, evaluated = np.empty((n_rows, len(terms)), order="F"), dict[Function, Floats]()
    for at, term in enumerate(terms):
        product = prod(part.values(inputs, evaluated) for part in term.parts)
        matrix[:, at] = (product - term.centre) / term.spread
    return matrix


def arrays_of(frame: pd.DataFrame) -> dict[str, Any]:
    return {
        str(name): values.array if is_categorical(values) else values.to_numpy()
        for name, values in frame.items()
    }


def is_categorical(values: Any) -> bool:
    return isinstance(values.dtype, pd.CategoricalDtype)
