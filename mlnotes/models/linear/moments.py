"""X'X and X'y, which are all that a squared loss needs to know about the rows."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from mlnotes._core import Floats, all_finite, check_memory
from mlnotes.models.linear.rows import Rows, add

Summary: TypeAlias = tuple[tuple[Floats, Floats, Floats], Floats, float]
FAR_OFF = 1e3  # a squared mean this many times the variance costs three digits


class Moments(NamedTuple):
    """X'X and X'y, of centered columns if there is an intercept, and the means."""

    XtX: Floats
    Xty: Floats
    x_mean: Floats
    y_mean: float
    blur: Floats  # for each column, a sum of squares whose rounding error it carries
    finite: bool  # false if a sum overflowed
    shift: Floats | None = None  # what was subtracted from [X y] before summing


@np.errstate(over="ignore", invalid="ignore")
def moments(rows: Rows, center: bool, far_off: float | None = FAR_OFF) -> Moments:
    """Sum over the rows once, or twice if a column turns out to lie far from zero."""
    check_memory(rows.d**2, "X'X", "Use fewer columns, or an optimizer.")
    (XtX, of_x, of_y), x, y = rows.reduce(_of_block, _merge)
    x_sum, Xty, (y_sum, yty), squares = of_x[0], of_x[1], of_y.tolist(), XtX.diagonal()
    finite = all_finite(squares) and math.isfinite(yty)  # then so are the other sums
    x_mean, y_mean = x_sum * (center / rows.n), y_sum * (center / rows.n)
    XtX -= x_sum[:, None] * x_mean
    blur = x_sum * x_mean
    sums = Moments(XtX, Xty - x_sum * y_mean, x_mean, y_mean, blur, finite)
    if far_off is None or not center:
        return sums
    x_far = blur > far_off * squares  # a view, so these are centered too
    y_far = y_sum * y_mean > far_off * (yty - y_sum * y_mean)
    if finite and not y_far and not np.count_nonzero(x_far):
        return sums
    # Sums of products lose the digits that all rows share, as timestamps do. Shifting
    # by one of its own values keeps them, and turns a constant column into zeros.
    x, y = x * (x_far | np.isinf(blur)), y * (y_far or math.isinf(yty))
    near = moments(rows.shifted(x, y), center, far_off=None)
    return near._replace(
        x_mean=near.x_mean + x,
        y_mean=near.y_mean + y,
        blur=near.blur + rows.n * (1e-10 * x) ** 2,  # it may vary only by rounding
        shift=np.append(x, y),
    )


def _of_block(X: Floats, y: Floats) -> Summary:
    """Return X'X, the products of X and of y with [1 y], and the first row."""
    B = np.empty((2, len(y)))
    B[0], B[1] = 1, y
    return (X.T @ X, B @ X, B @ y), X[0], y[0]


def _merge(a: Summary, b: Summary) -> Summary:
    return add(a[0], b[0]), a[1], a[2]
