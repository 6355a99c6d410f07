"""The training table, with each value replaced by its rank within its column."""

import numpy as np

from mlnotes._core import Floats, Ints, Labels, row_blocks
from mlnotes.models.trees.lineup import changes, join


class RankedTable:
    """X prepared once for all the split searches, which depend only on order.

    A blank ranks as infinity. A numeric column with blanks gets a twin in which they
    rank as minus infinity, so one search tries them on both sides of each cut.

    Attributes
    ----------
    feature : ndarray of shape (columns,)
        The column of X behind each column here: 0 to d - 1, and then the twins'.
    twin : ndarray of shape (d,)
        The twin of each column, or the column itself if it has none.
    rank : ndarray of shape (columns, n)
        0 for a column's smallest value, 1 for the next, and so on.
    distinct, first : ndarray
        The value that has rank r in column j is ``distinct[first[j] + r]``.
    n_distinct : ndarray of shape (columns,)
        How many ranks are in use.
    is_text : ndarray of shape (columns,)
        Whether the column holds categories. Their ranks are their codes.
    """

    def __init__(self, X: Floats, categories: list[Labels | None]) -> None:
        n, d = X.shape
        self.X = X
        self.n_categories = np.array([0 if c is None else len(c) for c in categories])
        self.is_text = self.n_categories > 0
        self.has_text = np.count_nonzero(self.is_text) > 0
        self.has_blanks = np.count_nonzero(np.isnan(X)) > 0
        self.feature, self.twin = np.arange(d), np.arange(d)
        if self.has_blanks:
            twinned = (np.isnan(X).any(axis=0) & ~self.is_text).nonzero()[0]
            self.twin[twinned] = np.arange(d, d + len(twinned))
            self.feature = np.concatenate([self.feature, twinned])
            self.is_text = self.is_text[self.feature]

        blocks = []
        for block in row_blocks(len(self.feature), n, 2**16):
            values = X.T[self.feature[block]]
            if self.has_blanks:
                is_twin = np.arange(block.start, block.stop)[:, None] >= d
                blank = np.where(is_twin, -np.inf, np.inf)
                np.copyto(values, blank, where=np.isnan(values))
            blocks.append(_rank(values))
        rank, self.distinct, self.n_distinct = join(blocks)
        self.rank: Ints = rank.reshape(-1, n)
        self.first = np.add.accumulate(self.n_distinct) - self.n_distinct
        self.rank_bits = (max(self.n_distinct.tolist()) - 1).bit_length()

    def look_up(self, columns: Ints, rows: Ints, node: Ints) -> Ints:
        """Return each row's ranks in its node's m columns, with shape (m, rows)."""
        if columns.shape[1] == 1:  # every node has the same columns
            return self.rank.take(columns[:, 0], axis=0).take(rows, axis=1)
        cell = (columns * len(self.X)).take(node, axis=1)
        cell += rows
        return self.rank.take(cell)

    def threshold(self, column: Ints, rank_below: Ints, rank_above: Ints) -> Floats:
        """Return the point midway between two values of each column."""
        first = self.first[column]
        low, high = self.distinct[first + rank_below], self.distinct[first + rank_above]
        # Halved first, since low + high can overflow.
        middle: Floats = low / 2 + np.where(low == -np.inf, 0, high / 2)
        # Between neighboring floats the middle can round up to `high`, and then
        # "x <= threshold" would send both values the same way.
        return np.where((middle < high) | (high == np.inf), middle, low)


def rough_order(values: Floats) -> Ints:
    """Argsort each row, but by all except the last few digits of the values.

    Read as integers, floats keep their order once the negative ones are flipped. With
    its position in place of its last bits, each can go through a plain sort, which is
    several times faster than `argsort`.
    """
    n = values.shape[1]
    last_bits = (1 << n.bit_length()) - 1
    keys = values.view(np.int64)
    keys = keys ^ ((keys >> 63) & (2**63 - 1))
    keys &= ~last_bits
    keys |= np.arange(n)
    keys.sort()
    keys &= last_bits
    return keys.astype(np.intp, copy=False)


def _rank(values: Floats) -> tuple[Ints, Floats, Ints]:
    """Return each row's ranks and distinct values, end to end, and how many it has."""
    start = np.arange(0, values.size, values.shape[1])[:, None]
    order = rough_order(values) + start
    ascending = values.take(order)
    if np.count_nonzero(ascending[:, 1:] < ascending[:, :-1]):  # the last digits matter
        order = order.take(ascending.argsort(kind="stable") + start)
        ascending = values.take(order)

    is_new = changes(ascending.ravel())[:-1]
    is_new[start] = True
    counted = is_new.astype(np.int32).reshape(values.shape).cumsum(1, np.int32) - 1
    n_distinct = counted[:, -1].astype(np.intp) + 1
    # Narrow integers let a larger table stay in the processor's cache.
    rank = np.empty(values.size, np.min_scalar_type(max(n_distinct.tolist()) - 1))
    rank[order] = counted.astype(rank.dtype)
    return rank, ascending.ravel()[is_new], n_distinct
