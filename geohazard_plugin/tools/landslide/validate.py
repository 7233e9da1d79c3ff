"""``geohazard:validatehazard``: what it asks for. `validate_run` does the work."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from .. import parameters as p
from ..base import Tool

if TYPE_CHECKING:
    from ...layers.outputs import Outputs
    from ..run import Run


class ValidateHazardTool(Tool):
    """Any hazard raster against an independent inventory."""

    ID = "validatehazard"
    TITLE = "Validate a hazard map"
    SUMMARY = "Scores any index or grade raster against an independent landslide inventory."
    GROUP = "Landslides"
    TAGS = ("landslide", "validation", "roc", "auc", "success rate", "frequency ratio")
    NUMBERS: ClassVar = {
        "AUC": "Area under the ROC curve",
        "SUCCESS_AUC": "Area under the success-rate curve",
    }

    def declare(self) -> Iterable[p.Parameter]:
        yield p.raster(
            "INPUT", "Hazard map", "An index or grades, from any tool. Nodata is not scored.", False
        )
        yield p.features(
            "INVENTORY",
            "Landslide inventory",
            "Points or polygons that were not used to make the map.",
            [p.POINTS, p.POLYGONS],
            optional=False,
        )
        yield p.features(
            "MAPPED_AREA",
            "Area searched for landslides",
            "Only ground inside it is scored.",
            [p.POLYGONS],
        )
        yield from p.advanced(
            p.switch("REVERSED", "Low values mean high hazard", "As in a factor of safety.", False),
            p.text(
                "BREAKS",
                "Breaks for the table",
                "Rising values, such as 0.2, 0.5. Unset, an index is cut into five equal areas.",
            ),
        )
        yield p.report_output()

    def execute(self, run: "Run", outputs: "Outputs") -> dict[str, float | None]:
        from .validate_run import validate_map

        return validate_map(run, outputs)
