"""Two ways to add up a Hessian over the rows, and to take a Newton step with it.

Each row adds c x x', so H = A'A, where A has the rows sqrt(c) x. With several classes
there is one A for each pair j, k, and it bends J along the difference of their weights.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from mlnotes._core import Floats
from mlnotes.training.newton_method import newton_step

Pairs: TypeAlias = Iterable[tuple[int, int, Floats]]


class Squared:
    """Keep H itself. This is the quick way."""

    def of_rows(self, A: Floats) -> Floats:
        """Return A'A."""
        return A.T @ A

    def of_pairs(self, pairs: Pairs, K: int, size: int) -> Floats:
        """Return H for K classes of `size` parameters each, from each (j, k, A)."""
        blocks = np.zeros((K, size, K, size))
        for j, k, A in pairs:
            blocks[j, :, k] = blocks[k, :, j] = A.T @ A
        return _of_couplings(blocks)

    def of_softmax(self, A: Floats, P: Floats) -> Floats:
        """Return H where each pair has c = p_j p_k, so one product serves them all."""
        (n, K), size = P.shape, A.shape[1]
        B = np.multiply(P.T[:, None], A.T, order="C").reshape(K * size, n)
        return _of_couplings(B.dot(B.T).reshape(K, size, K, size))

    def merge(self, first: Floats, second: Floats) -> Floats:
        """Combine the sums of two blocks."""
        return first + second

    def finish(self, H: Floats, n: float, diagonal: Floats) -> Floats:
        """Return H / n, with `diagonal` added."""
        H = np.divide(H, n, order="C")
        H.ravel()[:: len(H) + 1] += diagonal
        return H

    def step(self, gradient: Floats, H: Floats) -> Floats:
        """Solve H step = -g."""
        return newton_step(gradient, H)


def _of_couplings(blocks: Floats) -> Floats:
    """Return H, given the A'A of each pair of different classes in blocks[j, :, k]."""
    own = np.einsum("kakb->kab", blocks)  # a view of the blocks where j = k
    own[:] = 0
    # Only differences between scores matter, so each row of blocks sums to zero.
    own -= blocks.sum(axis=2)
    return -blocks.reshape(len(blocks) * blocks.shape[1], -1)


class Factored(Squared):
    """Keep the triangle R of the QR factorization of A, so that H = R'R.

    A value of 1e9 puts 1e18 into H, and the other rows are rounded away. R holds only
    1e9, so they survive. Least squares turns to QR for the same reason.
    """

    def of_rows(self, A: Floats) -> Floats:
        """Return R."""
        return np.asarray(np.linalg.qr(A, mode="r"))

    def of_pairs(self, pairs: Pairs, K: int, size: int) -> Floats:
        """Return R for K classes of `size` parameters each, from each (j, k, A)."""
        E = np.eye(K)
        stacks = (
            np.vstack([np.kron(E[j] - E[k], self.of_rows(A)) for j, k, A in group])
            for _, group in itertools.groupby(pairs, lambda pair: pair[0])
        )
        return functools.reduce(self.merge, stacks)

    def of_softmax(self, A: Floats, P: Floats) -> Floats:
        """Return R where each pair has c = p_j p_k."""
        K, root = P.shape[1], np.sqrt(P)
        pairs = itertools.combinations(range(K), 2)
        scaled = ((j, k, A * (root[:, j] * root[:, k])[:, None]) for j, k in pairs)
        return self.of_pairs(scaled, K, A.shape[1])

    def merge(self, first: Floats, second: Floats) -> Floats:
        """Stack two triangles, and factor again."""
        return self.of_rows(np.vstack([first, second]))

    def finish(self, H: Floats, n: float, diagonal: Floats) -> Floats:
        """Return the R of R'R / n, with `diagonal` added."""
        return self.merge(H / n**0.5, np.diag(np.sqrt(np.maximum(diagonal, 1e-300))))

    def step(self, gradient: Floats, H: Floats) -> Floats:
        """Solve R'R step = -g."""
        # Reversed, R' is an upper triangle too, which `solve` takes as it stands.
        half = np.linalg.solve(H.T[::-1, ::-1], gradient[::-1])[::-1]
        return -np.linalg.solve(H, half).astype(float)
