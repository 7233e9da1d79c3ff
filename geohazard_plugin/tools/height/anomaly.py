"""``geohazard:heightanomaly``: what it asks for. `anomaly_run` does the work."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from ....algorithms.height.methods import Method
from .. import parameters as p
from ..base import Tool
from .common import GROUP, unit_parameter

if TYPE_CHECKING:
    from ...layers.outputs import Outputs
    from ..run import Run


class HeightAnomalyTool(Tool):
    """A levelled height and its error for every GPS point, from those that were levelled."""

    ID = "heightanomaly"
    TITLE = "Fit GPS heights to levelling"
    SUMMARY = "Gives every GPS point a levelled height and its error, from the levelled marks."
    GROUP = GROUP
    TAGS = ("gnss", "gps", "levelling", "height anomaly", "geoid", "orthometric", "lssvm", "gtx")
    NUMBERS: ClassVar = {
        "RMS_INTERNAL": "RMS of the fit at the control marks (m)",
        "RMS_LOO": "RMS of the control marks, each left out in turn (m)",
        "RMS_EXTERNAL": "RMS of the check points (m)",
        "BLUNDER_COUNT": "Number of blunders found",
        "PASSED": "1 if the tolerance is met, 0 if not",
    }

    def declare(self) -> Iterable[p.Parameter]:
        yield p.features(
            "INPUT",
            "GPS points",
            "A point layer or a plain table. Rows that also have a levelled height are the "
            "control marks, up to 15,000 of them.",
            [p.TABLES],
            optional=False,
        )
        for name, title, help_text in (
            ("ELLIPSOIDAL_FIELD", "Ellipsoidal (GPS) height", "If empty, the points' Z is taken."),
            ("LEVELLED_FIELD", "Levelled height", "Empty in the rows that need one."),
            ("CHECK_FIELD", "Check points", "1 or yes for marks that only test the result."),
        ):
            yield p.field(name, title, help_text, "INPUT")
        yield from p.table_coordinates()
        yield p.raster(
            "GEOID",
            "Reference geoid",
            "A model such as EGM2008, in metres. Only what it misses is fitted, which often "
            "halves the error in mountains.",
        )
        yield p.number(
            "TOLERANCE",
            "Tolerance (m)",
            "The largest residual allowed. The report then says pass or fail.",
            most=5,
        )
        yield from p.advanced(*_advanced())
        yield p.vector_output(
            "OUTPUT",
            "Levelled heights",
            "Every row, with anomaly, lev_height, std_error, residual, flag and role.",
            p.POINTS,
            optional=False,
        )
        yield p.file_output(
            "GRID",
            "Grid for PROJ and QField",
            "The anomaly in metres over longitude and latitude, for PROJ's vgridshift.",
            "GeoTIFF files (*.tif *.tiff);;GTX files (*.gtx)",
        )
        yield p.model_output()
        yield p.report_output()

    def execute(self, run: "Run", outputs: "Outputs") -> dict[str, float | None]:
        from .anomaly_run import fit_heights

        return fit_heights(run, outputs)


def _advanced() -> Iterable[p.Parameter]:
    yield p.field(
        "ANOMALY_FIELD",
        "Height anomaly",
        "Ellipsoidal less levelled height, in place of the levelled height.",
        "INPUT",
    )
    yield p.field(
        "NAME_FIELD",
        "Point name",
        "Names the points in the report. If empty, a field such as name or id is taken.",
        "INPUT",
    )
    yield p.raster(
        "DEM",
        "Terrain heights",
        "Lets the grid follow the anomaly's dependence on height. It also stands in for the "
        "points' heights if they have only anomalies.",
    )
    yield p.choice(
        "METHOD",
        "Method",
        "The first is the most accurate that we have. The report ranks all on your marks.",
        [method.value for method in Method],
    )
    yield p.number(
        "MEASUREMENT_ERROR",
        "Measurement error (m)",
        "The standard error of one mark's GPS and levelled height together. No standard error "
        "will be smaller.",
        most=1,
    )
    yield p.switch(
        "KEEP_BLUNDERS", "Keep blunders in the fit", "They are still flagged and listed.", False
    )
    yield p.switch(
        "COMPARE", "Rank all methods in the report", "This takes some seconds.", default=True
    )
    help_text = "How often the report repeats the bee colony, to show its spread."
    yield p.integer("COLONY_RUNS", "Runs of the bee colony", help_text, 10, range(1, 101))
    yield unit_parameter("metres, unless the CRS is in another unit")
    help_text = "Stored in the model, the grid and the report. For example: "
    yield p.text("ELLIPSOIDAL_DATUM", "Datum of the GPS heights", help_text + "ETRS89.")
    yield p.text("LEVELLED_DATUM", "Datum of the levelled heights", help_text + "NN2000.")
    yield p.seed()
