"""Restate a problem with more columns than rows in only n columns.

A part of w at right angles to every row changes no score, and only adds penalty. So
the optimum depends on the rows through their dot products XX' alone, and any n by n
table L with LL' = XX' poses the same problem.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlnotes._core import Floats
from mlnotes.models.linear.columns import glance
from mlnotes.models.linear.objective import Objective
from mlnotes.models.linear.rows import LocalRows
from mlnotes.models.linear.smooth import MAX_NEWTON


def narrowed(
    objective: Objective, margin: float
) -> tuple[Objective, Callable[[Floats], Floats]]:
    """Return the smaller objective, if it helps, and how to widen its theta."""
    rows, K = objective.rows, objective.sums.n_scores
    if not isinstance(rows, LocalRows) or rows.n >= min(rows.d, MAX_NEWTON):
        return objective, np.copy
    X, dots = rows.X, rows.X @ rows.X.T
    jitter = 1e-13 * dots.diagonal().max()  # copes with dependent rows
    # It moves a score by at most jitter / (2 n lam).
    if 0 < jitter < 1e-7 * margin * rows.n * np.min(objective.lam):
        L, Q = np.linalg.cholesky(dots + jitter * np.eye(rows.n)).astype(float), None
        size = np.full(rows.n, np.median(dots.diagonal()) + jitter)
        narrow = replace(objective, rows=LocalRows(L, rows.y), squared_spread=size)
    else:  # large values have rounded the small ones out of XX'
        L, Q = _factor(X)
        narrow = replace(objective, rows=LocalRows(L, rows.y))
        narrow = narrow.prepared(glance(narrow.rows, extremes=True))

    def widen(theta: Floats) -> Floats:
        V, b = np.split(theta.reshape(K, -1), [rows.n], axis=1)
        W = np.linalg.solve(L.T, V.T).T @ X if Q is None else V @ Q.T
        return np.hstack([W, b]).ravel()

    return narrow, widen


def _factor(X: Floats) -> tuple[Floats, Floats]:
    """Write X = LQ' by QR, which keeps small values if the large ones come first."""
    columns, rows = (np.argsort(-np.abs(X).max(axis=axis)) for axis in (0, 1))
    Q, R = np.linalg.qr(X[rows][:, columns].T)
    return R.T[rows.argsort()].astype(float), Q[columns.argsort()].astype(float)
