"""Guess which hinges are exactly on the margin, solve for that guess, and check it.

Every other hinge has slope 0 or 1, so for a given guess the optimum solves linear
equations. It is the true optimum if the slopes on the margin lie between 0 and 1, and
the other hinges have stayed on their sides. Those that object make the next guess.
This is quick from a good guess and may go astray from a poor one, so it can give up.
"""

import numpy as np

from mlnotes._core import Bools, Floats
from mlnotes.models.linear.hinge_steps import step_in_slopes, step_in_weights
from mlnotes.models.linear.hinges import Hinges
from mlnotes.models.linear.moments import inverse_by_halves
from mlnotes.models.linear.sharpening import possible_gain
from mlnotes.training import Solution, lbfgs

SHARP = 1e-8  # a corner rounded over this share of the margin is as good as sharp
MAX_GUESSES = 25  # in a row. A good first guess needs far fewer.
UPSET = 0.4  # the most hinges that a step may misplace, for each one on the margin
CURVED = 0.02  # roughly the share of the hinges that lie on the rounded part


@np.errstate(all="ignore")  # a guess that goes astray fails its check
def settle(
    hinges: Hinges,
    theta: Floats,
    slopes: Floats,
    tol: float,
    max_iter: int,
    give: Floats | None = None,
    width: float = SHARP,
) -> Solution:
    """Improve the guess that these slopes make, until it checks out or is "stuck".

    With `give`, the steps are solved for the slopes. For a rough guess, pass a `width`
    to round the corners by. The steps then stay modest until few hinges object, and
    one that upsets too many is halved.
    """
    u, on = hinges.margins - hinges.leads(theta), on_margin(slopes)
    t, wrong, count = 0, -1, np.count_nonzero(on)  # wrong counts the misplaced hinges
    while t < max_iter:
        curvatures = on / (width * hinges.margins)
        if give is None:
            step, change = step_in_weights(hinges, theta, slopes, curvatures)(u)
        else:
            step, change = step_in_slopes(hinges, theta, slopes, curvatures, give)(u)
        t, were_wrong, gain = t + 1, wrong, hinges.leads(step)
        for length in 1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32:
            new_slopes = (slopes + length * change).clip(0, 1)
            crossed = ~on & ((u > length * gain) != (slopes > 0))
            guess = crossed | on_margin(new_slopes)
            wrong = int(np.count_nonzero(guess != on))
            if width == SHARP or wrong <= UPSET * count:
                break
        theta, slopes, on = theta + length * step, new_slopes, guess
        u = hinges.margins - hinges.leads(theta)
        if wrong == 0 and width == SHARP:
            J = hinges.value(theta, u)
            if doubt(hinges, theta, u, slopes) <= tol * J:
                return Solution(theta, J, t, "optimum")
        if wrong > count or wrong == were_wrong == 0:  # astray, or short of digits
            break
        count = np.count_nonzero(on)
        if count > len(theta):  # more equations than unknowns
            break
        if length == 1:
            width = max(width / 2, SHARP) if wrong > count / 10 else SHARP
    return Solution(theta, hinges.value(theta, u), t, "stuck")


def on_margin(slopes: Floats) -> Bools:
    """Return which hinges are at their corner: neither flat nor fully steep."""
    return (slopes > 0) & (slopes < 1)


def doubt(hinges: Hinges, theta: Floats, u: Floats, slopes: Floats) -> float:
    """Return how far J may be above its minimum.

    Lines with these slopes lie under the hinges. J can fall by the gap down to those
    lines, and then by as much as they and the penalty can fall together.
    """
    gradient = hinges.penalty * theta - hinges.pulls(slopes)
    gap = float(np.maximum(u, 0).sum() - slopes.dot(u) + abs(gradient).dot(abs(theta)))
    return gap + possible_gain(hinges.objective, gradient, hinges.margin)


def guess_and_settle(
    hinges: Hinges, give: Floats, tol: float, max_iter: int
) -> Solution:
    """Return the optimum, or else the rough answer that led to the first guess."""
    rough, slopes, width = first_guess(hinges, max_iter)
    if np.count_nonzero(on_margin(slopes)) > len(rough.theta):
        return rough
    rounds = min(MAX_GUESSES, max_iter - rough.n_iter)
    run = settle(hinges, rough.theta, slopes, tol, rounds, give, width / 3)
    best = run if run.stopped == "optimum" else rough
    return best._replace(n_iter=rough.n_iter + run.n_iter)


def first_guess(hinges: Hinges, max_iter: int) -> tuple[Solution, Floats, float]:
    """Run L-BFGS on ever less rounded hinges. Return the slopes and the width too."""
    B, margins, (size, n) = hinges.B, hinges.margins, hinges.B.shape
    # The classes share one stand-in for the Hessian, made from the rows' moments.
    moments = (B / (hinges.margin * hinges.weights)) @ B.T
    penalty = np.diag(hinges.penalty[:size])
    # A wider rounding acts as a firmer penalty, so start wider if the penalty is faint.
    width = max(1.0, 0.2 * float(moments.trace() / (n * penalty.max())))
    inverse = inverse_by_halves(CURVED * moments / width + penalty)
    unit = n / hinges.margin  # so that J is not too small for L-BFGS's stop rule

    def rounded(theta: Floats) -> tuple[float, Floats]:
        u, held = margins - hinges.leads(theta), hinges.penalty * theta
        slopes = (u / widths).clip(0, 1)
        J = slopes.dot(u) - slopes.dot(slopes * widths) / 2 + held.dot(theta) / 2
        return unit * float(J), unit * (held - hinges.pulls(slopes))

    def precondition(gradient: Floats) -> Floats:
        step: Floats = gradient.reshape(-1, size).dot(inverse).ravel() / unit
        return step

    theta, steps = np.zeros(len(hinges.penalty)), 0
    while True:
        # A narrower rounding needs a closer answer, to tell which hinges are on it.
        widths, tol = width * margins, min(0.002, 0.005 * width)
        budget = min(50, max_iter - steps)
        run = lbfgs(rounded, theta, precondition=precondition, tol=tol, max_iter=budget)
        theta, steps = run.theta, steps + run.n_iter
        slopes = ((margins - hinges.leads(theta)) / widths).clip(0, 1)
        on = slopes[on_margin(slopes)]
        # Stop once the rounded hinges are near the margin, and could all lie on it.
        ready = width * on.sum() <= 0.1 * len(on) and len(on) <= len(theta)
        if ready or width < 0.01 or steps >= max_iter:
            return Solution(theta, run.loss / unit, steps, "stuck"), slopes, width
        width /= 3
