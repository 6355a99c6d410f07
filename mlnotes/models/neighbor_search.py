"""Find the k rows nearest to each query: a rough shortlist, then exact distances."""

from collections.abc import Iterable, Iterator

import numpy as np

from mlnotes._core import (
    Floats,
    Ints,
    check_integer,
    check_memory,
    largest,
    progress,
    row_blocks,
)
from mlnotes.formulas.distances import PointSet, paired_squared_distances
from mlnotes.models.shortlist import Shortlist, count_places, keep_nearest

PAIRS_AT_ONCE = 2**19  # so that their distances stay in the processor's cache
FEW_PAIRS = 2**15  # up to here, ruling rows out takes as long as measuring them all
FEW_COLUMNS = 6  # with more, hardly any row can be ruled out by one column alone


class NeighborSearch:
    """A copy of the training rows, to be searched.

    The answer is the one that subtracting and sorting would give. Of rows that are
    equally far, the earlier comes first.
    """

    def __init__(self, X: Floats) -> None:
        self.points = PointSet(X.copy())
        with np.errstate(over="ignore"):  # `_shortlist` looks out for infinity
            self.rough = self.points.right.astype(np.float32)  # twice as fast

    def __len__(self) -> int:
        return len(self.points.B)

    def neighbors(self, queries: Floats, k: int) -> Ints:
        """Return the numbers of each query's k nearest rows, in the table's order."""
        B, m = self.points.B, len(queries)
        check_memory(m * k, "The neighbors", "Pass fewer rows, or lower n_neighbors.")
        n, d = B.shape
        if d > FEW_COLUMNS or m < 200 or n < 400 * k:
            return self._search(queries, k, slice(None))
        rows = np.empty((m, k), dtype=np.intp)
        reach = self.upper_bounds(queries, k, one_in=max(32, n // max(4096, k)))
        for some, nearby in progress(neighborhoods(queries, reach, B), "Neighbors"):
            rows[some] = self._search(queries[some], k, nearby)
        return rows

    def nearest(self, queries: Floats, k: int) -> tuple[Floats, Ints]:
        """Return the distances and row numbers, each (m, k), with the nearest first."""
        rows = self.neighbors(queries, k)
        squared = self.measure(queries, rows)
        order = squared.argsort(kind="stable") + k * np.arange(len(rows))[:, None]
        return np.sqrt(squared.take(order)), rows.take(order)

    def measure(self, queries: Floats, rows: Ints) -> Floats:
        """Return the squared distances from each query to its own k rows."""
        i = np.arange(len(rows)).repeat(rows.shape[1])
        squared = paired_squared_distances(queries, self.points.B, i, rows.ravel())
        return squared.reshape(rows.shape)

    def smallest_distances(self, queries: Floats, k: int) -> Floats:
        """Return the distances of `nearest` to 11 digits, without the row numbers."""
        if len(queries) * len(self) > FEW_PAIRS:
            squared = self.measure(queries, self.neighbors(queries, k))
        else:
            squared = self.points.squared_distances(queries)
            squared.partition(k - 1)
        distances = np.sqrt(squared[:, :k])
        distances.sort()
        return distances

    def nearest_others(self, k: int) -> tuple[Floats, Ints]:
        """Search for the training rows themselves. None is its own neighbor."""
        distances, rows = self.nearest(self.points.B, k + 1)
        other = rows != np.arange(len(self))[:, None]
        other[other.all(axis=1), -1] = False  # its own duplicates crowded a row out
        return distances[other].reshape(-1, k), rows[other].reshape(-1, k)

    def samples(self, k: int) -> list[int]:
        """List the `one_in` of each sample worth searching, the smallest first."""
        n, d = self.points.B.shape
        most = 1024 * d if d <= FEW_COLUMNS else n  # then skipping rows is quicker
        return [s for s in (256, 64, 16, 4, 2) if 16 * k <= n // s <= most]

    def upper_bounds(self, queries: Floats, k: int, one_in: int) -> Floats:
        """Search a sample of the rows, roughly. The k-th neighbor is no farther."""
        sample, bounds = slice(None, None, one_in), np.empty(len(queries))
        # Beside a small sample, the copies of the queries take up much of the cache.
        width = count_places(len(self) // one_in, k) + 8 * queries.shape[1]
        for block in self._blocks(len(queries), width):
            bounds[block] = self._shortlist(queries[block], k, sample).bound
        return np.sqrt(bounds)

    def _search(self, queries: Floats, k: int, among: Ints | slice) -> Ints:
        """Compare every query with the rows `among`."""
        rows = np.empty((len(queries), k), np.intp)
        n = len(self) if isinstance(among, slice) else len(among)
        for block in self._blocks(len(queries), count_places(n, k)):
            Q = queries[block]
            shortlist = self._shortlist(Q, k, among)
            if shortlist.most_pairs > 8 * PAIRS_AT_ONCE and len(Q) > 1:  # many rows tie
                rows[block] = [self._search(q[None], k, among)[0] for q in Q]
                continue
            i, j = shortlist.pairs()
            j = j if isinstance(among, slice) else among.take(j)
            rows[block] = keep_nearest(Q, self.points.B, i, j, k)
        return rows

    def _blocks(self, m: int, n: int) -> Iterable[slice]:
        """Cut m queries into blocks, given that each needs room for n distances."""
        # A wide table is slow to read, so more queries share each reading.
        size = max(PAIRS_AT_ONCE, n * self.rough.shape[1] // 2)
        return progress(row_blocks(m, n, size), "Neighbors")

    def _shortlist(self, queries: Floats, k: int, among: Ints | slice) -> Shortlist:
        """Work in 32 bits, unless they would overflow or prove too rough."""
        left = self.points.left(queries)
        rough = (
            self.rough[among] if isinstance(among, slice) else self.rough.take(among, 0)
        )
        if max(largest(left[:, -2]), largest(rough[:, -1])) < 1e36:
            shortlist = Shortlist(left.astype(np.float32), rough, k)
            if shortlist.is_short:
                return shortlist
        return Shortlist(left, self.points.right[among], k)


def neighborhoods(Q: Floats, reach: Floats, B: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Yield sets of queries that lie together, each with the rows within its reach."""
    columns = B.T.copy()
    waiting = [(np.arange(len(Q)), np.arange(len(B)))]
    while waiting:
        some, nearby = waiting.pop()
        if len(some) < 32 or len(some) * len(nearby) <= PAIRS_AT_ONCE // 2:
            yield some, nearby
            continue
        # Halve the queries across their widest column. Each half needs only the rows
        # that lie, in that column, within reach of one of its queries.
        j = np.ptp(Q.take(some, 0).T.copy(), axis=1).argmax()
        some, x = some[Q[some, j].argsort()], columns[j].take(nearby)
        for half in some[: len(some) // 2], some[len(some) // 2 :]:
            q, r = Q[half, j], reach[half]
            within = (x >= (q - r).min()) & (x <= (q + r).max())
            waiting.append((half, nearby.compress(within)))


def check_n_neighbors(n_neighbors: object, n_rows: int, others: bool = False) -> int:
    """Accept a number of neighbors that the training rows can supply."""
    k = check_integer("n_neighbors", n_neighbors)
    if k + others > n_rows:
        raise ValueError(
            f"n_neighbors={k} needs {k + others} training rows, but there are only "
            f"n_samples={n_rows}. Lower n_neighbors, or fit on more rows."
        )
    return k
