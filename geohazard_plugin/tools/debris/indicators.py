"""``geohazard:gullyindicators``: what it asks for. `indicators_run` does the work."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from .. import parameters as p
from ..base import Tool

if TYPE_CHECKING:
    from ...layers.outputs import Outputs
    from ..run import Run


class GullyIndicatorsTool(Tool):
    """Catchments, main channels and indicators of gullies, from a DEM."""

    ID = "gullyindicators"
    TITLE = "Gully catchments and indicators"
    SUMMARY = "Outlines the catchment of each gully on a DEM, and measures it."
    GROUP = "Debris flows"
    TAGS = ("debris flow", "gully", "catchment", "watershed", "basin", "melton", "morphometry")
    NUMBERS: ClassVar = {
        "GULLY_COUNT": "Number of gullies",
        "MEASURED_COUNT": "Number of gullies with indicators",
    }

    def declare(self) -> Iterable[p.Parameter]:
        yield p.raster(
            "DEM",
            "DEM",
            "Elevation in any CRS, of up to 100 million cells. It need not be filled, but must "
            "reach beyond the ridges around the gullies.",
            optional=False,
        )
        yield p.features(
            "OUTLETS",
            "Gully outlets",
            "A point at each gully's mouth or fan apex. Without them, the tool finds the gullies.",
            [p.POINTS],
        )
        yield p.layers(
            "RASTERS",
            "Further rasters to average",
            "Such as rainfall or burn severity. Each band gives a column of catchment means.",
            p.RASTERS,
        )
        yield from p.advanced(
            p.number(
                "SNAP_DISTANCE",
                "Snap distance (metres)",
                "How far an outlet may move to reach a channel. Unset, it is 90 m or three cells, "
                "whichever is more. 0 leaves outlets where they are.",
                most=1000,
            ),
            p.field(
                "AREA_FIELD",
                "Known catchment area (km²)",
                "Where it has a value, the outlet snaps to the cell that drains about this area.",
                "OUTLETS",
            ),
            p.number(
                "CHANNEL_AREA",
                "Area at which a channel starts (km²)",
                "It decides snapping and the drainage density. Unset, it is 0.02 km² or 20 cells, "
                "whichever is more.",
            ),
            p.number("MIN_AREA", "Smallest gully (km²)", "Used without outlets.", 0.1),
            p.number("MAX_AREA", "Largest gully (km²)", "Used without outlets.", 10),
            p.number(
                "STREAM_AREA",
                "Smallest stream joined (km²)",
                "Used without outlets. Set it to the largest gully or more to leave out the "
                "gullies that lie inside others.",
                0,
            ),
            p.number(
                "CELL_SIZE", "Cell size (metres)", "On the ground. Unset, the DEM's grid is kept."
            ),
            p.dem_unit(),
        )
        yield p.vector_output(
            "OUTPUT",
            "Gully catchments",
            "A polygon per outlet, with the outlet's attributes and the indicators.",
            p.POLYGONS,
            optional=False,
        )
        yield p.vector_output(
            "CHANNELS", "Main channels", "Each gully's longest flow path, downhill.", p.LINES
        )

    def execute(self, run: "Run", outputs: "Outputs") -> dict[str, float | None]:
        from .indicators_run import measure_gullies

        return measure_gullies(run, outputs)
