"""Choose between Newton's method and L-BFGS for a smooth objective.

Newton needs few passes over the rows, but each costs about n p² for p parameters.
L-BFGS needs more passes, at about n p each.
"""

import itertools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlnotes._core import Floats, Labels, check_squares
from mlnotes.models.linear.columns import with_ones
from mlnotes.models.linear.curvature import Factored, Squared
from mlnotes.models.linear.moments import moments
from mlnotes.models.linear.objective import Objective
from mlnotes.models.linear.rows import LocalRows, Rows
from mlnotes.training import Solution, lbfgs, newton
from mlnotes.training.newton_method import balance

DIGITS = 11  # that the columns may cost a Newton step, which needs only a few
MAX_NEWTON = 2000  # parameters. Past this, the Hessian is too slow to solve with.
WORTH_A_COPY = 2**19  # numbers in X, at most, for a copy in a better layout to pay
HEAD_START = 50_000  # rows, at most, in the sample that starts a fit on a cluster


def minimize(
    objective: Objective, theta: Floats, tol: float, max_iter: int
) -> Solution:
    """Minimize by Newton's method, after a try with L-BFGS if Hessians are costly."""
    rows, p = objective.rows, len(theta)
    if p <= MAX_NEWTON:
        objective = with_enough_digits(objective, DIGITS)
    if isinstance(rows, LocalRows) and rows.n * rows.d <= WORTH_A_COPY:
        objective = objective.with_ones(rows)
        rows = objective.rows
    if p > MAX_NEWTON:
        return quasi_newton(objective, theta, tol, max_iter)
    steps = 0
    # Without a penalty there may be no minimum, and only Newton's method can tell.
    tame = objective.lams.any() and not isinstance(objective.sums.form, Factored)
    if tame and (rows.n + p) * p * p > 5e6 and not rows.remote:
        budget = min(20 + p // 2, max_iter // 2 + 1)  # the price of a few Hessians
        every = sampling_stride(rows)
        if every >= 4:  # the first, rough steps need only a sample of the rows
            sample = replace(objective, rows=rows.take(np.arange(0, rows.n, every)))
            theta = quasi_newton(sample, theta, 1e-4, 8).theta
        run = quasi_newton(objective, theta, tol, budget)
        if run.stopped == "optimum" or run.n_iter == max_iter:
            return run
        theta, steps = run.theta, run.n_iter
    if tame and rows.remote:
        theta = head_start(objective, theta)
    run = newton_on(objective, theta, tol, max_iter - steps, gentle=True)
    return run._replace(n_iter=steps + run.n_iter) if steps else run


def with_enough_digits(objective: Objective, digits: int) -> Objective:
    """Keep the Hessian in factors if the columns are too nearly dependent to square.

    Raw powers of x can be, and so can columns far from zero if there is no intercept.
    """
    rows, sums, spread = objective.rows, objective.sums, objective.squared_spread
    # The penalty curves J in every direction, which is enough unless columns dwarf it.
    vast = not sums.intercept or np.count_nonzero(spread >= 10**digits * objective.lam)
    if not vast or isinstance(sums.form, Factored):
        return objective
    with np.errstate(over="ignore", invalid="ignore"):
        seen = moments(rows, sums.intercept)
    if seen.is_well_conditioned(rows.n * float(np.min(objective.lam)), digits):
        return objective
    # A constant column has no spread to set its least curvature by, so its size must.
    squares = np.where(spread, spread, check_squares(seen.XtX.diagonal()) / rows.n)
    factored = replace(sums, form=Factored())
    return replace(objective, sums=factored, squared_spread=squares)


def newton_on(
    objective: Objective,
    theta: Floats,
    tol: float,
    max_iter: int,
    gentle: bool = False,
) -> Solution:
    """Run Newton's method. If there are outliers, stop only once the pulls cancel.

    A `gentle` loss, unlike a hinge, keeps its curvature while a score moves a little.
    """
    latest: list[Floats] = []  # the last point tried, and the Hessian from that pass

    def evaluate(theta: Floats) -> tuple[float, Floats]:
        J, gradient, H = objective.expansion(theta)
        latest[:] = theta, H
        return J, gradient

    def hessian(theta: Floats) -> Floats:
        return latest[1] if theta is latest[0] else objective.expansion(theta)[2]

    return newton(
        evaluate,
        hessian,
        theta,
        tol=tol,
        max_iter=max_iter,
        solve=objective.sums.form.step,
        confirm=lambda theta: objective.reach < 100 or is_balanced(objective, theta),
        stretch=gentle,
        is_safe=lambda step: gentle and largest_move(objective, step) < 0.1,
    )


def largest_move(objective: Objective, step: Floats) -> float:
    """Return the most that a step changes any score."""
    scores = objective.sums.scores
    return objective.rows.reduce(lambda X, _: float(abs(scores(step, X)).max()), max)


def head_start(objective: Objective, theta: Floats) -> Floats:
    """Solve on a sample that one process can hold, to save passes over remote rows."""
    rows, size = objective.rows, min(HEAD_START, 2**20 // objective.rows.d)
    if not 10 * len(theta) <= size <= rows.n / 2:
        return theta
    # One row from each stretch, at an irregular place, in case the labels take turns.
    edges = np.arange(size + 1, dtype=np.int64) * rows.n // size
    sample = rows.take(np.random.default_rng(0).integers(edges[:-1], edges[1:]))
    sums, lam, spread = objective.sums, objective.lam, objective.squared_spread

    def solve(few: Rows) -> Floats:
        near = Objective(few, sums, lam, squared_spread=spread)
        # Few steps, or a class that the sample lacks would be pushed far away.
        return newton_on(near, theta, 1e-4, 8).theta

    return sample.in_one_place(solve)


def sampling_stride(rows: Rows) -> int:
    """Return k such that every k-th row is enough to show the curvature roughly."""
    return max(1, rows.n // (2000 + 40 * rows.d))


def quasi_newton(
    objective: Objective, theta: Floats, tol: float, max_iter: int, gentle: bool = True
) -> Solution:
    """Run L-BFGS in ever longer rounds, each with a fresh guess at the curvature."""
    steps, length = 0, 12 if theta.any() else 4  # curvature changes fast at first
    while steps < max_iter:
        run = lbfgs(
            objective,
            theta,
            precondition=preconditioner(objective, theta, gentle),
            tol=tol,
            max_iter=min(length, max_iter - steps),
        )
        theta, steps = run.theta, steps + max(run.n_iter, 1)
        length = max(3 * length, 24)
        if run.stopped != "max_iter":
            if is_balanced(objective, theta):
                return run._replace(n_iter=steps)
            tol /= 1000
    return Solution(theta, run.loss, steps, "max_iter")


def preconditioner(
    objective: Objective, theta: Floats, gentle: bool
) -> Callable[[Floats], Floats]:
    """Return a cheap stand-in for H⁻¹, which undoes the columns' scales and overlaps.

    It measures the curvature on a sample of the rows, in as much detail as is cheap:
    all of H, a block of H for each class, one block for all classes, or its diagonal.
    A class's own block helps only with a `gentle` loss.
    """
    rows, sums, K = objective.rows, objective.sums, objective.sums.n_scores
    every = sampling_stride(rows)
    diagonal_only = rows.d > min(MAX_NEWTON, rows.n)
    few = len(theta) <= min(50 * every, 500) and not diagonal_only
    by_class = gentle and K > 1 and rows.d**2 <= 10 * rows.n and theta.any()

    def of_block(X: Floats, y: Labels) -> Floats:
        X, y = X[::every], y[::every]
        if few:
            return sums.expansion(theta, X, y)[2][None]
        C = sums.own_curvature(theta, X, y)
        if diagonal_only:
            return sums.to_theta(C.mean(axis=0), X * X)
        if by_class:  # a class curves J mostly at the few rows near its boundary
            slight = 0.7 * C.mean(axis=1, keepdims=True)
            C *= slight < C
        else:
            C = C.mean(axis=0, keepdims=True)
        A = with_ones(X) if sums.intercept else X
        return np.array([Squared().of_rows(A, c) for c in C])

    blocks = rows.reduce(of_block)
    blocks *= every / rows.n
    least = objective.least_curvature[: blocks.shape[-1]]
    if diagonal_only:
        diagonal = np.tile(np.where(blocks + least > 0, blocks + least, 1), K)
        return lambda g: g / diagonal
    for H in blocks:  # each is replaced by its inverse
        scale, balanced = balance(H + np.diag(least), damping=1e-10)
        np.divide(np.linalg.inv(balanced), scale, out=H)

    def precondition(g: Floats) -> Floats:
        step: Floats = g.reshape(len(blocks), -1, len(least)) @ blocks
        if len(blocks) > 1:  # a shift shared by all classes would only add penalty
            step -= step.sum(axis=0) / K
        return step.ravel()

    return precondition


def is_balanced(objective: Objective, theta: Floats) -> bool:
    """Check that the rows' pulls on each parameter cancel, as they do at an optimum.

    An extreme outlier can fool a stop rule that relies on curvature. This test
    needs no curvature, and does not depend on the columns' units.
    """
    sums, n = objective.sums, objective.rows.n

    def of_block(X: Floats, y: Labels) -> tuple[Floats, Floats]:
        _, slopes = itertools.islice(sums.loss(sums.scores(theta, X), y), 2)
        slopes = sums.weighted(slopes, y)
        return sums.to_theta(slopes, X), sums.to_theta(slopes * slopes, X * X)

    pull, squares = objective.rows.reduce(of_block)
    pull = pull + 2 * n * objective.lams * theta
    typical = np.sqrt(
        squares + n * objective.least_curvature + 1e-6 * (objective.lams == 0)
    )
    return bool((np.abs(pull) <= min(0.1, 1e-3 * n**0.5) * typical).all())
