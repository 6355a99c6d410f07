"""The best split of every node of one level, among the columns that it may try."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlnotes._core import Ints
from mlnotes.models.trees.criteria import TIE, Criterion, SquaredError
from mlnotes.models.trees.level import Level
from mlnotes.models.trees.lineup import join, ones
from mlnotes.models.trees.ranks import RankedTable
from mlnotes.models.trees.scans import ClassScan, Scan, TargetScan

BLOCK = 2**18  # rows times columns that are searched at once


@dataclass
class Splitter:
    """Finds splits in one table, by one criterion."""

    table: RankedTable
    criterion: Criterion
    min_leaf: int

    def best_splits(self, level: Level, columns: Ints) -> tuple[Ints, Ints, Ints]:
        """Return each node's column, the rank below its cut, and the gap to the next.

        The gap is 0 for a node that cannot be split.
        `columns` has shape (m, nodes), or (m, 1) if all nodes try the same m columns.
        Within a column, the lowest of equally good thresholds wins. Between columns, a
        tie goes to the widest margin: the cut that skips the largest share of its
        column's values. Small nodes tie often, and this choice predicts better.
        """
        table, n_nodes = self.table, level.n_nodes
        if table.has_blanks:
            twins = table.twin[columns]
            columns = np.concatenate([columns, twins[(twins != columns).any(axis=1)]])
        below, gap = self._try(level, columns)
        margin = gap.reshape(-1, n_nodes) / table.n_distinct.take(columns)
        best = margin.argmax(axis=0)
        trial = best * n_nodes + np.arange(n_nodes)
        column = columns.take(trial if columns.shape[1] > 1 else best)
        return column, below[trial] & ones(table.rank_bits), gap[trial]

    def _try(self, level: Level, columns: Ints) -> tuple[Ints, Ints]:
        """Return each trial's cut. Its gap is 0 unless it has its node's top score."""
        table, criterion = self.table, self.criterion
        counting = type(criterion) is not SquaredError
        size = len(level.rows) * (1 + criterion.n_sums // 16)
        if counting and table.rank_bits > 8:  # many cuts, each with a count per class
            size *= 4
        m = min(len(columns), max(1, BLOCK // size))
        kind: type[Scan[Any]] = ClassScan if counting else TargetScan
        scan = kind(criterion, self.min_leaf, level, table.rank_bits, m)
        blocks = []
        for start in range(0, len(columns), m):
            block, is_text = columns[start : start + m], None
            if table.has_text:
                is_text = (table.is_text[block] | np.zeros(level.n_nodes, bool)).ravel()
            rank = table.look_up(block, level.rows, level.node)
            blocks.append(scan.trials(rank, is_text))
        gain, information, below, gap = join(blocks)
        # A scan of targets has already compared the thresholds within its block.
        if counting or table.has_text or len(blocks) > 1:
            shape = (len(columns), level.n_nodes)
            score = criterion.score(gain.reshape(shape), information.reshape(shape))
            gap *= (score >= np.maximum.reduce(score) - TIE).ravel()
        return below, gap
