import numpy as np
import pytest
import shapely
from qgis.core import QgsProcessingException

from support.files import read_raster
from support.layers import run_tool

CELLS = np.random.default_rng(0).choice(150 * 200, 80, replace=False)


def interpolate(files, low, high, cells=CELLS, **changes):
    (files.folder / "gauges.gpkg").unlink(missing_ok=True)
    places = files.area.grid.origin + files.area.grid.positions(cells[: len(low)]) * (1, -1)
    gauges = files.vector("gauges", shapely.points(places), low=list(low), high=list(high))
    settings = {"INPUT": gauges, "MIN_FIELD": "low", "MAX_FIELD": "high", "TEMPLATE": files.dem}
    settings |= {name: files.out(f"{name}.tif") for name in ("RAIN_MIN", "RAIN_MAX")}
    results = run_tool("rainfallinterval", **settings | changes)
    return read_raster(results["RAIN_MIN"]), read_raster(results["RAIN_MAX"]), results


def test_gauges_recover_the_field_about_as_well_as_stated(files):
    truth = files.area.rain_min, files.area.rain_max
    *rasters, results = interpolate(files, *(field.ravel()[CELLS].tolist() for field in truth))
    for raster, field, name in zip(rasters, truth, ("RMS_MIN", "RMS_MAX"), strict=True):
        error = np.sqrt(np.mean((raster - field) ** 2))
        assert error < 0.25 * field.std()
        assert 0.4 < results[name] / error < 2.5


def test_a_plain_table_gives_what_points_give(files):
    low, high = (
        field.ravel()[CELLS].tolist() for field in (files.area.rain_min, files.area.rain_max)
    )
    places = files.area.grid.origin + files.area.grid.positions(CELLS) * (1, -1)
    rows = (
        ";".join(map(str, row)).replace(".", ",") for row in zip(*places.T, low, high, strict=True)
    )
    (table := files.folder / "table.csv").write_text("\n".join(["east;north;low;high", *rows]))
    expected = interpolate(files, low, high)[1]
    placed = {"INPUT": str(table), "X_FIELD": "east", "Y_FIELD": "north", "TABLE_CRS": "EPSG:32633"}
    assert interpolate(files, low, high, **placed)[1] == pytest.approx(expected)


def test_bounds_never_cross_or_fall_below_zero(files):
    low = np.where(CELLS % 200 > 100, 90.0, 0.0)
    high = low + np.where(CELLS > 15_000, 60, 0)
    lower, upper, _ = interpolate(files, [None, *low[1:].tolist()], high.tolist())
    assert (lower >= 0).all()
    assert (upper >= lower).all()


def test_repeated_rows_change_nothing_and_a_trend_is_not_carried_far(files):
    cells = np.array([14_890, 14_910, 15_105, 13_100, 16_695, 17_108])
    low = (cells % 200 * 3.0 - 200 + cells % 7).tolist()
    lower, _, once = interpolate(files, low, low, cells)
    thrice = interpolate(files, low * 3, low * 3, np.tile(cells, 3))[2]
    assert thrice["RMS_MIN"] == pytest.approx(once["RMS_MIN"])
    assert np.ptp(lower) <= 1.501 * np.ptp(low)


def test_equal_gauges_give_a_flat_interval(files):
    lower, upper, _ = interpolate(files, [40.0] * 3, [40.0] * 3)
    assert np.array([lower, upper]) == pytest.approx(40)


@pytest.mark.parametrize(
    ("low", "high", "message"),
    [
        ([1, 9, 1], [5, 5, 5], "row 2 .* above its high"),
        ([1, 1, -999], [5, 5, 5], "row 3 .* negative"),
        ([1, 1], [5, 5], "Only 2 gauges"),
    ],
)
def test_bad_gauges(files, low, high, message):
    with pytest.raises(QgsProcessingException, match=message):
        interpolate(files, low, high)


def test_a_stray_gauge_is_named(files):
    with pytest.raises(QgsProcessingException, match="row 5 lies"):
        interpolate(files, [1.0] * 5, [2.0] * 5, np.append(CELLS[:4], 4_000_000))
