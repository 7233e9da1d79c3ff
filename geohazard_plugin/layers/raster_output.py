"""Writing styled GeoTIFFs, tile by tile."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from osgeo import gdal, gdal_array

from ...algorithms.grid import Window
from .frame import Frame
from .gdal_session import gdal_errors
from .styles import LegendEntry, save_class_style

_FLOAT_NODATA = -9999.0


class RasterWriter:
    """A tiled, compressed GeoTIFF, with a band for each title.

    Voids are given as NaN in floats. In whole numbers they are ``nodata``, by default 0.
    """

    def __init__(
        self,
        path: Path,
        frame: Frame,
        dtype: DTypeLike,
        title: str | Sequence[str],
        nodata: int | None = None,
    ) -> None:
        self._path, self._floating = path, np.dtype(dtype).kind == "f"
        self._classes: Sequence[LegendEntry] = ()
        titles = [title] if isinstance(title, str) else title
        options = [
            "TILED=YES",
            "COMPRESS=DEFLATE",
            "ZLEVEL=1",
            "BIGTIFF=IF_SAFER",
            "INTERLEAVE=BAND",
        ]
        options += ["PREDICTOR=3"] * self._floating + ["NUM_THREADS=ALL_CPUS"] * (len(titles) > 1)
        kind = gdal_array.NumericTypeCodeToGDALTypeCode(np.dtype(dtype))
        with gdal_errors():
            driver, size = gdal.GetDriverByName("GTiff"), frame.grid.shape[::-1]
            self._dataset = driver.Create(str(path), *size, len(titles), kind, options)
            self._dataset.SetGeoTransform(frame.geotransform)
            self._dataset.SetProjection(frame.wkt)
            self._bands = [self._dataset.GetRasterBand(n + 1) for n in range(len(titles))]
            for band, description in zip(self._bands, titles, strict=True):
                band.SetNoDataValue(_FLOAT_NODATA if self._floating else nodata or 0)
                band.SetDescription(description)

    def write(self, window: Window, values: NDArray[Any]) -> None:
        """Write one tile, of every band, through to the file."""
        if self._floating:
            values = np.where(np.isnan(values), np.float32(_FLOAT_NODATA), values)
        with gdal_errors():
            for band, cells in zip(self._bands, values.reshape(-1, *window.shape), strict=True):
                band.WriteArray(cells, window.left, window.top)
                band.FlushCache()

    def set_tags(self, tags: Mapping[str, str], unit: str) -> None:
        """Store metadata, and the values' unit, in the file."""
        with gdal_errors():
            for name, text in tags.items():
                self._dataset.SetMetadataItem(name, text)
            self._bands[0].SetUnitType(unit)

    def set_classes(self, classes: Sequence[LegendEntry]) -> None:
        """Name and colour the values: in an attribute table for any GIS, and in a QGIS style."""
        self._classes, table = classes, gdal.RasterAttributeTable()
        table.CreateColumn("value", gdal.GFT_Integer, gdal.GFU_MinMax)
        table.CreateColumn("name", gdal.GFT_String, gdal.GFU_Name)
        for name, usage in {
            "red": gdal.GFU_Red,
            "green": gdal.GFU_Green,
            "blue": gdal.GFU_Blue,
        }.items():
            table.CreateColumn(name, gdal.GFT_Integer, usage)
        for row, entry in enumerate(classes):
            for column, value in enumerate((int(entry.value), entry.label, *entry.colour)):
                table.SetValueAsString(row, column, str(value))
        with gdal_errors():
            self._bands[0].SetDefaultRAT(table)

    def __enter__(self) -> "RasterWriter":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with gdal_errors():
            self._dataset.Close()
        if kind is None and self._classes:
            save_class_style(self._path, self._classes)
