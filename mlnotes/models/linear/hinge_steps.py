"""Newton's step on a list of hinges, solved for the weights or for the slopes.

Each hinge has a slope, and a curvature: how fast that slope grows with the shortfall u.
The step moves theta, and changes each slope by curvature * (the u that is then left),
so that the hinges' pulls balance the penalty.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlnotes._core import Floats, add_to_diagonal
from mlnotes.models.linear.curvature import Factored
from mlnotes.models.linear.hinges import Hinges
from mlnotes.training.newton_method import balance

Step: TypeAlias = Callable[[Floats], tuple[Floats, Floats]]  # u -> both changes


def step_in_weights(
    hinges: Hinges, theta: Floats, slopes: Floats, curvatures: Floats
) -> Step:
    """Prepare a step with one equation for each parameter."""
    form, least = hinges.objective.sums.form, hinges.objective.least_curvature
    H, held = hinges.hessian(curvatures), hinges.penalty * theta
    R = form.finish(H, 1, least) if isinstance(form, Factored) else None
    solve = _solver(H, least) if R is None else lambda g: form.step(-g, R)

    def toward(u: Floats) -> tuple[Floats, Floats]:
        step = solve(hinges.pulls(slopes + curvatures * u) - held)
        return step, curvatures * (u - hinges.leads(step))

    return toward


def step_in_slopes(
    hinges: Hinges, theta: Floats, slopes: Floats, curvatures: Floats, give: Floats
) -> Step:
    """Prepare the same step with one equation for each curved hinge.

    Against the penalty alone, a pull moves each parameter by `give` times as much. So
    theta follows from the slopes, and only those of curved hinges can change.
    """
    curved = (curvatures > 0).nonzero()[0]
    solve = _solver(hinges.overlaps(curved, give), 1 / curvatures[curved])
    drift = give * (hinges.pulls(slopes) - hinges.penalty * theta)

    def toward(u: Floats) -> tuple[Floats, Floats]:
        change = np.zeros(len(u))
        change[curved] = solve((u - hinges.leads(drift))[curved])
        return drift + give * hinges.pulls(change), change

    return toward


def give_of(hinges: Hinges) -> Floats | None:
    """Return 1 / the penalty's curvature, or None if that would cost too many digits.

    The intercept has no penalty. It gets a large give, which barely holds it back.
    """
    lam, weights = float(np.min(hinges.objective.lam)), hinges.weights
    squares = np.einsum("ij,ij->j", hinges.B, hinges.B) / weights
    # At full slope a row raises its own lead by about squares / (2 lam).
    if not squares.max() < 2e5 * lam * hinges.margin:
        return None
    loose = 50 * squares.mean() / lam + 1e4 * hinges.margin
    return hinges.objective.per_parameter(0.5 / lam, loose / weights.min())


def _solver(H: Floats, diagonal: Floats) -> Callable[[Floats], Floats]:
    """Add the diagonal to H, in place, and return g -> H⁻¹ g."""
    scale, balanced = balance(add_to_diagonal(H, diagonal))
    return lambda g: np.asarray(np.linalg.solve(balanced, g / scale))
