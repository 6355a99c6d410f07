"""Naive Bayes for measurements: one bell curve for each class and feature."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlnotes._core import (
    ColumnLike,
    Floats,
    Ints,
    TableLike,
    all_finite,
    check_number,
    check_squares,
    fresh_fit,
    largest,
    row_blocks,
)
from mlnotes.formulas import gaussian_log_pdf
from mlnotes.formulas.by_class import gaussians_by_class
from mlnotes.models.naive_bayes.base import NaiveBayes

STEEP = 1e6  # terms up to this size cancel with an error under 1e-9


def fit_gaussians(X: Floats, y: Ints, var_smoothing: float) -> tuple[Floats, Floats]:
    """Return the mean and variance of each class and feature, each of shape (K, d)."""
    smoothing = check_number("var_smoothing", var_smoothing, at_least=0)
    mean, var, n = gaussians_by_class(X, y)
    overall_mean, overall_var = _pooled(mean, var, n)
    if np.count_nonzero(var > 0) < var.size:
        # A class in which a feature is always blank borrows from all the rows.
        mean, var = np.where(n, mean, overall_mean), np.where(n, var, overall_var)
        # A bell of no width would rule out every other value. Widen it as one more row
        # would, lying one overall standard deviation away.
        var = np.where(var == 0, overall_var / (np.bincount(y)[:, None] + 1), var)
    return mean, var + smoothing * overall_var


@np.errstate(over="ignore", invalid="ignore")
def _pooled(mean: Floats, var: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Return the mean and variance of all the rows, from those of the classes."""
    share = n / n.sum(axis=0)
    # Measured from one of their own, equal means have a spread of exactly 0.
    origin = np.fmax.reduce(mean)
    apart = mean - origin
    middle = np.add.reduce(share * apart, where=n > 0)
    within_and_between = share * (var + (apart - middle) ** 2)
    return origin + middle, check_squares(
        np.add.reduce(within_and_between, where=n > 0)
    )


def gaussian_terms(X: Floats, mean: Floats, var: Floats) -> Floats:
    """Return ln p(x_j | k), of shape (K, d, n), with 0 for a constant feature."""
    varies = var > 0
    std = np.sqrt(np.where(varies, var, 1))
    terms = gaussian_log_pdf(X.T.copy(), mean[:, :, None], std[:, :, None])
    terms[~varies] = 0
    return terms


class GaussianNB(NaiveBayes):
    """Naive Bayes in which each feature, within a class, follows a Gaussian.

    Scaling the columns changes nothing. A feature that is constant in the training
    data is skipped. One that is constant within a class of m rows gets, in place of
    a variance of 0, its overall variance divided by m + 1.

    Parameters
    ----------
    priors : array_like of shape (K,), optional
        P(k) for the sorted classes. The default is their share of the rows.
    var_smoothing : float, default 1e-9
        This share of a feature's overall variance is added to its variance in each
        class. scikit-learn takes the share from the widest feature instead, which
        makes its answer depend on the units.
    prior_alpha : float, default 0
        Added to each class's count when the priors are estimated.

    Attributes
    ----------
    classes_, class_count_, class_prior_, class_log_prior_ : ndarray of shape (K,)
        The sorted classes, their numbers of rows, P(k) and ln P(k).
    theta_, var_ : ndarray of shape (K, d)
        The mean and the smoothed variance of each feature in each class.

    Examples
    --------
    >>> model = GaussianNB().fit([[0], [2], [4], [6]], ["low", "low", "high", "high"])
    >>> print(model.predict([[2]]), model.predict_proba([[2]]).round(3))
    ['low'] [[0.018 0.982]]
    """

    def __init__(
        self,
        *,
        priors: ArrayLike | None = None,
        var_smoothing: float = 1e-9,
        prior_alpha: float = 0.0,
    ) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.prior_alpha = prior_alpha

    @fresh_fit
    def fit(self, X: TableLike, y: ColumnLike) -> Self:
        """Learn the priors, and each feature's mean and variance in each class."""
        X = self._learn_X(X)
        y = self._learn_priors(y, len(X), self.priors)
        self.theta_, self.var_ = fit_gaussians(X, y, self.var_smoothing)
        return self

    def _log_terms(self, X: Floats) -> Floats:
        return gaussian_terms(X, self.theta_, self.var_)

    @np.errstate(over="ignore", invalid="ignore")
    def _log_likelihood(self, X: Floats) -> Floats:
        """Expand each (x - μ)², so that the sums over j are two matrix products."""
        varies, origin = self.var_[0] > 0, self.theta_[0]
        var = np.where(varies, self.var_, 1)
        mean, half_precision = self.theta_ - origin, varies / (2 * var)
        slope = 2 * half_precision * mean
        fall = np.vecdot(slope, mean) / 2  # from a class's peak to the origin
        log_peak = np.log(2 * np.pi * var).dot(varies) / -2
        total = np.empty((len(mean), len(X)))
        for rows in row_blocks(len(X), X.shape[1], 2**15):
            x = (X[rows] - origin).T
            total[:, rows] = slope.dot(x) - half_precision.dot(x * x)
        total += (log_peak - fall)[:, None]
        if largest(fall) < STEEP and all_finite(total):
            return total
        return super()._log_likelihood(X)  # the expanded terms cancel, or overflow
