"""The layers that a landslide map is delivered as."""

from contextlib import ExitStack
from types import TracebackType

import numpy as np

from ....algorithms.arrays import ratio
from ....algorithms.landslide.factors import Role
from ....algorithms.landslide.mapping import MapTile
from ....algorithms.landslide.model import LandslideModel
from ....algorithms.landslide.review import ClusterReview
from ....algorithms.landslide.study import StudyResult
from ...layers.frame import Frame
from ...layers.outputs import Outputs
from ...layers.raster_output import RasterWriter
from ...layers.styles import LegendEntry, grade_legend, save_ramp_style
from ...layers.tables import Column, Table
from ...palettes import ORDERED, colours

_RASTERS = {
    "OUTPUT": (np.uint8, "Hazard grade"),
    "INDEX": (np.float32, "Hazard index"),
    "CLUSTERS": (np.uint16, "Cluster"),
}


class MapWriter:
    """The rasters that the user asked for, open for tiles."""

    def __init__(self, outputs: Outputs, frame: Frame) -> None:
        self._outputs, self._stops = outputs, [0.0, 1.0]
        with ExitStack() as opening:
            self._writers = {
                name: opening.enter_context(RasterWriter(outputs.path(name), frame, dtype, title))
                for name, (dtype, title) in _RASTERS.items()
                if name in outputs
            }
            self._files = opening.pop_all()

    def write(self, tile: MapTile) -> None:
        """Write a tile to each raster."""
        for name, values in zip(_RASTERS, (tile.grades, tile.index, tile.clusters), strict=True):
            if name in self._writers and values is not None:
                self._writers[name].write(tile.window, values)

    def style(self, model: LandslideModel, review: ClusterReview) -> None:
        """Give each raster its legend."""
        self._writers["OUTPUT"].set_classes(grade_legend(model.grades))
        if not model.surveyed_grades:
            highest = min(max(np.nanmax(review.indices), 2 * model.breaks[-1]), 1)
            self._stops = np.unique([0, *model.breaks, highest]).tolist()
        if "CLUSTERS" in self._writers:
            shades = colours(ORDERED, model.cluster_count)
            ranks = np.argsort(np.argsort(review.indices))
            self._writers["CLUSTERS"].set_classes(
                [
                    LegendEntry(n, f"Cluster {n}: {model.grades[level].label}", shades[rank])
                    for n, (level, rank) in enumerate(zip(review.levels, ranks, strict=True), 1)
                ]
            )

    def __enter__(self) -> "MapWriter":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self._files.__exit__(kind, error, trace)
        if kind is None and "INDEX" in self._writers:
            save_ramp_style(self._outputs.path("INDEX"), self._stops)


def cluster_table(result: StudyResult) -> Table:
    """A row per cluster: its grade, the evidence for it, and what the ground there is like."""
    model, review = result.model, result.review
    codes = [model.grades[level].code for level in review.levels]
    columns = [
        Column("cluster", int, range(1, model.cluster_count + 1), "Cluster"),
        Column("grade", int, codes, "Grade"),
        Column("review", int, [int(doubt is not None) for doubt in review.doubts], "Needs review"),
        Column("reason", str, [doubt and doubt.value for doubt in review.doubts], "Why"),
        Column("area_km2", float, (result.summary.cluster_areas / 1e6).tolist(), "Area (km²)"),
        Column("mean_index", float, review.indices.tolist(), "Mean index"),
        Column("landslides", int, review.landslides.tolist(), "Inventory features"),
    ]
    if model.surveyed_grades:
        columns += [
            Column(f"cells_{grade.code}", float, votes.tolist(), f"Cells surveyed {grade.label}")
            for grade, votes in zip(model.grades, review.votes.T, strict=True)
        ]
    else:
        density = ratio(review.votes[:, 1], review.votes.sum(axis=1))
        columns.append(Column("density", float, density.tolist(), "Landslide share of the area"))
    for factor, typical in zip(model.factors, review.typical.T, strict=True):
        if factor.role is Role.CATEGORY:
            classes = [factor.class_labels[int(place)] for place in typical]
            columns.append(Column(factor.name, str, classes, factor.label))
        else:
            columns.append(Column(factor.name, float, typical.tolist(), factor.label))
    return Table(columns)
