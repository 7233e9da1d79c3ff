"""The channels of a flow network: longest paths, and the mouths of tributaries."""

import numpy as np

from ..arrays import Integers, Mask
from ..progress import SILENT, Progress
from . import d8
from .flow import FlowNetwork

_NARROWEST = 1.5  # cells; a catchment narrower than this is a strip of open hillside


class Channels:
    """Cells that drain at least ``least_area`` m².

    Attributes
    ----------
    areas, steps, longest
        Per cell: the m² drained, the metres to its receiver, and the metres of the longest flow
        path that ends in it.
    """

    def __init__(self, network: FlowNetwork, least_area: float, progress: Progress = SILENT):
        self.network, self.least_area = network, least_area
        self.areas = network.drained_areas(progress.part(0, 0.4))
        self.steps = network.step_lengths()
        self.longest = np.zeros_like(self.steps)
        for cells, receivers in network.links(progress=progress.part(0.5, 1)):
            np.maximum.at(
                self.longest, receivers, self.longest.take(cells) + self.steps.take(cells)
            )

    def cells(self) -> Integers:
        """Every channel cell."""
        return np.flatnonzero(self.areas >= self.least_area)

    def convergent(self, cells: Integers) -> Mask:
        """Which of these cells collect water from the sides, as a valley does."""
        cell = self.network.grid.cell_metres
        return self.areas[cells] >= _NARROWEST * cell * (self.longest[cells] + cell)

    def tributary_mouths(
        self, smallest: float, largest: float, least_stream: float
    ) -> tuple[Integers, Mask]:
        """The last cell of each stream of these m² that joins a larger one of ``least_stream``.

        A channel that enters from beyond the DEM may be of any size, so whole streams that join
        one count too. The mask marks those for which that is the only reason.
        """
        cut = self.network.exposed.copy()
        for cells, receivers in self.network.links():
            cut[receivers[cut.take(cells)]] = True
        mouths = np.flatnonzero((self.areas >= smallest) & (self.areas <= largest))
        junctions = self.network.receivers(mouths)
        donors, drain_here = self._donors(junctions)
        others = self.areas[donors] * (drain_here & (donors != mouths[:, None]))
        trunk = others.max(axis=1, initial=0)
        sure = (trunk > self.areas[mouths]) & (trunk >= least_stream)
        entering = ((others >= self.least_area) & cut[donors]).any(axis=1) & ~cut[mouths]
        kept = (sure | entering) & (junctions != mouths)
        return mouths[kept], ~sure[kept]

    def longest_paths(self, outlets: Integers, progress: Progress = SILENT) -> list[Integers]:
        """The cells of the longest flow path to each outlet, from the divide down."""
        walkers, cells = np.arange(len(outlets)), outlets
        trail = [(walkers, cells)]
        while (going := self.longest[cells] > 0).any():
            progress(1 - len(cells) / len(outlets))
            donors, drain_here = self._donors(cells[going])
            best = ((self.longest[donors] + self.steps[donors]) * drain_here).argmax(axis=1)
            walkers, cells = walkers[going], donors[np.arange(len(best)), best]
            trail.append((walkers, cells))
        walkers, cells = (np.concatenate(parts) for parts in zip(*trail[::-1], strict=True))
        ordered = cells[np.argsort(walkers, kind="stable")]
        return np.split(ordered, np.cumsum(np.bincount(walkers))[:-1])

    def _donors(self, cells: Integers) -> tuple[Integers, Mask]:
        """The eight neighbours of each cell, and which of them drain to it."""
        grid = self.network.grid
        around = np.clip(cells[:, None] - d8.offsets(grid.shape[1])[:8], 0, grid.cell_count - 1)
        return around, (self.network.receivers(around) == cells[:, None]) & (
            around != cells[:, None]
        )
