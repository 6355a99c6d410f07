"""The objective of a linear model, J = mean loss + lam * R(w), with its derivatives.

theta holds the weights and then the intercept, for one score after another. A loss
knows only about scores. The chain rule from scores to theta is written here, once.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from mlnotes._core import Floats, Ints, Labels, check_squares, row_blocks
from mlnotes.models.linear.columns import Glance, with_ones
from mlnotes.models.linear.curvature import Factored, Squared
from mlnotes.models.linear.rows import LocalRows, Rows

FAR = 1e5  # spreads. Squared, such a value leaves the other rows only six digits.

# Given scores and labels, a loss yields each row's value, then its slopes, and then its
# curvature. So each can build on the one before, and none is computed until asked for.
# With K scores the curvature is K by K. Softmax yields the p of its diag(p) - pp'.
Loss: TypeAlias = Callable[[Floats, Any], Iterator[Floats]]
Expansion: TypeAlias = tuple[float, Floats, Floats]  # a value, gradient and Hessian


@dataclass(frozen=True)
class BlockSums:
    """Sums over one block of rows. It holds no data, so it can travel to the data."""

    loss: Loss
    n_scores: int = 1
    intercept: bool = True
    class_weights: Floats | None = None
    form: Squared = Squared()  # noqa: RUF009

    def scores(self, theta: Floats, X: Floats) -> Floats:
        """Return z, of shape (n,) for one score and (n, K) for several."""
        W = theta if self.n_scores == 1 else theta.reshape(self.n_scores, -1)
        if not self.intercept:
            return (W @ X.T).T  # class by class in memory, which NumPy reduces fastest
        return (W[..., :-1] @ X.T + W[..., -1:]).T

    def weighted(self, per_row: Floats, y: Labels) -> Floats:
        """Multiply each row's entries by the weight of its class."""
        if self.class_weights is None:
            return per_row
        weighted: Floats = (per_row.T * self.class_weights[y]).T
        return weighted

    def to_theta(self, slopes: Floats, X: Floats) -> Floats:
        """Apply the chain rule: z has slope x in w, and slope 1 in b."""
        if not self.intercept:
            return (slopes.T @ X).ravel()
        in_b = slopes.sum(axis=0)[..., None]
        return np.concatenate([slopes.T @ X, in_b], axis=-1).ravel()

    def loss_and_gradient(
        self, theta: Floats, X: Floats, y: Labels
    ) -> tuple[float, Floats]:
        """Return the block's summed loss, and its gradient in theta."""
        terms = self.loss(self.scores(theta, X), y)
        losses, slopes = self.weighted(next(terms), y), self.weighted(next(terms), y)
        return float(losses.sum()), self.to_theta(slopes, X)

    def expansion(self, theta: Floats, X: Floats, y: Labels) -> Expansion:
        """Return the block's summed loss, and its gradient and Hessian in theta."""
        if (half := len(X) // 2) * self.n_scores**2 > 2**19:  # to limit memory
            first = self.expansion(theta, X[:half], y[:half])
            return self.merge(first, self.expansion(theta, X[half:], y[half:]))
        losses, slopes, curvature = self.loss(self.scores(theta, X), y)
        A = with_ones(X) if self.intercept else X
        if self.class_weights is not None:
            losses, slopes = self.weighted(losses, y), self.weighted(slopes, y)
            A = A * np.sqrt(self.class_weights)[y, None]
        H = self.form.of_scores(A, curvature)
        return float(losses.sum()), self.to_theta(slopes, X), H

    def merge(self, a: Expansion, b: Expansion) -> Expansion:
        """Combine the expansions of two blocks."""
        return a[0] + b[0], a[1] + b[1], self.form.merge(a[2], b[2])

    def own_curvature(self, theta: Floats, X: Floats, y: Labels) -> Floats:
        """Return the curvature in each score alone, of shape (K, n)."""
        own = np.empty((self.n_scores, len(X)))
        for i in row_blocks(len(X), self.n_scores**2, size=2**20):
            *_, c = self.loss(self.scores(theta, X[i]), y[i])
            if c.ndim > 1:
                c = c * (1 - c) if c.ndim == 2 else c.diagonal(axis1=1, axis2=2)
            own[:, i] = self.weighted(c, y[i]).T
        return own


@dataclass
class Objective:
    """J(theta) on some rows. Calling it returns J and its gradient, in one pass."""

    rows: Rows
    sums: BlockSums
    lam: float | Floats = 0.0  # or one for each column
    lasso: bool = False  # R is the sum of |w|, in place of the sum of w²
    squared_spread: Floats | float = 0.0  # of each column, roughly
    reach: float = 1.0  # how many spreads out the farthest value lies

    def __post_init__(self) -> None:
        self.lams = self.per_parameter(self.lam, 0.0)  # the intercept goes free
        self._twice_lams = 2 * self.lams

    def prepared(self, seen: Glance) -> Objective:
        """Take note of each column's range, without outliers and with."""
        spread, extent = seen.spread(), seen.highest - seen.lowest
        largest = float(extent.max())
        if not self.sums.intercept:  # then no column has been moved near zero
            largest = float(max(seen.highest.max(), -seen.lowest.min()))
        check_squares(np.array(self.rows.n * largest * largest))
        self.reach = float((extent / (spread + 1e-15 * extent + 1e-300)).max())
        self.squared_spread = np.minimum(spread, 1e150) ** 2
        if self.reach > FAR:
            self.sums = replace(self.sums, form=Factored())
        return self

    def with_ones(self, rows: LocalRows) -> Objective:
        """Return the same J on a copy of the rows, in which b is one more weight."""
        sums, A = self.sums, with_ones(rows.X, self.sums.intercept)
        sums = BlockSums(sums.loss, sums.n_scores, False, sums.class_weights, sums.form)
        size, spread = A.shape[1], self.per_parameter(self.squared_spread, 1.0)
        rows, lam = LocalRows(A, rows.y), self.lams[:size]
        return Objective(rows, sums, lam, False, spread[:size], self.reach)

    def per_parameter(self, for_w: Floats | float, for_b: Floats | float) -> Floats:
        """Lay out one value for each weight and each intercept, as theta is."""
        values = np.empty((self.sums.n_scores, self.rows.d + self.sums.intercept))
        values[:, : self.rows.d], values.T[self.rows.d :] = for_w, for_b
        return values.ravel()

    def split(self, theta: Floats) -> tuple[Floats, Floats]:
        """Return the weights, of shape (K, d), and the intercepts, of shape (K,)."""
        table = theta.reshape(self.sums.n_scores, -1)
        b = table[:, -1].copy() if self.sums.intercept else np.zeros(len(table))
        return table[:, : self.rows.d].copy(), b

    def __call__(
        self, theta: Floats, batch: Ints | None = None
    ) -> tuple[float, Floats]:
        """Return J and its gradient, on all the rows or on a batch of them."""
        rows, sums = self.rows if batch is None else self.rows.take(batch), self.sums
        loss, gradient = rows.reduce(functools.partial(sums.loss_and_gradient, theta))
        return self._penalized(theta, loss / rows.n, gradient / rows.n)

    def expansion(self, theta: Floats) -> Expansion:
        """Return J, its gradient and its Hessian in `sums.form`, all in one pass."""
        rows, sums = self.rows, self.sums
        loss, g, H = rows.reduce(functools.partial(sums.expansion, theta), sums.merge)
        J, g = self._penalized(theta, loss / rows.n, g / rows.n)
        return J, g, sums.form.finish(H, rows.n, self.least_curvature)

    def _penalized(self, theta: Floats, L: float, g: Floats) -> tuple[float, Floats]:
        """Add the penalty to the mean loss and to its gradient."""
        pull = self.lams * np.sign(theta) if self.lasso else self._twice_lams * theta
        return L + float(pull.dot(theta)) / (1 if self.lasso else 2), g + pull

    @functools.cached_property
    def least_curvature(self) -> Floats:
        """The penalty's curvature, plus a trace that keeps every Newton step finite."""
        in_w = in_b = 1e-13 if isinstance(self.sums.form, Factored) else 1e-18
        if isinstance(self.sums.form, Factored) and self.reach <= FAR:
            in_w = 1e-24  # nearly dependent columns have little curvature of their own
        return self._twice_lams + self.per_parameter(in_w * self.squared_spread, in_b)
