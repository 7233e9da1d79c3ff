"""The approximate backbone: what several clusterings agree on, cleaned and merged."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..kmeans import cluster_sums, squared_distances


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups of rows: their means, their numbers of rows, and their squared radii."""

    centres: Floats
    masses: Floats
    spread: Floats

    def only(self, kept: Mask | Integers) -> "Groups":
        """A selection of the groups."""
        return Groups(self.centres[kept], self.masses[kept], self.spread[kept])

    def joined(self, labels: Integers) -> "Groups":
        """One group for each label, counted from 0 without gaps."""
        sums, masses = cluster_sums(self.centres, self.masses, labels, int(labels.max()) + 1)
        centres = sums / masses[:, None]
        spread = self.spread + ((self.centres - centres[labels]) ** 2).sum(axis=1)
        return Groups(centres, masses, np.bincount(labels, self.masses * spread) / masses)


def intersect(solutions: Integers) -> Integers:
    """Number the sets of points that share a cluster in every solution (a row of labels each).

    >>> intersect(np.array([[0, 0, 1, 1], [1, 1, 1, 0]])).tolist()
    [0, 0, 2, 1]
    """
    return np.unique(solutions.T, axis=0, return_inverse=True)[1].ravel()


def find_outliers(groups: Groups, cluster_count: int) -> Mask:
    """Groups that are both remote and slight, and so should not found a cluster.

    Remote: the nearest group is beyond Tukey's outer fence of such distances. Slight: less than a
    tenth of the mass of an average cluster.
    """
    between = squared_distances(groups.centres, groups.centres)
    np.fill_diagonal(between, between.max())
    gaps = np.sqrt(between.min(axis=1))
    lower, upper = np.quantile(gaps, [0.25, 0.75], method="lower")
    slight = groups.masses < groups.masses.sum() / cluster_count / 10
    return slight & (gaps > upper + 3 * (upper - lower))


def merge(groups: Groups, reach: Floats, count: int = 0) -> Floats:
    """Merge neighbours on the minimum spanning tree, least Ward cost first; return the centres.

    Two groups may merge if the result is no wider than the clusters that they were found in,
    whose squared radii are ``reach``. Merging stops when no such pair is left. A ``count``
    overrides that rule.
    """
    centres, masses = groups.centres.astype(float), groups.masses.astype(float)
    slack, alive = masses * (reach - groups.spread), np.ones(len(centres), bool)
    first, second = _spanning_tree(groups.centres)

    def ward_costs(a: Integers, b: Integers) -> Floats:
        gaps = ((centres[a] - centres[b]) ** 2).sum(axis=1)
        costs = gaps * masses[a] * masses[b] / (masses[a] + masses[b])
        return np.where((a != b) & ((count > 0) | (costs <= slack[a] + slack[b])), costs, np.inf)

    costs = ward_costs(first, second)
    for _ in range(len(centres) - max(count, 1)):
        edge = costs.argmin()
        if costs[edge] == np.inf:
            break
        kept, gone = first[edge], second[edge]
        masses[kept] += masses[gone]
        centres[kept] += masses[gone] / masses[kept] * (centres[gone] - centres[kept])
        slack[kept] += slack[gone] - costs[edge]
        alive[gone] = False
        first[first == gone], second[second == gone] = kept, kept
        touched = np.flatnonzero((first == kept) | (second == kept))
        costs[touched] = ward_costs(first[touched], second[touched])
    return centres[alive].astype(groups.centres.dtype)


def _spanning_tree(centres: Floats) -> tuple[Integers, Integers]:
    """The ends of each edge, by Prim's method, which suits a full distance matrix."""
    between = squared_distances(centres, centres)
    gaps, parents = between[0].copy(), np.zeros(len(centres), int)
    outside, node = np.ones(len(centres), bool), 0
    for _ in range(len(centres) - 1):
        outside[node], gaps[node] = False, np.inf
        closer = outside & (between[node] < gaps)
        gaps[closer], parents[closer] = between[node][closer], node
        node = int(gaps.argmin())
    return parents[1:], np.arange(1, len(centres))
