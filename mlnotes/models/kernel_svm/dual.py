"""Solve the dual of the two-class SVM by sequential minimal optimization (SMO).

With labels y = ±1, kernel matrix K, and one coefficient a = alpha * y for each row:

    maximize  y·a - a·Ka / 2   subject to  low <= a <= high  and  sum(a) = 0

The gradient is the residual r = y - Ka. The sum stays 0 only if one coefficient falls
when another rises, so `a` is optimal once no row that can rise has a larger residual
than a row that can fall.
"""

import itertools
from typing import NamedTuple

import numpy as np

from mlnotes._core import Bools, Floats, Ints, make_rng, progress
from mlnotes.models.kernel_svm.active_set import EPSILON, SAMPLE, active_set
from mlnotes.models.kernel_svm.matrix import KernelMatrix

WORKING_ROWS = 500  # so many rows are solved together, while the others stand still
MAX_FREE_ROWS = 2000  # and at most so many free rows join them


class Solution(NamedTuple):
    """The coefficients and the intercept, and how the search for them ended."""

    a: Floats
    b: float
    n_rounds: int
    optimal: bool


def solve_dual(
    matrix: KernelMatrix, y: Floats, C: Floats, tol: float, max_iter: int
) -> Solution:
    """Try the active-set method, which is quick, and then SMO, which cannot cycle."""
    # SMO needs only a few steps for a few rows, and little memory for many.
    if SAMPLE < len(y) <= 4 * WORKING_ROWS and (found := active_set(matrix, y, C, tol)):
        return Solution(*found, n_rounds=1, optimal=True)
    return solve_in_rounds(matrix, y, C, tol, max_iter)


def solve_in_rounds(
    matrix: KernelMatrix, y: Floats, C: Floats, tol: float, max_iter: int
) -> Solution:
    """Improve a few hundred coefficients at a time, until all are optimal."""
    kernel, A, B = matrix
    a, r = np.zeros(len(y)), y.copy()
    rows = working_set(r, y > 0, y < 0, seed=0)
    K = kernel(A[rows], B[rows])
    # Past this size, coefficients cancel in Ka and leave more rounding error than tol.
    safe = tol / (EPSILON * float(K.diagonal().mean() * C.sum()) + 1e-300)
    bound = y * C * min(1, safe)
    low, high = np.minimum(0, bound), np.maximum(0, bound)

    top, bottom = 1.0, -1.0
    for n_rounds in progress(itertools.count(1), "KernelSVM"):
        # While other rows wait, an exact answer for these would be wasted.
        goal = tol if len(rows) == len(y) else max(tol, (top - bottom) / 10)
        part, residual = a[rows], r[rows]
        solved = smo(K, part, residual, low[rows], high[rows], goal)
        if not solved or len(y) < 100:  # on few rows, the last digits come cheap
            solve_free_rows(K, part, residual, low[rows], high[rows])
        if len(rows) < len(y):
            change = part - a[rows]
            moved = change != 0
            r -= KernelMatrix(kernel, A, B[rows[moved]]).times(change[moved])
        a[rows], r[rows] = part, residual

        can_rise, can_fall = a < high, a > low
        top, bottom = r[can_rise].max(), r[can_fall].min()
        if top - bottom <= tol or n_rounds == max_iter:
            break
        if len(rows) < len(y):
            rows = working_set(r, can_rise, can_fall, seed=n_rounds)
            K = kernel(A[rows], B[rows])

    # A free row lies on the margin, where Ka + b = y, so its residual is b.
    free = can_rise & can_fall
    b = r[free].mean() if free.any() else (top + bottom) / 2
    held_back = safe < 1 and (a == bound).any()
    return Solution(a, float(b), n_rounds, top - bottom <= tol and not held_back)


def working_set(r: Floats, can_rise: Bools, can_fall: Bools, seed: int) -> Ints:
    """Choose the rows that most want to rise or to fall, and the free rows."""
    if len(r) <= 2 * WORKING_ROWS:
        return np.arange(len(r))
    half = WORKING_ROWS // 2
    rising = np.where(can_rise, -r, np.inf).argpartition(half)[:half]
    falling = np.where(can_fall, r, np.inf).argpartition(half)[:half]
    free = np.flatnonzero(can_rise & can_fall)
    if len(free) > MAX_FREE_ROWS:  # they take turns
        free = make_rng(seed).choice(free, MAX_FREE_ROWS, replace=False)
    return np.unique(np.concatenate([rising, falling, free]))


def smo(K: Floats, a: Floats, r: Floats, low: Floats, high: Floats, tol: float) -> bool:
    """Move two coefficients at a time. Alter a and r, and say if they are optimal."""
    half = K.diagonal() / 2
    flat = EPSILON * half.max() + 1e-300  # equal rows have no curvature
    # The residuals of the rows that can rise, and of those that can fall.
    rising, falling = np.where(a < high, r, -np.inf), np.where(a > low, r, np.inf)
    roots: dict[int, Floats] = {}  # of half the curvature of row i with each other row
    now, lows, highs = a.tolist(), low.tolist(), high.tolist()  # quicker one by one
    for _ in range(3 * len(a)):
        i = int(rising.argmax())
        if i not in roots:
            roots[i] = np.sqrt(np.maximum(half - K[i] + half[i], flat))
        # Moving s from a[j] to a[i] gains slope * s - curvature * s² / 2, which is at
        # most slope² / (2 * curvature). Choose the partner j that gains most.
        slopes = rising.item(i) - falling
        j = int((slopes / roots[i]).argmax())
        if solved := slopes.item(j) <= tol and slopes.max() <= tol:
            break
        room_i, room_j = highs[i] - now[i], now[j] - lows[j]
        s = min(slopes.item(j) / (2 * roots[i].item(j) ** 2), room_i, room_j)
        change = K[i] - K[j]
        change *= s
        rising -= change
        falling -= change
        falling[i], rising[j] = rising[i], falling[j]  # both can now go back
        now[i], now[j] = now[i] + s, now[j] - s
        if s == room_i:
            now[i], rising[i] = highs[i], -np.inf
        if s == room_j:
            now[j], falling[j] = lows[j], np.inf
    a[:] = now
    r[:] = np.where(a < high, rising, falling)
    return bool(solved)


def solve_free_rows(K: Floats, a: Floats, r: Floats, low: Floats, high: Floats) -> None:
    """Move all the coefficients that are between their bounds at once. Alter a and r.

    Pairs zigzag for millions of steps when the columns differ in scale. But the free
    rows belong on the margin, and putting them there is a linear system.
    """
    free = np.flatnonzero((low < a) & (a < high))
    scale = K.diagonal().max() + 1e-280
    work = 0
    while len(free) > 1 and work < 3e8:  # past that, SMO's steps are the better buy
        work += len(free) ** 3
        # K step + b = r, and sum(step) = 0. The tiny ridge copes with dependent rows.
        system = np.ones((len(free) + 1, len(free) + 1))
        system[:-1, :-1] = K[np.ix_(free, free)] / scale + 1e-14 * np.eye(len(free))
        system[-1, -1] = 0
        step = np.linalg.solve(system, np.append(r[free], 0))[:-1] / scale
        step -= step.mean()  # what rounding left of the sum
        # Go no farther than the first bound. The row that meets it is no longer free.
        wall = np.where(step > 0, high[free], low[free])
        with np.errstate(divide="ignore", over="ignore"):
            reach = np.abs((wall - a[free]) / step)
        step *= min(1, reach.min())
        r -= step @ K[free]
        a[free] = np.clip(a[free] + step, low[free], high[free])
        if reach.min() >= 1:
            return
        a[free[reach.argmin()]] = wall[reach.argmin()]
        free = free[(low[free] < a[free]) & (a[free] < high[free])]
