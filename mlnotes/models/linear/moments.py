"""X'X and X'y, which are all that a squared loss needs to know about the rows."""

import math
from typing import NamedTuple

import numpy as np

from mlnotes._core import Floats, add_to_diagonal, check_memory
from mlnotes.models.linear.rows import LocalRows, Rows, add

SMALL_PRODUCT = 1e6  # multiplications
FAR_OFF = 1e3  # a squared mean this many times the variance costs three digits
TRIAL = 50  # rows that show which columns of a long table lie far from zero


class Moments(NamedTuple):
    """X'X and X'y, of centered columns if there is an intercept, and the means."""

    XtX: Floats
    Xty: Floats
    x_mean: Floats
    y_mean: float
    blur: Floats  # for each column, a sum of squares whose rounding error it carries
    finite: bool  # false if a sum overflowed
    shift: Floats | None  # what is best subtracted from [X y] before summing, if any

    def is_well_conditioned(self, ridge: float = 0.0, digits: int = 3) -> bool:
        """Tell whether solving with X'X + ridge I would lose only so many digits."""
        squares = self.XtX.diagonal()
        sizes = squares.tolist()
        # A column's squares must neither underflow, nor be so small beside another's
        # that a solver would rather divide by that one's rounding error.
        if not self.finite or min(sizes) + ridge < 1e-280 + 1e-24 * max(sizes):
            return False
        share = 0.1**digits
        lowered = (1 - share) * ridge - share * (squares + 0.1 * self.blur)
        try:  # Cholesky succeeds only if every eigenvalue is still positive
            np.linalg.cholesky(plus_diagonal(self.XtX, lowered))
        except np.linalg.LinAlgError:
            return False
        return True


def gram(X: Floats) -> Floats:
    """Return X'X."""
    # Given one array twice, NumPy exploits the symmetry, which slows a small product.
    return X.T @ (X.copy() if X.size * X.shape[1] < SMALL_PRODUCT else X)


def plus_diagonal(square: Floats, amounts: Floats | float) -> Floats:
    """Return a copy of a square matrix, with `amounts` added to its diagonal."""
    return add_to_diagonal(square.copy(), amounts)


def inverse_by_halves(H: Floats) -> Floats:
    """Invert a well-conditioned X'X by products, which are quicker than `inv`."""
    if (m := len(H) // 2) < 25:
        return np.asarray(np.linalg.inv(H))
    first, result = inverse_by_halves(H[:m, :m]), np.empty_like(H)
    mix = first @ H[:m, m:]  # fits each later column of X by the first m
    result[m:, m:] = rest = inverse_by_halves(H[m:, m:] - H[m:, :m] @ mix)
    result[:m, m:] = corner = -mix @ rest
    result[m:, :m], result[:m, :m] = corner.T, first - corner @ mix.T
    return result


def moments(rows: Rows, center: bool) -> Moments:
    """Sum over the rows, with any column that lies far from zero moved near it.

    Sums of products lose the digits that all rows share, as timestamps do. Shifting by
    one of its own values keeps them, and turns a constant column into zeros. A sum
    that overflows is noted in `finite`, and the caller silences NumPy's warning.
    """
    check_memory(rows.d**2, "X'X", "Use fewer columns, or an optimizer.")
    trial = rows  # finding the shift takes a pass, which had better be a short one
    if isinstance(rows, LocalRows) and rows.n > 20 * TRIAL and rows.n * rows.d**2 > 1e7:
        trial = rows.take(np.arange(0, rows.n, 1 + rows.n // TRIAL))
    sums = _summed(trial, center, None)
    if sums.shift is None and trial is not rows:
        sums = _summed(rows, center, None)
    if sums.shift is None:
        return sums
    x, y = sums.shift[:-1], sums.shift[-1]
    near = _summed(rows, center, sums.shift)
    return near._replace(
        x_mean=near.x_mean + x,
        y_mean=near.y_mean + y,
        blur=near.blur + rows.n * (1e-10 * x) ** 2,  # it may vary only by rounding
        shift=sums.shift,
    )


def _summed(rows: Rows, center: bool, shift: Floats | None) -> Moments:
    """Make one pass over [X y] - shift, and note which shift that still calls for."""

    def of_block(X: Floats, y: Floats) -> tuple[tuple[Floats, ...], Floats, float]:
        if shift is not None:
            X, y = X - shift[:-1], y - shift[-1]
        B = np.empty((2, len(y)))
        B[0], B[1] = 1, y
        return (gram(X), B @ X, B.dot(y)), X[0], y[0]

    sums, x, y = rows.reduce(of_block, lambda a, b: (add(a[0], b[0]), a[1], a[2]))
    XtX, of_x, of_y = sums
    x_sum, Xty, (y_sum, yty), squares = of_x[0], of_x[1], of_y.tolist(), XtX.diagonal()
    finite = math.isfinite(sum(squares.tolist(), yty))  # then so are the other sums
    x_mean, y_mean = x_sum * (center / rows.n), y_sum * (center / rows.n)
    XtX -= x_sum[:, None].dot(x_mean[None])
    blur, wanted = x_sum * x_mean, None
    x_far = blur > FAR_OFF * squares  # a view, so these are centered too
    y_far = y_sum * y_mean > FAR_OFF * (yty - y_sum * y_mean)
    if center and (y_far or np.count_nonzero(x_far) or not finite):
        wanted = np.append(x * (x_far | np.isinf(blur)), y * (y_far or math.isinf(yty)))
    return Moments(XtX, Xty - x_sum * y_mean, x_mean, y_mean, blur, finite, wanted)
