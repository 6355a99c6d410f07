"""Least squares, with or without the ridge penalty, in a few passes at most.

The normal equations are quick, but X'X squares the condition number and so loses twice
the digits. They are used where that is harmless, and a QR factorization elsewhere.
"""

import contextlib

import numpy as np

from mlnotes._core import Floats, add_to_diagonal
from mlnotes.models.linear.columns import glance
from mlnotes.models.linear.moments import Moments, moments, plus_diagonal
from mlnotes.models.linear.rows import LocalRows, Rows
from mlnotes.models.linear.triangle import few_rows, shortest_solution


@np.errstate(over="ignore", invalid="ignore")
def least_squares(rows: Rows, lam: float, intercept: bool) -> tuple[Floats, float]:
    """Return the w and b that minimize mean (w'x + b - y)² + lam * sum w²."""
    if rows.d < rows.n:
        sums = moments(rows, intercept)
        if found := from_moments(rows, sums, lam):
            return found
        shift = sums.shift
    else:
        if isinstance(rows, LocalRows):
            X, y, ridge = rows.X, rows.y, rows.n * lam
            if found := mix_of_rows(X, y, ridge, intercept):
                return found
            # The columns may lie far from zero. Moving them changes only b.
            if intercept and (found := mix_of_rows(X - X[0], y, ridge, intercept)):
                return found[0], found[1] - X[0] @ found[0]
        shift = glance(rows, extremes=False).shift() * intercept
    few = few_rows(rows, intercept, shift)
    w = shortest_solution(few, rows.n * lam)
    return w, few.y_mean - few.x_mean.dot(w)


def normal_equations(XtX: Floats, Xty: Floats, n: int, lam: float) -> Floats:
    """Solve (X'X + n lam I) w = X'y."""
    return np.asarray(np.linalg.solve(plus_diagonal(XtX, n * lam), Xty), dtype=float)


def from_moments(rows: Rows, sums: Moments, lam: float) -> tuple[Floats, float] | None:
    """Solve the normal equations, unless that would lose too many digits."""
    if np.count_nonzero(sums.XtX.diagonal()) < rows.d:
        # Squares of zero mean a constant column or a tiny one. The rows tell which.
        constant = sums.XtX.diagonal() == 0
        value = 0.0 if sums.shift is None else sums.shift[:-1][constant]
        if rows.reduce(lambda X, _: np.count_nonzero(X[:, constant] != value)) == 0:
            # With any curvature at all, a constant column gets the weight 0.
            sums.XtX[constant, constant], sums.blur[constant] = 1, 0
    if not sums.is_well_conditioned(rows.n * lam):
        return None
    w = normal_equations(sums.XtX, sums.Xty, rows.n, lam)
    return w, sums.y_mean - sums.x_mean.dot(w)


def mix_of_rows(
    X: Floats, y: Floats, ridge: float, intercept: bool
) -> tuple[Floats, float] | None:
    """Solve a wide problem in n unknowns, unless rounding spoils the answer.

    The best w is a mix of the rows, X'a, where (XX' + ridge I) a + b = y. With an
    intercept there is one more equation: the shares a sum to zero.
    """
    n, y_shift = len(X), y[0] * intercept
    system, target = np.zeros((n + intercept, n + intercept)), np.zeros(n + intercept)
    np.matmul(X, X.T, out=system[:n, :n])
    add_to_diagonal(system, ridge)
    target[:n] = y - y_shift
    unit = system.trace() / n  # of b, so that all the entries are of one size
    system[n:, :n], system[:n, n:], system[n:, n:] = unit, unit, 0
    with contextlib.suppress(np.linalg.LinAlgError):
        solution = np.linalg.solve(system, target)
        a, b = solution[:n], unit * solution[n:].sum()
        w = a @ X
        misses = X @ w + ridge * a + b - target[:n]  # from X, since XX' may be spoiled
        if np.abs(misses).max() <= 1e-12 * np.abs(target).max():
            return w, b + y_shift
    return None
