"""A kernel matrix whose entries are computed only when they are needed."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mlnotes._core import Floats, Ints, row_blocks
from mlnotes.formulas import rbf_kernel
from mlnotes.formulas.distances import PointSet, squared_lengths

Kernel: TypeAlias = Callable[[Floats, Floats], Floats]


class KernelMatrix(NamedTuple):
    """Stands for kernel(A, B), which may be too large to hold."""

    kernel: Kernel
    A: Floats
    B: Floats

    def among(self, rows: Ints) -> KernelMatrix:
        """Return the part of a square one that compares these rows with each other."""
        return KernelMatrix(self.kernel, self.A.take(rows, 0), self.B.take(rows, 0))

    def largest(self) -> float:
        """Return the largest entry of a square one: the longest row's with itself."""
        if self.kernel is _exp_of_dot:
            return 1.0
        longest = self.A[[squared_lengths(self.A).argmax()]]
        return float(self.kernel(longest, longest).item())

    def times(self, a: Floats) -> Floats:
        """Return the product with a, a block of rows at a time."""
        product = np.empty((len(self.A), *a.shape[1:]))
        size = max(2**16, 128 * len(self.B))  # a matrix product is slow on a few rows
        for rows in row_blocks(len(self.A), len(self.B), size):
            product[rows] = self.kernel(self.A[rows], self.B).dot(a)
        return product


def kernel_matrix(kernel: Kernel, A: Floats, B: Floats) -> KernelMatrix:
    """Do once, for each row of A and B, the work that all of its entries share."""
    if isinstance(kernel, functools.partial) and kernel.func is rbf_kernel:
        gamma, points = kernel.keywords["gamma"], PointSet(B)
        left, right = points.left(A), points.right  # left·right is ‖a - b‖²
        # That sum cancels for rows far out, which need rbf_kernel's closer look.
        if gamma * float(max(left[:, -2].max(), right[:, -1].max())) < 1000:
            left *= -gamma
            return KernelMatrix(_exp_of_dot, left, right)
    return KernelMatrix(kernel, A, B)


def _exp_of_dot(A: Floats, B: Floats) -> Floats:
    K: Floats = A.dot(B.T)
    return np.exp(K, out=K)


class KernelRows:
    """The rows of a square kernel matrix, each computed on first need and then kept.

    A border of ones makes the intercept one more coefficient:

        [K 1] [a]   [Ka + b]
        [1 0] [b] = [sum(a)]
    """

    def __init__(self, matrix: KernelMatrix) -> None:
        self.kernel, self.A, B = matrix
        self.B, n = np.asfortranarray(B), len(B)  # quicker in a product with few rows
        # Fresh memory is slow: rows fill `known` from the top, and `copy` is reused.
        self.known, self.copy = np.empty((2, n + 1, n + 1))
        self.known[0, :n], self.known[0, n], self.count = 1, 0, 1
        self.place = np.zeros(n + 1, dtype=np.intp)  # of each row among the known ones
        if n <= 128:  # asking for them a few at a time would cost more than it spares
            self._compute(np.arange(n))

    def take(self, rows: Ints) -> Floats:
        """Return these rows, of which the last is the border, until the next call."""
        if self.count < len(self.known):
            self._compute(rows[np.logical_not(self.place[rows])][:-1])
        return self.known.take(self.place[rows], 0, self.copy[: len(rows)], "clip")

    def _compute(self, rows: Ints) -> None:
        if len(rows):
            start, self.count = self.count, self.count + len(rows)
            new = self.known[start : self.count]
            new[:, :-1], new[:, -1] = self.kernel(self.A.take(rows, 0), self.B), 1
            self.place[rows] = np.arange(start, self.count)
