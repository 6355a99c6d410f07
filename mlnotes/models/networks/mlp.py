"""The multilayer perceptron: dense layers with an activation after each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mlnotes._core import Floats, Seed, check_choice, check_integer, check_number
from mlnotes.models.networks.estimators import NetworkClassifier, NetworkRegressor
from mlnotes.models.networks.fitting import NetworkModel
from mlnotes.models.networks.layers import (
    Dense,
    Dropout,
    Layer,
    ReLU,
    Shape,
    Sigmoid,
    Tanh,
)
from mlnotes.training import Optimizer

# "logistic" is scikit-learn's name for the sigmoid.
ACTIVATIONS: dict[str, type[Layer]] = {
    "relu": ReLU,
    "tanh": Tanh,
    "sigmoid": Sigmoid,
    "logistic": Sigmoid,
}


class _MLP(NetworkModel):
    # Matrix products take half as long in 32 bits. The optimizer still has the weights
    # in 64, so that small steps add up.
    _training_dtype = np.float32

    def __init__(
        self,
        hidden_layer_sizes: int | Sequence[int] = (100,),
        activation: str = "relu",
        *,
        dropout: float = 0.0,
        lam: float | None = None,
        optimizer: Optimizer | None = None,
        batch_size: int | None = 200,
        max_iter: int = 2000,
        tol: float | None = 0.001,
        n_iter_no_change: int | None = None,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.dropout = dropout
        self.lam = lam
        self.optimizer = optimizer
        self.batch_size = batch_size
        self.max_iter = max_iter
        self.tol = tol
        self.n_iter_no_change = n_iter_no_change
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def _hidden_layers(self) -> list[Layer]:
        activation = check_choice("activation", self.activation, ACTIVATIONS)
        rate = check_number("dropout", self.dropout, at_least=0, below=1)
        init = "he" if activation == "relu" else "glorot"
        layers: list[Layer] = []
        for size in np.ravel(self.hidden_layer_sizes).tolist():
            layers.append(
                Dense(check_integer("Each of hidden_layer_sizes", size), init)
            )
            layers.append(ACTIVATIONS[activation]())
            if rate:
                layers.append(Dropout(rate))
        return layers

    def _input_shape(self, found: Shape) -> Shape:
        if len(found) > 1:
            raise ValueError(
                f"X must have rows and columns only, but each row has shape {found}. "
                "Reshape your data with X.reshape(len(X), -1)."
            )
        return found

    @property
    def coefs_(self) -> list[Floats]:
        """The W of each dense layer, converted to act on X in its own units."""
        return [W for W, _ in self._in_original_units()]

    @property
    def intercepts_(self) -> list[Floats]:
        """The b of each dense layer, to go with `coefs_`."""
        return [b for _, b in self._in_original_units()]

    def _in_original_units(self) -> list[tuple[Floats, Floats]]:
        dense = [layer for layer in self.network_.layers if isinstance(layer, Dense)]
        pairs = [(layer.W.copy(), layer.b.copy()) for layer in dense]
        W, b = pairs[0]
        W /= self._scale[:, None]
        b -= self._mean @ W
        return pairs


class MLPClassifier(_MLP, NetworkClassifier):
    """A multilayer perceptron for classes: dense hidden layers, then one score each.

    It minimizes ``mean loss + lam * sum(W**2)`` on standardized columns, so X can be
    passed as it is. The passes of training use 32-bit floats, whose rounding varies
    with the processor, so one seed can give slightly different fits on two machines.
    The weights and the predictions have 64 bits.

    Parameters
    ----------
    hidden_layer_sizes : int or tuple of int, default (100,)
        The number of units in each hidden layer.
    activation : {"relu", "tanh", "sigmoid"}, default "relu"
        What follows each hidden layer. "logistic" also means the sigmoid.
    dropout : float, default 0
        The share of hidden units dropped for each row in training.
    lam : float, optional
        The strength of the weight decay, by default 0.001. Biases are not penalized.
    optimizer : Optimizer, optional
        Any optimizer from `mlnotes.training`. By default, ``Adam(lr=0.01)``.
    batch_size, max_iter, tol, n_iter_no_change
        How long to train, as in `NetworkClassifier`.
    early_stopping, validation_fraction, random_state
        As in `NetworkClassifier`.

    Attributes
    ----------
    coefs_, intercepts_ : list of ndarray
        Each dense layer's W, of shape (n_inputs, n_units), and b, for X in its own
        units. The other attributes are those of `NetworkClassifier`.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    >>> MLPClassifier(random_state=0).fit(X, y).predict(X).tolist()
    [0, 1, 1, 0]
    """


class MLPRegressor(_MLP, NetworkRegressor):
    """A multilayer perceptron for numbers: dense hidden layers, then one output.

    Its parameters and attributes are those of `MLPClassifier`. It minimizes the mean
    squared loss plus ``lam * sum(W**2)``, with both X and y standardized. Predictions,
    `coefs_` and `intercepts_` are in the original units. Unless you set `lam`, it is
    chosen on held-out rows, as in `NetworkRegressor`.

    Examples
    --------
    >>> X = np.linspace(-3, 3, 50).reshape(-1, 1)
    >>> y = 1000 * X[:, 0] ** 2
    >>> MLPRegressor(random_state=0).fit(X, y).score(X, y) > 0.99
    True
    """

    def _in_original_units(self) -> list[tuple[Floats, Floats]]:
        *hidden, (W, b) = super()._in_original_units()
        return [*hidden, (W * self._y_scale, b * self._y_scale + self._y_mean)]
