"""Writing styled GeoTIFFs, tile by tile."""

from collections.abc import Sequence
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
    """A tiled, compressed GeoTIFF. Voids are 0 in whole numbers, and given as NaN in floats."""

    def __init__(self, path: Path, frame: Frame, dtype: DTypeLike, title: str) -> None:
        self._path, self._floating = path, np.dtype(dtype).kind == "f"
        self._classes: Sequence[LegendEntry] = ()
        options = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER"]
        options += ["PREDICTOR=3"] * self._floating
        kind = gdal_array.NumericTypeCodeToGDALTypeCode(np.dtype(dtype))
        with gdal_errors():
            driver = gdal.GetDriverByName("GTiff")
            self._dataset = driver.Create(str(path), *frame.grid.shape[::-1], 1, kind, options)
            self._dataset.SetGeoTransform(frame.geotransform)
            self._dataset.SetProjection(frame.wkt)
            self._band = self._dataset.GetRasterBand(1)
            self._band.SetNoDataValue(_FLOAT_NODATA if self._floating else 0)
            self._band.SetDescription(title)

    def write(self, window: Window, values: NDArray[Any]) -> None:
        """Write one tile through to the file."""
        if self._floating:
            values = np.where(np.isnan(values), np.float32(_FLOAT_NODATA), values)
        with gdal_errors():
            self._band.WriteArray(values, window.left, window.top)
            self._band.FlushCache()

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
            self._band.SetDefaultRAT(table)

    def __enter__(self) -> "RasterWriter":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with gdal_errors():
            self._dataset.Close()
        if kind is None and self._classes:
            save_class_style(self._path, self._classes)
