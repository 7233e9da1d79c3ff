"""Applying a model to the whole grid, tile by tile, and adding up what the map shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..grid import TILE_SIZE, Window
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from ..terrain.surface import hillshade
from ..terrain.windows import window_mean
from .factors import Role
from .inventory import Inventory
from .model import LandslideModel
from .stack import FactorStack, Tile

_OVERVIEW_SIDE = 1200
_INNER = np.s_[1:-1, 1:-1]


@dataclass(frozen=True, eq=False)
class MapTile:
    """A finished part of the map. Voids are NaN in the index and 0 in grades and clusters."""

    window: Window
    index: Floats
    grades: Integers
    clusters: Integers | None


@dataclass(eq=False)
class MapSummary:
    """Exact totals over the map, in square metres.

    Attributes
    ----------
    areas
        Three rows with a column per grade: the whole map, its mapped area, and the landslides.
    cluster_areas
        Zeros unless clusters were assigned.
    void_cells, source_voids
        Cells without a result, and cells without a value in each source.
    overview, hillshade
        At every ``overview_step``-th cell: the level plus one (0 in voids), and the light that
        falls on the ground, from 0 to 1 (1 throughout without a DEM).
    """

    areas: Floats
    cluster_areas: Floats
    void_cells: int
    source_voids: Integers
    overview: Integers
    hillshade: Floats
    overview_step: int


def draw_map(
    model: LandslideModel,
    stack: FactorStack,
    write: Callable[[MapTile], None],
    inventory: Inventory | None = None,
    with_clusters: bool = False,
    progress: Progress = SILENT,
    tile_size: int = TILE_SIZE,
    threads: int = 0,
) -> MapSummary:
    """Hand every tile to ``write``, in order and in the calling thread."""
    grid, count = stack.grid, len(model.grades)
    codes = np.array([0] + [grade.code for grade in model.grades], np.uint8)
    step = -(-max(grid.shape) // _OVERVIEW_SIDE)
    overview = np.zeros([-(-side // step) for side in grid.shape], np.uint8)
    light = np.ones(overview.shape, np.float32)
    terrain = {f.name: n for n, f in enumerate(stack.factors) if f.role is Role.TERRAIN}

    def work(window: Window) -> tuple[MapTile, Floats, Floats, Integers]:
        tile = stack.read(window.grown(1, 1))
        index, clusters = _predict(model, tile, with_clusters)
        valid = ~np.isnan(index)
        levels = model.levels(index, None if clusters is None else clusters.astype(int) - 1)
        ranks = (levels.astype(np.uint8) + 1) * valid
        shown = np.s_[-window.top % step :: step, -window.left % step :: step]
        corner = -(-window.top // step), -(-window.left // step)
        place = Window(*corner, *ranks[shown].shape).within(grid.extent)
        overview[place] = ranks[shown]
        if terrain:
            parts = (tile.values[terrain[name]] for name in ("slope", "northness", "eastness"))
            light[place] = hillshade(*(part[_INNER][shown] for part in parts))

        steps = grid.steps(window)
        cell_areas = np.broadcast_to(steps.across * steps.down, window.shape)

        def area_of(labels: Integers, count: int, where: Mask | slice = np.s_[:]) -> Floats:
            sums = np.bincount(labels[where].ravel(), cell_areas[where].ravel(), count + 1)
            return sums[1:].astype(float)

        areas = np.zeros((3, count))
        areas[0] = area_of(ranks, count)
        if inventory:
            everywhere = inventory.mapped.cell_count == grid.cell_count
            areas[1] = areas[0]
            if not everywhere:
                areas[1] = area_of(ranks, count, inventory.mapped.paint(window) >= 0)
            areas[2] = area_of(ranks, count, inventory.events_in(window))
        cluster_areas: Floats = np.zeros(model.cluster_count)
        if clusters is not None:
            cluster_areas = area_of(clusters, model.cluster_count)
        voids = (~valid, *(void[_INNER] for void in tile.voids))
        void_counts = np.array([np.count_nonzero(void) for void in voids])
        return MapTile(window, index, codes[ranks], clusters), areas, cluster_areas, void_counts

    totals: list[Any] = []
    for tile, *sums in map_in_threads(work, grid.tiles(tile_size), progress, threads):
        write(tile)
        totals = [a + b for a, b in zip(totals, sums, strict=True)] if totals else sums
    areas, cluster_areas, voids = totals
    return MapSummary(areas, cluster_areas, int(voids[0]), voids[1:], overview, light, step)


def _predict(
    model: LandslideModel, tile: Tile, with_clusters: bool
) -> tuple[Floats, Integers | None]:
    """The index and, if needed, the clusters counted from 1, inside a tile's one-cell margin."""
    valid, values = tile.valid, tile.values.reshape(len(tile.values), -1)
    if not valid.all():
        values = values.compress(valid.ravel(), axis=1)
    index, clusters = np.full(valid.shape, np.nan, np.float32), np.zeros(valid.shape, np.uint16)
    index[valid], assigned = model.scorer.index_and_clusters(values, with_clusters)
    if assigned is not None:
        clusters[valid] = assigned + 1
    if model.smoothed:
        index[_INNER] = np.where(valid[_INNER], window_mean(index, (1, 1)), np.nan)
    return index[_INNER], None if assigned is None else clusters[_INNER]
