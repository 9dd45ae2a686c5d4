"""Centred alignment of Gaussian kernels with ideal ones (Perez-Ortiz et al. 2014, eqs. 1-3).

Kernels are symmetric, so they are visited as the tiles on and above the diagonal, each small
enough for the processor's cache. Tiles hold K - 1: centring ignores the constant, and without
it the sums of squares of a wide kernel, which is nearly all ones, would cancel.

The diagonal is a larger share of a mini-batch's matrix than of the whole table's, which would
favour narrow kernels. Inner products therefore drop the share `surplus` of its terms.

Row `weights` give what repeated rows would. They are for a whole table, with no `surplus`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ordlab.core.arrays import Array, Floats
from ordlab.core.weights import total_weight, weigh
from ordlab.methods.kernels.interface import LEAST_EXPONENT, distance_factors, squared_norms

TILE_ROWS = 192

# A centred kernel whose entries are smaller than this is rounding noise.
LEAST_SPREAD = 1e-13


@dataclass
class Tile:
    rows: slice
    columns: slice
    values: Floats

    @property
    def copies(self) -> int:
        """How often the tile occurs in the whole matrix."""
        return 1 if self.rows == self.columns else 2

    def weighted(self, weights: Floats | None) -> Floats:
        """The values, each times the weights of its row and its column."""
        if weights is None:
            return self.values
        return self.values * np.outer(weights[self.rows], weights[self.columns])

    def add_product(self, vectors: Floats, total: Floats) -> None:
        """Add the share of this tile and its mirror image in `matrix @ vectors` to `total`."""
        total[self.rows] += self.values @ vectors[self.columns]
        if self.copies == 2:
            total[self.columns] += self.values.T @ vectors[self.rows]


def ideal_factor(labels: Array, weights: Floats | None = None) -> Floats:
    """U such that U U' is the centred ideal kernel of eq. 1, scaled to a norm of one.

    It is zero if all labels are equal.
    """
    indicators = (labels[:, None] == np.unique(labels)).astype(float)
    indicators -= np.average(indicators, axis=0, weights=weights)
    norm = np.linalg.norm(weigh(indicators, weights).T @ indicators)
    return np.asarray(indicators / np.sqrt(norm or 1.0))


def alignment_and_gradient(
    X: Floats, widths: Floats, ideal: Floats, surplus: float = 0.0, weights: Floats | None = None
) -> tuple[float, Floats]:
    """The centred alignment of eq. 2, and its derivative by the logarithm of each width.

    `ideal` comes from `ideal_factor`. Memory: half an n x n array.
    """
    n_rows = total_weight(weights, len(X))
    Z = (X - X.mean(axis=0)) / widths
    probes = np.column_stack([ideal, np.ones(len(X))])
    weighted_probes = weigh(probes, weights)
    tiles, products, square = [], np.zeros_like(probes), 0.0
    for tile in _gaussian_tiles(Z):
        tile.add_product(weighted_probes, products)
        square += tile.copies * float(np.vdot(tile.weighted(weights), tile.values))
        tiles.append(tile)
    means = products[:, -1] / n_rows
    grand_mean = np.average(means, weights=weights)
    shift = means - grand_mean / 2  # Kc_ij = (K_ij - 1) - shift_i - shift_j
    diagonal, ideal_diagonal = -2 * shift, squared_norms(ideal)
    square += n_rows * (n_rows * grand_mean**2 - 2 * weigh(means, weights) @ means)
    square -= surplus * float(diagonal @ diagonal)  # now |Kc|^2
    if square <= (n_rows * LEAST_SPREAD) ** 2:
        return 0.0, np.zeros(X.shape[1])
    # <Kc, T>, as T is centred already.
    overlap = float(np.vdot(weigh(ideal, weights), products[:, :-1]))
    overlap -= surplus * float(diagonal @ ideal_diagonal)

    # dA/dK = (T - pull Kc) / |Kc|. Centring spreads the dropped diagonal over rows and columns.
    pull = overlap / square
    dropped = surplus * (ideal_diagonal - pull * diagonal) / n_rows
    border = pull * shift + dropped - dropped.mean() / 2
    left = np.column_stack([probes, border])
    right = np.column_stack([ideal, border, np.ones(len(X))])
    norm = float(np.sqrt(square))
    return overlap / norm, _chain_to_widths(tiles, Z, left, right, pull, weights) / norm


def _chain_to_widths(
    tiles: list[Tile], Z: Floats, left: Floats, right: Floats, pull: float, weights: Floats | None
) -> Floats:
    """Sum M_ij (z_ip - z_jp)^2 over all pairs, for M = (left right' - pull (K - 1)) * K."""
    padded = np.column_stack([Z, np.ones(len(Z))])
    margins, cross = np.zeros(len(Z)), np.zeros(Z.shape[1])
    for tile in tiles:
        rows, columns = tile.rows, tile.columns
        M = left[rows] @ right[columns].T
        M -= pull * tile.values
        tile.values += 1
        M *= tile.weighted(weights)
        product = M @ padded[columns]
        margins[rows] += tile.copies * product[:, -1]
        margins[columns] += tile.copies * (padded[rows, -1] @ M)
        cross += tile.copies * np.einsum("ip,ip->p", Z[rows], product[:, :-1])
    return np.asarray(margins @ Z**2 - 2 * cross)


def centred_products(
    X: Floats,
    widths: Floats,
    ideals: list[Floats],
    surplus: float = 0.0,
    weights: Floats | None = None,
) -> tuple[Floats, Floats]:
    """<Kc_i, Kc_j> and <Kc_i, T_j>, for the kernels of the rows of `widths`. No n x n array."""
    n_rows, centred = total_weight(weights, len(X)), X - X.mean(axis=0)
    probes = weigh(np.column_stack([*ideals, np.ones(len(X))]), weights)
    roots = None if weights is None else np.sqrt(weights)
    gram = np.zeros((len(widths), len(widths)))
    products = np.zeros((len(widths), *probes.shape))
    for tiles in zip(*(_gaussian_tiles(centred / row) for row in widths), strict=True):
        flat = np.stack([tile.weighted(roots).ravel() for tile in tiles])
        gram += tiles[0].copies * (flat @ flat.T)
        for tile, total in zip(tiles, products, strict=True):
            tile.add_product(probes, total)
    means = products[:, :, -1] / n_rows
    grand_means = np.average(means, axis=1, weights=weights)
    gram += n_rows * (
        n_rows * np.outer(grand_means, grand_means) - 2 * means @ weigh(means.T, weights)
    )
    by_column = np.einsum("knc,nc->kc", products[:, :, :-1], probes[:, :-1])
    starts = np.cumsum([0] + [ideal.shape[1] for ideal in ideals[:-1]])
    overlaps = np.add.reduceat(by_column, starts, axis=1)
    diagonals = grand_means[:, None] - 2 * means
    gram -= surplus * diagonals @ diagonals.T
    overlaps -= surplus * diagonals @ np.column_stack([squared_norms(ideal) for ideal in ideals])
    informative = np.diag(gram) > (n_rows * LEAST_SPREAD) ** 2
    return gram * np.outer(informative, informative), overlaps * informative[:, None]


def _gaussian_tiles(Z: Floats) -> Iterator[Tile]:
    """The tiles of exp(-|z_i - z_j|^2 / 2) - 1. Eq. 3 is printed without the minus sign."""
    left, right = distance_factors(Z, Z)
    right *= -0.5
    spans = [slice(start, start + TILE_ROWS) for start in range(0, len(Z), TILE_ROWS)]
    for index, rows in enumerate(spans):
        for columns in spans[index:]:
            values = left[rows] @ right[columns].T
            np.exp(np.clip(values, LEAST_EXPONENT, 0, out=values), out=values)
            values -= 1
            yield Tile(rows, columns, values)
