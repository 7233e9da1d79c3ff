"""Vector layers to shapely geometries and plain values."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import shapely
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingFeatureSource,
    QgsRectangle,
    QgsVariantUtils,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ...algorithms.arrays import Geometries
from ...algorithms.errors import InputError
from ...algorithms.progress import SILENT, Progress

_KINDS = {
    Qgis.GeometryType.Point: "points",
    Qgis.GeometryType.Line: "lines",
    Qgis.GeometryType.Polygon: "polygons",
    Qgis.GeometryType.Null: "no geometry",
}


class VectorInput:
    """A feature source, read through QGIS so that selections, filters and edits count."""

    def __init__(
        self,
        source: QgsProcessingFeatureSource | QgsVectorLayer,
        context: QgsProcessingContext,
        note: Callable[[str], None],
    ) -> None:
        self._owner = source  # a Processing source only borrows the layer
        if isinstance(source, QgsVectorLayer):
            source = QgsProcessingFeatureSource(source, context)
        self._source, self._context, self._note = source, context, note

    def name(self) -> str:
        """The layer's name."""
        return str(self._source.sourceName())

    def crs(self) -> QgsCoordinateReferenceSystem:
        """The layer's CRS, which may be invalid."""
        return self._source.sourceCrs()

    def extent(self) -> QgsRectangle:
        """The layer's extent in its own CRS."""
        return self._source.sourceExtent()

    def require(self, parameter: str, *kinds: str) -> "VectorInput":
        """Refuse any geometry but "points", "lines" or "polygons", as listed."""
        kind = _KINDS.get(QgsWkbTypes.geometryType(self._source.wkbType()))
        if kind is not None and kind not in kinds:
            raise InputError(
                f'{parameter} needs {" or ".join(kinds)}, but "{self.name()}" has {kind}.'
            )
        return self

    def field_indices(self, names: Sequence[str]) -> list[int]:
        """The places of these fields; an error lists those that exist."""
        fields = self._source.fields()
        for name in names:
            if fields.lookupField(name) < 0:
                raise InputError(
                    f'"{self.name()}" has no field "{name}". '
                    f"Its fields are: {', '.join(fields.names()) or 'none'}."
                )
        return [fields.lookupField(name) for name in names]

    def read(
        self,
        crs: QgsCoordinateReferenceSystem,
        fields: Sequence[str] = (),
        progress: Progress = SILENT,
    ) -> tuple[Geometries, list[list[Any]]]:
        """Valid 2-D geometries in ``crs`` (``None`` where there is none), and a list per field."""
        indices = self.field_indices(fields)
        request = QgsFeatureRequest().setSubsetOfAttributes(indices)
        if crs.isValid() and self.crs().isValid() and crs != self.crs():
            request.setDestinationCrs(crs, self._context.transformContext())
        shapes, rows, total = [], [], max(self._source.featureCount(), 1)
        unchecked = Qgis.ProcessingFeatureSourceFlag.SkipGeometryValidityChecks
        kind = self._source.wkbType()
        plain = not (QgsWkbTypes.isCurvedType(kind) or QgsWkbTypes.hasM(kind))
        plain &= QgsWkbTypes.geometryType(kind) in _KINDS
        for number, feature in enumerate(self._source.getFeatures(request, unchecked)):
            if number % 2000 == 0:
                progress(min(number / total, 1))
            geometry = feature.geometry()
            if not plain and not geometry.isNull():
                geometry.convertToStraightSegment()
                geometry.get().dropMValue()
            shapes.append(geometry.asWkb().data() or None)
            if indices:
                rows.append(feature.attributes())
        columns = [[_plain(row[index]) for row in rows] for index in indices]
        return self._repaired(shapely.from_wkb(np.array(shapes, object), on_invalid="fix")), columns

    def _repaired(self, geometries: Geometries) -> Geometries:
        geometries = shapely.force_2d(geometries)
        geometries[~np.isfinite(shapely.bounds(geometries)).all(axis=1)] = None
        missing = shapely.is_missing(geometries)
        invalid = ~shapely.is_valid(geometries) & ~missing
        geometries[invalid] = shapely.make_valid(geometries[invalid])
        if invalid.any():
            self._note(f'"{self.name()}": invalid geometries repaired: {invalid.sum():,}.')
        if missing.any():
            self._note(f'"{self.name()}": features without a usable geometry: {missing.sum():,}.')
        return geometries


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value
    if QgsVariantUtils.isNull(value):
        return None
    return value.toString("yyyy-MM-dd") if hasattr(value, "toString") else value
