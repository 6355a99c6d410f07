"""Line up the rows of many nodes by value with one sort, and sum along the line.

A *trial* is one node tried on one column. A row's node, the rank of its value and a
*tag* are packed into the bits of one integer key, so that sorting the keys lines up
every trial's rows by value. The tag rides along, and tells the row's label.

Positions in the line are *edges*: edge i lies just before row i, so it has i rows
behind it. A running sum at two edges gives, by subtraction, the sum between them.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlnotes._core import Bools, Floats, Ints


def line_up(rank: Ints, node_and_tag: Ints, tag_bits: int) -> Ints:
    """Put each of m columns of ranks between the nodes and the tags, and sort it."""
    keys = rank.astype(node_and_tag.dtype)
    keys <<= tag_bits
    keys += node_and_tag
    keys.sort()
    return keys


def changes(ordered: Ints | Floats) -> Bools:
    """Mark the edges between different entries, and both ends."""
    differs = np.empty(len(ordered) + 1, bool)
    np.not_equal(ordered[:-1], ordered[1:], out=differs[1:-1])
    differs[0] = differs[-1] = True
    return differs


def running_sum(amounts: Ints) -> Ints:
    """Return the sum of the amounts behind each edge."""
    running = np.empty(len(amounts) + 1, amounts.dtype)
    running[0] = 0
    np.add.accumulate(amounts, dtype=amounts.dtype, out=running[1:])
    return running


def steps(running: Ints) -> Ints:
    """Turn running sums at edges into the sums between them."""
    return running[1:] - running[:-1]


def join(parts: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """Join the first arrays of all the parts end to end, then the second, and so on."""
    if len(parts) == 1:
        return parts[0]
    return [np.concatenate(arrays, -1) for arrays in zip(*parts, strict=True)]


def ones(bits: int) -> int:
    """Return the mask that keeps this many of a key's last bits."""
    return (1 << bits) - 1


def integer_type(bits: int) -> Any:
    """Return the narrowest type that holds the bits, since it sorts twice as fast."""
    if bits > 63:
        raise ValueError(
            "X has too many rows and distinct values for a tree: the limit is about 2 "
            "million rows if all differ. Round X, or fit on a sample of the rows."
        )
    return np.int32 if bits < 32 else np.int64
