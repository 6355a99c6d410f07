"""Put the free rows on their edges of the strip, by solving one linear system.

A free row has Ka + b = y, and the coefficients sum to 0. With a border of ones around
the free rows' kernel matrix, b is one more coefficient and that sum one more equation:

    [K 1] [a]   [Ka + b]
    [1 0] [b] = [sum(a)]
"""

import numpy as np

from mlnotes._core import Floats, add_to_diagonal

MANY = 150  # from so many rows on, conjugate gradients are quicker than elimination


def free_step(system: Floats, r: Floats, damping: Floats, tol: float = 0) -> Floats:
    """Return the step in a and b that clears the residuals r. Alter the system.

    With a `tol`, a rough step will do for many rows.
    """
    add_to_diagonal(system, damping)
    if tol and len(r) > MANY:
        return conjugate_gradients(system[:-1, :-1], r[:-1], r[-1], tol)
    return np.asarray(np.linalg.solve(system, r), dtype=float)


def conjugate_gradients(K: Floats, r: Floats, total: float, tol: float) -> Floats:
    """Solve K step + b = r with sum(step) = total, until a tenth of the error is left.

    Elimination takes m³ operations, and a step of this only m². It is descent with an
    exact line search, and the momentum that undoes no earlier step.
    """
    mean = np.full(len(r), 1 / len(r))
    step = total * mean  # this has the right sum, and each direction sums to 0
    r = r - K @ step
    direction = slope = r - r.dot(mean)  # b takes up the mean
    size = slope.dot(slope)
    goal = max(size / 100, (tol / 3) ** 2)
    for _ in range(50):
        if size <= goal:
            break
        change = K @ direction
        length = size / direction.dot(change)
        step += length * direction
        r -= length * change
        slope, before = r - r.dot(mean), size
        size = slope.dot(slope)
        direction = slope + size / before * direction
    return np.append(step, r.dot(mean))


def solve_free_rows(K: Floats, a: Floats, r: Floats, low: Floats, high: Floats) -> None:
    """Move all the coefficients that are between their bounds at once. Alter a and r.

    SMO's pairs zigzag for millions of steps when the columns differ in scale. This goes
    straight toward the answer, and unlike a guess it never lowers the dual.
    """
    free = np.flatnonzero((low < a) & (a < high))
    scale = K.diagonal().max() + 1e-280
    work = 0
    while len(free) > 1 and work < 3e8:  # past that, SMO's steps are the better buy
        work += len(free) ** 3
        system, right = np.ones((len(free) + 1, len(free) + 1)), np.append(r[free], 0)
        system[:-1, :-1], system[-1, -1] = K[np.ix_(free, free)] / scale, 0
        damping = 1e-14 * system[-1]  # this copes with dependent rows, and spares b
        step = free_step(system, right, damping)[:-1] / scale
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
