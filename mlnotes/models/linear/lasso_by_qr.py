"""The lasso by QR, for when the rounding error of X'X drowns out the penalty.

One vast row does that, and so do raw powers of x. This way is slower, since each round
admits only one column and factors the table again, but it never squares the data.
"""

import numpy as np

from mlnotes._core import Floats
from mlnotes.models.linear.moments import plus_diagonal
from mlnotes.models.linear.triangle import NOISE, FewRows, triangle


@np.errstate(all="ignore")  # the inverse for dependent columns may overflow
def lasso_by_qr(few: FewRows, lam: float, w: Floats, tol: float, max_iter: int) -> int:
    """Move w to the minimum of |R w - c|² + lam * sum |w|. Return the rounds taken."""
    A, price = few.R / few.noise, lam / 2 / few.noise  # so that 1 is rounding error
    signs, tried = np.sign(w), set[bytes]()
    while len(tried) < max_iter:
        active, idle = signs.nonzero()[0], (signs == 0).nonzero()[0]
        k = len(active)
        # With the active columns first, they fill k rows, and cannot change the rest.
        T = triangle(np.column_stack([A[:, active], A[:, idle], few.c]))
        T = np.pad(T, [(0, max(k - len(T), 0)), (0, 0)])
        inverse = np.linalg.inv(plus_diagonal(T[:k, :k], NOISE))
        held = (signs * price)[active] @ inverse  # the errors that balance the penalty
        best = inverse @ (T[:k, -1] - held) / few.noise[active]
        step, length = best - w[active], 1.0
        if len(dependent := (np.abs(inverse).sum(axis=0) > 1).nonzero()[0]):
            # Some mix of the columns is zero. Follow it the way that the penalty falls.
            j = dependent[0]
            step, length = inverse[:, j] / few.noise[active], np.inf
            step *= -1 if held[j] > 0 else 1
        reach = np.where(step * signs[active] < 0, -w[active] / step, np.inf)
        if reach.min(initial=np.inf) < length:  # a weight reaches zero, and drops out
            w[active] += reach.min() * step
            w[active[reach.argmin()]] = signs[active[reach.argmin()]] = 0
            continue
        # Errors worked out from w would carry its rounding, so they are read from T.
        w[active], errors = best, np.append(held, T[k:, -1])
        pull, rounding = errors @ T[:, k:-1], np.abs(errors).max(initial=0)
        excess = np.abs(pull) - (1 + tol) * price[idle] - rounding
        if not (excess > 0).any() or signs.tobytes() in tried:
            break
        tried.add(signs.tobytes())  # J keeps falling, so only rounding can lead back
        signs[idle[excess.argmax()]] = np.sign(pull[excess.argmax()])
    return len(tried)
