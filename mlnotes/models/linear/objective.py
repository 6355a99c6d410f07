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

from mlnotes._core import Floats, Ints, Labels, row_blocks
from mlnotes.models.linear.curvature import Factored, Squared
from mlnotes.models.linear.rows import Rows, add

FAR = 1e5  # spreads. Squared, such a value leaves the other rows only six digits.


class Loss(NamedTuple):
    """One row's loss and its two derivatives, as functions of (scores, labels)."""

    value: Callable[[Floats, Any], Floats]
    gradient: Callable[[Floats, Any], Floats]
    curvature: Callable[[Floats, Any], Floats] | None = None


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
        z = self.scores(theta, X)
        losses = self.weighted(self.loss.value(z, y), y)
        slopes = self.weighted(self.loss.gradient(z, y), y)
        return float(losses.sum()), self.to_theta(slopes, X)

    def curvature(self, z: Floats, y: Labels) -> Floats:
        """Return each row's second derivatives in its scores."""
        assert self.loss.curvature is not None
        return self.weighted(self.loss.curvature(z, y), y)

    def mean_curvature(self, z: Floats, y: Labels) -> Floats:
        """Return one curvature for each row: the mean over its scores."""
        if self.n_scores == 1:
            return self.curvature(z, y)
        parts = row_blocks(len(z), self.n_scores**2)
        traces = [np.einsum("ikk->i", self.curvature(z[i], y[i])) for i in parts]
        mean: Floats = np.concatenate(traces) / self.n_scores
        return mean

    def curved_rows(self, X: Floats, c: Floats) -> Floats:
        """Return the rows sqrt(c) x, with a 1 appended to x for b."""
        if 2 * np.count_nonzero(c) < len(c):  # a hinge is straight at most rows
            curved = c.nonzero()[0]
            X, c = X[curved], c[curved]
        d, root = X.shape[1], np.sqrt(c)[:, None]
        A = np.empty((len(X), d + self.intercept))
        np.multiply(X, root, out=A[:, :d])
        A[:, d:] = root
        return A

    def hessian(self, theta: Floats, X: Floats, y: Labels) -> Floats:
        """Return the Hessian in theta of the block's summed loss."""
        z, K = self.scores(theta, X), self.n_scores
        if K == 1:
            return self.form.of_rows(self.curved_rows(X, self.curvature(z, y)))

        def of_part(part: slice) -> Floats:
            C = -self.curvature(z[part], y[part])
            pairs = itertools.combinations(range(K), 2)
            curved = ((j, k, self.curved_rows(X[part], C[:, j, k])) for j, k in pairs)
            return self.form.of_pairs(curved, K, len(theta) // K)

        parts = row_blocks(len(X), K * K, size=2**20)
        return functools.reduce(self.form.merge, map(of_part, parts))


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

    def prepared(self, spread: Floats, extent: Floats) -> Objective:
        """Return a copy that knows each column's range, without outliers and with."""
        with np.errstate(over="ignore"):
            check_sums(self.rows.n * extent**2)
        reach = float((extent / (spread + 1e-15 * extent + 1e-300)).max())
        sums = replace(self.sums, form=Factored()) if reach > FAR else self.sums
        squared = np.minimum(spread, 1e150) ** 2
        return replace(self, sums=sums, squared_spread=squared, reach=reach)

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
        pull = self.lams * theta
        return loss / rows.n + float(pull @ theta), gradient / rows.n + 2 * pull

    def hessian(self, theta: Floats) -> Floats:
        """Return the second derivatives of J, of shape (p, p), in `sums.form`."""
        sums = self.sums
        if self._last_hessian is None or self._last_hessian[0] is not theta:
            with np.errstate(over="ignore", invalid="ignore"):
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
        return 2 * self.lams + trace * self.per_parameter(self.squared_spread, 1.0)


def check_sums(sums: Floats) -> Floats:
    """Refuse data whose squares overflow."""
    if not np.isfinite(sums).all():
        raise ValueError(
            "The data holds values too large to square, beyond about 1e150. Divide "
            "those columns by a power of ten."
        )
    return sums
