"""``geohazard:landslidehazard``: what it asks for. `hazard_run` does the work."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from .. import parameters as p
from ..base import Tool
from .factor_parameters import factor_parameters
from .model_parameters import method_parameter, model_parameters

if TYPE_CHECKING:
    from ...layers.outputs import Outputs
    from ..run import Run


class LandslideHazardTool(Tool):
    """A graded, validated landslide hazard map from an inventory and any factors."""

    ID = "landslidehazard"
    TITLE = "Landslide hazard map"
    SUMMARY = "Grades every cell from mapped landslides and the layers you have, and validates it."
    GROUP = "Landslides"
    TAGS = ("landslide", "susceptibility", "hazard", "slope", "appbcu", "cluster", "roc", "auc")
    NUMBERS: ClassVar = {
        "AUC": "Area under the ROC curve on unseen blocks",
        "ACCURACY": "Accuracy on unseen blocks",
        "KAPPA": "Kappa on unseen blocks",
        "CLUSTER_COUNT": "Number of clusters",
    }

    def declare(self) -> Iterable[p.Parameter]:
        yield p.features(
            "INVENTORY",
            "Landslide inventory",
            "Points or polygons, at least ten. Each counts, however small.",
            [p.POINTS, p.POLYGONS],
            optional=False,
        )
        yield from factor_parameters()
        yield p.features(
            "MAPPED_AREA",
            "Area searched for landslides",
            "Only ground inside it trains the model; the map still covers the whole grid. Without "
            "it, all ground without a landslide counts as stable.",
            [p.POLYGONS],
        )
        yield p.field(
            "GRADE_FIELD",
            "Surveyed hazard grade",
            "If the inventory carries grades, as numbers or words, the map predicts those grades.",
            "INVENTORY",
        )
        yield method_parameter()
        yield from model_parameters()
        yield p.raster_output(
            "OUTPUT", "Landslide hazard", "The grades; 1 is the lowest hazard.", optional=False
        )
        yield p.raster_output(
            "INDEX",
            "Hazard index",
            "The probability that a cell is a landslide cell. With surveyed grades, the expected "
            "grade scaled to 0-1.",
            by_default=True,
        )
        yield p.raster_output("CLUSTERS", "Clusters", "Each cell's cluster of similar ground.")
        yield p.vector_output(
            "CLUSTER_TABLE",
            "Cluster table",
            "Each cluster's grade, evidence and typical factor values, and whether an expert "
            "should review it.",
            p.TABLES,
        )
        yield p.model_output()
        yield p.report_output()

    def execute(self, run: "Run", outputs: "Outputs") -> dict[str, float | None]:
        from .hazard_run import map_hazard

        return map_hazard(run, outputs)
