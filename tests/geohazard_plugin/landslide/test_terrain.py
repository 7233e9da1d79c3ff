import numpy as np
import pytest
from osgeo import gdal

from geohazard.algorithms.terrain.bands import BANDS
from support.files import read_raster
from support.layers import run_tool


def derive(files, dem, **settings):
    path = run_tool("terrainfactors", DEM=dem, OUTPUT=files.out("terrain.tif"), **settings)[
        "OUTPUT"
    ]
    with gdal.Open(path) as dataset:
        names = [dataset.GetRasterBand(n + 1).GetDescription() for n in range(dataset.RasterCount)]
    return {name: read_raster(path, band) for band, name in enumerate(names, 1)}


@pytest.mark.parametrize("bands", [None, [1, 17]])
def test_slope_and_aspect_agree_with_gdaldem(files, bands):
    ours = derive(files, files.dem, BANDS=bands)
    for name in ("slope", "aspect"):
        peer = gdal.DEMProcessing("", files.dem, name, format="MEM").ReadAsArray()
        assert np.abs((ours[name] - peer + 180) % 360 - 180)[1:-1, 1:-1].max() < 0.05


def test_a_plane_in_degrees(files):
    rows, columns = np.indices((30, 30))
    east, south = columns * 1e-4 * 55_800, rows * 1e-4 * 111_412  # metres per degree at 60° north
    dem = files.raster(
        "plane", 0.3 * east + 0.3 * south, "EPSG:4326", (10, 1e-4, 0, 60.0015, 0, -1e-4)
    )
    ours = derive(files, dem)
    assert ours["slope"] == pytest.approx(np.degrees(np.arctan(0.3 * 2**0.5)), abs=0.01)
    assert ours["aspect"] == pytest.approx(315, abs=0.01)


def test_the_bands_as_factors_give_the_map_that_the_dem_gives(files, qgis_app):
    dem = np.where(files.area.land_cover == 4, np.nan, np.maximum(files.area.dem, 700))
    dem = files.raster("lakes", dem)
    tool = qgis_app.processingRegistry().algorithmById("geohazard:terrainfactors")
    assert tuple(tool.parameterDefinition("BANDS").options()) == BANDS
    assert np.nanmin(derive(files, dem)["aspect"]) == -1
    derive(files, dem, BANDS=list(range(17)))
    from_bands = files.index(DEM=None, FACTORS=[files.out("terrain.tif")])
    np.testing.assert_array_equal(from_bands, files.index(DEM=dem))
