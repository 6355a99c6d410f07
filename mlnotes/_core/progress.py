"""A progress bar that appears only when someone is kept waiting."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE = 2.0  # seconds


def progress(
    items: Iterable[Item], label: str, total: int | None = None
) -> Iterator[Item]:
    """Yield the items, with a bar on a terminal or in a notebook once it is slow."""
    deadline = time.monotonic() + PATIENCE
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() > deadline and _is_watched():
            from tqdm import tqdm  # imported late, so that quick work never pays for it

            total = len(items) if isinstance(items, Sized) else total
            yield from tqdm(remaining, label, total, leave=False, initial=done)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
