"""Cutting a large network into pieces that are quick to solve."""

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats, Integers

MOST_EXACT = 400
"""Up to this many sites are treated as a whole."""
_CORE, _NEIGHBOURS, _ANCHORS = 64, 24, 24


def halves(positions: Floats, most: int) -> list[Integers]:
    """Compact groups of at most this many rows, by halving along the longer side."""
    groups: list[Integers] = [np.arange(len(positions))]
    while max(map(len, groups)) > most:
        sides = [np.ptp(positions[group], axis=0).argmax() for group in groups]
        ordered = [g[np.argsort(positions[g, s])] for g, s in zip(groups, sides, strict=True)]
        groups = [half for group in ordered for half in np.array_split(group, 2)]
    return groups


def principal_axes(positions: Floats) -> tuple[Floats, list[float]]:
    """Unit vectors along and across the positions, as columns, and their extent along each."""
    centred = positions - positions.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    return axes, np.ptp(centred @ axes, axis=0).tolist()


def typical_spacing(positions: Floats) -> float:
    """The median distance from a position to its nearest neighbour; 0 if there is but one."""
    distinct = np.unique(positions, axis=0)
    if len(distinct) < 2:
        return 0.0
    return float(np.median(KDTree(distinct).query(distinct, 2)[0][:, 1]))


class Neighbourhoods:
    """Groups of sites, each with the sites around it and a few from all over to hold the trend.

    Leaving the other sites out can only overstate a variance, and does so very little.
    """

    def __init__(self, positions: Floats) -> None:
        self._tree, count = KDTree(positions), len(positions)
        self.cores = self.members = halves(positions, count if count <= MOST_EXACT else _CORE)
        self._owners = np.zeros(count, int)
        if len(self.cores) > 1:
            anchors = np.concatenate(self.cores)[:: count // _ANCHORS]
            nearest = self._tree.query(positions, _NEIGHBOURS)[1]
            self.members = [np.union1d(nearest[c], np.append(c, anchors)) for c in self.cores]
        for number, core in enumerate(self.cores):
            self._owners[core] = number

    def share_out(self, positions: Floats) -> list[tuple[int, Integers]]:
        """Each neighbourhood that has any of these positions, with their rows."""
        if len(self.cores) == 1:
            return [(0, np.arange(len(positions)))]
        owners = self._owners[self._tree.query(positions)[1]]
        order = np.argsort(owners, kind="stable")
        numbers, starts = np.unique(owners[order], return_index=True)
        return list(zip(numbers.tolist(), np.split(order, starts[1:]), strict=False))
