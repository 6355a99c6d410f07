"""Two ways to guess the signs of the lasso's weights, after which one solve is exact.

Neither is sure to succeed. The sweeps in `lasso` take over where they fall short.
"""

import math

import numpy as np

from mlnotes._core import Floats
from mlnotes.models.linear.moments import inverse_by_halves, plus_diagonal

MAX_GUESSES = 8
MAX_TURNS = 200
STRIDE = 1.8  # ADMM converges for any value under 2, and sooner near 2


def solve_by_guessing(
    G: Floats, c: Floats, lam: float, max_iter: int
) -> tuple[Floats, int] | None:
    """Correct all the signs at once until they hold. Return w and the guesses made.

    The first guess comes from least squares, so G must be well conditioned.
    """
    w, signs = np.asarray(np.linalg.solve(G, c), dtype=float), None
    own = G.diagonal()
    unexplained = own * w  # for each weight, as in a sweep
    for t in range(min(MAX_GUESSES, max_iter)):
        guess = np.sign(unexplained) * (np.abs(unexplained) > lam / 2)
        if signs is not None:
            if not np.count_nonzero(guess != signs):
                return w, t
            guess[guess == -signs] = 0  # a weight rests at zero before it changes sides
        signs, active, w = guess, guess.nonzero()[0], np.zeros(len(c))
        G_active = G.take(active, axis=0).take(active, axis=1)
        w[active] = np.linalg.solve(G_active, (c - lam / 2 * signs)[active])
        unexplained = c - G.dot(w) + own * w
    return None


def rough_lasso(X: Floats, y: Floats, lam: float, center: bool) -> Floats:
    """Return weights near the optimum of a wide table, by the method called ADMM.

    It takes turns between a soft threshold, which ignores the rows, and a ridge fit
    that stays close to the thresholded weights. All those fits share one n by n matrix.
    """
    n, d = X.shape
    X, y = X - np.full(n, center / n) @ X, y - center * y.mean()
    size, unit = np.sqrt(np.einsum("ij,ij->j", X, X)) + 1e-150, np.abs(y).max()
    # Only the signs must be right, so 32 bits will do, and they halve the time.
    A = np.multiply(X, 1 / size, out=np.empty((n, d), np.float32))
    target, threshold = (y / unit).astype(np.float32), n * lam / 2 / unit / size
    # Any ridge leads to the optimum. This one was found to get there soonest.
    faintness = float((threshold / (np.abs(target @ A) + 1e-30)).min())
    ridge = 0.75 * math.sqrt(max(faintness, 1e-4) * d / n)
    dots = plus_diagonal(A @ A.T, ridge).astype(float)  # inverting needs all 64 bits
    inverse = STRIDE * inverse_by_halves(dots).astype(np.float32)
    high = (threshold / ridge).astype(np.float32)
    low, v, signs = -high, np.zeros(d, np.float32), np.zeros(d)
    for t in range(1, MAX_TURNS + 1):
        cut = np.minimum(np.maximum(v, low), high)
        w = v - cut  # the soft threshold of v
        # Move v by the gap between w and the ridge fit that is drawn toward w - cut.
        v += inverse.dot(target - A.dot(w - cut)).dot(A) - STRIDE * cut
        if t % 10 == 0:
            before, signs = signs, np.sign(w)
            if np.count_nonzero(signs != before) <= 2 < np.count_nonzero(before):
                break
    w[np.argsort(-np.abs(w))[n:]] = 0  # n weights suffice, and keep X'X small
    rough: Floats = w * unit / size
    return rough if np.isfinite(rough).all() else np.zeros(d)
