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


class Pocket:
    """The weights that got the fewest rows wrong at the end of a pass.

    Counting mistakes takes a pass of its own, and a run that finishes never needs the
    counts. So weights wait until it matters whether they are the best.
    """

    def __init__(self, rule: Rule) -> None:
        self.rule, self.W, self.n_updates, self.n_wrong = rule, rule.W, 0, math.inf
        self.waiting: list[tuple[Floats, int]] = []

    def offer(self, n_updates: int) -> None:
        """Add the rule's present weights to those that wait."""
        self.waiting.append((self.rule.W.copy("K"), n_updates))
        if len(self.waiting) * self.rule.W.size > self.rule.X.size:  # to limit memory
            self.judge()

    def judge(self) -> None:
        """Count the mistakes of all that wait, and keep the best."""
        for W, n_updates in self.waiting:
            wrong = self.rule.count_wrong(W)
            if wrong < self.n_wrong or wrong == 0:
                self.W, self.n_updates, self.n_wrong = W, n_updates, wrong
        self.waiting.clear()


def train(
    rule: Rule, max_iter: int, patience: float, rng: np.random.Generator | None
) -> Run:
    """Make passes until one has no update. With `rng`, shuffle before each."""
    rows, pocket = np.arange(len(rule.X)), Pocket(rule)
    updates: list[int] = []

    def result(W: Floats, n_updates: int, converged: bool, n_wrong: float) -> Run:
        kept = np.array(updates[:n_updates], dtype=np.intp)
        return Run(W, kept, rule.rivals(kept), n_passes, converged, n_wrong)

    for n_passes in progress(range(1, max_iter + 1), "Perceptron"):
        before, order = len(updates), rows.copy()
        if rng:
            rng.shuffle(order)
        updates += rule.one_pass(order)
        if len(updates) == before:
            return result(rule.W, before, converged=True, n_wrong=0)
        # If no line separates the classes, the weights wander forever. So keep the
        # best so far in a pocket, and give up when they have long stayed the best.
        pocket.offer(len(updates))
        if n_passes >= 5 and len(updates) - pocket.n_updates > patience:
            pocket.judge()
            if len(updates) - pocket.n_updates > patience:
                return result(pocket.W, pocket.n_updates, False, pocket.n_wrong)
    return result(rule.W, len(updates), False, rule.count_wrong(rule.W))
