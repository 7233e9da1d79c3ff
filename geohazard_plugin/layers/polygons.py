"""Rasters of classes to polygons."""

import numpy as np
import shapely
from osgeo import gdal, gdal_array, ogr

from ...algorithms.arrays import Geometries, Integers
from ...algorithms.progress import Progress
from .frame import Frame
from .gdal_session import gdal_errors


def polygonise(values: Integers, frame: Frame, progress: Progress) -> tuple[Geometries, list[int]]:
    """A polygon for each patch of cells that join by their sides, and its value. 0 is a void."""
    with gdal_errors(), gdal.GetDriverByName("GPKG").Create(":memory:", 0, 0, 0, 0) as store:
        raster = gdal_array.OpenArray(values)
        raster.SetGeoTransform(frame.geotransform)
        band, layer = (
            raster.GetRasterBand(1),
            store.CreateLayer("patches", None, options=["SPATIAL_INDEX=NO"]),
        )
        layer.CreateField(ogr.FieldDefn("value", ogr.OFTInteger))
        layer.StartTransaction()
        try:
            gdal.Polygonize(band, band, layer, 0, callback=lambda *_: not progress.cancelled())
        finally:
            progress(0.8)
        layer.CommitTransaction()
        patches = [(bytes(f.GetGeometryRef().ExportToWkb()), f.GetField(0)) for f in layer]
    shapes = np.array([shape for shape, _ in patches], object)
    return shapely.from_wkb(shapes), [value for _, value in patches]
