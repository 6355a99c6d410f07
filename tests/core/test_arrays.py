import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlnotes._core import add_to_diagonal, column_sums, largest, row_blocks, smallest

LAYOUTS = [np.copy, np.asfortranarray, lambda A: A.repeat(2, axis=1)[:, ::2]]


@given(st.integers(0, 50), st.integers(0, 9), st.integers(1, 60))
def test_blocks_cover_each_row_once_and_keep_to_their_size(n, width, size):
    blocks = [range(n)[block] for block in row_blocks(n, width, size)]
    assert [row for block in blocks for row in block] == list(range(n))
    assert all(
        len(block) == 1 or 0 < len(block) <= size / (width or 1) for block in blocks
    )


@pytest.mark.parametrize("lay_out", LAYOUTS)
def test_sums_and_extremes_in_any_layout(lay_out):
    A = lay_out(np.array([[1.0, -7, 3], [9, 5, 0]]))
    assert (smallest(A), largest(A), column_sums(A).tolist()) == (-7, 9, [10, -2, 3])
    A[1, 2] = np.nan
    assert np.isnan([smallest(A), largest(A)]).all()


@pytest.mark.parametrize("lay_out", LAYOUTS[:2])
def test_the_diagonal_changes_in_place(lay_out):
    A = lay_out(np.array([[1.0, 2], [3, 4]]))
    add_to_diagonal(A, np.array([10, 20]))
    assert A.tolist() == [[11, 2], [3, 24]]
