"""Checks on hyperparameters. Each returns the value that it accepts."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any, TypeAlias, TypeVar

import numpy as np

Choice = TypeVar("Choice")
Seed: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"
WHOLE = (int, np.integer)
REAL = (float, int, np.floating, np.integer)


def check_integer(name: str, value: object, at_least: int = 1) -> int:
    """Accept a whole number that is large enough."""
    if not isinstance(value, WHOLE) or isinstance(value, bool):
        raise ValueError(
            f"{name} must be an integer of at least {at_least}, not {value!r}."
        )
    if value < at_least:
        raise ValueError(f"{name} must be at least {at_least}, not {value}.")
    return int(value)


def check_number(
    name: str,
    value: object,
    *,
    at_least: float = -math.inf,
    above: float = -math.inf,
    at_most: float = math.inf,
    below: float = math.inf,
) -> float:
    """Accept a finite number within the bounds given."""
    if isinstance(value, REAL):
        number = float(value)
        in_range = at_least <= number <= at_most and above < number < below
        if in_range and not isinstance(value, bool):
            return number
    bounds = {"at least": at_least, "above": above, "at most": at_most, "below": below}
    wanted = " and ".join(f"{k} {v:g}" for k, v in bounds.items() if math.isfinite(v))
    raise ValueError(
        f"{name} must be a finite number{wanted and ', ' + wanted}, not {value!r}."
    )


def check_choice(name: str, value: Choice, choices: Collection[Any]) -> Choice:
    """Accept one of the choices."""
    single = value is None or isinstance(value, (str, int)) or np.isscalar(value)
    if not single or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}, not {value!r}.")
    return value


def check_flag(name: str, value: object) -> bool:
    """Accept True or False. The text "False" would otherwise count as true."""
    return bool(check_choice(name, value, (True, False)))


def check_seed(random_state: Seed) -> int | np.random.Generator | None:
    """Accept a `random_state`, without the cost of building a generator."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    if random_state is None or isinstance(random_state, np.random.Generator):
        return random_state
    return check_integer("random_state", random_state, at_least=0)


def make_rng(random_state: Seed) -> np.random.Generator:
    """Turn `random_state` into a generator, leaving NumPy's global one alone."""
    return np.random.default_rng(check_seed(random_state))
