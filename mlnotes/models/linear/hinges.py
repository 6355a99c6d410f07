"""A list of hinges, and the sums over them that the SVM's solvers ask for.

Hinge i charges max(0, margin_i - lead_i). Its lead is how far one row's own class is
ahead of one rival class. That is linear in theta, so the leads are B'theta, for a table
B with a column for each hinge. A hinge's weight in J scales its column and its margin.
"""

from __future__ import annotations

import functools
import itertools

import numpy as np

from mlnotes._core import Bools, Floats, Ints, column_sums
from mlnotes.models.linear.objective import Objective


class Hinges:
    """Hinges whose table B is written out in full."""

    def __init__(
        self, objective: Objective, margin: float, B: Floats, weights: Floats
    ) -> None:
        self.objective, self.margin, self.B = objective, margin, B
        self.weights, self.margins = weights, margin * weights
        self.penalty = 2 * objective.lams  # its curvature in each parameter

    def leads(self, theta: Floats) -> Floats:
        """Return B'theta."""
        leads: Floats = theta.dot(self.B)
        return leads

    def pulls(self, slopes: Floats) -> Floats:
        """Return B slopes: the hinges' total pull on each parameter."""
        pulls: Floats = self.B.dot(slopes)
        return pulls

    def value(self, theta: Floats, u: Floats) -> float:
        """Return J, given the shortfalls u at theta."""
        losses = column_sums(np.maximum(u, 0.0))
        return float(losses + theta.dot(self.objective.lams * theta))

    def hessian(self, curvatures: Floats) -> Floats:
        """Return B diag(curvatures) B', in the objective's form."""
        return self.objective.sums.form.of_rows(self.B.T, curvatures)

    def overlaps(self, chosen: Ints, give: Floats) -> Floats:
        """Return B' diag(give) B, for the chosen hinges only."""
        B = self.B.take(chosen, axis=1)
        G: Floats = (B.T * give[: len(B)]).dot(B)
        return G

    def per_hinge(self, per_column: Floats) -> Floats:
        """Give each hinge the value of its column of B."""
        return per_column

    def distances(self) -> Floats:
        """Return how many spreads out each hinge's row lies."""
        objective, d = self.objective, self.objective.rows.d
        spread = np.sqrt(objective.squared_spread) + 1e-150
        tables = self.B.reshape(-1, d + objective.sums.intercept, len(self.weights))
        spreads = np.abs(tables[:, :d].T) / np.reshape(spread, (-1, 1))
        return self.per_hinge(spreads.max(axis=(1, 2)) / self.weights)


class ClassHinges(Hinges):
    """Hinges among K classes, whose full table would be mostly zeros.

    Here B has one column x for each row. A hinge's full column would hold that x in the
    place of the row's own class, and -x in the place of the rival.
    """

    def __init__(self, alone: Hinges, y: Ints, chosen: Bools) -> None:
        super().__init__(alone.objective, alone.margin, alone.B, alone.weights)
        (self.K, n), self.y = chosen.shape, y
        # Where the two scores lie in a flattened K by n table.
        self.at_own, self.at_rival = y * n + np.arange(n), chosen.ravel().nonzero()[0]
        self.rivals, self.rows = np.divmod(self.at_rival, n)
        self.margins = self.per_hinge(self.margins)

    def leads(self, theta: Floats) -> Floats:
        """Return each row's own score, less its rival's."""
        z = theta.reshape(self.K, -1).dot(self.B)
        leads: Floats = np.subtract(z.take(self.at_own), z, out=z).take(self.at_rival)
        return leads

    def pulls(self, slopes: Floats) -> Floats:
        """Return the total pull: toward each row's own class, away from its rivals."""
        pushes = np.zeros(self.K * len(self.y))
        pushes[self.at_rival] = slopes
        table = pushes.reshape(self.K, -1)
        pushes[self.at_own] = -table.sum(axis=0)
        pulls: Floats = -table.dot(self.B.T).ravel()
        return pulls

    def hessian(self, curvatures: Floats) -> Floats:
        """Return the Hessian, from one block for each pair of classes."""
        form = self.objective.sums.form
        sums = ((j, k, form.of_rows(B.T, curvatures[i])) for j, k, i, B in self.pairs)
        return form.of_pairs(sums, self.K, len(self.B))

    def overlaps(self, chosen: Ints, give: Floats) -> Floats:
        """Return the overlaps of the rows, times those of their pairs of classes."""
        G, sides = super().overlaps(self.rows[chosen], give), self.sides(chosen)
        G *= sides.T.copy().dot(sides)
        return G

    def per_hinge(self, per_column: Floats) -> Floats:
        """Give each hinge the value of its row."""
        return per_column[self.rows]

    def sides(self, chosen: Ints | slice) -> Floats:
        """Return a column for each hinge: 1 at its own class, and -1 at its rival."""
        E, own = np.eye(self.K), self.y[self.rows[chosen]]
        return E.take(own, axis=1) - E.take(self.rivals[chosen], axis=1)

    def in_full(self) -> Hinges:
        """Return the same hinges, with the zeros written out."""
        B = self.sides(slice(None))[:, None] * self.B.take(self.rows, axis=1)
        B, weights = B.reshape(-1, len(self.rows)), self.per_hinge(self.weights)
        return Hinges(self.objective, self.margin, B, weights)

    @functools.cached_property
    def pairs(self) -> list[tuple[int, int, Ints, Floats]]:
        """For each pair of classes j < k, the hinges between them and their columns."""
        K, own = self.K, self.y[self.rows]
        pair = np.minimum(own, self.rivals) * K + np.maximum(own, self.rivals)
        ends = np.bincount(pair, minlength=K * K).cumsum()
        groups = np.split(pair.argsort(kind="stable"), ends)
        return [
            (j, k, among := groups[j * K + k], self.B.take(self.rows[among], axis=1))
            for j, k in itertools.combinations(range(K), 2)
        ]


def hinges_of(
    objective: Objective,
    margin: float,
    X: Floats,
    y: Ints,
    weights: Floats,
    chosen: Bools,
) -> Hinges:
    """List the hinges of some rows. `chosen[k, i]` gives row i the rival class k.

    With two classes there is one score, and each row has its one hinge.
    """
    K, (n, d), p = len(chosen), X.shape, len(objective.lams)
    signed = weights if K > 1 else weights * (2.0 * y - 1)
    B = np.empty((p // K, n))
    np.multiply(X.T, signed, out=B[:d])
    B[d:] = signed
    if K == 1:
        return Hinges(objective, margin, B, weights)
    hinges = ClassHinges(Hinges(objective, margin, B, weights), y, chosen)
    # On so few numbers, one table that is mostly zeros beats a loop over pairs.
    return hinges.in_full() if len(hinges.rows) * p * p < 2e6 else hinges
