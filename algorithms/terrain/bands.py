"""A choice of terrain factors, and the aspect, as raster bands."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..grid import Grid, Reader, Window
from . import surface
from .factors import TERRAIN_FACTORS, terrain_factors

BANDS = (*(factor.name for factor in TERRAIN_FACTORS), "aspect")


def terrain_bands(dem: Reader, grid: Grid, window: Window, names: Sequence[str]) -> Floats:
    """The named `BANDS` in a window, with NaN in the DEM's voids."""
    east, north = surface.gradient(dem(window.grown(1, 1)), grid.steps(window))
    bands = {}
    if set(names) - {"slope", "aspect"}:
        bands = dict(zip(BANDS, terrain_factors(dem, grid, window), strict=False))
    elif "slope" in names:
        bands["slope"] = surface.slope_degrees(east, north)
    if "aspect" in names:
        bands["aspect"] = surface.aspect_degrees(east, north)
    stacked = np.array([bands[name] for name in names])
    stacked[:, np.isnan(east)] = np.nan
    return stacked
