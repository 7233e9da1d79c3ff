"""Writing vector layers and plain tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import shapely
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsFeatureSink,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProcessingContext,
    QgsProcessingUtils,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QMetaType

from ...algorithms.arrays import Geometries

_TYPES = {int: QMetaType.Type.LongLong, float: QMetaType.Type.Double, str: QMetaType.Type.QString}
_SHAPES = (Qgis.WkbType.Point, Qgis.WkbType.MultiLineString, Qgis.WkbType.MultiPolygon)
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Column:
    """A field and its values, as plain Python objects. ``None`` and NaN are written as NULL."""

    name: str
    kind: type
    values: Sequence[Any]
    title: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """Columns, with geometries of one dimension or without any, and how to style the layer."""

    columns: Sequence[Column]
    geometries: Geometries | None = None
    crs: QgsCoordinateReferenceSystem = field(default_factory=QgsCoordinateReferenceSystem)
    style: Callable[[QgsVectorLayer], None] | None = None

    @property
    def shape(self) -> Any:
        """The layer's geometry type."""
        if self.geometries is None:
            return Qgis.WkbType.NoGeometry
        return _SHAPES[shapely.get_dimensions(self.geometries).max(initial=0)]

    def fields(self) -> QgsFields:
        """The columns as QGIS fields."""
        fields = QgsFields()
        for column in self.columns:
            fields.append(QgsField(column.name, _TYPES[column.kind]))
        return fields

    def features(self, for_spreadsheet: bool = False) -> Iterator[QgsFeature]:
        """The rows. For a spreadsheet, text that it would run as a formula is quoted."""
        fields = self.fields()
        shapes = None if self.geometries is None else shapely.to_wkb(self.geometries)
        for number, row in enumerate(zip(*(c.values for c in self.columns), strict=True)):
            values = [None if value != value else value for value in row]
            feature = QgsFeature(fields)
            feature.setAttributes([_inert(v) for v in values] if for_spreadsheet else values)
            if shapes is not None and shapes[number] is not None:
                geometry = QgsGeometry()
                geometry.fromWkb(shapes[number])
                if self.shape != Qgis.WkbType.Point:
                    geometry.convertToMultiType()
                feature.setGeometry(geometry)
            yield feature


def with_free_names(columns: Sequence[Column]) -> list[Column]:
    """Rename columns so that each name fits a shapefile (ten bytes) and is used once."""
    taken, renamed = {"fid", "geom"}, []
    for column in columns:
        stem = re.sub(r"\W+", "_", column.name).strip("_") or "field"
        for ending in chain([""], (f"_{number}" for number in count(2))):
            name = stem.encode()[: 10 - len(ending)].decode(errors="ignore") + ending
            if name.casefold() not in taken:
                break
        taken.add(name.casefold())
        renamed.append(replace(column, name=name))
    return renamed


def write_table(table: Table, path: Path, layer: str = "") -> None:
    """Write a new file, in the format that its ending names."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = QgsVectorFileWriter.driverForExtension(path.suffix)
    options.layerName, options.fileEncoding = layer or path.stem, "UTF-8"
    is_csv = options.driverName == "CSV"
    options.layerOptions = ["WRITE_BOM=YES"] if is_csv else []  # or Excel misreads Chinese
    writer = QgsVectorFileWriter.create(
        str(path), table.fields(), table.shape, table.crs, QgsCoordinateTransformContext(), options
    )
    if writer.hasError() != QgsVectorFileWriter.WriterError.NoError:
        raise OSError(writer.errorMessage())
    _add_features(table, writer, is_csv)
    del writer  # closes the file
    if options.driverName in ("GPKG", "ESRI Shapefile"):
        save_style(table, str(path))


def fill_sink(table: Table, uri: str, context: QgsProcessingContext) -> str:
    """Write to a memory or database layer, and return what identifies it."""
    sink, identifier = QgsProcessingUtils.createFeatureSink(
        uri, context, table.fields(), table.shape, table.crs
    )
    _add_features(table, sink)
    del sink
    _apply_style(table, QgsProcessingUtils.mapLayerFromString(identifier, context))
    return str(identifier)


def save_style(table: Table, uri: str) -> None:
    """Store the table's style as the default of the layer that it was written to."""
    layer = QgsVectorLayer(uri, "", "ogr")
    if not layer.isValid() or layer.featureCount() != len(table.columns[0].values):
        raise OSError(f'"{Path(uri).name}" came out incomplete')
    if table.style is None and not any(column.title for column in table.columns):
        return
    _apply_style(table, layer)
    if layer.storageType() == "GPKG":
        layer.saveStyleToDatabaseV2("Geohazard", "", True, "")
    else:
        layer.saveNamedStyle(layer.styleURI())


def _apply_style(table: Table, layer: QgsVectorLayer) -> None:
    for column in table.columns:
        layer.setFieldAlias(layer.fields().indexOf(column.name), column.title)
    if table.style is not None:
        table.style(layer)


def _add_features(table: Table, sink: QgsFeatureSink, for_spreadsheet: bool = False) -> None:
    features = list(table.features(for_spreadsheet))
    if not sink.addFeatures(features, QgsFeatureSink.Flag.FastInsert) or not sink.flushBuffer():
        raise OSError(sink.lastError())


def _inert(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return value if value[1:].replace(".", "", 1).isdecimal() else "'" + value
    return value
