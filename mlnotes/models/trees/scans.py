"""Run along a lineup, and find the best split of each trial.

Classes are counted and targets are added up, so each task has its own scan.
"""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from mlnotes._core import Bools, Floats, Ints
from mlnotes.models.trees.criteria import TIE, Criterion
from mlnotes.models.trees.level import Level
from mlnotes.models.trees.lineup import (
    changes,
    integer_type,
    line_up,
    ones,
    running_sum,
    steps,
)

Line = TypeVar("Line")


class Trials(NamedTuple):
    """The best split of each trial. Trials are numbered column by column."""

    gain: Floats
    split_information: Floats
    below: Ints  # its last bits hold the rank just below the cut
    gap: Ints  # from there to the rank just above the cut, or 0 if there is none


class Scan(ABC, Generic[Line]):
    """The search of one level, on up to `m` columns at a time."""

    def __init__(
        self, criterion: Criterion, min_leaf: int, level: Level, rank_bits: int, m: int
    ) -> None:
        self.criterion, self.min_leaf = criterion, min_leaf
        self.n_nodes, self.rank_bits = level.n_nodes, rank_bits
        self._tag(level, m)

    def trials(self, rank: Ints, is_text: Bools | None) -> Trials:
        """Try the columns whose ranks are given. `is_text` marks the trials of text."""
        line = self._line_up(rank, is_text)
        if is_text is None or not np.count_nonzero(is_text):
            return self._best_thresholds(line, None)
        text = self._one_child_per_value(*self._sum_by_value(line))
        if np.count_nonzero(is_text) == len(is_text):
            return text
        both = zip(text, self._best_thresholds(line, is_text), strict=True)
        return Trials(*[np.where(is_text, a, b) for a, b in both])

    @abstractmethod
    def _tag(self, level: Level, m: int) -> None:
        """Do the work that is the same for every column."""

    @abstractmethod
    def _line_up(self, rank: Ints, is_text: Bools | None) -> Line:
        """Sort each trial's rows by value."""

    @abstractmethod
    def _best_thresholds(self, line: Line, is_text: Bools | None) -> Trials:
        """Keep the lowest best cut of each trial that can win, using up the line."""

    @abstractmethod
    def _sum_by_value(self, line: Line) -> tuple[Ints, Ints, Ints]:
        """Return each value's sums and count of rows, and each trial's first value."""

    def _one_child_per_value(self, sums: Ints, n_child: Ints, first: Ints) -> Trials:
        """Score each trial as a split of a text column, which makes all its cuts."""
        purity, f = self.criterion.purity, self.criterion.c_log_c
        n = np.add.reduceat(n_child, first)
        before = purity(np.add.reduceat(sums, first, axis=1), n)
        after = np.add.reduceat(purity(sums, n_child), first)
        smallest = np.minimum.reduceat(n_child, first)
        allowed = (smallest >= self.min_leaf) & (smallest < n)
        gain = np.where(allowed, (after - before) / n, -np.inf)
        information = (f[n] - np.add.reduceat(f[n_child], first)) / n
        return Trials(gain, information, np.zeros(len(n), np.intp), allowed.astype(int))


class Counts(NamedTuple):
    """The cuts worth trying, and how many rows lie between each and the one before."""

    counts: Ints  # shape (K + 1, cuts + 1): of each class, and then of all together
    trial: Ints  # shape (cuts,): the trial of the row after each cut
    bounds: Ints  # shape (trials + 1,): the cut that starts each trial, and the end
    edge: Ints  # shape (cuts + 1,): where each cut is in `values`
    values: Ints


class ClassScan(Scan[Counts]):
    """Counts the classes on both sides of each cut."""

    def _tag(self, level: Level, m: int) -> None:
        """Tag each row with its class, followed by its weight."""
        weight = level.weight
        self.class_bits = (self.criterion.n_sums - 1).bit_length()
        self.weight_bits = 0 if weight is None else int(weight.max()).bit_length()
        low_bits = self.rank_bits + self.class_bits
        trial_bits = (m * level.n_nodes - 1).bit_length()
        dtype = integer_type(trial_bits + low_bits + self.weight_bits)
        self.node_and_tag = level.node.astype(dtype) << low_bits
        self.node_and_tag += level.label.astype(dtype)
        if weight is not None:
            self.node_and_tag <<= self.weight_bits
            self.node_and_tag += weight.astype(dtype)

    def _sorted_keys(self, rank: Ints) -> tuple[Ints, Ints | None]:
        """Return keys of trial, rank and class, and the weight behind each edge.

        The weights are None if each key stands for one row.
        """
        tag_bits = self.class_bits + self.weight_bits
        keys = line_up(rank, self.node_and_tag, tag_bits)
        if len(keys) > 1:  # turn the nodes into trials
            step = self.n_nodes << (self.rank_bits + tag_bits)
            keys += np.arange(0, len(keys) * step, step, dtype=keys.dtype)[:, None]
        keys, behind = keys.ravel(), None
        if self.weight_bits:
            behind = running_sum(keys & ones(self.weight_bits))
            keys >>= self.weight_bits
        if self.criterion.n > 1 << self.rank_bits:  # values repeat, so merge equal keys
            edge = changes(keys).nonzero()[0]
            return keys.take(edge[:-1]), edge if behind is None else behind.take(edge)
        return keys, behind

    def _line_up(self, rank: Ints, is_text: Bools | None) -> Counts:
        K, class_bits = self.criterion.n_sums, self.class_bits
        low_bits = self.rank_bits + class_bits
        keys, behind = self._sorted_keys(rank)
        values = keys >> class_bits
        is_cut = changes(values)

        # The best threshold is never inside a stretch of rows of one class. With the
        # rank blanked out, a key changes only with the class or the trial.
        keep = changes(keys & ~(ones(self.rank_bits) << class_bits))
        needed = ~(is_cut[:-2] & is_cut[2:])  # beside a value of mixed classes
        if self.min_leaf > 1:  # if the best threshold is ruled out, any may be next
            needed[:] = True
        elif is_text is not None:
            needed |= is_text.take((keys[1:] >> low_bits).astype(np.intp))
        keep[1:-1] |= needed & is_cut[1:-1]
        edge = keep.nonzero()[0]
        keys, is_cut = keys.take(edge[:-1]), is_cut.take(edge)
        behind = edge if behind is None else behind.take(edge).astype(np.intp)

        # Enter each stretch's weight under its class and the next cut.
        cut = is_cut.nonzero()[0]
        cell = np.add.accumulate(is_cut[:-1].astype(np.intp))
        cell += (keys & ones(class_bits)).astype(np.intp) * len(cut)
        counts = np.zeros((K + 1, len(cut)), np.intp)
        counts.ravel()[cell] = steps(behind)
        counts[K, 1:] = steps(behind.take(cut))
        trial = (keys.take(cut[:-1]) >> low_bits).astype(np.intp)
        bounds = changes(trial).nonzero()[0]
        return Counts(counts, trial, bounds, edge.take(cut), values)

    def _best_thresholds(self, line: Counts, is_text: Bools | None) -> Trials:
        running, trial, bounds, edge, values = line
        purity, f = self.criterion.purity, self.criterion.c_log_c
        np.add.accumulate(running.ravel(), out=running.ravel())

        # Count from the start of its trial to each cut, and from there to the end.
        at_cut, at_bounds = running[:, :-1], running.take(bounds, axis=1)
        first, n_cuts = bounds[:-1], steps(bounds)
        left = at_bounds[:, :-1].repeat(n_cuts, axis=1)
        right = at_bounds[:, 1:].repeat(n_cuts, axis=1)
        np.subtract(at_cut, left, out=left)
        right -= at_cut
        n_left, n_right = left[-1], right[-1]
        after = purity(left[:-1], n_left) + purity(right[:-1], n_right)

        # A trial's first cut has all the rows on its right: it is the unsplit node.
        before, n_rows = after[first], n_right[first]
        after[first] = -np.inf
        if self.min_leaf > 1:
            after[np.minimum(n_left, n_right) < self.min_leaf] = -np.inf
        top, n = np.maximum.reduceat(after, first), n_rows.astype(float)
        best = (after >= (top - TIE * n).take(trial)).nonzero()[0]
        if len(best) > len(top):  # of equally good cuts, keep the first
            best = best.compress(changes(trial[best])[:-1])
        information = (f[n_rows] - f[n_left[best]] - f[n_right[best]]) / n
        edge = edge[best]
        below = values[edge - 1]
        gap = (values[edge] - below) * (top > -np.inf)
        return Trials((top - before) / n, information, below, gap)

    def _sum_by_value(self, line: Counts) -> tuple[Ints, Ints, Ints]:
        return line.counts[:-1, 1:], line.counts[-1, 1:], line.bounds[:-1]


class Sorted(NamedTuple):
    """Each has shape (m, rows), with the rows in order of node and then of value."""

    values: Ints
    target: Ints
    weight: Ints | None


class TargetScan(Scan[Sorted]):
    """Adds up the targets on the left of each cut.

    The targets of a node add up to 0. So a running sum starts afresh at each node, and
    if it is s on the left of a cut, it is -s on the right. The gain of that cut is
    (s² / n_left + s² / n_right) / n, which is s² / (n_left n_right).
    """

    def _tag(self, level: Level, m: int) -> None:
        """Tag each row with its position, by which its target is looked up."""
        _, weight, node, label, n_nodes = level
        size, tag = np.bincount(node), np.arange(len(node))
        bounds = running_sum(size)
        # Every column's line has the nodes in the same places.
        self.node_at = node_at = np.arange(n_nodes).repeat(size)
        self.first, self.last = bounds[:-1], bounds[1:] - 1

        # Rounding leaves a sum near 0. Take it from one row, and it is exactly 0.
        self.target = (label if weight is None else label * weight).astype(np.int64)
        one_row = np.empty(n_nodes, np.intp)
        one_row[node] = tag
        np.subtract.at(self.target, one_row[node], self.target.copy())

        if weight is None:
            self.weight, behind = None, bounds.astype(float)
        else:
            whole = integer_type(2 * self.criterion.n.bit_length())  # it must hold n²
            self.weight = weight.astype(whole)
            behind = running_sum(np.bincount(node, weight).astype(whole))
        self.behind_start, self.behind_end = behind[node_at], behind[1:][node_at]
        self.behind_end[self.last] = 0  # no cut follows, but n_right must not be 0

        high_bits = (n_nodes - 1).bit_length() + self.rank_bits
        self.tag_bits, self.start = (len(node) - 1).bit_length(), None
        if high_bits + self.tag_bits >= 32:
            # Counted from the start of its node, a position may fit a narrower key.
            order = node.astype(np.min_scalar_type(n_nodes)).argsort(kind="stable")
            self.target, self.start = self.target.take(order), bounds.take(node_at)
            self.weight = None if self.weight is None else self.weight.take(order)
            tag[order] = tag - self.start
            self.tag_bits = int(size.max() - 1).bit_length()
        dtype = integer_type(high_bits + self.tag_bits)
        self.node_and_tag = node.astype(dtype) << (self.rank_bits + self.tag_bits)
        self.node_and_tag += tag.astype(dtype)

    def _line_up(self, rank: Ints, is_text: Bools | None) -> Sorted:
        keys = line_up(rank, self.node_and_tag, self.tag_bits)
        row = (keys & ones(self.tag_bits)).astype(np.intp, copy=False)
        if self.start is not None:
            row += self.start
        keys >>= self.tag_bits
        weight = None if self.weight is None else self.weight.take(row)
        return Sorted(keys, self.target.take(row), weight)

    def _best_thresholds(self, line: Sorted, is_text: Bools | None) -> Trials:
        values, target, weight = line.values.ravel(), line.target.ravel(), line.weight
        m, size = line.values.shape
        if weight is None:  # count the rows behind the cut just after each row
            behind = np.arange(1.0, size + 1)
        else:
            behind = np.add.accumulate(weight, axis=1, dtype=weight.dtype, out=weight)
        n_left, n_right = behind - self.behind_start, self.behind_end - behind
        gain = np.add.accumulate(target, out=target).astype(float)
        grid, node_at = gain.reshape(m, size), self.node_at  # a view, by column
        grid *= grid
        grid /= n_left * n_right
        gain[(values[:-1] == values[1:]).nonzero()[0]] = -np.inf
        if self.min_leaf > 1:
            np.copyto(grid, -np.inf, where=np.minimum(n_left, n_right) < self.min_leaf)
        if is_text is not None:
            grid[is_text.reshape(m, -1).take(node_at, 1)] = -np.inf

        # Only a cut as good as any of its node's can win. A trial without one is given
        # the end of the line, which has no gain and no gap.
        peak, unit = np.maximum.reduce(grid), self.criterion.unit**2
        top = np.maximum(np.maximum.reduceat(peak, self.first), 0.0)
        enough = (top - TIE / unit).take(node_at)
        enough[self.last] = np.inf
        high = (peak >= enough).nonzero()[0]  # the places where some column wins
        winners = (grid.take(high, 1) >= enough.take(high)).ravel().nonzero()[0]
        column, place = np.divmod(winners, len(high))
        place = high.take(place)
        best = np.full(m * self.n_nodes, len(gain) - 1)
        trial = column * self.n_nodes + node_at.take(place)
        np.minimum.at(best, trial, column * size + place)
        below = values.take(best)
        gap = values[1:].take(best, mode="clip") - below
        return Trials(gain.take(best) * unit, np.zeros(len(best)), below, gap)

    def _sum_by_value(self, line: Sorted) -> tuple[Ints, Ints, Ints]:
        values, target, weight = line
        is_cut = changes(values.ravel())
        is_cut[:: values.shape[1]] = True  # the keys do not tell the columns apart
        edge = is_cut.nonzero()[0]
        behind = edge if weight is None else running_sum(weight.ravel())[edge]
        sums = np.add.reduceat(target.ravel(), edge[:-1])
        column, place = np.divmod(edge[:-1], values.shape[1])
        first = changes(column * self.n_nodes + self.node_at[place]).nonzero()[0][:-1]
        return sums[None], steps(behind), first
