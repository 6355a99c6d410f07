"""A chain of layers, and backpropagation through it."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mlnotes._core import (
    Floats,
    Ints,
    Labels,
    Seed,
    check_choice,
    check_integer,
    column_sums,
    make_rng,
    row_blocks,
)
from mlnotes.formulas.losses import (
    logistic_loss,
    logistic_loss_gradient,
    softmax_loss_and_gradient,
    squared_loss_and_gradient,
)
from mlnotes.models.networks.layers import Layer, Shape

# Each takes scores and labels, and returns every row's loss and its slopes.
LOSSES: dict[str, Callable[[Floats, ArrayLike], tuple[Floats, Floats]]] = {
    "squared": squared_loss_and_gradient,
    "logistic": lambda z, y: (logistic_loss(z, y), logistic_loss_gradient(z, y)),
    "softmax": softmax_loss_and_gradient,
}


class Network:
    """Layers applied in order, with all their parameters in one vector.

    Parameters
    ----------
    layers : list of Layer
        The steps, from input to output. The network works on copies of them.
    input_shape : int or tuple of int
        The shape of one input: a number of features, or (channels, height, width).
    random_state : int, optional
        Seeds the starting weights.

    Attributes
    ----------
    layers : list of Layer
        The copies, which hold the parameters.
    output_shapes : list of tuple
        The shape of each layer's output, for one input.
    parameter_counts : list of int
        How many numbers each layer learns.
    dtype : data type
        The floats that the layers compute in: `np.float64`, or `np.float32` while an
        MLP is being fitted. Losses and the gradient of `theta` always have 64 bits.

    Examples
    --------
    >>> from mlnotes.models import Dense, ReLU
    >>> network = Network([Dense(3), ReLU(), Dense(1)], input_shape=2)
    >>> network.output_shapes, network.parameter_counts, network.theta.shape
    ([(3,), (3,), (1,)], [9, 0, 4], (13,))
    """

    dtype: DTypeLike = np.float64

    def __init__(
        self,
        layers: Sequence[Layer],
        input_shape: int | Shape,
        random_state: Seed = None,
    ) -> None:
        self.layers = [copy.deepcopy(layer) for layer in read_layers(layers)]
        self.input_shape = read_shape(input_shape)
        self.output_shapes: list[Shape] = []
        self.parameter_counts: list[int] = []
        # For each parameter: its layer, its name, its place in theta and its shape.
        self._slots: list[tuple[int, str, slice, Shape]] = []
        self._size = 0
        rng, shape = make_rng(random_state), self.input_shape
        for index in range(len(self.layers)):
            try:
                shape = self._set_up(index, shape, rng)
            except ValueError as error:
                raise ValueError(
                    f"{self._name(index)} fails on an input of shape {shape}. {error}"
                ) from error

    def activations(
        self, X: ArrayLike, rng: np.random.Generator | None = None
    ) -> list[Floats]:
        """Run the forward pass, and return X followed by each layer's output.

        With `rng` it is a training pass, in which dropout acts.
        """
        A = [self._read(X)]
        for layer in self.layers:
            layer.rng = rng
            A.append(np.asarray(layer.forward(A[-1]), self.dtype))
        return A

    def backward(self, A: list[Floats], G: Floats) -> list[Floats]:
        """Run the backward pass, and return the gradient at each layer's output.

        A comes from `activations`, and G is the gradient at the last output.
        """
        slopes = [self._match(-1, "was given a gradient", G, A[-1].shape)]
        for index in range(len(self.layers) - 1, 0, -1):  # the data need no gradient
            G = self.layers[index].backward(A[index], slopes[-1])
            slopes.append(self._match(index, "returned a gradient", G, A[index].shape))
        return slopes[::-1]

    def gradient(self, A: list[Floats], G: Floats) -> Floats:
        """Backpropagate G, and return the gradient with respect to `theta`."""
        steps = zip(self.layers, A, self.backward(A, G), strict=False)
        named = [layer.gradients(X, G) for layer, X, G in steps]
        return self._pack(named, "has gradient ")

    def objective(
        self,
        theta: ArrayLike,
        X: ArrayLike,
        y: ArrayLike,
        loss: str,
        lam: float = 0.0,
        rng: np.random.Generator | None = None,
    ) -> tuple[float, Floats]:
        """Take on `theta`, and return J = mean loss + lam * sum(W²) and its gradient.

        `loss` is "squared" or "logistic" for one output, and "softmax" for several.
        """
        theta, y = np.asarray(theta, dtype=float), np.asarray(y)
        # Weight decay takes unused weights below 1e-38, where 32 bits are slow on many
        # processors. This holds them off. In the other weights it rounds away.
        self.theta = theta + 1e-12 if self.dtype == np.float32 else theta
        A = self.activations(X, rng)
        z = self._scores(A[-1], y, loss)
        losses, slopes = LOSSES[loss](z, y)
        gradient = self.gradient(A, slopes.reshape(len(z), -1) / len(z))
        decay = 2 * lam * theta  # the penalty's gradient
        decay[self._unpenalized] = 0.0
        gradient += decay
        penalty = float(decay.dot(theta)) / 2
        return float(column_sums(losses)) / len(z) + penalty, gradient

    def forward(self, X: ArrayLike, rng: np.random.Generator | None = None) -> Floats:
        """Return the last layer's output, working through X a block at a time."""
        inputs = self._read(X)
        widest = max(map(math.prod, self.output_shapes))
        output = np.empty((len(inputs), *self.output_shapes[-1]))
        for block in row_blocks(len(inputs), widest):
            output[block] = self.activations(inputs[block], rng)[-1]
        return output

    @property
    def theta(self) -> Floats:
        """A copy of all the parameters in one vector. Assign to it to change them."""
        return self._pack([vars(layer) for layer in self.layers], "has ")

    @theta.setter
    def theta(self, values: ArrayLike) -> None:
        theta = np.array(values, self.dtype)
        if theta.shape != (self._size,):
            raise ValueError(
                f"theta has shape {theta.shape}, but the network needs {(self._size,)}."
            )
        for index, name, place, shape in self._slots:
            setattr(self.layers[index], name, theta[place].reshape(shape))

    def __repr__(self) -> str:
        return f"Network({self.layers}, input_shape={self.input_shape})"

    @cached_property
    def _unpenalized(self) -> Ints:
        """The places in theta of the biases, and of all else that is not named W."""
        free = np.zeros(self._size, dtype=bool)
        for _, name, place, _ in self._slots:
            free[place] = name != "W"
        return np.flatnonzero(free)

    def _set_up(self, index: int, shape: Shape, rng: np.random.Generator) -> Shape:
        """Give a layer its parameters, and find its output's shape by trying it."""
        layer, start = self.layers[index], self._size
        for name, value in layer.initialize(shape, rng).items():
            array = np.array(value, dtype=float)
            setattr(layer, name, array)
            place = slice(self._size, self._size + array.size)
            self._slots.append((index, name, place, array.shape))
            self._size = place.stop
        layer.rng = None
        with np.errstate(all="ignore"):  # only the shape of this trial matters
            output = layer.forward(np.ones((1, *shape)))
        if np.shape(output)[:1] != (1,):
            raise ValueError("Its forward must return an array with a row per input.")
        self.parameter_counts.append(self._size - start)
        self.output_shapes.append(output.shape[1:])
        return self.output_shapes[-1]

    def _pack(self, arrays: list[dict[str, Floats]], what: str) -> Floats:
        """Lay each layer's named arrays end to end, in the order of theta."""
        flat = np.empty(self._size)
        for index, name, place, shape in self._slots:
            array = arrays[index].get(name)
            flat[place] = self._match(index, what + name, array, shape).ravel()
        return flat

    def _read(self, X: ArrayLike) -> Floats:
        inputs = np.asarray(X, self.dtype)
        if inputs.shape[1:] != self.input_shape:
            raise ValueError(
                f"{self._name(0)} takes a batch of shape "
                f"(n, {', '.join(map(str, self.input_shape))}), but X has shape "
                f"{inputs.shape}. Reshape X, or change input_shape."
            )
        return inputs

    def _scores(self, output: Floats, y: Labels, loss: str) -> Floats:
        """Check that the output suits the loss and y, and shape it for them."""
        several = check_choice("loss", loss, LOSSES) == "softmax"
        if output.ndim != 2 or (output.shape[1] > 1) != several:
            raise ValueError(
                f"{self._name(-1)} gives shape {output.shape}, but the {loss} loss "
                f"needs (n, {'K' if several else 1}). End the network with "
                f"{'Dense(K), for K classes' if several else 'Dense(1)'}."
            )
        if y.shape not in ((len(output),), (len(output), 1)):
            raise ValueError(
                f"{self._name(-1)} gives shape {output.shape}, but y has shape "
                f"{y.shape}. Pass one label for each row of X."
            )
        # Stored class by class, because NumPy sums slowly along short rows.
        return np.asarray(output if several else output[:, 0], float, order="F")

    def _match(
        self, index: int, what: str, array: Floats | None, shape: Shape
    ) -> Floats:
        """Accept an array of the right shape. A wrong one might broadcast unnoticed."""
        if array is None or (array := np.asarray(array, self.dtype)).shape != shape:
            found = (
                "that is missing" if array is None else f"of shape {np.shape(array)}"
            )
            raise ValueError(
                f"{self._name(index)} {what} {found}, where shape {shape} is needed."
            )
        return array

    def _name(self, index: int) -> str:
        return f"Layer {index % len(self.layers)}, {self.layers[index]!r},"


def read_layers(layers: object) -> list[Layer]:
    """Accept a list of one or more layers."""
    if isinstance(layers, list | tuple) and layers:
        strays = [layer for layer in layers if not isinstance(layer, Layer)]
        if not strays:
            return list(layers)
        layers = strays[0]
    raise ValueError(
        "layers must be a list of Layer objects, such as [Dense(8), ReLU()] with the "
        f"parentheses, but it has {layers!r}."
    )


def read_shape(shape: object) -> Shape:
    """Accept the shape of one input, or its length."""
    sides = shape if isinstance(shape, tuple | list) and shape else (shape,)
    return tuple(check_integer("input_shape", side) for side in sides)
