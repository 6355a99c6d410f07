"""Narrow the rows down to each query's k nearest, measuring as few as possible."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlnotes._core import Floats, Ints
from mlnotes.formulas.distances import paired_squared_distances

Rough = NDArray[np.floating[Any]]  # of 32 or 64 bits

MOST_PLACES = 4096  # with more, the rough distances would not stay in the cache


def count_places(n_rows: int, k: int) -> int:
    """Return how many rough distances to keep for each query."""
    return math.ceil(n_rows / math.ceil(n_rows / max(MOST_PLACES, 64 * k)))


class Shortlist:
    """The rows that may be among each query's k nearest, by ‖a‖² - 2 a·b + ‖b‖².

    Row j has the place j % n_places, where only the smallest distance is kept. In a
    small table, each row has a place to itself. The places are dealt into groups like
    cards, and a group whose nearest row is too far is ruled out as a whole.
    """

    def __init__(self, left: Rough, right: Rough, k: int) -> None:
        (m, d), n = left.shape, count_places(len(right), k)
        self.n_rows, self.n_places = len(right), n
        # Groups are small enough that few of the k neighbors share one.
        size = max(1, min(math.isqrt(n // k), 2 * n // k**2))
        n_groups = math.ceil(n / size)
        D = np.empty((size * n_groups, m), left.dtype)
        np.matmul(right[:n], left.T, out=D[:n])
        for start in range(n, len(right), n):
            more = right[start : start + n] @ left.T
            np.minimum(D[: len(more)], more, out=D[: len(more)])
        D[n:] = np.inf  # fills up the last round of the deal
        self.D = D.reshape(size, n_groups, m)
        nearest = np.minimum.reduce(self.D)  # of each group's rows
        # Some k rows are as near as the k-th of those, so no neighbor is farther.
        ranked = nearest.T.copy()
        ranked.partition(k - 1)
        kth = ranked[:, k - 1]
        # Leave room for the worst that rounding can do to a sum of d terms.
        eps, tiny = (2**-23, 1e-30) if D.itemsize == 4 else (2**-52, 1e-290)
        self.bound = kth + 8 * (d + 2) * eps * (left[:, -2] + kth + tiny)
        self.kept = nearest <= self.bound
        n_kept = int(np.count_nonzero(self.kept))
        self.is_short = n_kept <= m * (2 * k + n_groups // 16)
        self.most_pairs = n_kept * len(right) // n_groups

    def pairs(self) -> tuple[Ints, Ints]:
        """Return the pairs (query, row) that are on the list, in order."""
        (size, n_groups, m), n = self.D.shape, self.n_rows
        # A cell is a group that is kept for a query. Its members are judged singly.
        cells = self.kept.ravel().nonzero()[0]
        group, query = np.divmod(cells, m)
        near = self.D.reshape(size, -1).take(cells, 1) <= self.bound.take(query)
        member, cell = np.divmod(near.ravel().nonzero()[0], len(cells))
        pairs = (query * n + group).take(cell) + member * n_groups
        if n > self.n_places:  # any row in a place may be the one that is near
            j = pairs[:, None] % n + np.arange(0, n, self.n_places)
            pairs = (pairs[:, None] // n * n + j)[j < n]
        pairs.sort()
        return np.divmod(pairs, n)


def keep_nearest(Q: Floats, B: Floats, i: Ints, j: Ints, k: int) -> Ints:
    """Of the pairs Q[i], B[j], keep k for each query. Return their j, as (m, k)."""
    if len(i) > len(Q) * k:
        # A list of just k rows is the answer. A longer one is ranked by subtraction.
        crowded = (np.bincount(i) > k).take(i).nonzero()[0]
        query = i.take(crowded)
        exact = paired_squared_distances(Q, B, query, j.take(crowded))
        ranked = crowded.take(np.lexsort((exact, query)))
        j[ranked[k:][query[k:] == query[:-k]]] = -1  # k others come before it
        j = j[j >= 0]
    return j.reshape(-1, k)
