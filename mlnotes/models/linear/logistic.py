"""Logistic regression for two classes, and softmax regression for more."""

from __future__ import annotations

import warnings
from collections.abc import Iterator

import numpy as np

from mlnotes._core import ConvergenceWarning, Floats, Labels, Seed, TableLike
from mlnotes.formulas import (
    log_softmax,
    logistic_loss,
    logistic_loss_gradient,
    sigmoid,
    softmax,
)
from mlnotes.formulas.losses import softmax_loss_and_gradient
from mlnotes.models.base import ClassWeight
from mlnotes.models.linear.base import LinearClassifier
from mlnotes.models.linear.objective import Loss, Objective
from mlnotes.models.linear.smooth import minimize
from mlnotes.training import Optimizer


def logistic_terms(z: Floats, y: Labels) -> Iterator[Floats]:
    """Yield each row's loss, slope and curvature, for two classes."""
    y = y.astype(float)
    yield logistic_loss(z, y)
    yield (slopes := logistic_loss_gradient(z, y))
    wrong = np.abs(slopes)  # the probability of the other class, p or 1 - p
    yield wrong - wrong * wrong


def softmax_terms(z: Floats, y: Labels) -> Iterator[Floats]:
    """Yield each row's loss, slopes and probabilities."""
    losses, slopes = softmax_loss_and_gradient(z, y)
    yield from (losses, slopes)
    # A wrong class's slope is its p_k. Only the true class has a slope below 0.
    yield np.where(slopes.T < 0, np.exp(-losses), slopes.T).T


class LogisticRegression(LinearClassifier):
    """Minimize the mean of -ln P(y | x), plus lam * sum of w².

    With two classes, P(second class | x) = sigmoid(w'x + b). With more, each class has
    its own w and b, and the probabilities are the softmax of their scores. The solver
    is Newton's method, or L-BFGS when the Hessian is costly. Neither needs scaled
    columns, though the penalty treats columns alike only if their scales are alike.

    Parameters
    ----------
    lam : float, default 0.0001
        The strength of the penalty. scikit-learn's `C` is 1 / (2 n lam).
    class_weight : "balanced" or dict, optional
        Multiplies each row's loss by a weight for its class: ``{label: weight}``, with
        1 for labels left out, or for "balanced" n / (K * the size of the class).
    fit_intercept : bool, default True
        Whether to learn b. It is never penalized.
    optimizer : Optimizer, optional
        Train by gradient descent from zero, on the columns as they are, in place of
        the default solver. For example ``SGD(lr=0.1)`` or ``Adam()``.
    batch_size : int, optional
        Rows per step of the optimizer. By default all of them.
    max_iter : int, default 1000
        The most steps, or epochs for the optimizer.
    tol : float, default 1e-8
        Stop once a step would lower the objective by less than this share. An
        optimizer stops once the gradient is this short.
    random_state : int, optional
        Seeds the shuffling of batches.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The labels, sorted.
    coef_ : ndarray of shape (1, d) for two classes, else (K, d)
        The weights.
    intercept_ : ndarray of shape (1,) or (K,)
        The intercepts.
    n_iter_ : int
        The number of steps or epochs taken.
    history_ : Descent or None
        With an optimizer: the objective after each epoch, and why it stopped.

    Warns
    -----
    ConvergenceWarning
        If `lam` is 0 and the classes are separable, so that no finite optimum exists.

    Examples
    --------
    >>> X, y = [[-2], [-1], [1], [2]], ["no", "no", "yes", "yes"]
    >>> model = LogisticRegression(lam=1 / 8).fit(X, y)
    >>> model.coef_.round(4).tolist(), model.predict_proba([[1]]).round(2).tolist()
    ([[1.0066]], [[0.27, 0.73]])
    """

    def __init__(
        self,
        lam: float = 1e-4,
        *,
        class_weight: ClassWeight = None,
        fit_intercept: bool = True,
        optimizer: Optimizer | None = None,
        batch_size: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-8,
        random_state: Seed = None,
    ) -> None:
        self.lam = lam
        self.class_weight = class_weight
        self.fit_intercept = fit_intercept
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def predict_proba(self, X: TableLike) -> Floats:
        """Return each class's probability, of shape (n, K), in `classes_` order."""
        z = self.decision_function(X)
        return sigmoid([-z, z]).T if z.ndim == 1 else softmax(z)

    def predict_log_proba(self, X: TableLike) -> Floats:
        """Return ln of `predict_proba`, finite even where a probability rounds to 0."""
        z = self.decision_function(X)
        return log_softmax(np.array([0 * z, z]).T if z.ndim == 1 else z)

    def _loss(self) -> Loss:
        return logistic_terms if len(self.classes_) == 2 else softmax_terms

    def _solve(self, objective: Objective) -> Floats:
        start = np.zeros(len(objective.lams))
        run = minimize(objective, start, self.tol, self.max_iter)
        self.n_iter_ = run.n_iter
        creeping = run.stopped != "optimum" or (self.lam == 0 and run.loss < 1e-6)
        if self.lam == 0 and creeping and _has_certain_row(objective, run.theta):
            warnings.warn(
                "The classes are separable, wholly or in part, so with lam=0 the loss "
                "falls forever as the weights grow. Training stopped at large, "
                "arbitrary weights. Set lam above 0.",
                ConvergenceWarning,
                stacklevel=6,
            )
        elif run.stopped in ("max_iter", "stuck") or (
            creeping and objective.reach > 1e10
        ):
            self._warn_unfinished()
        return run.theta


def _has_certain_row(objective: Objective, theta: Floats) -> bool:
    sums = objective.sums
    lowest = objective.rows.reduce(
        lambda X, y: float(next(sums.loss(sums.scores(theta, X), y)).min()), min
    )
    return lowest < 1e-8
