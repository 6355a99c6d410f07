"""The training rows as every linear solver sees them: through sums over blocks.

A solver never holds X. It hands `Rows.reduce` a function of one block, and gets back
the sum over all blocks. Whether the blocks lie in this process or on a cluster is the
business of the `Rows` subclass alone.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from mlnotes._core import Floats, Ints, Labels, row_blocks

Summary = TypeVar("Summary")
Block: TypeAlias = tuple[Floats, Labels]
BLOCK_SIZE = 2**18  # numbers


def add(a: Any, b: Any) -> Any:
    """Add two numbers or arrays, or two tuples of them part by part."""
    return tuple(map(add, a, b)) if isinstance(a, tuple) else a + b


class Rows(ABC):
    """n rows of d features, held as blocks (X, y), none of them empty.

    X holds finite floats. y holds floats, or class numbers from 0 to K - 1. The
    functions passed to `map` and `reduce` never write to a block, and carry only
    small arrays with them, so they can be sent to other machines.
    """

    n: int
    d: int
    remote = False  # if so, a pass over the rows costs far more than its arithmetic

    @abstractmethod
    def reduce(
        self,
        summarize: Callable[[Floats, Labels], Summary],
        merge: Callable[[Summary, Summary], Summary] = add,
    ) -> Summary:
        """Make one pass: summarize each block, and merge the results in any order."""

    @abstractmethod
    def map(self, change: Callable[[Floats, Labels], Block]) -> Rows:
        """Return these rows with each block changed. It keeps its number of rows."""

    @abstractmethod
    def take(self, indices: Ints) -> Rows:
        """Return the rows with these numbers, as a batch for gradient descent."""

    def shifted(self, x_shift: Floats, y_shift: float = 0) -> Rows:
        """Return these rows, less a number for each column and one for y."""
        if np.count_nonzero(x_shift):
            return self.map(lambda X, y: (X - x_shift, y - y_shift))
        return self.map(lambda X, y: (X, y - y_shift)) if y_shift else self

    def only(self, columns: Ints) -> Rows:
        """Return these rows with only some of their columns."""
        narrow = self.map(lambda X, y: (X.take(columns, axis=1), y))
        narrow.d = len(columns)
        return narrow

    def in_one_place(self, work: Callable[[Rows], Summary]) -> Summary:
        """Run `work` in one process that holds all these rows, which must be few."""
        return work(self)


class LocalRows(Rows):
    """Rows in memory, walked in blocks that fit the processor's cache."""

    def __init__(self, X: Floats, y: Labels) -> None:
        self.X, self.y = X, y
        self.n, self.d = X.shape
        # Summaries can be d by d, so wide blocks must be tall enough to be worth it.
        height = BLOCK_SIZE // min(self.d + 16, 128)
        self.blocks = [(X, y)]
        if self.n > height:
            self.blocks = [(X[i], y[i]) for i in row_blocks(self.n, 1, size=height)]

    def reduce(
        self,
        summarize: Callable[[Floats, Labels], Summary],
        merge: Callable[[Summary, Summary], Summary] = add,
    ) -> Summary:
        """Summarize each block in turn, and merge the results."""
        total = summarize(*self.blocks[0])
        for X, y in self.blocks[1:]:
            total = merge(total, summarize(X, y))
        return total

    def map(self, change: Callable[[Floats, Labels], Block]) -> Rows:
        """Change all the rows at once, as a single block."""
        return LocalRows(*change(self.X, self.y))

    def take(self, indices: Ints) -> Rows:
        """Copy out the rows with these numbers."""
        return LocalRows(self.X[indices], self.y[indices])
