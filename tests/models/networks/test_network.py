import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlnotes.models import (
    AvgPool2D,
    Conv2D,
    Dense,
    Dropout,
    Flatten,
    Layer,
    MaxPool2D,
    Network,
    ReLU,
    Sigmoid,
    Tanh,
)
from mlnotes.training import check_gradient


class Scale(Layer):
    def initialize(self, shape, rng):
        return {"factor": rng.normal(size=shape)}

    def forward(self, X):
        return X * self.factor

    def backward(self, X, G):
        return G * self.factor

    def gradients(self, X, G):
        return {"factor": (G * X).sum(axis=0)}


IMAGE_LAYERS = [
    Conv2D(2, (2, 3), padding=1),
    Tanh(),
    MaxPool2D((2, 3), (2, 1)),
    Conv2D(3, (1, 2), stride=(1, 2), padding=(0, 1)),
    AvgPool2D(2, 1),
    Flatten(),
]


@pytest.mark.parametrize(
    ("loss", "K"), [("squared", 1), ("logistic", 1), ("softmax", 3)]
)
@pytest.mark.parametrize(
    ("layers", "shape"),
    [
        ([], (3,)),
        ([Dense(4), ReLU(), Dropout(0.3), Dense(3), Sigmoid(), Scale()], (2,)),
        (IMAGE_LAYERS, (2, 6, 7)),
    ],
)
def test_backpropagation_matches_measured_slopes(layers, shape, loss, K):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(5, *shape)), rng.integers(max(K, 2), size=5)
    network = Network([*layers, Dense(K)], shape, random_state=0)

    def objective(theta):
        return network.objective(theta, X, y, loss, 0.01, np.random.default_rng(1))

    theta = network.theta
    assert check_gradient(lambda t: objective(t)[0], objective(theta)[1], theta)


def test_a_pass_by_hand_with_a_penalty_that_spares_the_biases():
    network = Network([Dense(2), ReLU(), Dense(1)], 1)
    # Hidden scores (3, -1), activations (3, 0), output 7, and the error is 2.
    theta = [1, -1, 1, 1, 2, 5, 1]
    J, gradient = network.objective(theta, [[2]], [5], "squared", lam=0.5)
    assert J == 4 + 0.5 * (1 + 1 + 4 + 25)
    assert gradient.tolist() == [16 + 1, 0 - 1, 8, 0, 12 + 2, 0 + 5, 4]


def test_32_bit_passes_give_the_64_bit_gradient_and_avoid_subnormal_weights():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 3)), rng.integers(3, size=20)
    network = Network([Dense(5), ReLU(), Dense(4), Tanh(), Dense(3)], 3, rng)
    theta = network.theta
    theta[0] = 1e-40
    J, gradient = network.objective(theta, X, y, "softmax", 0.01)
    network.dtype = np.float32
    found = network.objective(theta, X, y, "softmax", 0.01)
    assert found[0] == pytest.approx(J, rel=1e-6)
    assert_allclose(found[1], gradient, atol=1e-6, strict=True)
    A = network.activations(X)
    slopes = network.backward(A, np.ones((20, 3)))
    assert all(array.dtype == np.float32 for array in A + slopes)
    assert network.layers[0].W[0, 0] > np.finfo(np.float32).smallest_normal
    network.theta = np.zeros(len(theta))
    assert not network.theta.any()


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int8, object])
def test_relu_works_in_32_bits_only_if_it_is_given_them(dtype):
    X, G = np.array([[-2, 0, 3]], dtype), np.full((1, 3), 0.5)
    floats = np.float32 if dtype is np.float32 else np.float64
    assert_array_equal(ReLU().forward(X), floats([[0, 0, 3]]), strict=True)
    assert_array_equal(ReLU().backward(X, G), floats([[0, 0, 0.5]]), strict=True)


def test_shapes_and_parameter_counts():
    network = Network(IMAGE_LAYERS, (2, 6, 7))
    expected = [(2, 7, 7), (2, 7, 7), (2, 3, 5), (3, 3, 3), (3, 2, 2), (12,)]
    assert network.output_shapes == expected
    assert network.parameter_counts == [26, 0, 0, 15, 0, 0]


@pytest.mark.parametrize(("init", "variance"), [("he", 2 / 100), ("glorot", 2 / 400)])
def test_starting_weights(init, variance):
    W = Network([Dense(300, init)], 100, random_state=0).layers[0].W
    assert abs(W.mean()) < 0.005
    assert W.var() == pytest.approx(variance, rel=0.05)


def test_dropout_keeps_the_mean_and_acts_only_in_training():
    network, X = Network([Dropout(0.2)], 100), np.ones((200, 100))
    dropped = network.forward(X, np.random.default_rng(0))
    assert set(dropped.ravel()) == {0, 1.25}
    assert dropped.mean() == pytest.approx(1, abs=0.02)
    assert_array_equal(network.forward(X), X)


def test_a_layer_listed_twice_has_its_own_weights_and_the_original_has_none():
    dense = Dense(2)
    first, _, second, _ = Network([dense, Tanh()] * 2, 2).layers
    assert not np.array_equal(first.W, second.W)
    assert not hasattr(dense, "W")


def test_theta_is_copied_and_still_steers_the_layers_after_pickling():
    network = pickle.loads(pickle.dumps(Network([Dense(1)], 2)))
    theta = np.array([1.0, 2.0, 3.0])
    network.theta = theta
    theta[:] = 0
    assert_allclose(network.forward([[10, 100]]), [[213]])
    network.layers[0].b = np.array([4.0])
    assert network.theta.tolist() == [1, 2, 4]


class SummedBackward(Scale):
    def backward(self, X, G):
        return G.sum(axis=0)


class UnsummedGradient(Scale):
    def gradients(self, X, G):
        return {"factor": G * X}


def run(layers, y=(0, 1, 0), loss="logistic"):
    network = Network(layers, 2)
    network.objective(network.theta, np.ones((3, 2)), y, loss)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: Network([Conv2D(4), Dense(3)], (1, 8, 8)),
            r"Layer 1, Dense.*\(4, 6, 6\).*\(144,\).*Flatten",
        ),
        (lambda: Network([Conv2D(4)], 64), r"Layer 0, Conv2D.*\(64,\).*channels"),
        (
            lambda: Network([MaxPool2D(4), Conv2D(1)], (1, 8, 8)),
            r"Layer 1, Conv2D.*\(3, 3\).*\(2, 2\)",
        ),
        (
            lambda: Network([Dense(1)], 2).forward([[1, 2, 3]]),
            r"Layer 0, Dense.*\(n, 2\).*\(1, 3\)",
        ),
        (
            lambda: run([Dense(4), SummedBackward(), Dense(1)]),
            r"Layer 1, SummedBackward.*\(4,\).*\(3, 4\)",
        ),
        (
            lambda: run([UnsummedGradient(), Dense(1)]),
            r"Layer 0, UnsummedGradient.*factor.*\(3, 2\).*\(2,\)",
        ),
        (lambda: run([Dense(4)]), r"Layer 0, Dense.*\(3, 4\).*\(n, 1\)"),
        (lambda: run([Dense(1)], y=[1]), r"\(3, 1\).*\(1,\)"),
        (lambda: run([Dense(1)], loss="hinge"), "loss must be one of"),
        (lambda: Network([ReLU], 2), "parentheses"),
        (lambda: Network([Dropout(1)], 2), "rate must be"),
        (lambda: Network([Dense(10**8)], 100), "limit"),
    ],
)
def test_mistakes_name_the_layer_and_both_shapes(call, message):
    with pytest.raises(ValueError, match=message):
        call()
