"""Least squares, with or without the ridge penalty, in a few passes at most.

The normal equations are quick, but X'X squares the condition number and so loses twice
the digits. They are used where that is harmless, and a QR factorization elsewhere.
"""

import contextlib

import numpy as np

from mlnotes._core import Bools, Floats, check_squares
from mlnotes.models.linear.columns import glance
from mlnotes.models.linear.moments import Moments, moments
from mlnotes.models.linear.rows import LocalRows, Rows

NOISE = 2e-15  # of a column's size: about ten rounding errors


@np.errstate(over="ignore", invalid="ignore")
def least_squares(rows: Rows, lam: float, intercept: bool) -> tuple[Floats, float]:
    """Return the w and b that minimize mean (w'x + b - y)² + lam * sum w²."""
    n, d = rows.n, rows.d
    if d < n:
        sums = moments(rows, intercept)
        found, shift = from_moments(rows, sums, lam), sums.shift
    else:
        found = None
        if isinstance(rows, LocalRows):
            found = mix_of_rows(rows.X, rows.y, n * lam, intercept)
        shift = (
            glance(rows, extremes=False).shift() if intercept and not found else None
        )
    if found:
        return found
    shift = np.zeros(d + 1) if shift is None else shift
    R, means = few_rows(rows.shifted(shift[:-1], shift[-1]), intercept)
    x_mean, y_mean = means[:-1] + shift[:-1], means[-1] + shift[-1]
    level = np.sqrt(n) * np.abs(x_mean)
    w = solve_few_rows(check_squares(R)[:, :-1], R[:, -1], n * lam, level)
    return w, y_mean - x_mean @ w


def normal_equations(XtX: Floats, Xty: Floats, n: int, lam: float) -> Floats:
    """Solve (X'X + n lam I) w = X'y."""
    return np.asarray(np.linalg.solve(plus_diagonal(XtX, n * lam), Xty), dtype=float)


def plus_diagonal(square: Floats, amounts: Floats | float) -> Floats:
    """Return a copy of a square matrix, with `amounts` added to its diagonal."""
    result = square.copy()
    result.ravel()[:: len(result) + 1] += amounts
    return result


def from_moments(rows: Rows, sums: Moments, lam: float) -> tuple[Floats, float] | None:
    """Solve the normal equations, unless that would lose too many digits."""
    if np.count_nonzero(sums.XtX.diagonal()) < rows.d:
        # A constant column is all zeros by now. Any curvature gives it the weight 0.
        constant = _is_constant(rows, sums)
        sums.XtX[constant, constant], sums.blur[constant] = 1, 0
    if not is_well_conditioned(sums, rows.n * lam):
        return None
    w = normal_equations(sums.XtX, sums.Xty, rows.n, lam)
    return w, sums.y_mean - sums.x_mean.dot(w)


def is_well_conditioned(sums: Moments, ridge: float) -> bool:
    """Tell whether solving with X'X + ridge I would lose only about three digits."""
    squares = sums.XtX.diagonal()
    underflowed = ridge < 1e-280 and np.count_nonzero(squares < 1e-280)
    if underflowed or not sums.finite:
        return False
    lowered = 0.999 * ridge - 1e-3 * squares - 1e-4 * sums.blur
    try:  # Cholesky succeeds only if every eigenvalue is still positive
        np.linalg.cholesky(plus_diagonal(sums.XtX, lowered))
    except np.linalg.LinAlgError:
        return False
    return True


def _is_constant(rows: Rows, sums: Moments) -> Bools:
    """Tell constant columns from columns so tiny that their squares are zero."""
    suspects: Bools = sums.XtX.diagonal() == 0
    constant = suspects.copy()
    if suspects.any():
        value = 0.0 if sums.shift is None else sums.shift[:-1][suspects]
        varies = rows.reduce(lambda X, _: (X[:, suspects] != value).any(axis=0))
        constant[suspects] = ~varies
    return constant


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
    system.ravel()[:: len(system) + 1] += ridge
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


def r_factor(rows: Rows, intercept: bool) -> Floats:
    """Return the triangle R in the QR factorization of [1 X y], or of [X y].

    Q only rotates, so the few rows of R pose the same least-squares problem as all the
    data. Two blocks' triangles merge by stacking them and factoring again.
    """

    def of_block(X: Floats, y: Floats) -> Floats:
        A = np.ones((len(X), intercept + X.shape[1] + 1), order="F")
        A[:, int(intercept) : -1], A[:, -1] = X, y
        return _triangle(A)

    return rows.reduce(of_block, lambda R1, R2: _triangle(np.vstack([R1, R2])))


def _triangle(A: Floats) -> Floats:
    return np.asarray(np.linalg.qr(A, mode="r"))


def few_rows(rows: Rows, center: bool) -> tuple[Floats, Floats]:
    """Return at most d + 1 rows with the same problem as [X y], and its means."""
    no_means = np.zeros(rows.d + 1)
    if rows.d < rows.n or rows.remote:
        R = r_factor(rows, center)
        # The first row holds the means, and the rest is the triangle of centered data.
        return (R[1:, 1:], R[0, 1:] / R[0, 0]) if center else (R, no_means)
    # Wide data is no larger than its triangle would be, so it is used as it is.
    A = np.vstack(rows.reduce(lambda X, y: [np.column_stack([X, y])]))
    if not center:
        return A, no_means
    # Centered rows sum to zero, so one is redundant. Reflect it into the others.
    means = A.mean(axis=0)
    return A[1:] - (means + (A[0] - means) / (1 + np.sqrt(rows.n))), means


def solve_few_rows(R: Floats, c: Floats, ridge: float, level: Floats) -> Floats:
    """Minimize |R w - c|² + ridge |w|². `level` is the size that centering removed."""
    m, d = R.shape
    if m == 0:
        return np.zeros(d)
    if m < d:
        clear = np.abs(R).max() > 1e-10 * level.max()  # of the rounding in X
        if clear and (found := mix_of_rows(R, c, ridge, intercept=False)):
            return found[0]
        if ridge > 0:
            order = np.argsort(-np.abs(R).max(axis=0))  # so small columns keep digits
            basis, T = np.linalg.qr(R.T[order])
            w: Floats = basis @ solve_few_rows(T.T, c, ridge, np.zeros(m))
            return w[np.argsort(order)]
    if ridge > 0:  # the penalty is d more rows, each of which asks for one w_j = 0
        penalty = np.sqrt(ridge) * np.eye(d, d + 1)
        stacked = _triangle(np.vstack([np.column_stack([R, c]), penalty]))
        R, c = stacked[:d, :d], stacked[:d, d]
    return shortest_solution(R, c, level)


def shortest_solution(R: Floats, c: Floats, level: Floats) -> Floats:
    """Minimize |R w - c|. If columns are dependent, return the shortest such w."""
    # Judge each column against its own size, so that its unit does not matter.
    size = np.maximum(np.abs(R).max(axis=0), level)
    size[size == 0] = 1
    U, s, Vt = np.linalg.svd(R / size, full_matrices=False)
    real = s > NOISE * max(s[0], 1) * np.log2(2 * len(size) + 2)
    if real.sum() == len(size):
        return np.linalg.solve(R[: len(size)], c[: len(size)]).astype(float)
    # Every w with Vt (size w) = target fits equally well.
    Vt, target = Vt[real], (c @ U[:, real]) / s[real]
    balanced = target @ Vt
    shortest: Floats = np.linalg.lstsq(Vt * size, target)[0].astype(float)
    # With wildly different units rounding can spoil it, and a good fit comes first.
    error = np.abs(R @ shortest - (R / size) @ balanced).max()
    return shortest if error <= 1e-10 * np.abs(c).max() else balanced / size
