"""The factors of a study on one grid, read window by window."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..arrays import Floats, Geometries, Mask
from ..errors import InputError
from ..grid import Grid, Reader, Window, padded_reader
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from ..spans import Spans
from ..terrain.factors import TERRAIN_FACTORS, terrain_factors
from ..values import classes_of
from .factors import MOST_CLASSES, MOST_FACTORS, Factor, Role


class Source(NamedTuple):
    """One input layer: its name, the factors it gives, and how to read them in a window."""

    name: str
    factors: tuple[Factor, ...]
    read: Callable[[Window], Iterable[Floats]]


class Tile(NamedTuple):
    """A window's factor values, shaped (factor, row, column), and each source's voids."""

    values: Floats
    voids: Mask

    @property
    def valid(self) -> Mask:
        """Cells in which every factor has a value."""
        return np.asarray(~self.voids.any(axis=0))


@dataclass(frozen=True, eq=False)
class FactorStack:
    """Sources that share a grid."""

    grid: Grid
    sources: Sequence[Source]

    def __post_init__(self) -> None:
        if not 0 < len(self.factors) <= MOST_FACTORS:
            raise InputError(
                f"The layers give {len(self.factors)} factors, but from 1 to {MOST_FACTORS} are "
                f"needed (a DEM gives {len(TERRAIN_FACTORS)}, and every raster band one)."
            )

    @property
    def factors(self) -> tuple[Factor, ...]:
        """Every source's factors, in order."""
        return tuple(factor for source in self.sources for factor in source.factors)

    def read(self, window: Window) -> Tile:
        """Read a window, which may reach beyond the grid."""
        values = np.empty((len(self.factors), *window.shape), np.float32)
        voids = np.ones((len(self.sources), *window.shape), bool)
        inside = window.clipped(self.grid.extent).within(window)
        rows = iter(values)
        for source, void in zip(self.sources, voids, strict=True):
            void[inside] = False
            for factor_values, row in zip(source.read(window), rows, strict=False):
                row[...] = factor_values
                void |= ~np.isfinite(row)
        return Tile(values, voids)


def raster_source(factor: Factor, reader: Reader) -> Source:
    """A single factor: numbers, distances, or places in the factor's list of classes."""
    return Source(factor.name, (factor,), lambda window: [reader(window)])


def terrain_source(name: str, dem: Reader, grid: Grid) -> Source:
    """The terrain factors of a DEM in metres."""
    factors = tuple(
        Factor(
            factor.name,
            Role.TERRAIN,
            factor.title
            + (f" ({factor.window * grid.cell_metres:.0f} m)" if factor.window else ""),
            factor.unit,
        )
        for factor in TERRAIN_FACTORS
    )
    return Source(name, factors, lambda window: terrain_factors(dem, grid, window))


def polygon_source(name: str, polygons: Geometries, values: Sequence[object], grid: Grid) -> Source:
    """A class for each polygon. Where polygons overlap the smaller one counts; gaps are voids."""
    classes, places = classes_of(values)
    if not 0 < len(classes) <= MOST_CLASSES:
        raise InputError(
            f'Field "{name}" has {len(classes):,} classes on the grid, but from 1 to '
            f"{MOST_CLASSES:,} are needed. Choose a field of classes, such as the rock type, or "
            "turn a field of measurements into a raster for FACTORS."
        )
    named = np.flatnonzero(places >= 0)
    order = named[np.lexsort((places[named], -shapely.area(polygons[named])))]
    spans = Spans.of(grid.to_cells(polygons[order]), grid.shape)
    class_of_owner = np.append(places[order], np.nan).astype(np.float32)
    reader = padded_reader(lambda window: class_of_owner[spans.paint(window)], grid.extent)
    return raster_source(Factor(name, Role.CATEGORY, classes=classes), reader)


def rainfall_source(low: Reader, high: Reader, grid: Grid, progress: Progress = SILENT) -> Source:
    """Rainfall as an interval. The bounds are checked over the whole grid first."""

    def count_reversed(window: Window) -> int:
        upper = high(window)
        return int(np.count_nonzero(low(window) > upper + 1e-6 * np.abs(upper)))

    if reversed_cells := sum(map_in_threads(count_reversed, grid.tiles(), progress)):
        raise InputError(
            f"RAIN_MIN is above RAIN_MAX in {reversed_cells:,} cells. Check that the two rasters "
            "are not swapped and have the same unit."
        )
    factors = (
        Factor("rain_min", Role.RAIN_MIN, "Rainfall, lower bound"),
        Factor("rain_max", Role.RAIN_MAX, "Rainfall, upper bound"),
    )
    return Source("Rainfall", factors, lambda window: [low(window), high(window)])
