"""A kernel matrix whose entries are computed only when they are needed."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mlnotes._core import Floats, Ints, row_blocks
from mlnotes.formulas.distances import squared_lengths
from mlnotes.formulas.kernels import RBFMatrix

Kernel: TypeAlias = Callable[[Floats, Floats], Floats]


class PlainMatrix(NamedTuple):
    """Stands for kernel(X, Y), as an RBFMatrix does, with nothing prepared."""

    kernel: Kernel
    X: Floats
    Y: Floats

    def columns(self, chosen: Ints) -> Callable[[Ints], Floats]:
        """Return a function that computes any rows of the chosen columns."""
        Y = self.Y.take(chosen, 0)
        return lambda rows: self.kernel(self.X.take(rows, 0), Y)


KernelMatrix: TypeAlias = RBFMatrix | PlainMatrix


def largest_entry(matrix: KernelMatrix, members: Ints) -> float:
    """Return the largest entry among these rows: the longest one's with itself."""
    if isinstance(matrix, RBFMatrix):
        return 1.0
    longest = members[[squared_lengths(matrix.X.take(members, 0)).argmax()]]
    return float(matrix.columns(longest)(longest).item())


def times(matrix: KernelMatrix, rows: Ints, columns: Ints, a: Floats) -> Floats:
    """Multiply a part of the matrix by a, a block of rows at a time."""
    compute, product = matrix.columns(columns), np.empty((len(rows), *a.shape[1:]))
    size = max(2**16, 128 * len(a))  # a matrix product is slow on a few rows
    for block in row_blocks(len(rows), len(a), size):
        product[block] = compute(rows[block]).dot(a)
    return product


class KernelRows:
    """The matrix among one machine's rows, with a border of ones, row by row."""

    def __init__(self, matrix: KernelMatrix, members: Ints) -> None:
        self.compute, self.members, n = matrix.columns(members), members, len(members)
        # Fresh memory is slow: rows fill `known` from the top, and `copy` is reused.
        self.known, self.copy = np.empty((2, n + 1, n + 1))
        self.place = np.full(n + 1, -1, dtype=np.intp)  # of each row in `known`
        self.known[0], self.known[0, n], self.place[n], self.count = 1, 0, 0, 1

    def take(self, rows: Ints) -> Floats:
        """Return these rows, until the next call. Each is computed only once."""
        if len(new := rows[self.place[rows] < 0]):
            start, self.count = self.count, self.count + len(new)
            self.known[start : self.count, :-1] = self.compute(self.members[new])
            self.known[start : self.count, -1] = 1
            self.place[new] = np.arange(start, self.count)
        # With a mode, np.take writes straight into `copy`.
        return self.known.take(self.place[rows], 0, self.copy[: len(rows)], "clip")
