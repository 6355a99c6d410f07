"""Minimize a hinge objective, by Newton's method on a hinge that is ever less round.

This needs only sums over the rows, so it serves on a cluster. Both solvers take
`rounded`, which gives the objective for a width of rounding.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlnotes._core import Floats
from mlnotes.models.linear.objective import FAR, Objective
from mlnotes.models.linear.smooth import is_balanced, newton_on, quasi_newton
from mlnotes.training import Solution

NARROWING = 0.1  # each width is this share of the one before
MAX_WIDTHS = 10
NUDGE = 0.001  # the share by which a width is raised, to measure the slope in it
ROUGH_TOL = 1e-3  # the share above the minimum that L-BFGS settles for


def sharpen_hinge(
    rounded: Callable[[float], Objective], width: float, tol: float, max_iter: int
) -> Solution:
    """Solve at one width after another, each time starting from the last answer."""
    sharp, rounding_error = rounded(0.0), 1e-10 * width
    theta, steps = warm_up(rounded(width), max_iter // 4)
    best, lowest, trusted = theta, math.inf, False
    goal = tol / 100 if sharp.rows.n < 5000 else tol  # more digits, where cheap
    for _ in range(MAX_WIDTHS):
        smooth = rounded(width)
        run = newton_on(smooth, theta, 1e-8, max_iter - steps)
        steps += run.n_iter
        guess, lower_bound = extrapolate(
            smooth, rounded(width + NUDGE * width), run.theta
        )
        if (K := sharp.sums.n_scores) > 1:  # drop any drift that all the classes share
            guess -= np.tile(guess.reshape(K, -1).mean(axis=0), K)
        loss, _ = sharp(guess)
        if loss > 1000 * abs(lower_bound) + width:  # wild, along a flat direction
            guess, loss = run.theta, sharp(run.theta)[0]
        if loss < lowest:
            best, lowest = guess, loss
        if steps >= max_iter:
            return Solution(best, lowest, steps, "max_iter")
        # The bound holds only if Newton's method really found the minimum.
        trusted = trusted and sharp.reach <= FAR  # else it must show that each time
        trusted = trusted or loss < 1e-6 or is_balanced(smooth, run.theta)
        if lowest - lower_bound <= goal * lowest + rounding_error:
            break
        theta, width = guess + NARROWING * (run.theta - guess), NARROWING * width
    # A far outlier can spoil the bound, so then it must be met in full.
    slack = tol if sharp.reach > FAR else max(tol, 1e-4)
    close = trusted and abs(lowest - lower_bound) <= slack * max(lowest, 1e-4)
    return Solution(best, lowest, steps, "optimum" if close else "flat")


def warm_up(smooth: Objective, max_iter: int) -> tuple[Floats, int]:
    """Return a start, and the steps it took. A faint penalty is approached by stages.

    On columns of large numbers the weights are tiny, and so is their penalty. Newton's
    steps then overshoot, and bring only one row at a time onto the rounded part.
    """
    theta, steps = np.zeros_like(smooth.lams), 0
    for firmness in 1e-4, 1e-6, 1e-8:
        lam = np.maximum(smooth.lam, firmness * smooth.squared_spread)
        if max_iter > 0 and np.mean(lam > 10 * smooth.lam) > 0.5:
            firm = replace(smooth, lam=lam)
            run = newton_on(firm, theta, 1e-3, max_iter)
            theta, steps = run.theta, steps + run.n_iter
    return theta, steps


def extrapolate(
    smooth: Objective, wider: Objective, theta: Floats
) -> tuple[Floats, float]:
    """From the optimum at one width, predict theta and the objective at width 0.

    While the same rows stay on the rounded part, the optimum moves in a straight line
    as the width changes, so the last prediction is exact. The lowest objective is
    convex in the width, so its prediction is a lower bound. `wider` is a nudge wider.
    """
    loss, gradient, H = smooth.expansion(theta)
    wider_loss, wider_gradient = wider(theta)
    drift = smooth.sums.form.step(wider_gradient - gradient, H)
    return theta - drift - drift / NUDGE, loss + (loss - wider_loss) / NUDGE


def sharpen_hinge_roughly(
    rounded: Callable[[float], Objective], width: float, tol: float, max_iter: int
) -> tuple[Solution, float]:
    """Narrow the width by L-BFGS, where no Hessian would fit, until J nears a floor.

    Return that floor under the minimum too. As in `extrapolate`, it comes from the
    tangent in the width, less what L-BFGS may have left ungained.
    """
    sharp, accuracy = rounded(0.0), 1e-6
    theta = best = last = np.zeros_like(sharp.lams)
    lowest, floor, steps = math.inf, 0.0, 0
    # A wider rounding acts as a firmer penalty, so start wider if the penalty is faint.
    faint = float(np.mean(sharp.squared_spread)) / (float(np.max(sharp.lam)) + 1e-300)
    width *= min(max(1e-4 * faint, 1), 1e6)
    for _ in range(3 * MAX_WIDTHS):
        smooth = rounded(width)
        run = quasi_newton(smooth, theta, accuracy, max_iter, gentle=False)
        theta, steps = run.theta, steps + run.n_iter
        guess = theta + (theta - last) * NARROWING / (1 - NARROWING)  # for width 0
        # Rounding leaves rows just inside the margin. A slight stretch moves them out.
        for candidate in theta, guess, 1.0002 * theta, 1.0002 * guess:
            if (loss := sharp(candidate)[0]) < lowest:
                best, lowest = candidate, loss
        wider_loss = rounded(width + NUDGE * width)(theta)[0]
        tangent = run.loss + (run.loss - wider_loss) / NUDGE
        doubt = possible_gain(smooth, smooth(theta)[1], theta - last)
        floor = max(floor, tangent - doubt)
        if lowest - floor <= max(tol, ROUGH_TOL) * lowest:
            return Solution(best, lowest, steps, "optimum"), floor
        if steps >= 3 * max_iter:
            break
        if doubt > min(lowest - tangent, 0.01 * tangent):
            accuracy /= 100
        else:
            last, width = theta, NARROWING * width
    return Solution(best, lowest, steps, "max_iter"), floor


@np.errstate(over="ignore")
def possible_gain(
    objective: Objective, gradient: Floats, move: Floats | float
) -> float:
    """Return how much further a convex objective with this gradient may fall.

    The penalty alone curves it by 2 lam, so a slope g in a weight is worth at most
    g² / (4 lam). An intercept has no penalty, and is taken to go no more than `move`.
    """
    is_weight = objective.per_parameter(1.0, 0.0) == 1
    in_weight = gradient**2 / (2 * objective.least_curvature + 1e-300)
    return float(np.where(is_weight, in_weight, np.abs(gradient * move)).sum())
