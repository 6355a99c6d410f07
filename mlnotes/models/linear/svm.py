"""The linear support vector machine."""

from __future__ import annotations

from dataclasses import replace
from typing import Self

from mlnotes._core import (
    ColumnLike,
    Floats,
    Ints,
    Seed,
    TableLike,
    check_number,
    fresh_fit,
    read_classes,
)
from mlnotes.formulas import (
    hinge_loss,
    hinge_loss_curvature,
    hinge_loss_gradient,
    multiclass_hinge_loss,
    multiclass_hinge_loss_curvature,
    multiclass_hinge_loss_gradient,
)
from mlnotes.models.base import ClassWeight
from mlnotes.models.linear.base import LinearClassifier
from mlnotes.models.linear.near_margin import solve_near_margin
from mlnotes.models.linear.objective import Loss, Objective
from mlnotes.models.linear.rows import LocalRows
from mlnotes.models.linear.sharpening import sharpen_hinge, sharpen_hinge_roughly
from mlnotes.models.linear.smooth import MAX_NEWTON, with_enough_digits
from mlnotes.models.linear.wide import narrowed
from mlnotes.training import Optimizer, Solution

DIGITS = 8  # that the columns may cost a Newton step. Sharp corners use up the rest.


class LinearSVM(LinearClassifier):
    """Minimize the mean hinge loss, plus lam * sum of w².

    With two classes the loss is max(0, 1 - y z), for y = -1 or +1 and z = w'x + b.
    With more, each class has its own score, and the loss is the sum over the wrong
    classes k of max(0, z_k - z_y + delta).

    The default solver reaches the exact optimum, on unscaled columns too. Past 2,000
    weights, unless the rows are few, it stops within 0.1% of the lowest objective. It
    warns if it cannot show that it got so close.

    Parameters
    ----------
    lam : float, default 0.001
        The strength of the penalty. With two classes, the `C` of scikit-learn's
        ``SVC(kernel="linear")`` is 1 / (2 n lam).
    delta : float, default 1
        The margin between scores, for three or more classes.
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
        The most steps, or epochs for the optimizer. With many rows or weights the
        solver makes several runs of up to this length.
    tol : float, default 1e-6
        Stop once the objective is within this share of its minimum. An optimizer
        stops once the gradient is this short.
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
    support_ : ndarray of row numbers
        The support vectors: the training rows on or inside their margin.

    Examples
    --------
    >>> model = LinearSVM(lam=1 / 800).fit([[1], [4], [6], [7]], [0, 0, 1, 1])
    >>> model.coef_.round(6).tolist(), model.intercept_.round(6).tolist()
    ([[1.0]], [-5.0])
    >>> model.support_.tolist()
    [1, 2]
    """

    support_: Ints

    def __init__(
        self,
        lam: float = 1e-3,
        *,
        delta: float = 1.0,
        class_weight: ClassWeight = None,
        fit_intercept: bool = True,
        optimizer: Optimizer | None = None,
        batch_size: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-6,
        random_state: Seed = None,
    ) -> None:
        self.lam = lam
        self.delta = delta
        self.class_weight = class_weight
        self.fit_intercept = fit_intercept
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    @fresh_fit
    def fit(self, X: TableLike, y: ColumnLike) -> Self:
        """Learn w and b from X, of shape (n, d), and the labels y, of shape (n,)."""
        X = self._learn_X(X)
        self.classes_, codes = read_classes(y, len(X))
        self._fit_rows(LocalRows(X, codes))
        # Shrinking the scores a little moves the rows on the margin to just inside it.
        self.support_ = next(self._loss()(self._scores(X) * 0.9999, codes)).nonzero()[0]
        return self

    def _loss(self, width: float = 0.0) -> Loss:
        delta = check_number("delta", self.delta, above=0)
        if len(self.classes_) == 2:  # the classes 0 and 1 become y = -1 and +1
            two = hinge_loss, hinge_loss_gradient, hinge_loss_curvature
            return lambda z, k: (f(z, 2.0 * k - 1, width) for f in two)
        many = (
            multiclass_hinge_loss,
            multiclass_hinge_loss_gradient,
            multiclass_hinge_loss_curvature,
        )
        return lambda z, k: (f(z, k, delta, width) for f in many)

    def _solve(self, objective: Objective) -> Floats:
        margin = 1.0 if len(self.classes_) == 2 else self.delta
        whole, (objective, widen) = objective, narrowed(objective, margin)
        # An objective this low leaves no room for a row on the wrong side.
        slight = 0.1 * margin / (objective.rows.n * len(self.classes_))
        if objective.sums.class_weights is not None:
            slight *= objective.sums.class_weights.min()
        run, floor = self._minimize(objective, margin, enough=1e-4 * slight)
        self.n_iter_ = run.n_iter
        shown_close = floor is not None and run.stopped == "optimum"
        if run.loss < 1e-3 * slight and not shown_close:
            # The classes are separated, and the penalty is too faint to steer by. Any
            # lam that keeps it slight has the same optimum: the widest margin.
            w = run.theta * objective.per_parameter(1.0, 0.0)
            firmer = replace(objective, lam=slight / float(w @ w))
            run, floor = self._minimize(firmer, margin, enough=0.0)
            self.n_iter_ += run.n_iter
        theta = widen(run.theta)
        # Among far outliers, rounding can spoil the way back to all the columns.
        spoiled = objective is not whole and whole(theta)[0] > 1.001 * run.loss + 1e-9
        if run.stopped != "optimum" or spoiled:
            self._warn_unfinished(_too_many_weights(run.loss, floor))
        return theta

    def _minimize(
        self, objective: Objective, margin: float, enough: float
    ) -> tuple[Solution, float | None]:
        """Choose a solver. The rough one also gives a floor under the minimum."""
        exact, limits = len(objective.lams) <= MAX_NEWTON, (self.tol, self.max_iter)
        if exact:
            objective = with_enough_digits(objective, DIGITS)
            if not objective.rows.remote:  # the others need only sums over rows
                return solve_near_margin(objective, margin, *limits, enough), None

        def rounded(width: float) -> Objective:
            sums = replace(objective.sums, loss=self._loss(width))
            return replace(objective, sums=sums)

        # At twice the margin, every row starts on the rounded part.
        if exact:
            return sharpen_hinge(rounded, 2 * margin, *limits), None
        return sharpen_hinge_roughly(rounded, 2 * margin, *limits)


def _too_many_weights(J: float, floor: float | None) -> str:
    """Say how far off the rough solver may be, if it was the one that fell short."""
    if floor is None:
        return ""
    return (
        f" The objective is {J:.4g}, and its minimum may be as low as {floor:.4g}. Past"
        f" {MAX_NEWTON:,} weights the solver is slow on columns of large numbers, so "
        "scale them down, or use fewer."
    )
