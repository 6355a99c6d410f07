"""Least squares by QR, for columns so nearly dependent that X'X has too few digits."""

from typing import NamedTuple

import numpy as np

from mlnotes._core import Floats, check_squares
from mlnotes.models.linear.rows import Rows

NOISE = 1e-14  # of a column's size: what a few dozen rounding errors can add up to
SHORT = 0.01  # a column under this share of the longest waits for a later round


class FewRows(NamedTuple):
    """A short table for which |R w - c| is as long as the errors on all the rows."""

    R: Floats
    c: Floats
    x_mean: Floats
    y_mean: float
    noise: Floats  # for each column of R, how large its rounding errors may be


def triangle(A: Floats) -> Floats:
    """Return the R in A = QR. Q only rotates, so R poses the same problem as A."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def few_rows(rows: Rows, center: bool, shift: Floats | None) -> FewRows:
    """Boil [X y] down to at most d + 1 rows. Any `shift` is subtracted first."""
    shift = np.zeros(rows.d + 1) if shift is None else shift

    def of_block(X: Floats, y: Floats) -> tuple[Floats, int]:
        A = np.ones((len(X), center + len(shift)), order="F")
        A[:, int(center) : -1], A[:, -1] = X - shift[:-1], y - shift[-1]
        return triangle(A), len(X)

    # The triangles of two blocks merge by stacking them and factoring again.
    R, tallest = rows.reduce(
        of_block, lambda a, b: (triangle(np.vstack([a[0], b[0]])), max(a[1], b[1]))
    )
    # Where values repeat, so do rounding errors, and these pile up along a block.
    noise = (NOISE + 2e-16 * tallest) * np.abs(check_squares(R)).max(axis=0)
    means = np.zeros(len(shift))
    if center:  # after the ones, the first row holds the means and the rest is centered
        R, means, noise = R[1:, 1:], R[0, 1:] / R[0, 0] + shift, noise[1:]
    noise += NOISE * rows.n**0.5 * np.abs(means)  # X itself was rounded at that size
    noise[noise == 0] = 1
    return FewRows(R[:, :-1], R[:, -1], means[:-1], means[-1], noise[:-1])


def shortest_solution(few: FewRows, ridge: float) -> Floats:
    """Minimize |R w - c|² + ridge |w|². If many w do that, return the shortest."""
    table = independent_rows(few)
    unit = np.abs(table[:, :-1]).max(axis=1, initial=ridge**0.5)  # of each row
    V, c = table[:, :-1] / unit[:, None], table[:, -1] / unit
    # w is a mix of the rows, since a part at right angles to them only adds length.
    w: Floats = np.linalg.solve(V @ V.T + np.diag((ridge**0.5 / unit) ** 2), c) @ V
    return w


def independent_rows(few: FewRows) -> Floats:
    """Rotate [R c] into one row for each independent column, the longest first.

    Each round moves a few columns wholly into rows of their own. If the other rows then
    hold only rounding error of a column, it depends on those, and that error is erased.
    Left in, the error of a long column could pass for the content of a short one.
    """
    rest, noise = np.column_stack([few.R, few.c]), few.noise
    done, inherited = [rest[:0]], few.R[:0]
    while (live := np.abs(rest[:, :-1]).max(axis=0, initial=0) > noise).any():
        R = rest[:, :-1]
        R *= live
        chosen = longest_columns(R, noise[live].max())
        Q, T = np.linalg.qr(R[:, chosen], mode="complete")
        rows, rest = np.split(Q.T @ rest, [len(chosen)])
        # Each column has lost a mix of the chosen ones, and takes on their errors too.
        mix = np.linalg.solve(T[: len(chosen)], rows[:, :-1])
        inherited = inherited - inherited[:, chosen] @ mix
        inherited = np.vstack([inherited, few.noise[chosen, None] * mix])
        noise = np.maximum(few.noise, np.abs(inherited).max(axis=0))
        done.append(rows)
    return np.concatenate(done)


def longest_columns(R: Floats, noise: float) -> list[int]:
    """Pick the longest column, then the one that is farthest from those, and so on."""
    unit = np.abs(R).max()
    A, along, chosen = R / unit, np.zeros(R.shape), list[int]()
    left = (A * A).sum(axis=0)  # each squared distance from the span of those chosen
    least = max(SHORT, noise / unit) ** 2
    for k in range(len(A)):
        j = int(left.argmax())
        if chosen and left[j] <= least:
            break
        along[k] = (A[:, j] @ A - along[:k, j] @ along[:k]) / left[j] ** 0.5
        left -= along[k] ** 2
        chosen.append(j)
    return chosen
