"""Naive Bayes for categories: one table of counts for each feature."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlnotes._core import (
    UNSEEN,
    ColumnLike,
    Floats,
    Ints,
    TableLike,
    all_finite,
    check_number,
    fresh_fit,
    row_blocks,
)
from mlnotes._core.table import refuse_measurements
from mlnotes.formulas import smoothed_frequencies
from mlnotes.models.naive_bayes.base import NaiveBayes, ln


def count_categories(places: Ints, y: Ints, K: int, width: int) -> Ints:
    """Count, in one table of K rows, how often each class comes with each place."""
    cells = y[:, None] * width + places  # numbered in reading order
    return np.bincount(cells.ravel("K"), minlength=K * width).reshape(K, width)


class LogTables:
    """The tables of ln P(value | k) of several features, joined side by side."""

    def __init__(self, sizes: Ints, K: int) -> None:
        # A column of zeros goes before each table. UNSEEN is -1, so it lands there.
        self.starts = (sizes + 1).cumsum() - sizes
        self.joined = np.zeros((K, len(sizes) + sizes.sum()))

    def places(self, X: Floats) -> Ints:
        """Return the column for each value. A blank goes where a new value does."""
        places = (X if all_finite(X) else np.fmax(X, UNSEEN)).astype(np.intp)
        places += self.starts
        return places

    def terms(self, X: Floats) -> Floats:
        """Return ln P(x_j | k), of shape (K, d, n), with 0 if x_j is blank or new."""
        terms: Floats = self.joined.take(self.places(X).T, axis=1)
        return terms


class CategoricalNB(NaiveBayes):
    """Naive Bayes in which each feature takes one of a few values.

    P(value | k) = (count + α) / (rows of class k + αV), for a feature with V values
    in the training data. Text needs no encoding, and whole numbers are read as
    categories. A blank, or a value that `fit` never saw, is skipped.

    Parameters
    ----------
    alpha : float, default 1
        Added to every count, so that no value rules out a class.
    class_prior : array_like of shape (K,), optional
        P(k) for the sorted classes. The default is their share of the rows.
    prior_alpha : float, default 0
        Added to each class's count when the priors are estimated.

    Attributes
    ----------
    classes_, class_count_, class_prior_, class_log_prior_ : ndarray of shape (K,)
        The sorted classes, their numbers of rows, P(k) and ln P(k).
    categories_ : list of ndarray of shape (V,)
        The sorted values of each feature.
    category_count_, feature_log_prob_ : list of ndarray of shape (K, V)
        For each feature, the raw counts and ln P(value | k).

    Examples
    --------
    >>> model = CategoricalNB().fit([["sun"], ["sun"], ["rain"]], ["go", "go", "stay"])
    >>> print(model.predict([["rain"]]), model.predict_proba([["rain"]]).round(3))
    ['stay'] [[0.429 0.571]]
    """

    _takes_text = _takes_blanks = _only_categories = True

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        class_prior: ArrayLike | None = None,
        prior_alpha: float = 0.0,
    ) -> None:
        self.alpha = alpha
        self.class_prior = class_prior
        self.prior_alpha = prior_alpha

    @fresh_fit
    def fit(self, X: TableLike, y: ColumnLike) -> Self:
        """Learn the priors, and count each feature's values in each class."""
        X = self._learn_X(X, categorical=True)
        refuse_measurements(self._columns, "MixedNB takes both kinds of column.")
        self._learn_tables(X, self._learn_priors(y, len(X), self.class_prior))
        return self

    def _learn_tables(self, X: Floats, y: Ints) -> None:
        alpha = check_number("alpha", self.alpha, at_least=0)
        K = len(self.classes_)
        self.categories_ = [c for c in self._columns.categories if c is not None]
        sizes = np.array([len(values) for values in self.categories_], dtype=np.intp)
        self._tables = tables = LogTables(sizes, K)
        width = tables.joined.shape[1]
        counts = np.zeros((K, width), dtype=np.intp)
        for rows in row_blocks(len(X), len(sizes), max(2**15, counts.size)):
            counts += count_categories(tables.places(X[rows]), y[rows], K, width)
        for V in set(sizes.tolist()):  # features with as many values go together
            places = tables.starts[sizes == V, None] + np.arange(V)
            probabilities = smoothed_frequencies(counts.take(places, axis=1), alpha)
            tables.joined[:, places] = ln(probabilities)
        parts = list(
            map(slice, tables.starts.tolist(), (tables.starts + sizes).tolist())
        )
        self.category_count_ = [counts[:, part] for part in parts]
        self.feature_log_prob_ = [tables.joined[:, part] for part in parts]

    def _log_terms(self, X: Floats) -> Floats:
        return self._tables.terms(X)
