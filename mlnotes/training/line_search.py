"""How far to go along a direction, and what a solver hands back."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mlnotes._core import Floats

Function: TypeAlias = Callable[[Floats], tuple[float, Floats]]
MAX_TRIALS = 50


class Solution(NamedTuple):
    """Where `newton` or `lbfgs` ended, and why.

    Attributes
    ----------
    theta : array of shape (p,)
        The final parameters.
    loss : float
        The objective there.
    n_iter : int
        The number of steps taken.
    stopped : str
        "optimum"; "flat" if the objective crept to a halt, as it does when the minimum
        lies at infinity; "stuck" if no step helps and `confirm` objects; or "max_iter".

    Examples
    --------
    >>> from mlnotes.training import lbfgs
    >>> run = lbfgs(lambda x: ((x - 5) @ (x - 5), 2 * (x - 5)), [8.0])
    >>> run.theta.round(6).tolist(), run.stopped
    ([5.0], 'optimum')
    """

    theta: Floats
    loss: float
    n_iter: int
    stopped: str


@np.errstate(over="ignore", invalid="ignore")  # such a trial is just too far
def line_search(
    objective: Function,
    theta: Floats,
    loss: float,
    gradient: Floats,
    step: Floats,
    flatness: float,
) -> tuple[Floats, float, Floats]:
    """Move to theta + t step, and return the point with its loss and gradient.

    t = 1 is tried first. A trial is accepted if the loss is no higher and the slope
    along the line has shrunk to `flatness` times what it was. The objective is convex,
    so the sign of the slope tells on which side of a trial the minimum lies.
    """
    start_slope = float(gradient.dot(step))
    short, far = (0.0, loss, start_slope), (math.inf, math.inf, math.inf)
    best, t = (theta, loss, gradient), 1.0
    for _ in range(MAX_TRIALS):
        trial = theta + (step if t == 1 else t * step)
        new_loss, new_gradient = objective(trial)
        slope = float(new_gradient.dot(step))
        # The loss rose by at most t * slope, whatever rounding makes it seem.
        proved = t * slope < 1e-11 * abs(loss)
        lower = new_loss <= loss + (1e-6 if proved else 1e-14) * abs(loss)
        if lower and abs(slope) <= -flatness * start_slope:
            return trial, new_loss, new_gradient
        if new_loss < best[1]:
            best = trial, new_loss, new_gradient
        width = far[0] - short[0]
        if lower and slope < 0:
            short = t, new_loss, slope
        else:
            far = t, new_loss, slope
        slow = far[0] - short[0] > width / 2  # then the last guess was a poor one
        t = 4 * t if far[0] == math.inf else _between(*short, *far, corner=slow)
        if far[0] - short[0] <= 1e-15 * short[0]:
            break
    return best


def _between(
    a: float,
    loss_a: float,
    slope_a: float,
    b: float,
    loss_b: float,
    slope_b: float,
    corner: bool,
) -> float:
    """Guess where the minimum lies between a and b, from both losses and slopes."""
    if not math.isfinite(loss_b + slope_b):
        return a + (b - a) * 1e-6
    if slope_b <= slope_a:
        return (a + b) / 2
    # The two tangents cross at a corner's minimum, but halfway along a parabola.
    chord = (loss_b - loss_a) / (b - a)
    crossing = (slope_b - chord) / (slope_b - slope_a)
    # So let the slope stay level up to a bend, then rise in a straight line, or rise
    # first and then stay level, with the bend placed to fit the losses.
    rise_from, rise_to = max(2 * crossing - 1, 0), min(2 * crossing, 1)
    share = rise_from + (rise_to - rise_from) * slope_a / (slope_a - slope_b)
    return a + (b - a) * min(max(crossing if corner else share, 1e-4), 0.99)
