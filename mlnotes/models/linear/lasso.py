"""The lasso, by coordinate descent on X'X and X'y, after a guess at the signs."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from mlnotes._core import Floats, Ints, Seed, check_squares, column_sums, progress
from mlnotes.models.linear.base import LinearRegressor
from mlnotes.models.linear.columns import glance
from mlnotes.models.linear.lasso_by_qr import lasso_by_qr
from mlnotes.models.linear.least_squares import least_squares
from mlnotes.models.linear.moments import Moments, moments, plus_diagonal
from mlnotes.models.linear.objective import Objective
from mlnotes.models.linear.rows import LocalRows, Rows
from mlnotes.models.linear.signs import rough_lasso, solve_by_guessing
from mlnotes.models.linear.triangle import NOISE, few_rows
from mlnotes.training import Optimizer
from mlnotes.training.newton_method import newton_step

Fit: TypeAlias = tuple[Floats, float, float]  # w, b, and the rounding error of a pull
FEW_COLUMNS = 64  # up to here, X'X costs next to nothing even if the table is wide
MANY_COLUMNS = 1000  # past this, or if wide, X'X is built only for some columns
ADMITTED = 16  # the weights that a round sweeps, at least
FAINT = 0.07  # of the top pull. A lower lam keeps more weights than sweeps admit soon.


def soft_threshold(value: float, amount: float) -> float:
    """Move a value toward zero by `amount`, and stop at zero."""
    return math.copysign(abs(value) - amount, value) if abs(value) > amount else 0.0


def coordinate_sweep(
    G: Floats, c: Floats, lam: float, w: Floats, columns: Ints
) -> None:
    """Set each weight in turn to its best value, with G = X'X / n and c = X'y / n."""
    for j in columns.tolist():
        w[j] = 0
        unexplained = c[j] - G[j] @ w  # the mean of x_j times what the others leave
        w[j] = soft_threshold(unexplained, lam / 2) / G[j, j]


def settle_nonzero(G: Floats, c: Floats, lam: float, w: Floats) -> None:
    """Move all the nonzero weights at once to their best values.

    While no sign changes, the penalty is linear, so one Newton step is exact. Weights
    that would cross zero stop there and drop out, and the rest go again.
    """
    while len(active := w.nonzero()[0]):
        now, G_active = w[active], G.take(active, axis=0).take(active, axis=1)
        half_gradient = G_active @ now - c[active] + lam / 2 * np.sign(now)
        step = newton_step(half_gradient, G_active)
        crossing = np.sign(now + step) != np.sign(now)
        if not crossing.any():
            w[active] += step
            return
        # The path bends wherever a weight reaches zero. Go to its lowest bend.
        reach = np.divide(-now, step, out=np.full(len(now), np.inf), where=crossing)
        bends = reach[crossing, None]
        moves = np.where(reach <= bends, -now, bends * step)
        rises = (moves * (moves @ G_active + 2 * half_gradient)).sum(axis=1)
        w[active] += moves[rises.argmin()]


def pull_rounding(sums: Moments, n: int, w: Floats) -> Floats:
    """Return the rounding error in each weight's pull, as it is found from X'X."""
    size = np.sqrt(np.abs(sums.XtX.diagonal() + sums.blur) / n)
    return NOISE * float(size @ np.abs(w)) * size


def solve_lasso(
    sums: Moments, n: int, lam: float, w: Floats, tol: float, max_iter: int
) -> int:
    """Move w to the optimum. Return the rounds taken: `max_iter` if it fell short."""
    # Centering can round a curvature of zero to below zero, so a trace is added.
    G = plus_diagonal(check_squares(sums.XtX), NOISE * sums.blur) / n
    c, size = check_squares(sums.Xty) / n, np.sqrt(G.diagonal())
    for t in progress(range(max_iter), "Lasso sweeps"):
        # At the optimum the loss pulls on each weight with the force lam, or on a zero
        # weight with at most that.
        pull = 2 * (c - G @ w)
        excess = np.where(w == 0, np.abs(pull) - lam, np.abs(pull - lam * np.sign(w)))
        allowed = tol * lam + pull_rounding(sums, n, w)
        off = ((excess > allowed) & (size > 0)).nonzero()[0]
        if len(off) == 0:
            return t
        # Admit the worst few, or wide data would fill w with weights that cannot stay.
        worst = off[np.argsort(-excess[off] / size[off], kind="stable")]
        coordinate_sweep(G, c, lam, w, worst[: ADMITTED + np.count_nonzero(w) // 8])
        settle_nonzero(G, c, lam, w)
    return max_iter


class Lasso(LinearRegressor):
    """The lasso: minimize the mean of (w'x + b - y)², plus lam * sum of |w|.

    The default solver sets weights to exactly zero. An optimizer follows the
    subgradient, and only brings them close.

    Parameters
    ----------
    lam : float, default 0.01
        The strength of the penalty. scikit-learn's `alpha` is lam / 2.
    fit_intercept : bool, default True
        Whether to learn b. It is never penalized.
    optimizer : Optimizer, optional
        Train by gradient descent from zero, on the columns as they are, in place of
        the default solver. For example ``SGD(lr=0.1)`` or ``Adam()``.
    batch_size : int, optional
        Rows per step of the optimizer. By default all of them.
    max_iter : int, default 1000
        The most rounds of sweeps, or epochs for the optimizer.
    tol : float, default 1e-8
        Stop once no slope is off by more than tol * lam. An optimizer stops once the
        gradient is this short.
    random_state : int, optional
        Seeds the shuffling of batches.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights w.
    intercept_ : float
        The intercept b.
    n_iter_ : int
        The number of steps or epochs taken.
    history_ : Descent or None
        With an optimizer: the objective after each epoch, and why it stopped.

    Examples
    --------
    >>> X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, 5, -5, -1]
    >>> Lasso(lam=5).fit(X, y).coef_.round(4).tolist()
    [0.5, 0.0]
    """

    def __init__(
        self,
        lam: float = 0.01,
        *,
        fit_intercept: bool = True,
        optimizer: Optimizer | None = None,
        batch_size: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-8,
        random_state: Seed = None,
    ) -> None:
        self.lam = lam
        self.fit_intercept = fit_intercept
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _objective(self, rows: Rows) -> Objective:
        return replace(super()._objective(rows), lasso=True)

    def _solve(self, rows: Rows, intercept: bool) -> tuple[Floats, float]:
        if self.lam == 0:
            return least_squares(rows, 0.0, intercept)
        wide = rows.d > max(rows.n, FEW_COLUMNS) and not rows.remote
        in_parts = wide or rows.d > MANY_COLUMNS
        solve = self._solve_in_parts if in_parts else self._solve_whole
        w, b, rounding = solve(rows, intercept)
        if rounding > 1e-4 * self.lam:  # then the pulls may only seem to balance
            shift = glance(rows, extremes=False).shift() * intercept
            few, lam = few_rows(rows, intercept, shift), rows.n * self.lam
            self.n_iter_ = 1 + lasso_by_qr(few, lam, w, self.tol, self.max_iter)
            b = few.y_mean - few.x_mean.dot(w)
        if self.n_iter_ > self.max_iter:
            self._warn_unfinished()
        return w, b

    @np.errstate(over="ignore", invalid="ignore")
    def _solve_whole(self, rows: Rows, intercept: bool) -> Fit:
        """Form X'X for all the columns. Guess the signs, and sweep if that fails."""
        sums, lam = moments(rows, intercept), rows.n * self.lam
        if sums.is_well_conditioned() and (
            found := solve_by_guessing(sums.XtX, sums.Xty, lam, self.max_iter)
        ):
            w, self.n_iter_, rounding = found[0], 1 + found[1], 0.0
        else:
            w = np.zeros(rows.d)
            self._sweep(sums, rows.n, w, self.max_iter)
            rounding = pull_rounding(sums, rows.n, w).max()
        return w, sums.y_mean - sums.x_mean.dot(w), rounding

    def _sweep(self, sums: Moments, n: int, w: Floats, limit: int) -> bool:
        """Move w for at most `limit` rounds. Tell whether it reached the optimum."""
        limit = min(limit, self.max_iter + 1 - self.n_iter_)
        rounds = solve_lasso(sums, n, self.lam, w, self.tol, limit)
        self.n_iter_ += rounds
        return rounds < limit

    @np.errstate(over="ignore", invalid="ignore")
    def _solve_in_parts(self, rows: Rows, intercept: bool) -> Fit:
        """Solve for some columns, add those that the optimum needs, and repeat."""
        shift = glance(rows, extremes=False).shift() * intercept
        rows = rows.shifted(shift[:-1], shift[-1])
        w, b, rounding = np.zeros(rows.d), 0.0, 0.0
        pull = _pulls(rows, w, intercept)
        faint = self.lam < FAINT * pull.max()
        if faint and isinstance(rows, LocalRows) and rows.n < rows.d:
            w = rough_lasso(rows.X, rows.y, self.lam, intercept)
            pull = _pulls(rows, w, intercept)
        taken = w != 0
        while self.n_iter_ <= self.max_iter:
            pull[taken] = 0
            # Take in the columns that pull hardest, with those that nearly get in.
            room = 100 + np.count_nonzero(taken) // 4
            waiting = np.count_nonzero(pull > self.lam) > room
            worst = np.argsort(-pull, kind="stable")[:room]
            taken[worst] |= pull[worst] > 0.9 * self.lam
            sums, part = moments(rows.only(taken.nonzero()[0]), intercept), w[taken]
            # While other columns wait, an exact answer for these would be wasted.
            limit = 3 if waiting and not rows.remote else self.max_iter
            solved = self._sweep(sums, rows.n, part, limit)
            rounding = pull_rounding(sums, rows.n, part).max(initial=0)
            w[taken], b = part, sums.y_mean - sums.x_mean.dot(part)
            pull = _pulls(rows, w, intercept)
            if not solved:
                taken = w != 0
            elif pull[~taken].max(initial=0) <= self.lam:
                break
        return w, b + shift[-1] - shift[:-1] @ w, rounding


def _pulls(rows: Rows, w: Floats, intercept: bool) -> Floats:
    """Return how steep the loss is in each weight, with b at its best value."""

    def of_block(X: Floats, y: Floats) -> tuple[Floats, Floats, float]:
        errors = y - X @ w
        return errors @ X, column_sums(X), errors.sum()

    products, x_sum, error_sum = rows.reduce(of_block)
    centered = products - intercept * error_sum / rows.n * x_sum
    return check_squares(np.abs(centered) * (2 / rows.n))
