"""The parts of k-means: choose the first centers, assign the rows, move the centers.

Several starts run side by side, so that one matrix product measures the distances for
all of them. Centers have the shape (starts, k, d), and labels (starts, n).
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from mlnotes._core import Floats, Ints, column_sums, progress, row_blocks
from mlnotes.formulas.distances import CANCELED, PointSet, squared_lengths

TIED = 1 + 1e-10  # squared distances in this ratio differ only by rounding
ALL = slice(None)
AT_ONCE = 2**18  # distances, so that they stay in the processor's cache
# Bookkeeping that avoids work pays only past these sizes, which were found by timing.
LEADS_PAY = 2**19
RUNNING_SUMS_PAY = 2**20


def distances(points: PointSet, centers: Floats, rows: Ints | slice = ALL) -> Floats:
    """Return each center's squared distance to each row, with shape (starts, k, n)."""
    n_starts, k, d = centers.shape
    D = points.squared_distances(centers.reshape(-1, d), rows)
    return D.reshape(n_starts, k, -1)


def kmeans_plus_plus(
    points: PointSet, k: int, n_starts: int, rng: np.random.Generator
) -> Floats:
    """Choose k rows for each start, favoring rows far from those already chosen."""
    X, every_start = points.B, np.arange(n_starts)
    first, luck = _draw_lots(len(X), k, n_starts, rng)
    chosen = [first]
    cost = points.squared_distances(X[first])  # of each row, to its nearest center
    for uniform in luck:
        running_total = cost.cumsum(axis=1)
        if not running_total[:, -1].all():
            raise too_few_points(X, k)
        # Draw a few rows, each with probability cost / total ...
        draws = uniform * running_total[:, -1:]
        candidates = (running_total[:, None] > draws[..., None]).argmax(axis=2)
        # ... and keep the one that leaves the lowest inertia.
        costs = np.minimum(cost[:, None], distances(points, X[candidates]))
        best = first_lowest(costs.sum(axis=2))
        chosen.append(candidates[every_start, best])
        cost = costs[every_start, best]
    return X[np.array(chosen).T]


def _draw_lots(
    n: int, k: int, n_starts: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Draw each start's first row, and a few uniform numbers for each later center."""
    n_candidates = 2 + int(math.log(k))
    first, luck = np.empty(n_starts, np.intp), np.empty((k - 1, n_starts, n_candidates))
    for s in range(n_starts):  # start by start, so that more starts only add to fewer
        first[s], luck[:, s] = rng.integers(n), rng.random((k - 1, n_candidates))
    return first, luck


def first_lowest(J: Floats) -> Ints:
    """Find the lowest along the last axis, without letting rounding break a tie."""
    first: Ints = (TIED * J.min(axis=-1, keepdims=True) >= J).argmax(axis=-1)
    return first


def assign(
    points: PointSet,
    centers: Floats,
    rows: Ints | None = None,
    lead: Floats | None = None,
) -> tuple[Ints, Floats]:
    """Find the nearest center of every row, or of some. A tie goes to the first.

    Also return each row's squared distance to that center. With one start, `lead` can
    be given, to be filled with how much farther away the second nearest center is.
    """
    (n_starts, k, d), n = centers.shape, len(points.B if rows is None else rows)
    countdown = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None]
    labels, cost = np.empty((n_starts, n), countdown.dtype), np.empty((n_starts, n))
    for block in row_blocks(n, n_starts * k + d, AT_ONCE):
        some = block if rows is None else rows[block]
        D = distances(points, centers, some)
        D.min(axis=1, out=cost[:, block])
        nearest = TIED * cost[:, None, block] >= D
        # The first True of each column, found far sooner than argmax would find it.
        labels[:, block] = k - (nearest.view(np.uint8) * countdown).max(axis=1)
        if lead is not None:
            m = D.shape[2]
            D.put(m * labels[0, block].astype(np.intp) + np.arange(m), np.inf)
            lead[some] = np.sqrt(D[0].min(axis=0)) - TIED * np.sqrt(cost[0, block])
    return labels, cost


@dataclass
class Run:
    """One start: its centers at each step, its last labels, and if those settled."""

    history: list[Floats]
    labels: Ints
    inertia: float = 0.0  # to choose among starts. A lone start may leave rows out.
    settled: bool = False


def lloyd(points: PointSet, first: Floats, few: float, max_iter: int) -> list[Run]:
    """Take steps from each start, until no more than a few rows change cluster."""
    clusters = Clusters(points, first)
    runs = [Run([clusters.centers[s]], clusters.labels[s]) for s in range(len(first))]
    running = runs
    for _ in progress(range(max_iter), "k-means steps"):
        clusters.move_centers()
        changed = clusters.assign_rows()
        # Those two lines are the algorithm. The rest drops the starts that settle.
        for s, run in enumerate(running):
            run.history.append(clusters.centers[s])
            run.labels, run.inertia = clusters.labels[s], clusters.inertia[s]
            run.settled = changed[s] <= few
        unsettled = [s for s, run in enumerate(running) if not run.settled]
        if not unsettled:
            break
        if len(unsettled) < len(running):
            running = [running[s] for s in unsettled]
            clusters.keep(np.array(unsettled))
    return runs


class Clusters:
    """For each start: the centers, the labels, and each cluster's sum of [x, 1]."""

    def __init__(self, points: PointSet, centers: Floats) -> None:
        X, (n_starts, k, d) = points.B, centers.shape
        self.points, self.centers = points, centers.copy()
        self.offset, self.terms = _offset(X), np.empty((len(X), d + 1))
        np.subtract(X, self.offset, out=self.terms[:, :-1])
        self.terms[:, -1] = 1  # so the last sum is the cluster's size
        worth_it = n_starts == 1 and len(X) * (d + 8 * k) > LEADS_PAY
        self.lead = np.empty(len(X)) if worth_it else None
        self.labels, _ = assign(points, self.centers, lead=self.lead)
        self.inertia: list[float] = []  # of each start, over the rows last measured
        self.numbers = np.arange(k, dtype=self.labels.dtype)[:, None]
        self.sums = self._add_up(self.labels, self.terms)
        self._fill_empty_clusters()

    def move_centers(self) -> None:
        """Move each center to the mean of its rows."""
        before = self.centers
        self.centers = self.offset + self.sums[..., :-1] / self.sums[..., -1:]
        if self.lead is not None:
            # A row's own center has drawn away by at most its shift, and any other has
            # come closer by at most the largest.
            shift = np.sqrt(squared_lengths(self.centers - before))
            self.lead -= (shift + shift.max()).take(self.labels[0])

    def assign_rows(self) -> list[int]:
        """Give each row to its nearest center, and count those that changed."""
        before, rows = self.labels, None
        if self.lead is not None:  # a row with lead to spare stays put
            in_doubt = (self.lead <= 0).nonzero()[0]
            rows = in_doubt if 2 * len(in_doubt) <= len(self.lead) else None
        self._assign(rows)
        self._fill_empty_clusters()
        start = (self.labels != before).ravel().nonzero()[0] // before.shape[1]
        changed: list[int] = np.bincount(start, minlength=len(before)).tolist()
        return changed

    def keep(self, starts: Ints) -> None:
        """Go on with only some of the starts."""
        self.centers = self.centers.take(starts, axis=0)
        self.labels = self.labels.take(starts, axis=0)
        self.sums = self.sums.take(starts, axis=0)

    def _fill_empty_clusters(self) -> None:
        """Move each unused center onto the row that is served worst."""
        X = self.points.B
        while np.count_nonzero(sizes := self.sums[..., -1]) < sizes.size:
            s, unused = np.argwhere(sizes == 0)[0]
            _, cost = assign(self.points, self.centers[[s]])
            if not cost.any():
                raise too_few_points(X, len(self.numbers))
            self.centers[s, unused] = X[(TIED * cost >= cost.max()).argmax()]
            self._assign(None)

    def _assign(self, rows: Ints | None) -> None:
        """Measure these rows, or all, and bring the labels and the sums up to date."""
        before = self.labels
        labels, cost = assign(self.points, self.centers, rows, self.lead)
        self.inertia = column_sums(cost.T).tolist()
        if rows is None:
            self.labels = labels
        else:
            self.labels = before.copy()
            self.labels.put(rows, labels)
        n_starts, k, d = self.centers.shape  # marking a row costs about 24 columns
        if len(self.terms) * n_starts * k * (d + 24) > RUNNING_SUMS_PAY:
            moved = (self.labels != before).any(axis=0).nonzero()[0]
            new, old = self.labels.take(moved, axis=1), before.take(moved, axis=1)
            change = self._add_up(new, self.terms.take(moved, axis=0), leaving=old)
            self.sums += change
            # If a huge row has left, only its rounding error remains. Then start over.
            left, gone = np.abs([self.sums, change])[..., :-1].max(axis=-1)
            if (left >= CANCELED * gone).all():
                return
        self.sums = self._add_up(self.labels, self.terms)

    def _add_up(
        self, labels: Ints, terms: Floats, leaving: Ints | None = None
    ) -> Floats:
        """Add each row to its cluster, and take it out of the one it is leaving."""
        n_starts, k = len(labels), len(self.numbers)
        sums = np.zeros((n_starts * k, terms.shape[1]))
        for block in row_blocks(len(terms), sum(sums.shape)):
            signs = (labels[:, None, block] == self.numbers).astype(float)
            if leaving is not None:
                signs -= leaving[:, None, block] == self.numbers
            sums += signs.reshape(len(sums), -1).dot(terms[block])
        return sums.reshape(n_starts, k, -1)


def _offset(X: Floats) -> Floats:
    """Return what to take off the columns far from 0, whose means rounding blurs."""
    far = np.abs(X[0] - X[-1]) < CANCELED * np.abs(X[0])
    offset = np.zeros(X.shape[1])
    if np.count_nonzero(far):
        columns = X.T[far]
        offset[far] = np.clip(0, columns.min(axis=1), columns.max(axis=1))
    return offset


def too_few_points(X: Floats, k: int) -> ValueError:
    """Explain that k clusters need k different rows."""
    distinct = len(np.unique(X, axis=0))
    return ValueError(
        f"X has only {distinct} distinct point{'s' * (distinct != 1)} (n_samples="
        f"{len(X)}), too few for n_clusters={k}. Lower n_clusters."
    )
