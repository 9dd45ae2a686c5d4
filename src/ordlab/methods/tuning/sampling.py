"""The candidates of a search: a whole grid, a sample of it, or draws from distributions."""

from collections.abc import Mapping
from decimal import Context, Decimal
from numbers import Real
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid
from sklearn.utils import check_random_state
from sklearn.utils.random import sample_without_replacement

from ordlab.core.checks import check_integer
from ordlab.methods.tuning.candidates import Candidate

RANGES = ("uniform", "log_uniform")

# Decimal arithmetic is the same on every processor, which the maths library's exp is not.
_DECIMALS = Context(prec=12)


def candidates_of(grid: Any, n_iter: int | None, random_state: Any) -> list[Candidate]:
    if n_iter is not None:
        check_integer("n_iter", n_iter, least=1)
    parts = [grid or {}] if not grid or isinstance(grid, Mapping) else grid
    if not any(map(_has_distribution, parts)):
        whole = ParameterGrid(parts)
        if n_iter is None or n_iter >= len(whole):
            return list(whole)
        sample = sample_without_replacement(len(whole), n_iter, random_state=random_state)
        return [whole[index] for index in sorted(sample.tolist())]
    if n_iter is None:
        raise ValueError("A grid with a distribution needs n_iter, the number of candidates.")
    random = check_random_state(random_state)
    counts = np.bincount(random.permutation(max(n_iter, len(parts)))[:n_iter] % len(parts))
    return [
        candidate
        for part, count in zip(parts, counts.tolist(), strict=False)
        for candidate in _draw(part, count, random)
    ]


def _has_distribution(part: Any) -> bool:
    return isinstance(part, Mapping) and any(
        isinstance(values, Mapping) or hasattr(values, "rvs") for values in part.values()
    )


def _draw(part: Mapping[str, Any], count: int, random: np.random.RandomState) -> list[Candidate]:
    """A Latin hypercube: each list and each range is covered evenly, in an order of its own."""
    drawn: dict[str, list[Any]] = {}
    # A range that is relative to another parameter comes after it.
    for name in sorted(part, key=lambda name: (_is_relative(part[name]), name)):
        values = part[name]
        quantiles = ((random.permutation(count) + random.random_sample(count)) / count).tolist()
        if hasattr(values, "rvs"):
            drawn[name] = [np.asarray(values.rvs(random_state=random)).item() for _ in quantiles]
        elif isinstance(values, Mapping):
            drawn[name] = _from_range(name, values, quantiles, _units(name, part, drawn, count))
        else:
            listed = [each[name] for each in ParameterGrid({name: values})]  # which checks them
            drawn[name] = [listed[int(quantile * len(listed))] for quantile in quantiles]
    return [{name: drawn[name][index] for name in sorted(drawn)} for index in range(count)]


def _is_relative(values: Any) -> bool:
    return isinstance(values, Mapping) and "times" in values


def _units(
    name: str, part: Mapping[str, Any], drawn: dict[str, list[Any]], count: int
) -> list[Any]:
    """What each draw from a range is multiplied by."""
    if not _is_relative(part[name]):
        return [1] * count
    other = part[name]["times"]
    is_drawn = isinstance(other, str) and other in drawn and not _is_relative(part[other])
    if not is_drawn or not all(isinstance(value, Real) for value in drawn[other]):
        raise ValueError(
            f"The range of {name} is times {other!r}, which must be a number of the same grid "
            "that is not itself relative."
        )
    return drawn[other]


def _from_range(
    name: str, stated: Mapping[str, Any], quantiles: list[float], units: list[Any]
) -> list[float]:
    kind, *others = [key for key in stated if key != "times"] or [""]
    ends = np.asarray(stated.get(kind))
    are_ends = ends.shape == (2,) and ends.dtype.kind in "iuf" and np.isfinite(ends).all()
    least = 0 if kind == "log_uniform" else -np.inf
    if others or kind not in RANGES or not (are_ends and least < ends[0] < ends[1]):
        raise ValueError(
            f"The values of {name} must be a list, {{'uniform': [low, high]}} or "
            f"{{'log_uniform': [low, high]}} with 0 < low, got {stated!r}."
        )
    low, high = ends.tolist()
    if kind == "uniform":
        values = [low + (high - low) * quantile for quantile in quantiles]
    else:
        ratio = Decimal(high / low)
        values = [low * float(_DECIMALS.power(ratio, Decimal(share))) for share in quantiles]
    # Rounded to about a thousandth of the range, so that a chosen value is easy to read and type.
    digits = 3 + max(Decimal(max(abs(low), abs(high)) / (high - low)).adjusted(), 0)
    rounded = (float(f"{value:.{digits}g}") for value in values)
    inside = (float(min(max(value, low), high)) for value in rounded)
    return [float(f"{value * unit:.12g}") for value, unit in zip(inside, units, strict=True)]
