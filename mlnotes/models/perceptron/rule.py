"""The perceptron's rule: visit the rows in turn, and add each one that falls short.

The intercept is the weight of a column of ones. The learning rate is 1 here.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from mlnotes._core import Bools, Floats, Ints, largest, row_blocks

ANY_LEAD = np.array(math.ulp(0))  # the least above 0, since a lead of 0 is a mistake


def needed_lead(margin: float) -> Floats:
    """Return the least lead that causes no update."""
    return np.array(margin) if margin else ANY_LEAD


class Rule(ABC):
    """What two classes and many share: finding the next row that falls short."""

    def __init__(self, X: Floats, codes: Ints, margin: float, W: Floats) -> None:
        self.X, self.codes, self.W = X, codes, W
        self.needed = needed_lead(margin)
        self.width = W.size // X.shape[1]  # how many leads a row has
        self.gap = 10.0  # rows from one update to the next, as of the last pass

    def one_pass(self, order: Ints) -> Iterator[int]:
        """Visit the rows in this order, and yield each one that caused an update."""
        block, n_updates = self.block_size(), 0
        for part in row_blocks(len(order), self.X.shape[1]):  # to stay in the cache
            rows = order[part]
            self.line_up(self.X.take(rows, 0), self.codes[rows])
            start, n = 0, len(rows)
            while start < n:
                # Score a block of rows at once, and skip to the first that falls short.
                short = self.falls_short(self.W, self.needed, start, start + block)
                first = short.tobytes().find(True)  # -1 if there is none
                if first < 0:
                    start += block
                    continue
                start += first // self.width
                self.update(start)
                yield rows.item(start)
                start, n_updates = start + 1, n_updates + 1
        self.gap = len(order) / (n_updates + 1)

    def block_size(self) -> int:
        """Return how many rows to score at once, by a rule found by timing.

        The scores after an update are wasted, so blocks are short where updates are
        frequent or scores are costly.
        """
        return 4 + int(200 * math.sqrt(self.gap / (self.W.size + 50)))

    def count_wrong(self, W: Floats) -> int:
        """Count the rows whose true class does not lead under these weights."""
        self.line_up(self.X, self.codes)
        wrong = self.falls_short(W, ANY_LEAD, 0, len(self.X)).ravel().nonzero()[0]
        return int(np.count_nonzero(np.bincount(wrong // self.width)))

    def line_up(self, X: Floats, codes: Ints) -> None:
        """Queue these rows, so that a block of them is a slice."""
        self.queue, self.true = X, codes

    @abstractmethod
    def falls_short(self, W: Floats, needed: Floats, start: int, stop: int) -> Bools:
        """Tell where the true class leads by too little, in a block of the queue."""

    @abstractmethod
    def update(self, place: int) -> None:
        """Learn from the row at this place in the queue, which was just scored."""

    @abstractmethod
    def rivals(self, updates: Ints) -> Ints:
        """Return the class that each of the first updates pulled its row away from."""


class TwoClasses(Rule):
    """One weight vector w, and labels y = ±1. An update is w += y x."""

    def __init__(self, X: Floats, codes: Ints, margin: float) -> None:
        yx = X * (2.0 * codes - 1)[:, None]
        super().__init__(yx, codes, margin, W=np.zeros(X.shape[1]))

    def falls_short(self, W: Floats, needed: Floats, start: int, stop: int) -> Bools:
        """Compare each lead y z, which is positive where the class is right."""
        leads: Floats = self.queue[start:stop].dot(W)
        return leads < needed

    def update(self, place: int) -> None:
        """Add y x to w."""
        self.W += self.queue[place]

    def rivals(self, updates: Ints) -> Ints:
        """Return the other class of each of these rows."""
        return 1 - self.codes[updates]


class ManyClasses(Rule):
    """One weight vector per class. The true class gains x, and its rival loses x."""

    def __init__(self, X: Floats, codes: Ints, margin: float) -> None:
        K = int(largest(codes)) + 1
        W = np.zeros((K, X.shape[1]), order="F")  # the product is quickest this way
        super().__init__(X, codes, margin, W)
        self.w = list(self.W)  # each class's vector, as a view
        self.flat_z = np.empty(len(X) * K)  # room for the scores of the queue
        self.row_starts = np.arange(0, len(X) * K, K)
        self.past_rivals: list[int] = []

    def line_up(self, X: Floats, codes: Ints) -> None:
        """Queue these rows, and find their true classes' places in flat_z."""
        super().line_up(X, codes)
        self.true_places = (self.row_starts[: len(X)] + codes)[:, None]
        self.z = self.flat_z[: len(X) * self.width].reshape(len(X), -1)

    def falls_short(self, W: Floats, needed: Floats, start: int, stop: int) -> Bools:
        """Compare the true class's score with each other class's."""
        z: Floats = self.queue[start:stop].dot(W.T, self.z[start:stop])
        true = self.true_places[start:stop]
        true_score: Floats = self.flat_z[true]
        self.flat_z[true] = -np.inf
        return true_score <= z if needed is ANY_LEAD else true_score - z < needed

    def update(self, place: int) -> None:
        """Move x from the rival, the best of the wrong classes, to the true class."""
        x, rival = self.queue[place], int(self.z[place].argmax())
        self.w[self.true.item(place)] += x
        self.w[rival] -= x
        self.past_rivals.append(rival)

    def rivals(self, updates: Ints) -> Ints:
        """Return the rivals of the first updates."""
        return np.array(self.past_rivals[: len(updates)], dtype=np.intp)
