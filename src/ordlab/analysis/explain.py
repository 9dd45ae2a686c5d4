"""Why a fitted model decides as it does, in the names and units of the user's columns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.vq import vq

from ordlab.analysis.precision import standard_error
from ordlab.analysis.typical import typical_cases
from ordlab.core.arrays import Floats, Ints
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Column, Encoder, TextColumn

# Each column is shuffled in this many held-out rows, and in fewer in a very wide table.
SHUFFLED_ROWS = 400
FEWEST_SHUFFLED_ROWS = 40
SHUFFLED_ROWS_IN_ALL = 8_000
MOST_SHUFFLED_COLUMNS = 200
CELLS_AT_ONCE = 2_000_000

PROJECTED_ROWS = 400
RELEVANCE_INPUTS = 12

PHRASES = 12  # in each direction
PHRASE_ROWS = 3_000

MISSING = "a missing value"


def explain(
    model: Any,
    encoder: Encoder,
    test_inputs: pd.DataFrame,
    test_ranks: Ints,
    seed: int,
    *,
    test_weights: Floats | None = None,
    test_groups: Ints | None = None,
    table: Dataset | None = None,
) -> dict[str, Any]:
    """Explain a model that predicts ranks from encoded rows, as plain lists and dicts.

    Every model gets `importance`, and one with a learnt kernel gets `steps`, by threshold. One
    with prototypes gets `relevance`, `projection` and, given the whole `table`, `cases`. Given
    that, free text gets `phrases`.
    """
    random = np.random.default_rng(seed)
    rows = random.permutation(len(test_ranks))[: max(SHUFFLED_ROWS, PROJECTED_ROWS)]
    X, ranks = encoder.encode(test_inputs.iloc[rows]), test_ranks[rows]
    weights = np.ones(len(rows)) if test_weights is None else test_weights[rows]
    groups = rows if test_groups is None else test_groups[rows]
    columns = list(encoder.slices)
    if len(columns) > MOST_SHUFFLED_COLUMNS:
        whole = (X, ranks) if table is None else (encoder.encode(table.inputs), table.ranks)
        columns = _worth_shuffling(encoder, *whole)
    explanation: dict[str, Any] = {
        "importance": _importance(model, encoder, columns, X, ranks, weights, groups, random)
    }
    texts = [column for column in encoder.columns if isinstance(column, TextColumn)]
    if texts and table is not None:
        sample = table.take(np.random.default_rng(seed).permutation(len(table.ranks))[:PHRASE_ROWS])
        explanation["phrases"] = [
            _phrases(column, sample)
            | {"z": _z_of_link(X[:, encoder.slices[column.name].start], ranks, weights, groups)}
            for column in texts
        ]
    fitted = getattr(model, "best_estimator_", model)
    kernel = getattr(fitted, "kernel_", None)
    if hasattr(kernel, "freeze"):
        kernel = fitted.kernel_.freeze()
    if hasattr(kernel, "widths"):
        explanation["steps"] = _by_threshold(kernel, encoder)
    elif kernel is None and hasattr(fitted, "prototypes_") and hasattr(fitted, "lambda_"):
        prototypes, prototype_ranks = fitted.transform(fitted.prototypes_), fitted.prototype_ranks_
        explanation["relevance"] = _relevance(fitted.lambda_, encoder)
        explanation["projection"] = _projection(
            fitted.transform(X), ranks, prototypes, prototype_ranks
        )
        if table is not None:
            all_rows = encoder.encode(table.inputs)
            if hasattr(fitted, "apply"):  # its prototypes' shares also depend on their biases
                winners = fitted.apply(all_rows)
            else:
                winners = vq(fitted.transform(all_rows), prototypes)[0]
            explanation["cases"] = typical_cases(table, winners, prototype_ranks, columns)
    return explanation


def _phrases(column: TextColumn, table: Dataset) -> dict[str, Any]:
    """The phrases that raise and lower the text's score most."""
    rows = np.flatnonzero(table.inputs[column.name].notna())
    groups = rows if table.groups is None else table.groups[rows]
    found = column.scorer.effects(table.inputs[column.name].iloc[rows], groups)
    return {
        "column": column.name,
        "n_texts": table.inputs[column.name].nunique(),
        "raising": found[found["effect"] > 0].nlargest(PHRASES, "effect").to_dict("records"),
        "lowering": found[found["effect"] < 0].nsmallest(PHRASES, "effect").to_dict("records"),
    }


def _z_of_link(scores: Floats, ranks: Ints, weights: Floats, groups: Ints) -> float:
    """The covariance of held-out scores with the grades, in standard errors."""
    shares = weights / weights.sum()
    products = (scores - shares @ scores) * (ranks - shares @ ranks)
    error = standard_error(products, shares, groups)
    return float(shares @ products / error) if error > 1e-12 else 0.0


def _worth_shuffling(encoder: Encoder, X: Floats, ranks: Ints) -> list[str]:
    """Of very many columns, those most correlated with the grade. The choice changes no model."""
    slices = encoder.slices
    links = np.abs((ranks - ranks.mean()) @ X) / np.maximum(X.std(axis=0), 1e-9)
    strongest = sorted(slices, key=lambda name: -links[slices[name]].max(initial=0))
    kept = set(strongest[:MOST_SHUFFLED_COLUMNS])
    return [name for name in slices if name in kept]


def _importance(
    model: Any,
    encoder: Encoder,
    names: list[str],
    X: Floats,
    ranks: Ints,
    weights: Floats,
    groups: Ints,
    random: np.random.Generator,
) -> list[dict[str, Any]]:
    """Each column's permutation importance in MAE, and the direction of its effect."""
    affordable = SHUFFLED_ROWS_IN_ALL // len(names)
    size = min(max(affordable, FEWEST_SHUFFLED_ROWS), SHUFFLED_ROWS)
    rows = np.arange(size) % len(X)  # a small test set is shuffled several times
    donors = random.permutation(rows)
    shares = weights[:size] / weights[:size].sum()
    before, ranks = model.predict(X)[rows], ranks[rows]
    unscaled = X * encoder.scale + encoder.mean
    columns, slices = {column.name: column for column in encoder.columns}, encoder.slices
    blocks = [slices[name] for name in names]
    results = []
    for name, after in zip(names, _shuffled(model, X[rows], X[donors], blocks), strict=True):
        column, block = columns[name], slices[name]
        rises = np.abs(after - ranks) - np.abs(before - ranks)
        by_row = np.bincount(rows, rises) / np.bincount(rows)
        error = standard_error(by_row, shares, groups[:size])
        results.append(
            {
                "column": column.name,
                "rise": float(shares @ by_row),
                "standard_error": None if np.isnan(error) else error,
                **_direction(
                    column, unscaled[rows, block], unscaled[donors, block], after - before
                ),
            }
        )
    return results


def _shuffled(model: Any, X: Floats, donors: Floats, blocks: list[slice]) -> Iterator[Ints]:
    """The predictions with each block from the donors. Several at once: each call has overhead."""
    at_once = max(CELLS_AT_ONCE // X.size, 1)
    for start in range(0, len(blocks), at_once):
        some = blocks[start : start + at_once]
        copies = np.repeat(X[None], len(some), axis=0)
        for copy, block in zip(copies, some, strict=True):
            copy[:, block] = donors[:, block]
        yield from np.split(model.predict(copies.reshape(-1, X.shape[1])), len(some))


def _direction(column: Column, own: Floats, given: Floats, change: Ints) -> dict[str, Any]:
    """How the predictions changed when the rows were given other values than their own."""
    if isinstance(column, TextColumn):
        return {"is_text": True}
    if not column.is_quantity:
        levels = np.array([MISSING if level is None else level for level in column.decode(given)])
        shifts = {str(level): float(change[levels == level].mean()) for level in np.unique(levels)}
        return {"levels": shifts}
    was_missing, is_missing = (column.marks_gaps & (block[:, -1] > 0.5) for block in (own, given))
    measured = ~was_missing & ~is_missing
    return {
        "direction": _agreement(np.sign(given - own)[measured, 0], change[measured]),
        "gap_direction": _agreement(is_missing.astype(float) - was_missing, change),
    }


def _agreement(signs: Floats, change: Ints) -> float:
    """+1 if every changed prediction moved with its sign, -1 if every one moved against it."""
    return float(signs @ change / max(np.abs(change).sum(), 1))


def _relevance(matrix: Floats, encoder: Encoder) -> dict[str, Any]:
    """The relevance matrix among the encoded inputs that weigh most on its diagonal."""
    names = [feature.name for feature in encoder.features]
    top = np.argsort(-np.diag(matrix), kind="stable")[:RELEVANCE_INPUTS]
    return {"inputs": [names[index] for index in top], "matrix": matrix[np.ix_(top, top)].tolist()}


def _projection(
    places: Floats, ranks: Ints, prototypes: Floats, prototype_ranks: Ints
) -> dict[str, Any]:
    """Rows and prototypes along the two principal axes of the learnt space."""
    places, ranks = places[:PROJECTED_ROWS], ranks[:PROJECTED_ROWS]
    centre = places.mean(axis=0)
    _, spreads, directions = np.linalg.svd(places - centre, full_matrices=False)
    axes = np.zeros((places.shape[1], 2))
    axes[:, : len(directions)] = directions[:2].T
    # An axis has no sign of its own: let the grades rise along it.
    axes *= np.where((ranks - ranks.mean()) @ places @ axes < 0, -1, 1)
    return {
        "rows": ((places - centre) @ axes).round(4).tolist(),
        "ranks": ranks.tolist(),
        "prototypes": ((prototypes - centre) @ axes).round(4).tolist(),
        "prototype_ranks": prototype_ranks.tolist(),
        "variance": float((spreads[:2] ** 2).sum() / ((spreads**2).sum() or 1)),
    }


def _by_threshold(kernel: Any, encoder: Encoder) -> dict[str, Any]:
    """For each kernel, a column's share of the squared distance, and its width if a number."""
    widths = kernel.widths
    shares = widths**-2 / (widths**-2).sum(axis=1, keepdims=True)
    slices = encoder.slices
    return {
        "weights": kernel.weights.tolist(),
        "shares": {name: shares[:, block].sum(axis=1).tolist() for name, block in slices.items()},
        "widths": {
            column.name: (widths * encoder.scale)[:, slices[column.name].start].tolist()
            for column in encoder.columns
            if column.is_number
        },
    }
