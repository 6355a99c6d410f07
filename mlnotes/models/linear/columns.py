"""A first look at the columns: where they lie, their width, and their outliers."""

from typing import NamedTuple

import numpy as np

from mlnotes._core import Floats, Labels
from mlnotes.models.linear.rows import Rows

SAMPLE = 15  # rows that are enough to tell roughly where a column lies


class Glance(NamedTuple):
    """A few values of each column of [X y], sorted, and the extremes of X's columns."""

    sample: Floats
    lowest: Floats
    highest: Floats

    def shift(self, near: float = 1) -> Floats:
        """Return what to subtract from each column: 0 if within `near` widths of zero.

        Sums of products lose the digits that all rows share, as timestamps do. The
        shift is one of the column's values, so a constant column becomes exact zeros.
        """
        middle = self.sample[len(self.sample) // 2]
        width = self.sample[-1] - self.sample[0]
        return np.where(np.abs(middle) > near * width, middle, 0.0)

    def spread(self) -> Floats:
        """Return roughly the range of each column of X, were it free of outliers."""
        extent = self.highest - self.lowest
        gaps = self.sample[1:, :-1] - self.sample[:-1, :-1]
        if len(gaps) == 0:
            return extent
        gaps.sort(axis=0)
        count = (gaps > 0).sum(axis=0)
        middle = np.maximum(len(gaps) - 1 - count // 2, 0)  # of the gaps above zero
        return np.where(count, count * gaps[middle, np.arange(len(count))], extent)


def glance(rows: Rows, extremes: bool) -> Glance:
    """Sample the largest block. Read every row only if the `extremes` are wanted."""

    def of_block(X: Floats, y: Labels) -> tuple[int, Glance]:
        every = -(-len(X) // SAMPLE)
        sample = np.concatenate([X[::every], y[::every, None]], axis=1)
        sample.sort(axis=0)
        if extremes:
            return len(X), Glance(
                sample, _extreme(np.minimum, X), _extreme(np.maximum, X)
            )
        return len(X), Glance(sample, sample[0, :-1], sample[-1, :-1])

    def merge(a: tuple[int, Glance], b: tuple[int, Glance]) -> tuple[int, Glance]:
        (n, large), (_, small) = (a, b) if a[0] >= b[0] else (b, a)
        lowest = np.minimum(large.lowest, small.lowest)
        return n, Glance(large.sample, lowest, np.maximum(large.highest, small.highest))

    return rows.reduce(of_block, merge)[1]


def with_ones(X: Floats, intercept: bool = True) -> Floats:
    """Return a copy of X, with a last column of ones if there is an intercept.

    The copy lies column by column in memory, so NumPy works along its long side.
    """
    n, d = X.shape
    A = np.empty((n, d + intercept), order="F")
    A[:, :d], A[:, d:] = X, 1
    return A


def _extreme(pick: np.ufunc, X: Floats) -> Floats:
    """Return each column's minimum or maximum. NumPy is quicker on a few long rows."""
    n, d = X.shape
    if n > 200 and X.flags.c_contiguous:
        folded = pick.reduce(X[n % 32 :].reshape(-1, 32 * d))
        X = np.concatenate([X[: n % 32], folded.reshape(32, d)])
    extreme: Floats = pick.reduce(X)
    return extreme
