"""Why a fitted model decides as it does, in the names and units of the user's columns."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ordlab.core.arrays import Floats, Ints
from ordlab.data.encode import Column, Encoder

# Each column is shuffled in this many held-out rows, and in fewer in a very wide table.
SHUFFLED_ROWS = 400
FEWEST_SHUFFLED_ROWS = 40
SHUFFLED_ROWS_IN_ALL = 8_000

PROJECTED_ROWS = 400
RELEVANCE_INPUTS = 12


def explain(
    model: Any, encoder: Encoder, test_inputs: pd.DataFrame, test_ranks: Ints, seed: int
) -> dict[str, Any]:
    """Explain a model that predicts ranks from encoded rows, as plain lists and dicts.

    Every model gets `importance`. One with prototypes among the inputs also gets `prototypes`,
    `relevance` and `projection`, and one with a learnt kernel gets `steps`.
    """
    random = np.random.default_rng(seed)
    rows = random.permutation(len(test_ranks))[: max(SHUFFLED_ROWS, PROJECTED_ROWS)]
    X, ranks = encoder.encode(test_inputs.iloc[rows]), test_ranks[rows]
    explanation: dict[str, Any] = {"importance": _importance(model, encoder, X, ranks, random)}
    fitted = getattr(model, "best_estimator_", model)
    kernel = getattr(fitted, "kernel_", None)
    if hasattr(kernel, "freeze"):
        kernel = fitted.kernel_.freeze()
    if hasattr(kernel, "widths"):
        explanation["steps"] = _steps(kernel, encoder)
    elif kernel is None and hasattr(fitted, "prototypes_"):
        places, anchors = fitted.transform(X), fitted.transform(fitted.prototypes_)
        explanation["prototypes"] = _prototypes(fitted, encoder, cdist(places, anchors))
        explanation["relevance"] = _relevance(fitted.lambda_, encoder)
        explanation["projection"] = _projection(places, ranks, anchors)
    return explanation


def _importance(
    model: Any, encoder: Encoder, X: Floats, ranks: Ints, random: np.random.Generator
) -> list[dict[str, Any]]:
    """How much the MAE rises when a column takes other rows' values, and which way it pushes."""
    affordable = SHUFFLED_ROWS_IN_ALL // len(encoder.columns)
    size = min(max(affordable, FEWEST_SHUFFLED_ROWS), SHUFFLED_ROWS)
    rows = np.arange(size) % len(X)  # a small test set is shuffled several times
    donors = random.permutation(rows)
    before, ranks = model.predict(X)[rows], ranks[rows]
    results = []
    for column, block in zip(encoder.columns, encoder.slices.values(), strict=True):
        shuffled = X[rows]
        shuffled[:, block] = X[donors, block]
        after = model.predict(shuffled)
        change = after - before
        rises = np.abs(after - ranks) - np.abs(before - ranks)
        result = {
            "column": column.name,
            "rise": float(rises.mean()),
            "standard_error": float(rises.std() / np.sqrt(min(size, len(X)))),
        }
        if column.levels is None:
            raised = np.sign(X[donors, block] - X[rows, block])[:, 0]
            # +1 if every changed prediction moved with the value, -1 if every one against it.
            result["direction"] = float(raised @ change / max(np.abs(change).sum(), 1))
        else:
            given = np.array(_decode(column, _unscaled(encoder, shuffled)[:, block]))
            result["levels"] = {
                str(level): float(change[given == level].mean()) for level in np.unique(given)
            }
        results.append(result)
    return results


def _unscaled(encoder: Encoder, X: Floats) -> Floats:
    return X * encoder.scale + encoder.mean


def _decode(column: Column, block: Floats) -> list[Any]:
    """The number, or the nearest category, that each row of an unscaled block stands for."""
    if column.levels is None:
        return list(block[:, 0].tolist())
    if not column.levels:  # training saw no value at all
        return [column.fill] * len(block)
    nearest = block[:, 0] > 0.5 if len(column.levels) == 2 else block.argmax(axis=1)
    return [column.levels[int(position)] for position in nearest]


def _prototypes(fitted: Any, encoder: Encoder, distances: Floats) -> list[dict[str, Any]]:
    """Each prototype as a row of the table, with the share of held-out rows nearest to it."""
    unscaled = _unscaled(encoder, fitted.prototypes_)
    values = {
        column.name: _decode(column, unscaled[:, block])
        for column, block in zip(encoder.columns, encoder.slices.values(), strict=True)
    }
    shares = np.bincount(distances.argmin(axis=1), minlength=len(unscaled)) / len(distances)
    return [
        {
            "rank": int(rank),
            "share": float(shares[index]),
            "values": {name: column[index] for name, column in values.items()},
        }
        for index, rank in enumerate(fitted.prototype_ranks_)
    ]


def _relevance(matrix: Floats, encoder: Encoder) -> dict[str, Any]:
    """The relevance matrix among the encoded inputs that weigh most on its diagonal."""
    names = [
        column.name if level is None else f"{column.name} = {level}"
        for column in encoder.columns
        for level in ([None] if column.levels is None else column.indicators)
    ]
    top = np.argsort(-np.diag(matrix), kind="stable")[:RELEVANCE_INPUTS]
    return {"inputs": [names[index] for index in top], "matrix": matrix[np.ix_(top, top)].tolist()}


def _projection(places: Floats, ranks: Ints, anchors: Floats) -> dict[str, Any]:
    """Rows and prototypes along the two main axes of the learnt space."""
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
        "prototypes": ((anchors - centre) @ axes).round(4).tolist(),
        "variance": float((spreads[:2] ** 2).sum() / ((spreads**2).sum() or 1)),
    }


def _steps(kernel: Any, encoder: Encoder) -> dict[str, Any]:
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
            if column.levels is None
        },
    }
