"""The objective of a linear model, J = mean loss + lam * R(w), with its derivatives.

theta holds the weights and then the intercept, for one score after another. A loss
knows only about scores. The chain rule from scores to theta is written here, once.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mlnotes._core import Floats, Ints, Labels, all_finite, row_blocks
from mlnotes.models.linear.curvature import Factored, Squared
from mlnotes.models.linear.rows import LocalRows, Rows, add

FAR = 1e5  # spreads. Squared, such a value leaves the other rows only six digits.


class Loss(NamedTuple):
    """One row's loss and its two derivatives, as functions of (scores, labels).

    `both` gives the value and gradient together, where they share their work. Softmax
    gives its `probabilities` in place of a curvature, which is diag(p) - pp'.
    """

    value: Callable[[Floats, Any], Floats]
    gradient: Callable[[Floats, Any], Floats]
    curvature: Callable[[Floats, Any], Floats] | None = None
    both: Callable[[Floats, Any], tuple[Floats, Floats]] | None = None
    probabilities: Callable[[Floats], Floats] | None = None

    def value_and_gradient(self, z: Floats, y: Labels) -> tuple[Floats, Floats]:
        """Return each row's loss and its slopes."""
        return self.both(z, y) if self.both else (self.value(z, y), self.gradient(z, y))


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
        losses, slopes = self.loss.value_and_gradient(self.scores(theta, X), y)
        total = float(self.weighted(losses, y).sum())
        return total, self.to_theta(self.weighted(slopes, y), X)

    def curvature(self, z: Floats, y: Labels) -> Floats:
        """Return each row's second derivatives in its scores."""
        assert self.loss.curvature is not None
        return self.weighted(self.loss.curvature(z, y), y)

    def own_curvature(self, z: Floats, y: Labels) -> Floats:
        """Return the curvature in each score alone, of shape (n, K)."""
        if self.n_scores == 1:
            return self.curvature(z, y)[:, None]
        if self.loss.probabilities:
            p = self.loss.probabilities(z)
            return self.weighted(p * (1 - p), y)
        parts = row_blocks(len(z), self.n_scores**2)
        own = [np.einsum("ikk->ik", self.curvature(z[i], y[i])).copy() for i in parts]
        return np.concatenate(own)

    def curved_rows(self, X: Floats, c: Floats) -> Floats:
        """Return the rows sqrt(c) x, with a 1 appended to x for b."""
        if 2 * np.count_nonzero(c) < len(c):  # a hinge is straight at most rows
            curved = c.nonzero()[0]
            X, c = X[curved], c[curved]
        d, root = X.shape[1], np.sqrt(c)[:, None]
        if not self.intercept:
            return X * root
        A = np.empty((len(X), d + 1))
        np.multiply(X, root, out=A[:, :d])
        A[:, d:] = root
        return A

    def hessian(self, theta: Floats, X: Floats, y: Labels) -> Floats:
        """Return the Hessian in theta of the block's summed loss."""
        z, K = self.scores(theta, X), self.n_scores
        if K == 1:
            return self.form.of_rows(self.curved_rows(X, self.curvature(z, y)))
        per_row = len(theta) if self.loss.probabilities else K * K
        parts = row_blocks(len(X), per_row, size=2**20)
        of_parts = (self._across_classes(z[i], X[i], y[i]) for i in parts)
        return functools.reduce(self.form.merge, of_parts)

    def _across_classes(self, z: Floats, X: Floats, y: Labels) -> Floats:
        if self.loss.probabilities:
            if self.intercept or self.class_weights is not None:
                X = self.curved_rows(X, self.weighted(np.ones(len(X)), y))
            return self.form.of_softmax(X, self.loss.probabilities(z))
        C, K = -self.curvature(z, y), self.n_scores
        pairs = itertools.combinations(range(K), 2)
        curved = ((j, k, self.curved_rows(X, C[:, j, k])) for j, k in pairs)
        return self.form.of_pairs(curved, K, X.shape[1] + self.intercept)


@dataclass
class Objective:
    """J(theta) on some rows. Calling it returns J and its gradient, in one pass."""

    rows: Rows
    sums: BlockSums
    lam: float | Floats = 0.0  # or one for each column
    lasso: bool = False  # R is the sum of |w|, in place of the sum of w²
    squared_spread: Floats | float = 0.0  # of each column, roughly
    reach: float = 1.0  # how many spreads out the farthest value lies
    eager: bool = False  # sum the Hessian in the same pass, expecting a call for it
    _last_hessian: tuple[Floats, Floats] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.lams = self.per_parameter(self.lam, 0.0)  # the intercept goes free
        self._twice_lams = 2 * self.lams

    def prepared(self, spread: Floats, extent: Floats) -> Objective:
        """Take note of each column's range, without outliers and with."""
        widest = float(extent.max())
        check_sums(np.array(self.rows.n * widest * widest))
        self.reach = float((extent / (spread + 1e-15 * extent + 1e-300)).max())
        self.squared_spread = np.minimum(spread, 1e150) ** 2
        if self.reach > FAR:
            self.sums = replace(self.sums, form=Factored())
        return self

    def with_ones(self, rows: LocalRows) -> Objective:
        """Return the same J on a copy of the rows, in which b is one more weight.

        The copy lies column by column in memory, so NumPy works along its long side.
        """
        size = rows.d + self.sums.intercept
        A = np.empty((rows.n, size), order="F")
        A[:, : rows.d], A[:, rows.d :] = rows.X, 1
        sums, spread = self.sums, self.per_parameter(self.squared_spread, 1.0)[:size]
        sums = BlockSums(sums.loss, sums.n_scores, False, sums.class_weights, sums.form)
        return Objective(
            LocalRows(A, rows.y), sums, self.lams[:size], False, spread, self.reach
        )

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
        if self.eager:
            (loss, gradient), H = rows.reduce(
                lambda X, y: (
                    sums.loss_and_gradient(theta, X, y),
                    sums.hessian(theta, X, y),
                ),
                lambda a, b: (add(a[0], b[0]), sums.form.merge(a[1], b[1])),
            )
            self._last_hessian = theta, H
        else:
            loss, gradient = rows.reduce(
                lambda X, y: sums.loss_and_gradient(theta, X, y)
            )
        if self.lasso:
            pull = self.lams * np.sign(theta)
            return loss / rows.n + float(pull @ theta), gradient / rows.n + pull
        pull = self._twice_lams * theta
        return loss / rows.n + float(pull.dot(theta)) / 2, gradient / rows.n + pull

    @np.errstate(over="ignore", invalid="ignore")
    def hessian(self, theta: Floats) -> Floats:
        """Return the second derivatives of J, of shape (p, p), in `sums.form`."""
        sums = self.sums
        if self._last_hessian is None or self._last_hessian[0] is not theta:
            H = self.rows.reduce(
                lambda X, y: sums.hessian(theta, X, y), sums.form.merge
            )
            self._last_hessian = theta, H
        H = check_sums(self._last_hessian[1])
        return sums.form.finish(H, self.rows.n, self.least_curvature)

    @functools.cached_property
    def least_curvature(self) -> Floats:
        """The penalty's curvature, plus a trace that keeps every Newton step finite."""
        trace = 1e-13 if isinstance(self.sums.form, Factored) else 1e-18
        return self._twice_lams + trace * self.per_parameter(self.squared_spread, 1.0)


def check_sums(sums: Floats) -> Floats:
    """Refuse data whose squares overflow."""
    if not all_finite(sums):
        raise ValueError(
            "The data holds values too large to square, beyond about 1e150. Divide "
            "those columns by a power of ten."
        )
    return sums
