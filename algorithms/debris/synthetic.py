"""Synthetic mountains with valleys, and made-up surveys of their gullies. No real place."""

import numpy as np
from scipy import ndimage

from ..arrays import Floats
from ..grid import Grid, array_reader
from ..terrain.flow import route_flow
from .gullies import Gullies

GRADE_NAMES = ("low", "moderate", "high", "very high")


def synthetic_valleys(grid: Grid, seed: int = 0) -> Floats:
    """Heights in which each stream is as steep as its small size demands (Flint's law)."""
    rng = np.random.default_rng(seed)
    rows, columns = np.indices(grid.shape) / np.array(grid.shape)[:, None, None]
    river = 0.5 + 0.12 * np.sin(7 * columns + rng.uniform(0, 6))
    noise = sum(
        size * size * 6 * ndimage.gaussian_filter(rng.standard_normal(grid.shape), size)
        for size in (1, 3, 9)
    )
    heights = (600 * np.abs(rows - river) + 150 * columns + noise).astype(np.float32)
    for _ in range(3):
        network = route_flow(array_reader(heights), grid)
        slopes = np.minimum(0.17 * (network.drained_areas() / 1e6) ** -0.45, 0.7)
        rises = slopes * network.step_lengths()
        carved = heights.ravel().copy()
        for cells, receivers in network.links(upstream=True):
            carved[cells] = carved[receivers] + rises[cells]
        heights = (heights + ndimage.gaussian_filter(carved.reshape(grid.shape), 1)) / 2
    return heights + 800


def synthetic_survey(gullies: Gullies, seed: int = 0) -> tuple[Floats, list[str]]:
    """Loose material in 10,000 m³, and grades that rise with it, the relief and the steepness."""
    rng, measured = np.random.default_rng(seed), gullies.indicators
    loose = 20 * measured["area_km2"] * rng.lognormal(0, 0.8, len(gullies.catchments))
    hazard = np.log(loose) + np.log(measured["relief_m"]) + 2 * measured["melton"]
    hazard += rng.normal(0, 0.2, len(loose))
    levels = np.digitize(hazard, np.nanquantile(hazard, [0.3, 0.6, 0.82]))
    return loose.round(2), [GRADE_NAMES[level] for level in levels]
