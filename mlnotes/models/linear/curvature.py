"""Two ways to add up a Hessian over the rows, and to take a Newton step with it.

Each row adds c x x', where c is its curvature. With several classes there is one such
sum for each pair j, k, and it bends J along the difference of their weights.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from mlnotes._core import Floats, add_to_diagonal
from mlnotes.models.linear.moments import SMALL_PRODUCT
from mlnotes.models.linear.triangle import triangle
from mlnotes.training.newton_method import newton_step

Pairs: TypeAlias = Iterable[tuple[int, int, Floats]]


class Squared:
    """Keep H itself. This is the quick way."""

    def of_scores(self, X: Floats, C: Floats) -> Floats:
        """Apply the chain rule to the curvature in the scores that a loss yields."""
        if C.ndim == 1:
            return self.of_rows(X, C)
        if C.ndim == 2:
            return self.of_softmax(X, C)
        pairs = itertools.combinations(range(C.shape[1]), 2)
        sums = ((j, k, self.of_rows(X, -C[:, j, k])) for j, k in pairs)
        return self.of_pairs(sums, C.shape[1], X.shape[1])

    def of_rows(self, X: Floats, c: Floats) -> Floats:
        """Return the sum of c x x'."""
        if X.size * X.shape[1] < SMALL_PRODUCT:  # too small for the symmetry to pay
            H: Floats = (X.T * c).dot(X)
            return H
        A = _curved_rows(X, c)
        return A.T @ A

    def of_pairs(self, pairs: Pairs, K: int, size: int) -> Floats:
        """Return H for K classes of `size` parameters, from each (j, k, its sum)."""
        blocks = np.zeros((K, size, K, size))
        for j, k, H in pairs:
            blocks[j, :, k] = blocks[k, :, j] = H
        return _of_blocks(blocks)

    def of_softmax(self, X: Floats, P: Floats) -> Floats:
        """Return H where each pair has c = p_j p_k, so one product serves them all."""
        (n, K), size = P.shape, X.shape[1]
        B = np.multiply(P.T[:, None], X.T, order="C").reshape(K * size, n)
        return _of_blocks(B.dot(B.T).reshape(K, size, K, size))

    def merge(self, first: Floats, second: Floats) -> Floats:
        """Combine the sums of two blocks."""
        return first + second

    def finish(self, H: Floats, n: float, diagonal: Floats) -> Floats:
        """Return H / n, with `diagonal` added."""
        return add_to_diagonal(np.divide(H, n, order="C"), diagonal)

    def step(self, gradient: Floats, H: Floats) -> Floats:
        """Solve H step = -g."""
        return newton_step(gradient, H)


def _curved_rows(X: Floats, c: Floats) -> Floats:
    """Return the rows sqrt(c) x, as a table A. Then the sum of c x x' is A'A."""
    curved = (c > 0).nonzero()[0]
    if 2 * len(curved) < len(c):  # a hinge is straight at most rows
        X, c = X[curved], c[curved]
    return X * np.sqrt(c)[:, None]


def _of_blocks(blocks: Floats) -> Floats:
    """Return H, given the sum for each pair of different classes in blocks[j, :, k]."""
    own = np.einsum("kakb->akb", blocks)  # a view of the blocks where j = k
    own[:] = 0.0
    # Only differences between scores matter, so each column of blocks sums to zero.
    own -= blocks.sum(axis=0)
    return -blocks.reshape(len(blocks) * blocks.shape[1], -1)


class Factored(Squared):
    """Keep the triangle R of the QR factorization of A, so that H = R'R.

    A value of 1e9 puts 1e18 into H, and the other rows are rounded away. R holds only
    1e9, so they survive. Least squares turns to QR for the same reason.
    """

    def of_rows(self, X: Floats, c: Floats) -> Floats:
        """Return R."""
        return triangle(_curved_rows(X, c))

    def of_pairs(self, pairs: Pairs, K: int, size: int) -> Floats:
        """Return R for K classes of `size` parameters, from each (j, k, its R)."""
        E = np.eye(K)
        stacks = (
            np.vstack([np.kron(E[j] - E[k], R) for j, k, R in group])
            for _, group in itertools.groupby(pairs, lambda pair: pair[0])
        )
        return functools.reduce(self.merge, stacks)

    def of_softmax(self, X: Floats, P: Floats) -> Floats:
        """Return R where each pair has c = p_j p_k."""
        return self.of_scores(X, -P[:, :, None] * P[:, None])

    def merge(self, first: Floats, second: Floats) -> Floats:
        """Stack two triangles, and factor again."""
        return triangle(np.vstack([first, second]))

    def finish(self, H: Floats, n: float, diagonal: Floats) -> Floats:
        """Return the R of R'R / n, with `diagonal` added."""
        return self.merge(H / n**0.5, np.diag(np.sqrt(np.maximum(diagonal, 1e-300))))

    def step(self, gradient: Floats, H: Floats) -> Floats:
        """Solve R'R step = -g."""
        # Reversed, R' is an upper triangle too, which `solve` takes as it stands.
        half = np.linalg.solve(H.T[::-1, ::-1], gradient[::-1])[::-1]
        return -np.linalg.solve(H, half).astype(float)
