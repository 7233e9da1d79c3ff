"""The inputs from which the landslide tools build their factors."""

from .. import parameters as p


def factor_parameters() -> list[p.Parameter]:
    """Every kind of factor; each is optional."""
    return [
        p.raster(
            "DEM",
            "DEM",
            "Elevation, in any CRS. Slope, aspect, curvature, relief and more are derived from "
            "it, and its grid becomes the map's.",
        ),
        p.layers(
            "FACTORS",
            "Numeric rasters",
            "Measurements in any unit, such as NDVI or soil depth. Each band is a factor.",
            p.RASTERS,
        ),
        p.layers(
            "CATEGORIES", "Class rasters", "Class codes, such as land cover or soil.", p.RASTERS
        ),
        p.features(
            "CATEGORY_LAYER",
            "Class polygons",
            "A geological or other polygon map. Ground that it does not cover gets no grade.",
            [p.POLYGONS],
        ),
        p.field(
            "CATEGORY_FIELDS",
            "Class fields of those polygons",
            "Each field, such as the formation, is a factor.",
            "CATEGORY_LAYER",
            several=True,
        ),
        p.layers(
            "DISTANCE_TO",
            "Measure distance to",
            "Faults, roads, rivers: the ground distance in metres to each layer is a factor.",
            p.GEOMETRIES,
        ),
        p.raster(
            "RAIN_MIN",
            "Rainfall, lower bound",
            "Rainfall is an interval, in any unit. With one raster only, give it as both bounds.",
        ),
        p.raster("RAIN_MAX", "Rainfall, upper bound", "In the unit of the lower bound."),
        *p.advanced(
            p.text(
                "FACTOR_NAMES",
                "Names of the factors",
                "A saved model knows factors by their layers' names. Rename them here, as in "
                "ndvi_2024=ndvi; roads_new=roads. Or list one name for each numeric raster, class "
                "raster, class field and distance layer, in that order.",
            ),
            p.dem_unit(),
        ),
    ]
