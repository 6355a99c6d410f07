"""Minimize a sum of hinges, plus lam * sum of w², by an interior-point method.

Write a hinge's shortfall as u = loss - room, with both parts positive, and let `slope`
be its slope in u. At the optimum the penalty balances the rows' pulls, and

    slope * room = 0           a row that clears its margin does not pull
    (1 - slope) * loss = 0     a row that misses its margin pulls with full force

These two say that the hinge has a corner. With a small number in place of each 0 the
corner is round, and Newton's method can solve the equations. Each step aims at a
smaller number, and the sum of the products bounds the distance to the minimum. Once
that is short, a guess at the hinges on the margin usually ends the run exactly.
"""

import numpy as np

from mlnotes._core import Floats, progress, smallest
from mlnotes.models.linear.active_set import settle
from mlnotes.models.linear.hinge_steps import step_in_weights
from mlnotes.models.linear.hinges import Hinges
from mlnotes.training import Solution

CLOSE = 0.01  # of J. With a gap this small, the hinges on the margin stand out.


@np.errstate(all="ignore")  # the loop notices when its numbers break down
def interior_point(
    hinges: Hinges, tol: float, max_iter: int, enough: float
) -> Solution:
    """Stop within the share `tol` of the minimum, or once J is under `enough`."""
    margins, theta = hinges.margins, np.zeros(len(hinges.penalty))
    far = np.ones(len(margins))
    if hinges.objective.reach > 30:  # a far row starts with a gentle pull and much room
        far = np.maximum(hinges.distances() / 5, 1)
    # Any start inside will do. These numbers were found to save a step or two.
    dual = np.array([0.2 / far, 0.2 / far - 1])  # slope and slope - 1 change alike
    primal = np.array([1.5 * far * margins, -2.5 * margins])  # room and -loss
    slopes = dual[0]  # a view, which keeps up with dual
    shares = margins / (2 * margins.sum())  # of the gap, that each product should have
    tol, best = max(tol, 1e-12), Solution(theta, np.inf, 0, "stuck")
    imbalance = hinges.objective.reach  # of the pulls. Each step removes a share.
    for t in progress(range(max_iter), "Interior-point steps"):
        u = margins - hinges.leads(theta)
        J, gap = hinges.value(theta, u), float(np.vdot(dual, primal))
        if enough >= J:
            return Solution(theta, J, t, "optimum")
        if best.loss > J:
            best = Solution(theta, J, t, "stuck")
        if not 1e-30 * J < gap < 1e30 * best.loss:  # rounding has taken over
            return best._replace(n_iter=t)
        ratio = primal / dual
        curvatures = np.reciprocal(ratio[0] + ratio[1])
        if gap <= max(tol, CLOSE) * J:
            on = curvatures * margins > 1
            guess = np.where(on, slopes, u > 0)
            if gap <= tol * J and imbalance <= tol:
                # Rounding can pull u and loss - room apart, so u has the last word.
                close = np.maximum(u, 0).sum() - slopes.dot(u) <= 2 * tol * J
                if close or gap <= 1e-4 * tol * J:
                    exact = settle(hinges, theta, guess, tol, 1)
                    theta, J = exact[:2] if exact.loss <= J else (theta, J)
                    return Solution(theta, J, t, "optimum" if close else "stuck")
            elif np.count_nonzero(on) <= len(theta):
                exact = settle(hinges, theta, guess, tol, 4)
                if exact.stopped == "optimum":
                    return exact._replace(n_iter=t + 1)
        toward = step_in_weights(hinges, theta, slopes, curvatures)
        # Try for products of 0. The farther that gets, the lower the real step aims.
        # Changes are shares of the present values, so each must stay above -1.
        in_dual = toward(u)[1] / dual
        in_primal = -1.0 - in_dual
        target = (1 - longest(in_dual, in_primal, 1)) ** 4 * gap * shares
        # Add what Newton's straight-line model overlooked in that try.
        aim = target / dual - primal * in_dual * in_primal
        step, change = toward(u + aim[0] + aim[1])
        in_dual = change / dual
        in_primal = aim / primal - 1.0 - in_dual
        # Stay inside, hence the name. A long run may be circling, and keeps well in.
        length = longest(in_dual, in_primal, 0.995 if t < 20 else 0.9)
        theta, imbalance = theta + length * step, (1 - length) * imbalance
        dual += length * change
        primal *= 1.0 + length * in_primal
    return Solution(best.theta, best.loss, max_iter, "max_iter")


def longest(a: Floats, b: Floats, limit: float) -> float:
    """Return the length, up to 1, at which no share in a or b falls below -limit."""
    return limit / max(-smallest(a), -smallest(b), limit)
