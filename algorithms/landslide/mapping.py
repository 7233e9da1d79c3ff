"""Applying a model to a grid, tile by tile, and adding up what the map shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers, Mask
from ..grid import TILE_SIZE, Grid, Window
from ..overview import Overview
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from ..terrain.surface import hillshade
from ..terrain.windows import window_mean
from .factors import Role
from .inventory import Inventory
from .model import LandslideModel
from .stack import FactorStack, Tile

NO_NOVELTY_DATA = 255
_INNER = np.s_[1:-1, 1:-1]


@dataclass(frozen=True, eq=False)
class MapTile:
    """A finished part of the map; what was not asked for is ``None``.

    Voids are NaN in floats, 0 in grades and clusters, and `NO_NOVELTY_DATA` in the novelty.
    """

    window: Window
    index: Floats
    grades: Integers
    clusters: Integers | None
    novelty: Integers | None
    spread: Floats | None


@dataclass(frozen=True, eq=False)
class MapSummary:
    """Exact totals over the map.

    Attributes
    ----------
    areas
        Square metres in three rows, with a column per grade: the whole map, its mapped area, and
        the landslides.
    cluster_areas
        Zeros unless clusters were assigned.
    voids
        Cells without a result, then cells without a value in each source.
    novel
        Cells with any novelty, then those of each factor in the model's scope, if asked for.
    regraded
        Cells that an expert's grades raised, and lowered.
    """

    areas: Floats
    cluster_areas: Floats
    voids: Integers
    novel: Integers
    overview: Overview
    regraded: tuple[int, int] = (0, 0)


@dataclass(frozen=True, eq=False)
class Mapper:
    """Draws a model's map.

    Parameters
    ----------
    fold_models
        Models whose standard deviation at each cell is the spread.
    overrides
        Each cluster's level by an expert, or -1.
    """

    model: LandslideModel
    with_clusters: bool = False
    with_novelty: bool = False
    fold_models: Sequence[LandslideModel] = ()
    overrides: Integers | None = None

    def draw(
        self,
        stack: FactorStack,
        write: Callable[[MapTile], None],
        progress: Progress = SILENT,
        inventory: Inventory | None = None,
        part: Window | None = None,
        tile_size: int = TILE_SIZE,
        threads: int = 0,
    ) -> MapSummary:
        """Hand every tile of the grid, or of a ``part``, to ``write`` in the calling thread."""
        overview = Overview.blank(part or stack.grid.extent)
        terrain = {f.name: n for n, f in enumerate(stack.factors) if f.role is Role.TERRAIN}

        def work(window: Window) -> tuple[MapTile, list[NDArray[Any]]]:
            tile = stack.read(window.grown(1, 1))
            drawn, ranks, novel = self._predict(window, tile, progress.muted())
            shown, place = overview.places(window)
            overview.ranks[place] = ranks[shown]
            if terrain:
                surface = (tile.values[terrain[n]] for n in ("slope", "northness", "eastness"))
                overview.light[place] = hillshade(*(row[_INNER][shown] for row in surface))
            regraded = np.zeros(2, int)
            if self.overrides is not None and drawn.clusters is not None:
                own = self.model.levels(drawn.index, drawn.clusters.astype(int) - 1).astype(int) + 1
                change = (ranks - own)[ranks > 0]
                regraded[:] = np.count_nonzero(change > 0), np.count_nonzero(change < 0)
            voids = [np.count_nonzero(void[_INNER]) for void in (~tile.valid, *tile.voids)]
            return drawn, [
                *self._areas(stack.grid, drawn, ranks, inventory),
                np.array(voids),
                novel,
                regraded,
            ]

        totals: list[Any] = [0] * 5
        for drawn, sums in map_in_threads(
            work, stack.grid.tiles(tile_size, part), progress, threads
        ):
            write(drawn)
            totals = [total + more for total, more in zip(totals, sums, strict=True)]
        areas, cluster_areas, voids, novel, regraded = totals
        return MapSummary(areas, cluster_areas, voids, novel, overview, tuple(regraded.tolist()))

    def _predict(
        self, window: Window, tile: Tile, progress: Progress
    ) -> tuple[MapTile, Integers, Integers]:
        """The map inside a tile's one-cell margin, its levels plus one, and its novel cells."""
        model, valid, values = self.model, tile.valid, tile.values.reshape(len(tile.values), -1)
        if not valid.all():
            values = values.compress(valid.ravel(), axis=1)

        def on_grid(cells: NDArray[Any], void: float, smoothed: bool = False) -> NDArray[Any]:
            whole = np.full(valid.shape, void, cells.dtype)
            whole[valid] = cells
            if smoothed:
                return np.where(valid[_INNER], window_mean(whole, (1, 1)), np.nan)
            return whole[_INNER]

        needs_clusters = self.with_clusters or self.overrides is not None
        sharp, assigned = model.scorer.index_and_clusters(values, needs_clusters, progress)
        index = on_grid(sharp, np.nan, model.smoothed)
        members = None if assigned is None else on_grid(assigned, -1)
        levels = model.levels(index, members)
        if self.overrides is not None:
            levels = np.where(self.overrides[members] < 0, levels, self.overrides[members])
        ranks = (levels.astype(np.uint8) + 1) * valid[_INNER]
        codes = np.array([0] + [grade.code for grade in model.grades], np.uint8)
        clusters = None if members is None else (members + 1).astype(np.uint16)

        novelty, spread, novel = None, None, np.zeros(0, int)
        if self.with_novelty:
            own = np.pad(valid[_INNER], 1)[valid]
            kinds, counts = model.scope.novelty(values.compress(own, axis=1))
            novelty, novel = (
                np.full(window.shape, NO_NOVELTY_DATA, np.uint8),
                np.append(np.count_nonzero(kinds), counts),
            )
            novelty[valid[_INNER]] = kinds
        if self.fold_models:
            maps = [
                on_grid(m.scorer.index(values, progress), np.nan, model.smoothed)
                for m in self.fold_models
            ]
            spread = np.std(maps, axis=0, ddof=1)
        return MapTile(window, index, codes[ranks], clusters, novelty, spread), ranks, novel

    def _areas(
        self, grid: Grid, tile: MapTile, ranks: Integers, inventory: Inventory | None
    ) -> tuple[Floats, Floats]:
        steps, count = grid.steps(tile.window), len(self.model.grades)
        cell_areas = np.broadcast_to(steps.across * steps.down, ranks.shape)

        def area_of(labels: Integers, count: int, where: Mask | slice = np.s_[:]) -> Floats:
            sums = np.bincount(labels[where].ravel(), cell_areas[where].ravel(), count + 1)
            return sums[1:].astype(float)

        areas = np.zeros((3, count))
        areas[:2] = area_of(ranks, count)
        if inventory:
            if inventory.mapped.cell_count < grid.cell_count:
                areas[1] = area_of(ranks, count, inventory.mapped.paint(tile.window) >= 0)
            areas[2] = area_of(ranks, count, inventory.events_in(tile.window))
        if tile.clusters is None:
            return areas, np.zeros(self.model.cluster_count)
        return areas, area_of(tile.clusters, self.model.cluster_count)
