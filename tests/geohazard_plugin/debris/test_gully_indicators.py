import numpy as np
import pytest
import shapely
from osgeo import osr
from qgis.core import QgsProcessingException, QgsVectorLayer

from support.files import read_vector, spatial_reference, write_raster, write_vector
from support.gullies import valley
from support.layers import CRS, run_tool

TRANSFORM = (500_000, 30, 0, 5_000_000, 0, -30)
OUTLET = (500_000 + 33.5 * 30, 5_000_000 - 30.5 * 30)
AREA = 28 * 61 * 900 / 1e6


def measure(folder, heights, points, transform=TRANSFORM, crs=CRS, nodata=None, **parameters):
    dem = write_raster(folder / "dem.tif", heights, transform, crs, nodata)
    if not isinstance(points, str):
        points = write_vector(folder / "outlets.gpkg", shapely.points(points), crs)
    output = str(folder / "gullies.gpkg")
    return read_vector(
        run_tool("gullyindicators", DEM=dem, OUTLETS=points, OUTPUT=output, **parameters)["OUTPUT"]
    )


def test_outlets_in_another_crs_keep_their_rows_and_attributes(tmp_path):
    to_degrees = osr.CoordinateTransformation(*map(spatial_reference, (CRS, "EPSG:4326")))
    points = [shapely.Point(to_degrees.TransformPoint(*OUTLET)[:2]), None, shapely.Point(3, 3)]
    own = {"名称": ["甲", "乙", "丙"], "melton": ["mine"] * 3}
    outlets = write_vector(tmp_path / "沟口.gpkg", points, "EPSG:4326", **own)
    coarse = (499_000, 500, 0, 5_001_000, 0, -500)
    rain = write_raster(tmp_path / "rain.tif", np.full((9, 9), 70.0), coarse, CRS)
    channels = str(tmp_path / "channels.shp")
    shapes, rows = measure(tmp_path, valley(), outlets, RASTERS=[rain], CHANNELS=channels)
    assert [(row["名称"], row["melton"]) for row in rows] == [(name, "mine") for name in "甲乙丙"]
    assert [row["area_km2"] for row in rows] == [pytest.approx(AREA), None, None]
    assert rows[0]["rain"] == pytest.approx(70)
    assert rows[2]["flag"] == "outside the DEM"
    assert shapes[0].area == pytest.approx(AREA * 1e6)
    assert read_vector(channels)[0][0].coords[-1] == pytest.approx(OUTLET)
    layer = QgsVectorLayer(str(tmp_path / "gullies.gpkg"))
    assert layer.renderer().classAttribute() == "status"
    with pytest.raises(QgsProcessingException, match="could both be MELTON_FIELD"):
        run_tool("debrisflowscreen", INPUT=layer, OUTPUT="memory:")


def test_voids_as_32767_or_nan_give_the_same_catchments(tmp_path):
    heights = valley().round()
    heights[34, 20] = np.nan
    points, results = [OUTLET, (OUTLET[0], OUTLET[1] - 240)], []
    for number, values in enumerate((heights, np.nan_to_num(heights, nan=32767).astype(np.int16))):
        (folder := tmp_path / str(number)).mkdir()
        results.append(measure(folder, values, points))
    assert shapely.equals(results[0][0], results[1][0]).all()
    assert results[0][1] == results[1][1]
    assert [row["flag"] for row in results[0][1]] == [None, "cut by the DEM's edge or a void"]


@pytest.mark.parametrize(
    ("crs", "corner", "cell", "unit"),
    [
        ("EPSG:4326", (10, 60.006), (30 / 55_800, 30 / 111_412), 1),
        ("EPSG:3857", (1e6, 8_401_000), (59.85, 59.95), 1),
        ("EPSG:2229", (6.5e6, 1.9e6), (30 / 0.3048, 30 / 0.3048), 0.3048),
    ],
)
def test_indicators_are_in_ground_metres_in_any_crs(tmp_path, crs, corner, cell, unit):
    transform = (corner[0], cell[0], 0, corner[1], 0, -cell[1])
    outlet = (corner[0] + 34.5 * cell[0], corner[1] - 30.5 * cell[1])
    _, (row,) = measure(tmp_path, valley() / unit, [outlet], transform, crs)
    expected = {"area_km2": AREA, "snap_m": 30, "length_km": 1.71, "relief_m": 531}
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=0.003)


def test_bad_input_is_refused_before_any_work(tmp_path):
    with pytest.raises(QgsProcessingException, match="lies on the DEM"):
        measure(tmp_path, valley(), [(400_000, 4e6)])
    assert not (tmp_path / "gullies.gpkg").exists()
    (tmp_path / "huge.vrt").write_text(
        f'<VRTDataset rasterXSize="20000" rasterYSize="20000"><SRS>{CRS}</SRS><GeoTransform>'
        '500000,1,0,5000000,0,-1</GeoTransform><VRTRasterBand dataType="Float32"/></VRTDataset>'
    )
    with pytest.raises(QgsProcessingException, match="400,000,000 cells"):
        run_tool("gullyindicators", DEM=str(tmp_path / "huge.vrt"), OUTPUT="memory:")


def test_the_samples_go_from_a_dem_to_grades_and_a_cut_gully_gets_none(tmp_path):
    run_tool("sampledata", OUTPUT=str(tmp_path))
    dem, outlets, scores, gullies = (
        str(tmp_path / f"synthetic_{name}")
        for name in ("gully_dem.tif", "gully_outlets.gpkg", "gully_scores.csv", "gullies.gpkg")
    )
    found = run_tool("gullyindicators", DEM=dem, OUTPUT=str(tmp_path / "found.gpkg"))
    assert 50 < found["MEASURED_COUNT"] < found["GULLY_COUNT"]
    screened = run_tool("debrisflowscreen", INPUT=found["OUTPUT"], OUTPUT=str(tmp_path / "s.gpkg"))
    for row in read_vector(screened["OUTPUT"])[1]:
        assert (row["class"] is None) == ("cut by" in (row["flag"] or ""))
    measured = run_tool("gullyindicators", DEM=dem, OUTLETS=outlets, OUTPUT="memory:")["OUTPUT"]
    inputs = {"FIELDS": ["loose_1e4", "relief_m", "melton"], "GRADE_FIELD": "grade"}
    graded = run_tool("debrisflowgrade", INPUT=measured, **inputs, OUTPUT="memory:")
    assert graded["ACCURACY"] > graded["BASELINE"] + 0.2
    scheme = {"SCHEME": 2, "SCORES": scores, "CLASS_LIMITS": "8, 12"}
    scored = run_tool("debrisflowscreen", INPUT=gullies, **scheme, OUTPUT="memory:")["OUTPUT"]
    assert {feature["class"] for feature in scored.getFeatures()} == {1, 2, 3}


def test_a_zero_collar_and_rasters_with_like_names_are_refused(tmp_path):
    rain = [write_raster(tmp_path / f"rainfall_1{n}.tif", valley(), TRANSFORM, CRS) for n in "0h"]
    with pytest.raises(QgsProcessingException, match="distinct ones"):
        measure(tmp_path, valley(), [OUTLET], RASTERS=rain)
    with pytest.raises(QgsProcessingException, match="Set 0 as its nodata"):
        measure(tmp_path, valley() * (np.arange(67) > 9), str(tmp_path / "outlets.gpkg"))
