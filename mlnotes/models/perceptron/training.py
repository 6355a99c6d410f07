"""Run the perceptron's rule pass after pass, and keep the best weights so far."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from mlnotes._core import Floats, Ints, progress
from mlnotes.models.perceptron.rule import Rule


class Run(NamedTuple):
    """The weights, the updates that add up to them, and how the run ended."""

    W: Floats
    updates: Ints  # the row of each
    rivals: Ints  # the class that it was pulled away from
    n_passes: int
    converged: bool
    n_wrong: float  # the training rows that these weights get wrong


def train(
    rule: Rule, max_iter: int, patience: float, rng: np.random.Generator | None
) -> Run:
    """Make passes until one has no update. With `rng`, shuffle before each."""
    rows = np.arange(len(rule.X))
    updates: list[int] = []

    def result(W: Floats, n_updates: int, converged: bool, n_wrong: float) -> Run:
        kept = np.array(updates[:n_updates], dtype=np.intp)
        return Run(W, kept, rule.rivals(kept), n_passes, converged, n_wrong)

    pocket, pocket_updates, fewest_wrong = rule.W, 0, math.inf
    for n_passes in progress(range(1, max_iter + 1), "Perceptron"):
        before, order = len(updates), rows.copy()
        if rng:
            rng.shuffle(order)
        updates += rule.one_pass(order)
        if len(updates) == before:
            return result(rule.W, before, converged=True, n_wrong=0)
        # If no line separates the classes, the weights wander forever. So keep the
        # best so far in a pocket, and give up when they have long stayed the best.
        wrong = rule.count_wrong()
        if wrong < fewest_wrong or wrong == 0:
            pocket, pocket_updates, fewest_wrong = rule.W.copy(), len(updates), wrong
        elif len(updates) - pocket_updates > patience and n_passes >= 5:
            return result(pocket, pocket_updates, converged=False, n_wrong=fewest_wrong)
    return result(rule.W, len(updates), converged=False, n_wrong=wrong)
