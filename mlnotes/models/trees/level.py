"""The rows that have reached one level of the growing trees."""

from typing import NamedTuple

import numpy as np

from mlnotes._core import Bools, Floats, Ints, Labels


class Level(NamedTuple):
    """Some nodes and their rows. Each array has one entry for each row."""

    rows: Ints  # positions in X
    weight: Floats | None  # how many times each row counts, unless all count once
    node: Ints
    label: Labels  # the row's class, or its target as standardized in its node
    n_nodes: int

    def select(self, keep: Bools) -> tuple["Level", Ints]:
        """Keep some of the nodes, numbered anew. Also return their old numbers."""
        rows, weight, node, label, n_nodes = self
        nodes = keep.nonzero()[0]
        if len(nodes) == n_nodes:
            return self, nodes
        new_number = np.empty(n_nodes, np.intp)
        new_number[nodes] = np.arange(len(nodes))
        kept = keep.take(node).nonzero()[0]
        if weight is not None:
            weight = weight.take(kept)
        node = new_number.take(node.take(kept))
        return Level(rows.take(kept), weight, node, label.take(kept), len(nodes)), nodes
