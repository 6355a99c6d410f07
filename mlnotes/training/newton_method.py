"""Newton's method: step to the bottom of the bowl that fits the objective here."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlnotes._core import Floats, check_integer, check_number, progress
from mlnotes.training.line_search import Function, Solution, line_search

DAMPING = 1e-13  # the share added to the Hessian's diagonal, to keep it invertible


def newton_step(gradient: Floats, hessian: Floats) -> Floats:
    """Solve H step = -g, whatever the parameters' units and even if H is singular."""
    scale, balanced = balance(hessian)
    return np.asarray(np.linalg.solve(balanced, gradient / -scale))


def balance(hessian: Floats, damping: float = DAMPING) -> tuple[Floats, Floats]:
    """Return each parameter's scale, and H with each row divided by its scale.

    Elimination picks its pivots by comparing rows, which must be in the same units.
    """
    scale = np.sqrt(hessian.diagonal())
    if np.count_nonzero(scale) < len(scale):
        scale[scale == 0] = 1
    balanced = np.divide(hessian, scale[:, None], order="C")
    np.multiply(scale, 1 + damping, out=balanced.ravel()[:: len(scale) + 1])
    return scale, balanced


def newton(
    objective: Function,
    hessian: Callable[[Floats], Floats],
    theta: ArrayLike,
    *,
    tol: float = 1e-8,
    max_iter: int = 100,
    solve: Callable[[Floats, Floats], Floats] = newton_step,
    confirm: Callable[[Floats], bool] = lambda theta: True,
    stretch: bool = False,
    is_safe: Callable[[Floats], bool] = lambda step: False,
) -> Solution:
    """Minimize a convex function by the steps theta <- theta - t H⁻¹ g.

    The length t is 1 unless a line search finds that to be a poor choice.

    Parameters
    ----------
    objective : function
        ``objective(theta)`` returns the loss and its gradient g, of shape (p,).
    hessian : function
        ``hessian(theta)`` returns the second derivatives H, of shape (p, p).
    theta : array_like of shape (p,)
        Where to start. It is not altered.
    tol : float, default 1e-8
        Stop after a step that promised to lower the loss by less than this share.
    max_iter : int, default 100
        The most steps to take.
    solve : function, optional
        ``solve(g, H)`` returns -H⁻¹ g. Pass one if `hessian` returns H in factors.
    confirm : function, optional
        A second opinion. The search goes on while ``confirm(theta)`` is false.
    stretch : bool, default False
        Whether to try longer steps first while much of the loss is left to gain. That
        suits a loss that flattens out toward 0, as the logistic loss does.
    is_safe : function, optional
        If ``is_safe(step)`` is true of the last step, it needs no line search.

    Returns
    -------
    Solution
        The final `theta` and `loss`, `n_iter`, and why it `stopped`.

    Examples
    --------
    >>> from mlnotes.training import newton
    >>> def objective(x):
    ...     return np.sum(np.exp(x) - 2 * x), np.exp(x) - 2
    >>> run = newton(objective, lambda x: np.diag(np.exp(x)), [0.0])
    >>> run.theta.round(6).tolist(), run.stopped
    ([0.693147], 'optimum')
    """
    check_number("tol", tol, at_least=0)
    theta = np.array(theta, dtype=float, ndmin=1)
    loss, gradient = objective(theta)
    last_gain = math.inf
    for t in progress(range(check_integer("max_iter", max_iter)), "Newton steps"):
        step = solve(gradient, hessian(theta))
        gain = -float(gradient.dot(step)) / 2  # the depth of the bowl
        # Near a minimum the gains collapse. On a slope without end they only dwindle.
        collapsing, size = gain <= last_gain / 100, max(abs(loss), 1e-3)
        if gain <= 1e-13 * size and confirm(theta):
            return Solution(theta, loss, t, "optimum" if collapsing else "flat")
        finished = collapsing and gain <= tol * size
        if finished and is_safe(step) and confirm(theta + step):
            return Solution(theta + step, loss - gain, t + 1, "optimum")
        if stretch and gain > 1e-3 * size:
            step = step * (1 + math.sqrt(2 * min(gain / size, 1)))
        start, before = theta, loss
        theta, loss, gradient = line_search(
            objective, theta, loss, gradient, step, 0.25
        )
        halted = loss >= before and gain <= 1e-6 * size
        if (finished or halted) and confirm(theta):
            return Solution(theta, loss, t + 1, "optimum" if finished else "flat")
        if theta is start or gain == 0:
            return Solution(theta, loss, t + 1, "stuck")
        last_gain = gain
    return Solution(theta, loss, max_iter, "max_iter")
