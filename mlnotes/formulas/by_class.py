"""Sums, means and variances of each class's rows, for all the classes at once."""

import numpy as np

from mlnotes._core import Floats, Ints, Labels, all_finite, check_squares, row_blocks


@np.errstate(over="ignore", invalid="ignore")  # what went wrong shows in the squares
def gaussians_by_class(X: Floats, y: Ints) -> tuple[Floats, Floats, Floats]:
    """Return each class's means and variances, (K, d), and how many values gave them.

    Blanks are left out. Where a class has nothing else, its mean and variance are NaN.
    """
    n = np.bincount(y)[:, None].astype(float)
    K, mean = len(n), sum_by_class(X, y, len(n)) / n
    if has_blanks := not all_finite(mean):
        blank = np.isnan(X)
        n = n - sum_by_class(blank, y, K)
        mean = sum_by_class(np.where(blank, 0, X), y, K) / n
    total, squares = np.zeros(mean.shape), np.zeros(mean.shape)
    for rows in row_blocks(len(X), K + X.shape[1], 2**16):  # these stay in the cache
        deviations, members = mean.take(y[rows], axis=0), _members(y[rows], K, float)
        np.subtract(X[rows], deviations, out=deviations)
        if has_blanks:
            deviations[blank[rows]] = 0
        total += members.dot(deviations)
        deviations *= deviations
        squares += members.dot(deviations)
    # The drift would be 0 but for rounding. Allowing for it gives a constant column a
    # variance of exactly 0.
    drift = total / n
    return mean + drift, np.maximum(check_squares(squares) / n - drift * drift, 0), n


def sum_by_class(X: Labels, y: Ints, K: int) -> Floats:
    """Add up the rows of each class. The shape is (K, d)."""
    dtype = np.float32 if X.dtype == bool else float  # which counts a block exactly
    totals = np.zeros((K, X.shape[1]))
    for rows in row_blocks(len(X), K + X.shape[1]):
        totals += _members(y[rows], K, dtype).dot(X[rows].astype(dtype, copy=False))
    return totals


def _members(y: Ints, K: int, dtype: type) -> Floats:
    """Mark each class's rows with ones. Multiplying by this is the quickest sum."""
    members: Floats = np.zeros((K, len(y)), dtype)
    members.ravel()[y * len(y) + np.arange(len(y))] = 1
    return members
