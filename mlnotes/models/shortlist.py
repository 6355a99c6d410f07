"""Narrow the rows down to each query's k nearest, measuring as few as possible."""

import math
from collections.abc import Iterator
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
        number = np.finfo(D.dtype)
        terms = left[:, -2] + abs(kth) + number.tiny / number.eps
        self.bound = kth + 8 * (d + 2) * number.eps * terms
        self.kept = nearest <= self.bound
        self.n_kept = int(np.count_nonzero(self.kept))
        self.is_short = self.n_kept <= m * (2 * k + n_groups // 16)

    def pairs(self, most: int) -> Iterator[tuple[slice, Ints, Ints]]:
        """Yield some queries at a time, with their pairs (query, row) in order.

        The queries come all together, or one by one if the pairs might exceed `most`.
        """
        size, n_groups, m = self.D.shape
        n = self.n_rows
        step = m if self.n_kept * n <= most * n_groups else 1
        for start in range(0, m, step):
            part = slice(start, start + step)
            # A cell is a group that is kept for a query. Its members are judged singly.
            cells = self.kept[:, part].ravel().nonzero()[0]
            group, query = np.divmod(cells, step)
            members = self.D[..., part].reshape(size, -1).take(cells, 1)
            near = members <= self.bound[part].take(query)
            member, cell = np.divmod(near.ravel().nonzero()[0], len(cells))
            pairs = (query * n + group).take(cell) + member * n_groups
            if n > self.n_places:  # any row in a place may be the one that is near
                j = pairs[:, None] % n + np.arange(0, n, self.n_places)
                pairs = (pairs[:, None] // n * n + j)[j < n]
            pairs.sort()
            i, j = np.divmod(pairs, n)
            yield part, i, j


def keep_nearest(Q: Floats, B: Floats, i: Ints, j: Ints, k: int) -> Ints:
    """Of the pairs Q[i], B[j], keep k for each query. Return their j, as (m, k)."""
    if len(i) > len(Q) * k:
        # A list of just k rows is the answer. A longer one is ranked by subtraction.
        crowded = (np.bincount(i) > k).take(i).nonzero()[0]
        query = i.take(crowded)
        exact = paired_squared_distances(Q, B, query, j.take(crowded))
        ranked = crowded.take(np.lexsort((exact, query)))
        kept = np.ones(len(i), bool)
        kept[ranked[k:][query[k:] == query[:-k]]] = False  # k others come before it
        j = j[kept]
    return j.reshape(-1, k)
