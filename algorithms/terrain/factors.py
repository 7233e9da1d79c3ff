"""The terrain factors that hazard models use, computed for any window of a DEM."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..grid import Grid, Reader, Window
from . import surface
from .windows import Reach, crop, window_maximum, window_mean, window_minimum


class TerrainFactor(NamedTuple):
    """A factor's fixed short name, its title, its unit, and its window's width in cells."""

    name: str
    title: str
    unit: str
    window: int = 0


TERRAIN_FACTORS = (
    TerrainFactor("elevation", "Elevation", "m"),
    TerrainFactor("slope", "Slope", "°"),
    TerrainFactor("northness", "Northness", ""),
    TerrainFactor("eastness", "Eastness", ""),
    TerrainFactor("curvature", "Curvature", "1/100 m"),
    TerrainFactor("plan_curv", "Plan curvature", "1/100 m"),
    TerrainFactor("prof_curv", "Profile curvature", "1/100 m"),
    *(TerrainFactor(f"tpi_{width}", "Topographic position", "m", width) for width in (9, 27, 81)),
    *(TerrainFactor(f"relief_{width}", "Relief", "m", width) for width in (9, 81)),
    *(TerrainFactor(f"slope_{width}", "Mean slope", "°", width) for width in (3, 9, 27, 81)),
    TerrainFactor("slope_sd_9", "Slope variation", "°", 9),
)


def terrain_factors(dem: Reader, grid: Grid, window: Window) -> Iterator[Floats]:
    """Yield the `TERRAIN_FACTORS` in order. Their values in the DEM's voids mean nothing.

    Windows are as nearly square on the ground as the cells allow.
    """
    across, down, _ = grid.typical_steps

    def reach(width: int) -> Reach:
        metres = width // 2 * grid.cell_metres
        return max(round(metres / down), 1), max(round(metres / across), 1)

    widest = reach(81)

    def around(values: Floats, margin: Reach) -> Floats:
        return crop(values, (widest[0] - margin[0], widest[1] - margin[1]))

    def mean(values: Floats, width: int) -> Floats:
        return window_mean(around(values, reach(width)), reach(width))

    heights = dem(window.grown(widest[0] + 1, widest[1] + 1))
    east, north = surface.gradient(heights, grid.steps(window.grown(*widest)))
    heights, slope = crop(heights, (1, 1)), surface.slope_degrees(east, north)
    elevation, steps = crop(heights, widest), grid.steps(window)

    yield elevation
    yield crop(slope, widest)
    yield from surface.facing(crop(east, widest), crop(north, widest))
    yield 100 * surface.convexity(around(heights, (1, 1)), steps)
    smooth_east, smooth_north = (window_mean(around(g, (2, 2)), (1, 1)) for g in (east, north))
    for curvature in surface.plan_and_profile(smooth_east, smooth_north, steps):
        yield 100 * curvature
    for width in (9, 27, 81):
        yield elevation - mean(heights, width)
    for width in (9, 81):
        near = around(heights, reach(width))
        yield window_maximum(near, reach(width)) - window_minimum(near, reach(width))
    means = {width: mean(slope, width) for width in (3, 9, 27, 81)}
    yield from means.values()
    yield np.sqrt(np.maximum(mean(slope * slope, 9) - means[9] ** 2, 0))
