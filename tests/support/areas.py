"""The synthetic area as the core takes it."""

from geohazard.algorithms.grid import array_reader
from geohazard.algorithms.landslide.factors import Factor, Role
from geohazard.algorithms.landslide.stack import (
    FactorStack,
    polygon_source,
    rainfall_source,
    raster_source,
    terrain_source,
)
from geohazard.algorithms.landslide.synthetic import LAND_COVERS


def ground_sources(area):
    cover = Factor("cover", Role.CATEGORY, classes=tuple(LAND_COVERS))
    return [
        terrain_source("dem", array_reader(area.dem), area.grid),
        raster_source(cover, array_reader(area.land_cover - 1)),
        polygon_source("rock", area.geology, area.rocks, area.grid),
    ]


def stack_of(area):
    rain = rainfall_source(array_reader(area.rain_min), array_reader(area.rain_max), area.grid)
    return FactorStack(area.grid, [*ground_sources(area), rain])
