from functools import partial

import numpy as np
import pytest
from scipy import special

from mlnotes import formulas as f

rng = np.random.default_rng(0)
SCORES, TABLE = rng.normal(size=40), rng.normal(size=(40, 4))
BITS, CLASSES = rng.integers(2, size=40), rng.integers(4, size=40)
CASES = [
    ("squared_loss", SCORES, rng.normal(size=40), {}),
    ("logistic_loss", SCORES, BITS, {}),
    ("softmax_loss", TABLE, CLASSES, {}),
    ("hinge_loss", SCORES, 2 * BITS - 1, {}),
    ("hinge_loss", SCORES, 2 * BITS - 1, {"width": 0.7}),
    ("multiclass_hinge_loss", TABLE, CLASSES, {"delta": 0.5}),
    ("multiclass_hinge_loss", TABLE, CLASSES, {"delta": 2, "width": 0.7}),
]


def slope(function, z):
    def along(h):
        return (function(z + h) - function(z - h)) / 2e-6

    if z.ndim == 1:
        return along(1e-6)
    return np.stack([along(h) for h in 1e-6 * np.eye(z.shape[1])], axis=-1)


@pytest.mark.parametrize(("name", "z", "y", "options"), CASES)
def test_derivatives_match_finite_differences(name, z, y, options):
    value = partial(getattr(f, name), y=y, **options)
    gradient = partial(getattr(f, name + "_gradient"), y=y, **options)
    np.testing.assert_allclose(gradient(z), slope(value, z), atol=1e-7)
    if name != "squared_loss":
        curvature = getattr(f, name + "_curvature")(z, y, **options)
        np.testing.assert_allclose(curvature, slope(gradient, z), atol=1e-7)


@pytest.mark.parametrize(("name", "z", "y", "options"), CASES)
def test_labels_in_a_column_do_not_broadcast(name, z, y, options):
    loss = partial(getattr(f, name), **options)
    np.testing.assert_array_equal(loss(z, y[:, None]), loss(z, y))


def test_log_losses_match_scipy():
    expected = -special.log_expit((2 * BITS - 1) * SCORES)
    np.testing.assert_allclose(f.logistic_loss(SCORES, BITS), expected)
    expected = -special.log_softmax(TABLE, axis=1)[np.arange(40), CLASSES]
    np.testing.assert_allclose(f.softmax_loss(TABLE, CLASSES), expected)


@pytest.mark.parametrize(
    ("scores", "labels"),
    [((4,), ()), ((5, 4), ()), ((4,), (5,)), ((2, 3, 4), (2, 3)), ((0, 4), (0,))],
)
@pytest.mark.parametrize("kind", [int, float, np.uint8])
def test_softmax_takes_any_leading_axes(scores, labels, kind):
    rng = np.random.default_rng(1)
    z, y = rng.normal(size=scores), rng.integers(4, size=labels)
    one_hot, y = np.eye(4)[y], y.astype(kind)
    expected = -(one_hot * (z - np.log(np.exp(z).sum(-1, keepdims=True)))).sum(-1)
    np.testing.assert_allclose(f.softmax_loss(z, y), expected, strict=True)
    expected = f.softmax(z) - one_hot
    np.testing.assert_allclose(f.softmax_loss_gradient(z, y), expected, strict=True)


def test_extreme_scores_are_neither_infinite_nor_clipped():
    assert f.logistic_loss([40, 800, -800], [0, 0, 0]).tolist() == [40, 800, 0]
    assert f.logistic_loss(40, 1) == pytest.approx(np.exp(-40), rel=1e-9, abs=0)
    assert f.softmax_loss([0, 900], 0) == 900
    slopes = f.softmax_loss_gradient([40, 0], 0)
    np.testing.assert_allclose(slopes, [-np.exp(-40), np.exp(-40)])


def test_multiclass_hinge_by_hand():
    assert f.multiclass_hinge_loss([12, -7, 10], 0, delta=9) == 7
    assert f.multiclass_hinge_loss_gradient([0, 0, 0], 0).tolist() == [-2, 1, 1]


def test_rounding_lowers_the_hinge_by_at_most_half_the_width():
    gap = np.maximum(SCORES, 0) - f.rounded_hinge(SCORES, 0.4)
    assert gap.min() == 0
    assert gap.max() == pytest.approx(0.2)


@pytest.mark.parametrize("y", [[3], [-1], [0.5], ["cat"]])
def test_a_label_that_is_no_class_number_is_refused(y):
    with pytest.raises(ValueError, match="from 0 to 2"):
        f.softmax_loss([[1, 2, 3]], y)
