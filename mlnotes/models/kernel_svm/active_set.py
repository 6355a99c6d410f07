"""Solve the dual by guessing which rows are free, and correcting the guess.

A free row lies on its edge of the strip, where Ka + b = y. So once the free rows are
known, one linear system gives all of their coefficients.
"""

import numpy as np

from mlnotes._core import Floats
from mlnotes.models.kernel_svm.matrix import KernelMatrix, KernelRows

SAMPLE = 32  # so many rows are the first guess
MAX_GUESSES = 40  # most problems take 5 to 20
EPSILON = float(np.finfo(float).eps)


def active_set(
    matrix: KernelMatrix, y: Floats, C: Floats, tol: float
) -> tuple[Floats, float] | None:
    """Return the optimal a and b, or None if the guesses do not settle."""
    rounding = EPSILON * matrix.largest() * float(C.sum())  # the error in a score
    if not rounding < tol / 100:
        return None
    K, n = KernelRows(matrix), len(y)
    # The last coefficient is b, which has no bounds. Its residual is -sum(a).
    a, r, low, high, side = np.zeros((5, n + 1))
    bound = y * C
    low[:n], high[:n] = np.minimum(0, bound), np.maximum(0, bound)
    low[n], high[n] = -np.inf, np.inf
    r[:n] = side[:n] = y  # the side is 1 at the low bound, -1 at the high, 0 if free
    side[:: 1 + n // SAMPLE] = 0
    stiffness, damping = 0.5 / (high - low), 1.0
    least = max(tol / 1e6, 10 * rounding)  # some damping copes with dependent rows

    for _ in range(MAX_GUESSES):
        free = np.logical_not(side).nonzero()[0]
        if len(free) < 2:
            return None
        rows = K.take(free)
        system = rows.take(free, 1)
        # Damping keeps a step about as short as the bounds are apart.
        system.ravel()[:: len(free) + 1] += damping * stiffness[free]
        step = solve(system, r[free], tol)
        r -= step.dot(rows)

        # A row that went past a bound is put back on it, and held there.
        wanted = a[free] + step
        a[free] = allowed = np.minimum(np.maximum(wanted, low[free]), high[free])
        back = allowed - wanted
        side[free] = np.sign(back)
        pull = side * r  # how hard each held row's residual pulls it off its bound
        hardest = pull.item(pull.argmax())
        if np.count_nonzero(back):
            r -= back.dot(rows)
        elif hardest <= tol / 2:
            # On few rows, the last digits come cheap: end with a step all but undamped.
            if abs(r[free]).max() <= tol / 2 and (n >= 100 or damping <= least):
                # One free row alone may really be on a bound, and then b has a range.
                return (a[:n], a.item(n)) if len(free) > 2 else None
            damping = least
            continue

        # Release some of the rows that pull hardest. Too many would undo each other.
        eager = (pull > max(hardest / 3, tol / 2)).nonzero()[0]
        side[eager[:: 1 + len(eager) // (SAMPLE + np.count_nonzero(a) // 2)]] = 0
        damping = max(hardest, damping / 4, least)
    return None


def solve(system: Floats, r: Floats, tol: float) -> Floats:
    """Solve the bordered system: exactly if it is small, else to a tenth of its r.

    Elimination takes m³ operations, and a step of conjugate gradients only m². That is
    descent with an exact line search, and the momentum that undoes no earlier step.
    """
    m = len(r) - 1
    if m < 150:
        return np.asarray(np.linalg.solve(system, r), dtype=float)
    K, mean = system[:m, :m], np.full(m, 1 / m)
    step = r[m] * mean  # this has the right sum, and each direction sums to 0
    left = r[:m] - K @ step
    direction, before = np.zeros(m), np.inf
    for k in range(50):
        slope = left - left.dot(mean)  # b takes up the mean
        size = slope.dot(slope)
        if k == 0:
            goal = max(size / 100, m * (tol / 20) ** 2)
        if size <= goal:
            break
        direction, before = slope + size / before * direction, size
        change = K @ direction
        length = size / direction.dot(change)
        step += length * direction
        left -= length * change
    return np.append(step, left.dot(mean))
