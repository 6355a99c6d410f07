"""Solve the dual by guessing which rows are free, and correcting the guess."""

import numpy as np

from mlnotes._core import Bools, Floats, largest
from mlnotes.models.kernel_svm.free_rows import free_step
from mlnotes.models.kernel_svm.matrix import KernelRows

SAMPLE = 32  # a first guess with fewer rows gets so many more, evenly spaced
MAX_RELEASED = 160  # rows in one guess
MAX_GUESSES = 40  # most problems take 5 to 20


def active_set(
    K: KernelRows, y: Floats, C: Floats, likely: Bools, tol: float, least: float
) -> tuple[Floats, float | None]:
    """Return a and b. If the guesses do not settle, b is None and a is the last one.

    The first guess is that the `likely` rows are free. The damping never falls below
    `least`, which copes with dependent rows.
    """
    n, bound = len(y), y * C
    # The last coefficient is b, which has no bounds. Its residual is -sum(a).
    a, r, low, high, side = np.zeros((5, n + 1))
    low[:n], high[:n] = np.minimum(0, bound), np.maximum(0, bound)
    low[n], high[n] = -np.inf, np.inf
    r[:n] = side[:n] = y  # the side is 1 at the low bound, -1 at the high, 0 if free
    side[:n][likely] = 0
    if np.count_nonzero(likely) < SAMPLE:
        side[:: 1 + n // SAMPLE] = 0
    # Damping keeps a step about as short as the bounds are apart.
    stiffness, damping = 0.35 / (high - low), 1.0

    for _ in range(MAX_GUESSES):
        free = np.logical_not(side).nonzero()[0]
        if len(free) < 3:  # one row and b: a row cannot move alone
            break
        rows = K.take(free)
        step = free_step(rows.take(free, 1), r[free], damping * stiffness[free], tol)
        r -= step.dot(rows)

        # A row that went past a bound is put back on it, and held there.
        wanted = a[free] + step
        a[free] = allowed = np.minimum(np.maximum(wanted, low[free]), high[free])
        back = allowed - wanted
        side[free] = np.sign(back)
        pull = side * r  # how hard each held row's residual pulls it off its bound
        hardest = largest(pull)
        if len(held := back.nonzero()[0]):
            r -= back[held].dot(rows.take(held, 0))
        elif hardest <= tol / 2:
            # The guess stands. On few rows the last digits come cheap, so there the
            # last step is all but undamped.
            error = largest(abs(r[free]))
            if error <= tol / 2 and (n >= 100 or damping <= max(tol / 1e3, least)):
                return a[:n], a.item(n)
            damping = max(error / 1e4, least)
            continue

        # Release some of the rows that pull hardest. Too many would undo each other.
        eager = (pull > max(hardest / 3, tol / 2)).nonzero()[0]
        most = min(SAMPLE + len(a.nonzero()[0]) // 2, MAX_RELEASED)
        side[eager[:: 1 + len(eager) // most]] = 0
        damping = max(hardest, damping / 4, least)
    return a[:n], None


def warm_start(K: KernelRows, a: Floats, y: Floats, C: Floats) -> tuple[Floats, Floats]:
    """Turn an unsettled guess into coefficients that sum to 0, and their residuals."""
    share = (a * y / C).round(9)  # of its bound. A row that is all but on it, is on it.
    a = share * y * C
    # The side that outweighs the other gives up the excess, from its least share up.
    excess = a.sum()
    heavy = np.flatnonzero(a * excess > 0)
    heavy = heavy[share[heavy].argsort()]
    a[heavy] *= ((a[heavy].cumsum() - excess) / a[heavy]).clip(0, 1).round(12)
    used = np.flatnonzero(a)
    r = y - a[used] @ K.take(used)[:, :-1]
    # The dual is a·(y + r) / 2. A wild guess is worse than starting from 0.
    return (a, r) if a @ (y + r) > 0 else (np.zeros(len(y)), y.copy())
