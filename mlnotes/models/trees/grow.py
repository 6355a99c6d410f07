"""Grow trees from the top down, a whole level at a time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlnotes._core import Ints, Seed, make_rng
from mlnotes._core.cells import distinct_numbers
from mlnotes.models.trees.criteria import Summary
from mlnotes.models.trees.level import Level
from mlnotes.models.trees.lineup import join
from mlnotes.models.trees.nodes import NONE, Tree
from mlnotes.models.trees.ranks import rough_order
from mlnotes.models.trees.splits import Splitter


@dataclass
class Grower:
    """The rules by which trees grow on one table."""

    splitter: Splitter
    max_depth: int
    min_samples_split: int
    max_features: int
    seed: Seed

    @cached_property
    def rng(self) -> np.random.Generator:
        """The source of the draws, made only for trees that draw."""
        return make_rng(self.seed)

    def grow(self, times_drawn: Ints) -> Tree:
        """Grow a tree for each row of `times_drawn`, which counts each row of X."""
        # Until it has seen one this large, Linux's allocator hands every work array
        # back to the system, and fetching them again can double the time of a fit.
        np.empty(2**21)

        n_trees, n = times_drawn.shape
        drawn = (times_drawn > 0).ravel().nonzero()[0]
        node = drawn // n
        rows, weight = drawn - n * node, None
        if len(drawn) < n_trees * n:  # a repeated row is listed once, with a weight
            weight = times_drawn.take(drawn).astype(float)
        parent, branch = np.full(n_trees, NONE), np.zeros(n_trees, np.intp)
        criterion, levels, questions, n_above = self.splitter.criterion, [], [], 0

        for depth in range(self.max_depth + 1):
            nodes, label = criterion.summarize(rows, weight, node, len(parent))
            levels.append((parent, branch, *nodes))

            # A gain of 0 is no reason to stop: on XOR, only the second split gains.
            is_open = nodes.spread > 0
            if self.min_samples_split > 2:
                is_open &= nodes.n_rows >= self.min_samples_split
            level = Level(rows, weight, node, label, len(parent))
            level, asking = level.select(is_open)
            if depth == self.max_depth or level.n_nodes == 0:
                break
            column, below, gap = self._choose_splits(level)
            if np.count_nonzero(gap) < len(gap):
                level, found = level.select(gap > 0)
                if level.n_nodes == 0:
                    break
                asking, column = asking[found], column[found]
                below, gap = below[found], gap[found]

            asking += n_above
            answer, n_blanks = self._ask(level, column, below)
            questions.append((asking, column, below, gap, n_blanks))

            n_above += len(parent)
            node, parent, branch = _children(level.node, answer, asking)
            rows, weight = level.rows, level.weight
        return self._assemble(levels, questions)

    def _choose_splits(self, level: Level) -> tuple[Ints, Ints, Ints]:
        """Find each node's best split among `max_features` columns drawn for it."""
        d, m = self.splitter.table.X.shape[1], self.max_features
        if m == d:
            return self.splitter.best_splits(level, np.arange(d)[:, None])
        order = rough_order(self.rng.random((level.n_nodes, d))).T
        column, below, gap = self.splitter.best_splits(level, order[:m])
        for start in range(m, d, m):  # a node that none of them can split draws again
            if np.count_nonzero(gap) == len(gap):
                break
            again, stuck = level.select(gap == 0)
            columns = order[start : start + m, stuck]
            splits = self.splitter.best_splits(again, columns)
            column[stuck], below[stuck], gap[stuck] = splits
        return column, below, gap

    def _ask(self, level: Level, column: Ints, below: Ints) -> tuple[Ints, Ints]:
        """Return the branch that each row takes, and each node's count of blanks."""
        table, node = self.splitter.table, level.node
        rank = table.rank.take((column * len(table.X)).take(node) + level.rows)
        answer: Any = rank > below.take(node)
        if table.has_text and np.count_nonzero(is_text := table.is_text[column]):
            answer = np.where(is_text.take(node), rank, answer).astype(np.intp)
        if not table.has_blanks:
            return answer, np.zeros(len(column), np.intp)
        blank = np.isinf(table.distinct.take(table.first[column].take(node) + rank))
        count = blank if level.weight is None else blank * level.weight
        return answer, np.bincount(node, count).astype(np.intp)

    def _assemble(
        self, levels: list[tuple[Any, ...]], questions: list[tuple[Any, ...]]
    ) -> Tree:
        """Join the levels into one set of arrays, with values in place of ranks."""
        parent, branch, *summary = join(levels)
        nodes, size = Summary(*summary), len(parent)
        table, criterion = self.splitter.table, self.splitter.criterion
        tree = Tree(
            parent=parent,
            branch=branch,
            depth=np.arange(len(levels)).repeat([len(level[0]) for level in levels]),
            n_rows=nodes.n_rows.astype(np.intp),
            value=np.ascontiguousarray(criterion.value(nodes)),
            impurity=criterion.impurity(nodes),
            feature=np.full(size, NONE),
            threshold=np.full(size, np.inf),
            blank_branch=np.zeros(size, np.intp),
            n_blanks=np.zeros(size, np.intp),
        )
        if not questions:
            return tree
        node, column, below, gap, n_blanks = join(questions)
        feature, is_text = table.feature[column], table.is_text[column]
        tree.feature[node], tree.n_blanks[node] = feature, n_blanks
        threshold = table.threshold(column, below, below + gap)
        tree.threshold[node] = np.where(is_text, np.nan, threshold)
        # Blank numbers go right, or left for a twin column. Where training met none,
        # they will follow the majority.
        left = parent.searchsorted(node)
        majority = nodes.n_rows[left + 1] >= nodes.n_rows[left]
        side = np.where(n_blanks > 0, column == feature, majority)
        tree.blank_branch[node] = np.where(is_text, table.n_categories[feature], side)
        return tree


def _children(node: Ints, answer: Ints, asking: Ints) -> tuple[Ints, Ints, Ints]:
    """Make a child for each answer. Return each row's, and its parent and branch."""
    width = 2 if answer.dtype == bool else int(answer.max()) + 1
    if width == 2:  # every node has both children, so there is nothing to look up
        branch = np.zeros(2 * len(asking), np.intp)
        branch[1::2] = 1
        return node + node + answer, asking.repeat(2), branch
    given, child = distinct_numbers(node.astype(np.int64) * width + answer)
    return child, asking[given // width], (given % width).astype(np.intp)
