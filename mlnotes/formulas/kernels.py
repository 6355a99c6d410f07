"""Kernels: dot products between rows, taken in a larger space of features."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlnotes._core import (
    Floats,
    Ints,
    check_integer,
    check_memory,
    check_number,
    largest,
)
from mlnotes.formulas.distances import PointSet, as_points, check_squarable


def linear_kernel(X: ArrayLike, Y: ArrayLike | None = None) -> Floats:
    """Return the dot product x·x' of every row of X with every row of Y.

    Parameters
    ----------
    X : array_like of shape (n, d)
    Y : array_like of shape (m, d), optional
        X itself by default.

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> linear_kernel([[1, 2]], [[3, 1], [0, 0]]).tolist()
    [[5.0, 0.0]]
    """
    X, Y = _two_tables(X, Y)
    return check_squarable(X) @ check_squarable(Y, "Y").T


def polynomial_kernel(
    X: ArrayLike,
    Y: ArrayLike | None = None,
    degree: int = 3,
    gamma: float | None = None,
    coef0: float = 1.0,
) -> Floats:
    """Return (gamma x·x' + coef0)^degree for every row of X with every row of Y.

    Parameters
    ----------
    X : array_like of shape (n, d)
    Y : array_like of shape (m, d), optional
        X itself by default.
    degree : int, default 3
        The most features that are multiplied together.
    gamma : float, optional
        The scale of the dot product, 1 / d by default.
    coef0 : float, default 1.0
        The weight of the lower degrees. With 0 there are none.

    Returns
    -------
    ndarray of shape (n, m)

    Examples
    --------
    >>> polynomial_kernel([[1, 2]], [[3, 1]], degree=2, gamma=1).tolist()
    [[36.0]]
    """
    X, Y = _two_tables(X, Y)
    coef0 = check_number("coef0", coef0, at_least=0)
    with np.errstate(over="ignore"):
        base = _read_gamma(gamma, X) * linear_kernel(X, Y) + coef0
        K = base.copy()
        for _ in range(check_integer("degree", degree) - 1):
            K *= base  # many times quicker than **, which allows for any real power
    if not np.isfinite(K).all():
        raise ValueError(
            f"The polynomial kernel of degree {degree} overflows on these rows. "
            "Standardize the columns, or lower gamma or the degree."
        )
    return K


def rbf_kernel(
    X: ArrayLike, Y: ArrayLike | None = None, gamma: float | None = None
) -> Floats:
    """Return exp(-gamma ‖x - x'‖²) for every row of X with every row of Y.

    Parameters
    ----------
    X : array_like of shape (n, d)
    Y : array_like of shape (m, d), optional
        X itself by default.
    gamma : float, optional
        How quickly the value falls with distance, 1 / d by default.

    Returns
    -------
    ndarray of shape (n, m)
        1 for equal rows, and near 0 for rows that are far apart.

    Examples
    --------
    >>> rbf_kernel([[0, 0]], [[0, 0], [1, 1]], gamma=0.5).round(4).tolist()
    [[1.0, 0.3679]]
    """
    X, Y = as_points(*_two_tables(X, Y))
    matrix = RBFMatrix(X, Y, _read_gamma(gamma, X), careful=True)
    compute = matrix.columns(np.arange(len(Y)))
    return compute(np.arange(len(X)))


class RBFMatrix:
    """The RBF kernel of every row of X with every row of Y, computed part by part.

    If `careful`, equal rows give exactly 1. Otherwise 12 digits are enough.
    """

    def __init__(
        self, X: Floats, Y: Floats, gamma: float, careful: bool = False
    ) -> None:
        self.X, self.points, self.gamma = X, PointSet(Y), gamma
        # With the origin moved into the data, [-2x, ‖x‖², 1]·[y, 1, ‖y‖²] = ‖x - y‖².
        self.left, self.right = self.points.left(X), self.points.right
        farthest = max(self.left[:, -2].max(initial=0), largest(self.right[:, -1]))
        self.careful = careful or gamma * float(farthest) > 1000  # that sum may cancel
        if not self.careful:
            self.left *= -gamma  # this spares a pass over every part

    def columns(self, chosen: Ints) -> Callable[[Ints], Floats]:
        """Return a function that computes any rows of the chosen columns."""
        right = self.right.take(chosen, 0).T.copy()

        def compute(rows: Ints) -> Floats:
            left = self.left.take(rows, 0)
            K: Floats = left.dot(right)
            if self.careful:  # measure close pairs again, before gamma scales them
                self.points.remeasure(K, left, self.X[rows], chosen)
                with np.errstate(over="ignore"):  # exp(-infinity) is the right 0
                    K *= -self.gamma
            return np.exp(K, out=K)

        return compute


def _read_gamma(gamma: float | None, X: Floats) -> float:
    return 1 / X.shape[1] if gamma is None else check_number("gamma", gamma, above=0)


def _two_tables(X: ArrayLike, Y: ArrayLike | None) -> tuple[Floats, Floats]:
    X = np.asarray(X, dtype=float)
    Y = X if Y is None else np.asarray(Y, dtype=float)
    if X.ndim != 2 or Y.ndim != 2 or X.shape[1] != Y.shape[1]:
        raise ValueError(
            "A kernel compares two tables with the same number of columns, but the "
            f"shapes are {X.shape} and {Y.shape}. Write a single row as [[1, 2]]."
        )
    check_memory(len(X) * len(Y), "This kernel matrix", "Pass fewer rows at a time.")
    return X, Y
