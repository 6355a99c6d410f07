"""Solve the dual of the two-class SVM, by guesses or by SMO.

With labels y = ±1, kernel matrix K, and one coefficient a = alpha * y for each row:

    maximize  y·a - a·Ka / 2   subject to  low <= a <= high  and  sum(a) = 0

The gradient is the residual r = y - Ka. The sum stays 0 only if one coefficient falls
when another rises, so `a` is optimal once no row that can rise has a larger residual
than a row that can fall.
"""

import itertools
from typing import NamedTuple

import numpy as np

from mlnotes._core import Bools, Floats, Ints, column_sums, make_rng, progress
from mlnotes.models.kernel_svm.active_set import SAMPLE, active_set, warm_start
from mlnotes.models.kernel_svm.free_rows import solve_free_rows
from mlnotes.models.kernel_svm.matrix import (
    KernelMatrix,
    KernelRows,
    largest_entry,
    times,
)

WORKING_ROWS = 500  # so many rows are solved together, while the others stand still
MAX_FREE_ROWS = 2000  # and at most so many free rows join them
EPSILON = float(np.finfo(float).eps)
ALMOST = 1 - 1e-11  # a step that takes so much of the room has met the bound


class Problem(NamedTuple):
    """The rows of one machine, as row numbers in the matrix, with their y and C."""

    matrix: KernelMatrix
    members: Ints
    y: Floats
    C: Floats


class Solution(NamedTuple):
    """The coefficients and the intercept, and how the search for them ended."""

    a: Floats
    b: float
    n_rounds: int
    optimal: bool


def solve_dual(problem: Problem, likely: Bools, tol: float, max_iter: int) -> Solution:
    """Try the active-set method, which is quick, and then SMO, which cannot cycle."""
    matrix, members, y, C = problem
    a, r = np.zeros(len(y)), y.copy()
    # SMO needs only a few steps for a few rows, and little memory for many.
    if SAMPLE < len(y) <= 4 * WORKING_ROWS:
        # The error in a score.
        rounding = EPSILON * largest_entry(matrix, members) * float(column_sums(C))
        if rounding < tol / 100:
            K, least = KernelRows(matrix, members), max(tol / 1e6, 10 * rounding)
            guess, b = active_set(K, y, C, likely, tol, least)
            if b is not None:
                return Solution(guess, b, n_rounds=1, optimal=True)
            a, r = warm_start(K, guess, y, C)
    return solve_in_rounds(problem, a, r, tol, max_iter)


def solve_in_rounds(
    problem: Problem, a: Floats, r: Floats, tol: float, max_iter: int
) -> Solution:
    """Improve a few hundred coefficients at a time, until all are optimal."""
    matrix, members, y, C = problem
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    rows = working_set(*movable(a, r, low, high), seed=0)
    K = matrix.columns(members[rows])(members[rows])
    # Past this size, coefficients cancel in Ka and leave more rounding error than tol.
    safe = tol / (EPSILON * float(K.diagonal().mean() * C.sum()) + 1e-300)
    if safe < 1:
        low, high = safe * low, safe * high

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
            r -= times(matrix, members, members[rows[moved]], change[moved])
        a[rows], r[rows] = part, residual

        rising, falling = movable(a, r, low, high)
        top, bottom = rising.max(), falling.min()
        if top - bottom <= tol or n_rounds == max_iter:
            break
        if len(rows) < len(y):
            rows = working_set(rising, falling, seed=n_rounds)
            K = matrix.columns(members[rows])(members[rows])

    # A free row lies on the margin, where Ka + b = y, so its residual is b.
    free = rising == falling
    b = r[free].mean() if free.any() else (top + bottom) / 2
    held_back = safe < 1 and (a == low + high).any()
    return Solution(a, float(b), n_rounds, top - bottom <= tol and not held_back)


def movable(a: Floats, r: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Return the residuals of the rows that can rise, and of those that can fall."""
    return np.where(a < high, r, -np.inf), np.where(a > low, r, np.inf)


def working_set(rising: Floats, falling: Floats, seed: int) -> Ints:
    """Choose the rows that most want to rise or to fall, and the free rows."""
    if len(rising) <= 2 * WORKING_ROWS:
        return np.arange(len(rising))
    half = WORKING_ROWS // 2
    up, down = (-rising).argpartition(half)[:half], falling.argpartition(half)[:half]
    free = np.flatnonzero(rising == falling)
    if len(free) > MAX_FREE_ROWS:  # they take turns
        free = make_rng(seed).choice(free, MAX_FREE_ROWS, replace=False)
    return np.unique(np.concatenate([up, down, free]))


def smo(K: Floats, a: Floats, r: Floats, low: Floats, high: Floats, tol: float) -> bool:
    """Sequential minimal optimization: move two coefficients at a time.

    Alter a and r, and say if they are optimal.
    """
    half = K.diagonal() / 2
    flat = EPSILON * half.max() + 1e-300  # equal rows have no curvature
    rising, falling = movable(a, r, low, high)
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
        if s >= ALMOST * room_i:
            now[i], rising[i] = highs[i], -np.inf
        if s >= ALMOST * room_j:
            now[j], falling[j] = lows[j], np.inf
    a[:] = now
    r[:] = np.where(a < high, rising, falling)
    return bool(solved)
