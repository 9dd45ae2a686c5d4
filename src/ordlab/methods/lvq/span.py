"""Training on a wide table within the few directions that its rows span.

Every update is built from differences between rows and prototypes, so nothing ever moves outside
them. There Omega keeps its start, and only shrinks or grows when its trace is set back to one.
One extra coordinate, in which all rows are zero, stands for all of that rest.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ordlab.core.arrays import Floats, Ints
from ordlab.methods.lvq.linear import orthogonal_rows, orthonormal_basis, product
from ordlab.methods.lvq.start import first_omega

# With more columns, the rest is left out of the stored metric, which would have columns² entries.
# It adds the same to a row's squared distance from every prototype, and so decides no grade.
MOST_COLUMNS_WITH_REST = 1000


@dataclass
class Span:
    basis: Floats  # orthonormal rows
    rest: Floats  # orthonormal to them and to each other
    n_components: int

    @classmethod
    def of(cls, rows: Floats, n_components: int) -> Self:
        n_rows, n_columns = rows.shape
        with_rest = n_components > n_rows and n_columns <= MOST_COLUMNS_WITH_REST
        directions = orthonormal_basis(rows, n_components if with_rest else n_rows)
        return cls(directions[:n_rows], directions[n_rows:n_components], n_components)

    def enter(self, points: Floats) -> Floats:
        return np.pad(product(points, self.basis.T), ((0, 0), (0, 1))).astype(np.float32)

    def leave(self, points: Floats) -> Floats:
        return product(points[:, :-1], self.basis)

    def first_omega(self, rows: Floats, ranks: Ints) -> Floats:
        """For rows that have entered."""
        n_inside = min(self.n_components, len(self.basis))
        share = n_inside / self.n_components
        omega = np.pad(first_omega(rows[:, :-1], ranks, n_inside) * np.sqrt(share), (0, 1))
        omega[-1, -1] = np.sqrt(1 - share)
        return omega.astype(np.float32)

    def whole_omega(self, omega: Floats) -> Floats:
        """Omega in the table's columns, with orthogonal rows."""
        inside = product(orthogonal_rows(omega[:-1, :-1]), self.basis)
        rest_length = abs(omega[-1, -1]) / np.sqrt(max(len(self.rest), 1))
        return np.vstack([inside, rest_length * self.rest])
