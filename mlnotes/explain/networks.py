"""Working for a network's forward and backward passes."""

import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes import formulas
from mlnotes._core import Floats, check_number
from mlnotes.explain.reading import read_class, read_entries
from mlnotes.explain.working import Step, Working
from mlnotes.explain.writing import (
    dot,
    equals,
    factor,
    matrix,
    number,
    show,
    vector,
    weighted_sum,
)
from mlnotes.models import (
    Dense,
    Network,
    ReLU,
    Sigmoid,
    Tanh,
)
from mlnotes.models.networks.network import LOSSES

MOST_UNITS = 4  # of a layer, to be worked one by one
# Each activation's symbol, and its slope in terms of what the forward pass kept.
ACTIVATIONS = {
    ReLU: (r"\operatorname{ReLU}", r"\mathbb{I}[z > 0]"),
    Sigmoid: (r"\sigma", "a (1 - a)"),
    Tanh: (r"\tanh", "1 - a^2"),
}


class Stage(NamedTuple):
    """A dense layer and its activation, with what a row gives in the forward pass."""

    position: int  # of the dense layer, in the network
    dense: Dense
    activation: ReLU | Sigmoid | Tanh | None
    x: Floats
    z: Floats
    a: Floats


def forward_pass(network: Network, x: ArrayLike) -> Working:
    """Work out what a network of dense layers makes of one row.

    Parameters
    ----------
    network : Network
        Each `Dense` layer may be followed by one `ReLU`, `Sigmoid` or `Tanh`.
    x : array_like of shape (d,)
        The row.

    Returns
    -------
    Working
        Its `result` is the array of outputs.

    Examples
    --------
    >>> network = Network([Dense(2), ReLU(), Dense(1)], input_shape=2)
    >>> network.theta = [1, 1, 1, 1, 0, -1, 1, -2, -0.5]
    >>> forward_pass(network, [1, 0]).result.tolist()
    [0.5]
    """
    stages = _stages(network, x)
    steps: list[Step] = []
    for m, stage in enumerate(stages, 1):
        W, b = stage.dense.W, stage.dense.b
        intro = f"Forward through layer {m}, whose input is ${vector(stage.x)}$."
        if m == 1:
            intro += " Each unit weighs it by its own column of $W$, and adds its bias."
        steps.append(intro)
        for k in range(min(len(b), MOST_UNITS)):
            chain = "= " + weighted_sum(W[:, k], stage.x, b[k]), equals(stage.z[k])
            steps.append(show(_unit("z", m, k, len(b)), *chain))
        if len(b) > MOST_UNITS:
            steps.append(show(_layer("z", m, len(b)), equals(stage.z)))
        if stage.activation:
            phi = ACTIVATIONS[type(stage.activation)][0]
            applied = f"= {phi}({_layer('z', m, len(b))}) {equals(stage.a)}"
            steps.append(show(_layer("a", m, len(b)), applied))
    return Working(steps, stages[-1].a)


def backprop(network: Network, x: ArrayLike, y: float, loss: str) -> Working:
    """Work out a forward and a backward pass on one row.

    Parameters
    ----------
    network, x
        As in `forward_pass`. The last layer must be `Dense`.
    y : float or int
        The target, or the label 0 or 1, or the position of the true class from 0.
    loss : {"squared", "logistic", "softmax"}
        The last two apply the sigmoid or the softmax to the output themselves.

    Returns
    -------
    Working
        Its `result` is the gradient, in the order of `Network.theta`.

    Examples
    --------
    >>> network = Network([Dense(2), ReLU(), Dense(1)], input_shape=1)
    >>> network.theta = [1, -1, 1, 1, 2, 5, 1]
    >>> backprop(network, [2], 5, "squared").result.tolist()
    [16.0, 0.0, 8.0, 0.0, 12.0, 0.0, 4.0]
    """
    stages, y = _stages(network, x), check_number("y", y)
    if stages[-1].activation:
        raise ValueError(
            "End the network with Dense. The logistic loss applies the sigmoid itself."
        )
    scores, last = stages[-1].z, len(stages)
    if loss in ("logistic", "softmax"):
        y = read_class(int(y) if y.is_integer() else y, max(len(scores), 2))
    X, own = stages[0].x[None], copy.deepcopy(network)
    value, gradient = own.objective(own.theta, X, [y], loss)
    G = LOSSES[loss](scores, y)[1]
    slopes = own.backward(own.activations(X), G[None])

    steps = [
        *forward_pass(network, x).steps,
        *_output_delta(scores, y, loss, value, G, last),
    ]
    for m, stage in reversed(list(enumerate(stages, 1))):
        delta = slopes[stage.position][0]
        if m < last:
            after = stages[m]
            steps += _hidden_delta(stage, m, after, slopes[after.position][0], delta)
        rule = (
            r"A weight's gradient is its input times its unit's $\delta$, and a bias's "
            r"is the $\delta$ itself."
        )
        name = rf"\frac{{\partial \ell}}{{\partial W^{{({m})}}}}"
        steps += [
            rule if m == last else "The gradients follow in the same way.",
            show(
                name,
                f"= {matrix(stage.x[:, None])} {matrix(delta[None])}",
                equals(np.outer(stage.x, delta)),
            ),
        ]
    return Working(steps, gradient)


def check_network(network: object) -> None:
    """Refuse anything but a bare network."""
    if not isinstance(network, Network):
        raise ValueError(
            f"Pass a Network, not a {type(network).__name__}. A fitted model keeps its "
            "own in network_, which takes standardized rows."
        )


def _stages(network: Network, x: ArrayLike) -> list[Stage]:
    """Run the forward pass, and pair each dense layer with its activation."""
    check_network(network)
    kinds = [type(layer) for layer in network.layers]
    for before, kind in zip([None, *kinds], kinds, strict=False):
        if kind is not Dense and not (kind in ACTIVATIONS and before is Dense):
            raise ValueError(
                f"There is no working for this {kind.__name__} layer. Use Dense "
                "layers, each followed by at most one ReLU, Sigmoid or Tanh."
            )
    A = [a[0] for a in network.activations([read_entries(x, "x")])]
    stages = []
    for i, layer in enumerate(network.layers):
        if isinstance(layer, Dense):
            stages.append(Stage(i, layer, None, A[i], A[i + 1], A[i + 1]))
        elif isinstance(layer, ReLU | Sigmoid | Tanh):
            stages[-1] = stages[-1]._replace(activation=layer, a=A[i + 1])
    return stages


def _output_delta(
    z: Floats, y: float, loss: str, value: float, delta: Floats, m: int
) -> list[Step]:
    s, name = _layer("z", m, len(z)), _layer(r"\delta", m, len(z))
    lead = r"Find the loss, and its slope $\delta$ in the output's score."
    if loss == "squared":
        error = f"({number(z[0])} - {factor(y)})"
        return [
            lead,
            show(r"\ell", f"= {error}^2 {equals(value)}"),
            show(name, rf"= 2 \cdot {error} {equals(delta)}"),
        ]
    if loss == "logistic":
        return [
            lead,
            show("p", rf"= \sigma({number(z[0])}) {equals(formulas.sigmoid(z))}"),
            show(r"\ell", (r"= -\ln p " if y else r"= -\ln(1 - p) ") + equals(value)),
            show(name, f"= p - {y} {equals(delta)}"),
        ]
    return [
        show(
            r"\mathbf{p}",
            rf"= \operatorname{{softmax}}({s})",
            equals(formulas.softmax(z)),
        ),
        show(r"\ell", rf"= -\ln p_{{{y + 1}}} {equals(value)}"),
        rf"The slope $\delta$ in a score is its probability, less 1 for class {y + 1}.",
        show(name, equals(delta)),
    ]


def _hidden_delta(
    stage: Stage, m: int, after: Stage, delta_after: Floats, delta: Floats
) -> list[Step]:
    slope, rule = np.ones_like(stage.z), "1"
    if stage.activation:
        slope = stage.activation.backward(stage.z, slope)
        rule = ACTIVATIONS[type(stage.activation)][1]
    steps: list[Step] = [
        rf"Back into layer {m}. Each unit sums the next $\delta$s along its outgoing "
        f"weights, and multiplies by its activation's slope, ${rule}$."
    ]
    for k in range(min(len(delta), MOST_UNITS)):
        passed = dot(after.dense.W[k], delta_after)
        passed = f"({passed})" if len(delta_after) > 1 else passed
        chain = rf"= {factor(slope[k])} \cdot {passed}", equals(delta[k])
        steps.append(show(_unit(r"\delta", m, k, len(delta)), *chain))
    return steps


def _unit(symbol: str, m: int, k: int, n_units: int) -> str:
    subscript = f"_{k + 1}" if n_units > 1 else ""
    return f"{symbol}{subscript}^{{({m})}}"


def _layer(symbol: str, m: int, n_units: int) -> str:
    bold = r"\mathbf" if symbol.isalpha() else r"\boldsymbol"
    return (f"{bold}{{{symbol}}}" if n_units > 1 else symbol) + f"^{{({m})}}"
