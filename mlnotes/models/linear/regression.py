"""Linear regression and ridge regression."""

from __future__ import annotations

from mlnotes._core import Seed
from mlnotes.models.linear.base import LinearRegressor
from mlnotes.training import Optimizer


class LinearRegression(LinearRegressor):
    """Least squares: minimize the mean of (w'x + b - y)².

    If the columns are dependent, or outnumber the rows, many w fit equally well, and
    the shortest is returned.

    Parameters
    ----------
    fit_intercept : bool, default True
        Whether to learn b. It is never penalized.
    optimizer : Optimizer, optional
        Train by gradient descent from zero, on the columns as they are, in place of
        the default solver. For example ``SGD(lr=0.1)`` or ``Adam()``.
    batch_size : int, optional
        Rows per step of the optimizer. By default all of them.
    max_iter : int, default 1000
        The most epochs for the optimizer.
    tol : float, default 1e-8
        The optimizer stops once the gradient is this short.
    random_state : int, optional
        Seeds the shuffling of batches.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights w.
    intercept_ : float
        The intercept b.
    n_iter_ : int
        The number of steps or epochs taken.
    history_ : Descent or None
        With an optimizer: the objective after each epoch, and why it stopped.

    Examples
    --------
    >>> model = LinearRegression().fit([[1], [2], [3], [4], [5]], [18, 22, 45, 49, 86])
    >>> model.coef_.round(4).tolist(), round(model.intercept_, 4)
    ([16.3], -4.9)
    """

    lam = 0.0

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        optimizer: Optimizer | None = None,
        batch_size: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-8,
        random_state: Seed = None,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state


class Ridge(LinearRegressor):
    """Ridge regression: minimize the mean of (w'x + b - y)², plus lam * sum of w².

    Parameters
    ----------
    lam : float, default 0.001
        The strength of the penalty. scikit-learn's `alpha` is n * lam.
    fit_intercept : bool, default True
        Whether to learn b. It is never penalized.
    optimizer : Optimizer, optional
        Train by gradient descent from zero, on the columns as they are, in place of
        the default solver. For example ``SGD(lr=0.1)`` or ``Adam()``.
    batch_size : int, optional
        Rows per step of the optimizer. By default all of them.
    max_iter : int, default 1000
        The most epochs for the optimizer.
    tol : float, default 1e-8
        The optimizer stops once the gradient is this short.
    random_state : int, optional
        Seeds the shuffling of batches.

    Attributes
    ----------
    coef_ : ndarray of shape (d,)
        The weights w.
    intercept_ : float
        The intercept b.
    n_iter_ : int
        The number of steps or epochs taken.
    history_ : Descent or None
        With an optimizer: the objective after each epoch, and why it stopped.

    Examples
    --------
    >>> model = Ridge(lam=2 / 3).fit([[0], [1], [2]], [100, 102, 104])
    >>> model.coef_.round(4).tolist(), round(model.intercept_, 4)
    ([1.0], 101.0)
    """

    def __init__(
        self,
        lam: float = 1e-3,
        *,
        fit_intercept: bool = True,
        optimizer: Optimizer | None = None,
        batch_size: int | None = None,
        max_iter: int = 1000,
        tol: float = 1e-8,
        random_state: Seed = None,
    ) -> None:
        self.lam = lam
        self.fit_intercept = fit_intercept
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
