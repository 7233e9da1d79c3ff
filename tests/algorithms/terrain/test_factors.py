import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from osgeo import gdal
from scipy import ndimage

from geohazard.algorithms.grid import Grid, Window, array_reader
from geohazard.algorithms.terrain import windows
from geohazard.algorithms.terrain.factors import TERRAIN_FACTORS, terrain_factors
from support.files import write_raster


def factors_of(dem, grid, window=None):
    values = terrain_factors(array_reader(dem), grid, window or grid.extent)
    return dict(zip((factor.name for factor in TERRAIN_FACTORS), values, strict=True))


@given(st.integers(0, 12), st.integers(0, 12), st.sampled_from([0, 0.3, 0.97]))
def test_windows_agree_with_brute_force(rows, columns, void_share):
    rng = np.random.default_rng(rows)
    values = rng.normal(size=(28, 30)).astype(np.float32)
    values[rng.random(values.shape) < void_share] = np.nan
    every = sliding_window_view(values, (2 * rows + 1, 2 * columns + 1))
    for ours, brute in (
        (windows.window_mean, np.nanmean),
        (windows.window_minimum, np.nanmin),
        (windows.window_maximum, np.nanmax),
    ):
        with warnings.catch_warnings(action="ignore"):
            expected = brute(every, axis=(2, 3))
        np.testing.assert_allclose(ours(values, (rows, columns)), expected, atol=1e-5)


def test_wide_windows_agree_with_scipy(area):
    factors, inner = factors_of(area.dem, area.grid), np.s_[42:-42, 42:-42]
    for width in (9, 27, 81):
        position = area.dem - ndimage.uniform_filter(area.dem, width)
        np.testing.assert_allclose(factors[f"tpi_{width}"][inner], position[inner], atol=2e-3)
        slope = ndimage.uniform_filter(factors["slope"], width)
        np.testing.assert_allclose(factors[f"slope_{width}"][inner], slope[inner], atol=1e-3)


@pytest.mark.parametrize("shear", [0, 7])
def test_a_plane_keeps_its_slope_at_edges_and_voids_on_any_cell_shape(shear):
    grid = Grid((40, 50), (1.0, 1.0), ground=np.reshape([10.0, 20, shear], (3, 1, 1)))
    rows, columns = np.indices(grid.shape)
    dem = 0.3 * (10 * columns + shear * rows) - 0.4 * (-20 * rows)
    dem[10:15, 20:24] = np.nan
    factors, valid = factors_of(dem, grid), ~np.isnan(dem)
    expected = {"slope": np.degrees(np.arctan(0.5)), "northness": 0.8, "eastness": -0.6}
    expected |= {"slope_81": expected["slope"], "curvature": 0, "plan_curv": 0, "prof_curv": 0}
    for name, value in expected.items():
        assert factors[name][valid] == pytest.approx(value, abs=1e-3), name


def test_curvatures_of_a_ridge_are_their_closed_forms():
    grid = Grid((21, 21), (10.0, 10.0))
    south, east = (np.indices(grid.shape) - 10) * 10.0
    factors = factors_of(0.5 * south - 0.002 * east**2 + 0.0005 * south**2, grid)
    assert factors["plan_curv"][10, 10] == pytest.approx(0.4, abs=1e-4)
    assert factors["prof_curv"][10, 10] == pytest.approx(-0.1, abs=1e-4)
    assert factors["curvature"][10, 10] == pytest.approx(0.3, abs=1e-4)


def test_slope_agrees_with_gdaldem(area, tmp_path):
    path = write_raster(tmp_path / "dem.tif", area.dem, (0, 40, 0, 0, 0, -40), "EPSG:32633")
    peer = gdal.DEMProcessing("", path, "slope", format="MEM").ReadAsArray()
    slope = factors_of(area.dem, area.grid)["slope"]
    np.testing.assert_allclose(slope[1:-1, 1:-1], peer[1:-1, 1:-1], atol=1e-3)


def test_a_window_has_exactly_the_values_of_the_whole_grid(area):
    dem = area.dem.copy()
    dem[5:30, 150:] = np.nan
    whole, part = factors_of(dem, area.grid), factors_of(dem, area.grid, Window(70, 45, 33, 57))
    for name, values in part.items():
        assert (values == whole[name][70:103, 45:102]).all(), name
