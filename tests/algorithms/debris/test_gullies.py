import numpy as np
import pytest

from geohazard.algorithms.debris.gullies import GullySurvey
from geohazard.algorithms.debris.synthetic import synthetic_valleys
from geohazard.algorithms.errors import InputError
from geohazard.algorithms.grid import Grid, array_reader
from support.files import read_raster
from support.gullies import DEBRIS, columns, valley
from support.places import needs_real_data

CHANNEL = 33


def survey(heights, **settings):
    return GullySurvey(array_reader(heights), Grid(heights.shape, (30.0, 30.0)), **settings)


def centres(*cells):
    return (np.array(cells)[:, ::-1] + 0.5) * (30, -30)


def test_the_indicators_of_a_straight_valley_follow_from_its_geometry():
    heights = valley()
    gullies = survey(heights, channel_km2=0.05).at_outlets(centres((30, CHANNEL)))
    found = {name: values[0] for name, values in gullies.indicators.items()}
    # Each side drains straight to the channel: 28 rows of 61 cells.
    area = 28 * 61 * 900
    relief = heights[3, 3] - heights[30, CHANNEL]
    assert gullies.flags.texts() == [None]
    assert found["area_km2"] == pytest.approx(area / 1e6)
    assert gullies.catchments[0].area == pytest.approx(area)
    assert found["relief_m"] == relief
    assert found["melton"] == pytest.approx(relief / area**0.5)
    length = 30 * (30 + 27)
    assert found["length_km"] == pytest.approx(length / 1000, rel=1e-5)
    assert gullies.channels[0].length == pytest.approx(length)
    assert found["gradient"] == pytest.approx(relief / length, rel=1e-5)
    assert found["density"] == pytest.approx(27 * 30 / area * 1000)
    assert found["basin_km"] == pytest.approx(np.hypot(30.5, 27.5) * 0.03)
    assert found["slope_deg"] == pytest.approx(np.degrees(np.arctan(np.hypot(0.5, 0.1))), abs=1.5)


def test_outlets_off_the_channel_or_half_a_metre_apart_get_the_valley():
    points = centres((30, CHANNEL), (30, CHANNEL + 1), (30, CHANNEL - 1), (30, CHANNEL - 1))
    points[3, 0] += 0.5
    gullies = survey(valley()).at_outlets(points)
    assert gullies.indicators["area_km2"] == pytest.approx([28 * 61 * 900 / 1e6] * 4)
    assert gullies.snap_metres == pytest.approx([0, 30, 30, 29.5])
    assert set(gullies.flags.texts()) == {"same outlet cell as another gully"}


def test_a_dam_does_not_cut_a_catchment_and_nested_ones_are_whole():
    heights = valley()
    heights[20, CHANNEL - 3 : CHANNEL + 4] += 25
    gullies = survey(heights).at_outlets(centres((35, CHANNEL), (8, CHANNEL)))
    assert gullies.indicators["area_km2"] == pytest.approx(np.array([33, 6]) * 61 * 900 / 1e6)
    assert gullies.catchments[0].contains(gullies.catchments[1])
    assert gullies.inside.tolist() == [-1, 0]


@pytest.mark.parametrize("fault", ["edge", "void", "plateau"])
def test_a_catchment_that_may_go_on_beyond_the_dem_gets_no_indicators(fault):
    heights = valley()
    if fault == "edge":
        heights[:3] = np.nan
    elif fault == "void":
        heights[15, 20] = np.nan
    else:  # only the middle of the plateau borders on the valley, so no edge cell drains into it
        heights = np.pad(heights, ((20, 0), (0, 0)), constant_values=10)
        heights[:23, 20:45] = 1500
    outlet = centres((len(heights) - 10, CHANNEL))
    gullies = survey(heights).at_outlets(outlet, rasters=[("z", array_reader(heights))])
    assert gullies.flags.texts() == ["cut by the DEM's edge or a void"]
    assert np.isnan([*gullies.indicators.values(), *gullies.means]).all()
    assert gullies.catchments[0].area > 1e6


def test_outlets_that_cannot_be_used_keep_their_rows():
    points = np.vstack([centres((30, CHANNEL), (30, 8), (500, 3)), [np.nan, np.nan]])
    gullies = survey(valley()).at_outlets(points)
    assert gullies.flags.texts()[1:] == [
        "no channel within the snap distance",
        "outside the DEM",
        "no single outlet point",
    ]
    assert np.isnan(gullies.indicators["area_km2"]).tolist() == [False, True, True, True]
    with pytest.raises(InputError, match="SNAP_DISTANCE"):
        survey(valley()).at_outlets(points[1:])
    assert survey(valley()).at_outlets(points[1:2], 0).flags.texts() == ["outlet not on a channel"]


def test_raster_means_need_nine_tenths_of_the_catchment():
    rows = np.indices(valley().shape)[0].astype(float)
    rasters = [
        (f"from {first}", array_reader(np.where(rows >= first, rows, np.nan)))
        for first in (0, 4, 9)
    ]
    gullies = survey(valley()).at_outlets(centres((30, CHANNEL)), rasters=rasters)
    assert np.ravel(gullies.means) == pytest.approx([16.5, 17, np.nan], nan_ok=True)
    assert gullies.flags.texts() == ['voids in "from 4"; voids in "from 9"']


def test_tributaries_are_found_and_a_snap_at_their_mouth_is_ambiguous():
    surveyed = survey(synthetic_valleys(Grid((120, 160), (30.0, 30.0))))
    found = surveyed.tributaries(0.2, 2, stream_km2=2)
    whole = ~np.isnan(areas := found.indicators["area_km2"])
    assert whole.sum() >= 5
    assert ((areas[whole] >= 0.2) & (areas[whole] <= 2)).all()
    assert (found.inside == -1).all()
    mouths = np.array([line.coords[-1] for line in found.channels[whole]]) + np.array([3, 4])
    again = surveyed.at_outlets(mouths)
    assert again.indicators["area_km2"] == pytest.approx(areas[whole])
    assert np.mean(again.rival_km2 > 2) > 0.5
    assert {text for text in again.flags.texts() if text} == {"ambiguous snap"}
    known = surveyed.at_outlets(mouths + np.array([35, -30]), known_km2=areas[whole])
    assert known.indicators["area_km2"] == pytest.approx(areas[whole], rel=0.15)
    with pytest.raises(InputError, match="has 0 tributaries"):
        surveyed.tributaries(500, 600)


@needs_real_data
def test_areas_agree_with_those_of_the_usgs():
    from osgeo import gdal

    path = DEBRIS / "bigtujunga_dem.tif"
    heights, corner = read_raster(path), gdal.Open(str(path)).GetGeoTransform()[::3]
    outlets = columns("bigtujunga_outlets", "x", "y", "usgs_area_km2")
    areas = survey(heights).at_outlets(outlets[:, :2] - corner).indicators["area_km2"]
    assert np.median(np.nan_to_num(np.abs(areas / outlets[:, 2] - 1), nan=9)) <= 0.09


def test_a_whole_tributary_of_a_river_that_enters_the_dem_is_found_and_flagged():
    # The valley ends in a river that runs east, in from beyond the DEM.
    south, east = np.indices((6, valley().shape[1]))
    river = 600 + 20 * np.abs(south - 1) - 0.5 * east
    gullies = survey(np.vstack([valley(), river]).astype(np.float32)).tributaries(1, 5, 100)
    assert gullies.flags.texts() == ["joins a stream of unknown size, which the DEM cuts"]
    assert gullies.indicators["area_km2"] == pytest.approx(40 * 61 * 900 / 1e6, rel=0.03)
