import numpy as np
import pytest

from mlnotes._core import encode, read_classes


@pytest.mark.parametrize("n_classes", [2, 7, 400])
def test_text_labels_that_a_sample_misses_are_still_found(n_classes):
    rng = np.random.default_rng(n_classes)
    y = np.array([f"é{k}" * (1 + k % 3) for k in rng.integers(n_classes, size=500)])
    y[[1, 2, 499]] = "A", "ü", "é0é"  # sorted first, last and between, and each rare
    classes, codes = encode(y)
    expected, positions = np.unique(y, return_inverse=True)
    assert classes.tolist() == expected.tolist()
    assert codes.tolist() == positions.tolist()


@pytest.mark.parametrize("dtype", ["U2", ">U9"])
@pytest.mark.parametrize("blank", ["", " ", "\t"])
def test_the_first_blank_text_label_is_named(blank, dtype):
    y = np.array(["a", "b"] * 50, dtype)
    y[[37, 90]] = blank, "  "
    with pytest.raises(ValueError, match=r"missing .* in row 37\."):
        read_classes(y, 100)
