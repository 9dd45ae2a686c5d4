"""From a formula's products, or a table's columns, to the terms of the matrix."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.odds.formula import Factor, Transform
from ordlab.odds.terms import Inputs, Part, Term
from ordlab.options.formula import as_written


def terms_of(
    products: Sequence[tuple[Factor, ...]],
    inputs: Inputs,
    levels: Mapping[str, list[str]],
    references: Mapping[str, str],
) -> Iterator[Term]:
    """As in R, a factor loses its reference level wherever the rest of its product is a term."""
    present = {frozenset(factors) for factors in [(), *products]}
    transforms = {at for factors in products for at in factors if isinstance(at, Transform)}
    bases = {transform: transform.learn(inputs) for transform in transforms}
    for factors in products:
        choices = []
        for factor in factors:
            is_reduced = frozenset(factors) - {factor} in present
            if isinstance(factor, Transform):
                choices.append(_basis_parts(factor, bases[factor], is_reduced))
            elif factor in levels:
                kept = [at for at in levels[factor] if not is_reduced or at != references[factor]]
                choices.append([(Part(factor, level), level) for level in kept])
            else:
                choices.append([(Part(factor), "")])
        label = ":".join(_label(factor, is_alone=len(factors) == 1) for factor in factors)
        for chosen in product(*choices):
            parts, names = zip(*chosen, strict=True)
            level = ":".join(filter(None, names)) or None
            yield Term(label, parts, level, references.get(label) if len(parts) == 1 else None)


def _label(factor: Factor, is_alone: bool) -> str:
    if isinstance(factor, Transform):
        return factor.label
    return as_written(factor) if ":" in factor and not is_alone else factor


def _basis_parts(transform: Transform, values: Floats, is_reduced: bool) -> list[tuple[Part, str]]:
    """The basis of a natural spline sums to 1, as a category's levels do, and loses one too."""
    size = values.shape[1]
    first = int(is_reduced and size > 1 and np.allclose(values.sum(axis=1), 1))
    return [
        (Part(function=transform, basis=at), f"basis {at + 1}" if size > 1 else "")
        for at in range(first, size)
    ]


def standardised(term: Term, values: Floats, cases: Floats) -> Term:
    """Centred on the median, and scaled by the median distance from it."""
    if term.is_indicator:
        return term
    centre = float(quantiles(values, 0.5, cases))
    distances = np.abs(values - centre)
    # A spline's basis function is next to zero over much of its range.
    is_basis = term.level is not None and any(part.function for part in term.parts)
    away = distances > is_basis * 1e-3 * distances.max()
    spread = quantiles(distances[away], 0.5, cases[away]) if away.any() else 1.0
    return replace(term, centre=centre, spread=float(spread))


def quantiles(values: Floats, shares: Any, weights: Floats) -> Floats:
    """Values that occur, so that counts give what their rows written out would."""
    given = weights if np.ptp(weights) else None  # without weights, nothing needs sorting
    return np.asarray(np.quantile(values, shares, weights=given, method="inverted_cdf"))
