"""The catchments of any number of outlets, nested ones whole, at the cost of one pass."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import shapely

from ..arrays import Floats, Geometries, Integers, Mask
from ..grid import Window
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from . import d8
from .flow import FlowNetwork


class Catchments:
    """Each cell belongs to the *piece* of the first outlet that it drains through.

    Pieces are numbered so that a catchment is a run of them, starting with its outlet's own.
    Results have a value per outlet, in the order given. The outlets must be distinct cells.

    Attributes
    ----------
    below
        The next outlet downstream of each, or -1.
    """

    def __init__(self, network: FlowNetwork, outlets: Integers, progress: Progress = SILENT):
        self.network, self.outlets, count = network, outlets, len(outlets)
        # Ground that drains through no outlet is piece `count`.
        pieces = np.full(network.grid.cell_count, count, np.int32)
        pieces[outlets] = np.arange(count)
        for cells, receivers in network.links(True, progress):
            own = pieces.take(cells)
            pieces[cells] = np.where(own < count, own, pieces.take(receivers))
        receivers = network.receivers(outlets)
        below = np.where(receivers == outlets, count, pieces[receivers])
        self.below: Integers = np.where(below < count, below, -1)
        self._first, self._end = _nested_runs(self.below)
        self._pieces = np.append(self._first, count).astype(np.int32)[pieces]

    def totals(self, values: Callable[[Window], Floats], progress: Progress = SILENT) -> Floats:
        """Sums over each catchment of value × ground area, and of the area that has a value."""
        grid, count = self.network.grid, len(self.outlets)
        pieces = self._pieces.reshape(grid.shape)

        def in_tile(tile: Window) -> Floats:
            inside = pieces[tile.within(grid.extent)]
            if (inside == count).all():
                return np.zeros((2, count + 1))
            steps, found = grid.steps(tile), values(tile)
            areas = (steps.across.astype(float) * steps.down) * ~np.isnan(found)
            sums = (areas * np.nan_to_num(found), areas)
            return np.array([np.bincount(inside.ravel(), s.ravel(), count + 1) for s in sums])

        own = sum(map_in_threads(in_tile, grid.tiles(), progress), np.zeros((2, count + 1)))
        return np.array([self._over_runs(np.add, row) for row in own])

    def sums(self, cells: Integers, values: Floats) -> Floats:
        """Sums over each catchment of the values of some cells."""
        own = np.bincount(self._pieces[cells], values, len(self.outlets) + 1)
        return self._over_runs(np.add, own)

    def contain(self, cells: Mask) -> Mask:
        """Which catchments hold any of the marked cells."""
        own = np.zeros(len(self.outlets) + 1, np.float32)
        own[self._pieces[cells]] = 1
        return self._over_runs(np.maximum, own) > 0

    def highest(self, values: Floats) -> Floats:
        """The maximum over each catchment of a value per row and column."""
        grid = self.network.grid
        own = np.full(len(self.outlets) + 1, -np.inf, values.dtype)
        for band in d8.bands(grid.shape):
            rows = band.within(grid.extent)
            known = np.nan_to_num(values[rows]).ravel()
            np.maximum.at(own, self._pieces.reshape(grid.shape)[rows].ravel(), known)
        return self._over_runs(np.maximum, own).astype(float)

    def outlines(self, progress: Progress = SILENT) -> Iterator[shapely.MultiPolygon]:
        """Each catchment's exact outline, in columns and rows from the grid's corner."""
        inner, outer, ends = self._edges
        pieces = self._pieces.reshape(self.network.grid.shape)
        for number, (first, end) in enumerate(zip(self._first, self._end, strict=True)):
            progress(number / len(self.outlets))
            near = slice(*np.searchsorted(inner, [first, end]))
            outward = (outer[near] < first) | (outer[near] >= end)
            sides = shapely.multilinestrings(shapely.linestrings(ends[near][outward]))
            faces: Geometries = shapely.get_parts(shapely.polygonize([sides]))
            if len(faces) > 1:  # holes come out as faces too
                columns, rows = shapely.get_coordinates(shapely.point_on_surface(faces)).T
                found = pieces[rows.astype(int), columns.astype(int)]
                faces = faces[(found >= first) & (found < end)]
            yield shapely.multipolygons(shapely.simplify(faces, 0, preserve_topology=False))

    @cached_property
    def _edges(self) -> tuple[Integers, Integers, Integers]:
        """Every cell side between two pieces, once from each, sorted by the piece inside."""
        count = len(self.outlets)
        pieces = np.pad(self._pieces.reshape(self.network.grid.shape), 1, constant_values=count)
        found = []
        for before, after, along in (
            (pieces[1:-1, :-1], pieces[1:-1, 1:], (0, 1)),
            (pieces[:-1, 1:-1], pieces[1:, 1:-1], (1, 0)),
        ):
            rows, columns = np.nonzero(before != after)
            starts = np.column_stack([columns, rows]).astype(np.int32)
            ends = np.stack([starts, starts + np.array(along, np.int32)], axis=1)
            one, other = before[rows, columns], after[rows, columns]
            found += [(one, other, ends), (other, one, ends)]
        inner, outer, ends = (np.concatenate(parts) for parts in zip(*found, strict=True))
        order = np.argsort(inner, kind="stable")
        return inner[order].astype(int), outer[order], ends[order]

    def _over_runs(self, combine: np.ufunc, own: Floats) -> Floats:
        return combine.reduceat(own, np.column_stack([self._first, self._end]).ravel())[::2]


def _nested_runs(below: Integers) -> tuple[Integers, Integers]:
    """Where each outlet's subtree starts and ends in a depth-first numbering."""
    above: list[list[int]] = [[] for _ in range(len(below) + 1)]
    for outlet, parent in enumerate(below.tolist()):
        above[parent].append(outlet)
    order, stack = [], above[-1]
    while stack:
        order.append(stack.pop())
        stack += above[order[-1]]
    sizes = np.ones(len(below) + 1, int)
    for outlet in reversed(order):
        sizes[below[outlet]] += sizes[outlet]
    first = np.argsort(order)
    return first, first + sizes[:-1]
