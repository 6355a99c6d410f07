"""Solve the SVM on rows in memory, looking closely only at the hinges near the margin.

A hinge that clears its margin can be left out. Those that miss it act as their mean
does, since a hinge is straight there. A rough answer tells which hinges are surely of
these two kinds, and the exact answer shows whether it told the truth.
"""

import numpy as np

from mlnotes._core import Bools, Floats
from mlnotes.models.linear.active_set import guess_and_settle
from mlnotes.models.linear.hinge_steps import give_of
from mlnotes.models.linear.hinges import Hinges, hinges_of
from mlnotes.models.linear.interior import interior_point
from mlnotes.models.linear.objective import Objective
from mlnotes.models.linear.rows import LocalRows
from mlnotes.training import Solution

MANY_WEIGHTS = 200  # past this, one interior-point step costs dozens of gradients


class Contests:
    """Every row against every rival class. Its tables are indexed [rival, row].

    With two classes there is one score, and so the tables have one line.
    """

    def __init__(self, objective: Objective, margin: float) -> None:
        rows, K = objective.rows, objective.sums.n_scores
        assert isinstance(rows, LocalRows)
        self.objective, self.margin, self.X, self.y = objective, margin, rows.X, rows.y
        self.weights = objective.sums.weighted(np.full(rows.n, 1 / rows.n), rows.y)
        self.n_classes = max(K, 2)
        self.real = np.arange(K)[:, None] != (rows.y if K > 1 else rows.y + 1)

    def shortfalls(self, theta: Floats) -> Floats:
        """Return each hinge's u, and minus infinity where a class meets itself."""
        z = self.objective.sums.scores(theta, self.X).T
        if self.n_classes == 2:
            return np.atleast_2d(self.margin - (2.0 * self.y - 1) * z)
        own = z[self.y, np.arange(len(self.y))]
        return np.where(self.real, z - (own - self.margin), -np.inf)

    def everything(self) -> Hinges:
        """Return all the hinges."""
        table = self.X, self.y, self.weights, self.real
        return hinges_of(self.objective, self.margin, *table)

    def sample(self, size: int) -> Hinges:
        """Let up to `size` rows of each class stand for all of that class."""
        weights = np.zeros(len(self.y))
        for k in range(self.n_classes):
            members = np.flatnonzero(self.y == k)
            few = members[:: 1 + len(members) // size]
            weights[few] = self.weights[members].sum() / len(few)
        rows = np.flatnonzero(weights > 0)
        table = self.X[rows], self.y[rows], weights[rows], self.real[:, rows]
        return hinges_of(self.objective, self.margin, *table)

    def reduced(self, near: Bools, inside: Bools) -> Hinges:
        """Return the near hinges, and a mean of those inside, by class and rival."""
        rows, some = np.flatnonzero(near.any(axis=0)), inside.any(axis=0)
        parts = [(self.X[rows], self.y[rows], self.weights[rows], near.T[rows])]
        for k in range(self.n_classes):
            rows = np.flatnonzero(some & (self.y == k))
            shares = inside.take(rows, axis=1) * self.weights[rows]
            rivals = shares.any(axis=1)
            totals = shares[rivals].sum(axis=1)
            means = shares[rivals] @ self.X.take(rows, axis=0) / totals[:, None]
            parts.append(
                (means, np.full(len(means), k), totals, np.diag(rivals)[rivals])
            )
        X, y, weights, chosen = map(np.concatenate, zip(*parts, strict=True))
        return hinges_of(self.objective, self.margin, X, y, weights, chosen.T)


def solve_near_margin(
    objective: Objective, margin: float, tol: float, max_iter: int, enough: float
) -> Solution:
    """Minimize a hinge objective. The last arguments are those of `interior_point`."""
    contests, p = Contests(objective, margin), len(objective.lams)
    K, limits = contests.n_classes, (tol, max_iter, enough)
    if p > MANY_WEIGHTS:
        hinges = contests.everything()
        if (give := give_of(hinges)) is not None:
            run = guess_and_settle(hinges, give, tol, max_iter)
            if run.stopped == "optimum":
                return run
            # About p hinges end on the margin, and the rough answer blurs which.
            return refine(contests, run, 6 * p, *limits)
    # A sample of m out of n rows leaves about n sqrt(d / m) in doubt. Make those equal.
    n = 2 * objective.rows.n / K  # in a typical pair of classes
    size = 300 + int(1.5 * (n * n * (objective.rows.d + 1)) ** (1 / 3))
    if n < 2 * size:
        return interior_point(contests.everything(), *limits)
    rough = interior_point(contests.sample(size // 2), 0.1, max_iter, enough)
    count = size * K * (K - 1) // 2
    if size > 5000:  # a better rough answer leaves far fewer in doubt
        rough = refine(contests, rough, count, max(tol, 1e-3), max_iter, enough)
        count //= 4
    return refine(contests, rough, count, *limits)


def refine(
    contests: Contests,
    run: Solution,
    count: int,
    tol: float,
    max_iter: int,
    enough: float,
) -> Solution:
    """Solve on the `count` hinges that a rough run leaves closest to the margin."""
    u, near = contests.shortfalls(run.theta), contests.real.copy()
    near.flat[np.abs(u).argpartition(min(count, u.size - 1), axis=None)[count:]] = False
    inside = ~near & (u > 0)
    while True:  # each round takes in more hinges, so this ends
        hinges, steps = contests.reduced(near, inside), run.n_iter
        run = interior_point(hinges, tol, max_iter, enough)
        run = run._replace(n_iter=steps + run.n_iter)
        u = contests.shortfalls(run.theta)
        wrong = ~near & (inside != (u > 0))
        hidden = np.abs(u[wrong])  # the losses that the misjudged hinges hid
        if hidden @ contests.weights[wrong.nonzero()[1]] <= tol * run.loss:
            return run
        near, inside = near | wrong, inside & ~wrong
