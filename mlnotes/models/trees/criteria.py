"""How mixed a node's labels are, and how much a split unmixes them.

A split's gain is the node's impurity minus the mean impurity of its children. Each
criterion computes it from sums over the rows, since sums can be carried along from one
threshold to the next:

    gain = (sum of the children's purity - the node's purity) / n

where purity is -n * impurity, apart from terms that cancel in this difference.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlnotes._core import Floats, Ints, Labels
from mlnotes.formulas.information import entropy, gini, weighted_log

TIE = 1e-11  # scores this close are equal, so that rounding never picks the split
TINY = 1e-300  # added to a divisor, it changes only 0


def guarded_gain_ratio(gain: Floats, split_information: Floats) -> Floats:
    """Divide each gain by its split information, without rewarding weak splits.

    A lopsided split has split information near 0, which would blow a tiny gain up into
    the best ratio. So a split with less than half the best gain is divided by at
    least 1. The rival splits lie along the first axis.
    """
    strong = gain >= np.maximum.reduce(gain) / 2 - TIE
    return gain / np.maximum(split_information, np.where(strong, TIE, 1.0))


class Summary(NamedTuple):
    """What the rows of each node have in common."""

    n_rows: Floats
    outcome: Labels  # shape (K, nodes): the count of each class, or the mean target
    spread: Floats  # 0 if all its rows have the same label


class Criterion(ABC):
    """A measure of impurity, bound to the labels of n training rows."""

    n_sums: int  # one for each class, or 1 in regression
    unit = 1.0  # the sums are whole numbers of this

    def __init__(self, n: int) -> None:
        self.n = n

    @cached_property
    def c_log_c(self) -> Floats:
        """For each count c up to n, so that it is looked up and not computed again."""
        c = np.arange(self.n + 1.0)
        return weighted_log(c, c)

    @abstractmethod
    def summarize(
        self, rows: Ints, weight: Floats | None, node: Ints, n_nodes: int
    ) -> tuple[Summary, Labels]:
        """Describe each node, given each row's. Also return the rows' labels."""

    @abstractmethod
    def value(self, nodes: Summary) -> Floats:
        """Return the predictions of the nodes, with shape (nodes, K)."""

    @abstractmethod
    def impurity(self, nodes: Summary) -> Floats:
        """Return the impurity of each node."""

    @abstractmethod
    def purity(self, sums: Ints, n: Ints) -> Floats:
        """Return the purity of groups of n rows with these sums."""

    def score(self, gain: Floats, split_information: Floats) -> Floats:
        """Return the number by which the best splits of different columns compete."""
        return gain


class Gini(Criterion):
    """The chance that two rows drawn from the node have different classes."""

    def __init__(self, label: Ints, n_classes: int) -> None:
        super().__init__(len(label))
        self.label, self.n_sums = label, n_classes

    def summarize(
        self, rows: Ints, weight: Floats | None, node: Ints, n_nodes: int
    ) -> tuple[Summary, Labels]:
        """Count the classes in each node."""
        K, label = self.n_sums, self.label.take(rows)
        cell = label * n_nodes + node
        counts = np.bincount(cell, weight, K * n_nodes).reshape(K, n_nodes)
        n_rows = np.add.reduce(counts)
        return Summary(n_rows, counts, n_rows - np.maximum.reduce(counts)), label

    def value(self, nodes: Summary) -> Floats:
        """Return the share p of each class."""
        shares: Floats = nodes.outcome / nodes.n_rows
        return shares.T

    def impurity(self, nodes: Summary) -> Floats:
        """Return 1 - sum p²."""
        return gini(self.value(nodes))

    def purity(self, sums: Ints, n: Ints) -> Floats:
        """Return sum(c²) / n for class counts c."""
        c = sums.astype(float)  # squared counts can overflow an integer
        purity: Floats = np.einsum("kg,kg->g", c, c) / np.maximum(n, 1)
        return purity


class Entropy(Gini):
    """The bits needed to tell a row's class. Its gain is the information gain."""

    def impurity(self, nodes: Summary) -> Floats:
        """Return -sum p log p."""
        return entropy(self.value(nodes))

    def purity(self, sums: Ints, n: Ints) -> Floats:
        """Return -n H, which for class counts c is sum(c log c) - n log n."""
        purity: Floats = np.add.reduce(self.c_log_c.take(sums)) - self.c_log_c.take(n)
        return purity


class GainRatio(Entropy):
    """Entropy, with each column's gain divided by its split information."""

    def score(self, gain: Floats, split_information: Floats) -> Floats:
        """Return the gain ratio, guarded against lopsided splits."""
        return guarded_gain_ratio(gain, split_information)


class SquaredError(Criterion):
    """The variance of the targets: the mean squared error of predicting their mean."""

    n_sums = 1

    def __init__(self, y: Floats) -> None:
        super().__init__(len(y))
        self.y = y
        # Standardized targets are added as whole numbers of this tiny unit. Such sums
        # are exact, so no error is carried from one node into the next.
        self.unit = 2.0 ** (len(y).bit_length() - 60)

    def summarize(
        self, rows: Ints, weight: Floats | None, node: Ints, n_nodes: int
    ) -> tuple[Summary, Labels]:
        """Find each node's mean and standard deviation, and standardize by them."""
        y = self.y.take(rows)
        n_rows = np.bincount(node, weight).astype(float, copy=False)

        def mean_of(x: Floats) -> Floats:
            total = np.bincount(node, x if weight is None else x * weight)
            mean: Floats = total / n_rows
            return mean

        # Measured from one of their own, equal targets have a spread of exactly 0.
        origin = np.empty(n_nodes)
        origin[node] = y
        y -= origin.take(node)
        mean = mean_of(y)
        y -= mean.take(node)
        spread = np.sqrt(mean_of(y * y))
        y /= (spread * self.unit + TINY).take(node)
        return Summary(n_rows, (origin + mean)[None], spread), y

    def value(self, nodes: Summary) -> Floats:
        """Return the mean."""
        return nodes.outcome.T

    def impurity(self, nodes: Summary) -> Floats:
        """Return the variance."""
        return nodes.spread**2

    def purity(self, sums: Ints, n: Ints) -> Floats:
        """Return s² / n for a sum of targets s."""
        purity: Floats = (sums[0] * self.unit) ** 2 / n
        return purity

    def score(self, gain: Floats, split_information: Floats) -> Floats:
        """Charge for many children, or a column of names would always win."""
        return gain / np.maximum(split_information, 1.0)


CLASS_CRITERIA = {"gain_ratio": GainRatio, "entropy": Entropy, "gini": Gini}
