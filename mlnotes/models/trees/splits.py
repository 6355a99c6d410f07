"""The best split of every node of one level, among the columns that it may try."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlnotes._core import Ints
from mlnotes.models.trees.criteria import TIE, Criterion, SquaredError
from mlnotes.models.trees.level import Level
from mlnotes.models.trees.lineup import ones
from mlnotes.models.trees.ranks import RankedTable
from mlnotes.models.trees.scans import ClassScan, Scan, TargetScan, Trials

BLOCK = 2**16  # rows times columns that are searched at once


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
        gain, split_information, below, gap = self._try(level, columns)
        shape = (len(columns), n_nodes)
        score = self.criterion.score(
            gain.reshape(shape), split_information.reshape(shape)
        )
        gap *= gain > -np.inf
        is_top = score >= np.maximum.reduce(score) - TIE
        margin = gap.reshape(shape) / table.n_distinct.take(columns)
        best = np.where(is_top, margin, 0.0).argmax(axis=0)
        trial = best * n_nodes + np.arange(n_nodes)
        column = columns.take(trial if columns.shape[1] > 1 else best)
        return column, below[trial] & ones(table.rank_bits), gap[trial]

    def _try(self, level: Level, columns: Ints) -> Trials:
        """Find each node's best split on each of its columns, a block at a time."""
        table, criterion = self.table, self.criterion
        size = len(level.rows) * (1 + criterion.n_sums // 16)
        m = min(len(columns), max(1, BLOCK // size))
        kind: type[Scan[Any]] = (
            TargetScan if type(criterion) is SquaredError else ClassScan
        )
        scan = kind(criterion, self.min_leaf, level, table.rank_bits, m)
        blocks = []
        for start in range(0, len(columns), m):
            block, is_text = columns[start : start + m], None
            if table.has_text:
                is_text = (table.is_text[block] | np.zeros(level.n_nodes, bool)).ravel()
            rank = table.look_up(block, level.rows, level.node)
            blocks.append(scan.trials(rank, is_text))
        return blocks[0] if len(blocks) == 1 else Trials(*join(blocks))


def join(parts: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Join the first arrays of all the parts end to end, then the second, and so on."""
    return [np.concatenate(arrays, -1) for arrays in zip(*parts, strict=True)]
