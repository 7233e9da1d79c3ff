from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsVectorLayer

from support.files import read_vector, write_raster
from support.layers import report_text, run_tool
from support.surveys import MARKS, ORIGIN, columns_of

LAYER = {"X_FIELD": None, "Y_FIELD": None, "TABLE_CRS": None}
ROWS = np.arange(60)


def test_every_point_gets_a_height_with_an_error_and_marks_get_honest_residuals(survey):
    checks = (ROWS >= 24) & (ROWS < MARKS)
    results = survey.fit(INPUT=survey.table(check=checks.astype(int)), CHECK_FIELD="check")
    out = columns_of(results["OUTPUT"])
    misses = out["lev_height"] - survey.true
    assert misses[MARKS:].std() < 0.012
    assert np.mean(abs(misses) < 1.96 * out["std_error"]) > 0.85
    assert out["lev_height"] + out["anomaly"] == pytest.approx(survey.h, abs=2e-5)
    assert out["residual"][checks] == pytest.approx(misses[checks], abs=2e-5)
    assert np.isnan(out["residual"][MARKS:]).all()
    assert out["role"].tolist() == ["control"] * 24 + ["check"] * 6 + ["computed"] * 30
    figures = {"INTERNAL": misses[:24], "LOO": out["residual"][:24], "EXTERNAL": misses[checks]}
    for name, values in figures.items():
        assert results[f"RMS_{name}"] == pytest.approx(np.sqrt(np.mean(values**2)), abs=1e-5)
    assert results["RMS_LOO"] > 1.5 * results["RMS_INTERNAL"]
    layer = QgsVectorLayer(results["OUTPUT"])
    assert (layer.crs().authid(), layer.renderer().type()) == ("EPSG:4527", "RuleRenderer")


def test_every_form_of_the_same_survey_gives_the_same_heights(survey):
    expected, (lon, lat) = survey.fitted()["lev_height"], survey.degrees.T

    def packed(angle):
        degrees, seconds = np.divmod(angle * 3600, 3600)
        return degrees + seconds // 60 / 100 + seconds % 60 / 1e4

    degrees = {"TABLE_CRS": "EPSG:4490"}
    for form in (
        {"INPUT": survey.layer(), **LAYER},
        {"INPUT": survey.layer("z"), "ELLIPSOIDAL_FIELD": None, **LAYER},
        {"INPUT": survey.table(x=lon, y=lat), **degrees},
        {"INPUT": survey.table(x=(lon + 63.657 + 180) % 360 - 180, y=lat), **degrees},
        {"INPUT": survey.table(x=packed(lon), y=packed(lat)), "PACKED_DMS": True, **degrees},
        {"INPUT": survey.table(x=survey.xy[:, 0] - 39e6), "TABLE_CRS": "EPSG:4548"},
        {"INPUT": survey.table(x=survey.local[:, 0], y=survey.local[:, 1]), "TABLE_CRS": None},
        {
            "INPUT": survey.table(a=survey.h - survey.levelled),
            "ANOMALY_FIELD": "a",
            "LEVELLED_FIELD": None,
        },
    ):
        assert survey.fitted(**form)["lev_height"] == pytest.approx(expected, abs=3e-4), form
    feet = survey.table(h=survey.h / 0.3048, lev=survey.levelled / 0.3048)
    in_feet = survey.fitted(INPUT=feet, HEIGHT_UNIT=2)["lev_height"]
    assert in_feet * 0.3048 == pytest.approx(expected, abs=1e-4)


def test_a_wrong_mark_is_left_out_but_a_wrong_check_point_never(survey):
    levelled = survey.levelled + 0.3 * np.isin(ROWS, [9, 20])
    names = ["<script>x</script>" if row == 9 else f"点{row}" for row in ROWS]
    table = survey.table(lev=levelled, name=names, c=np.where(ROWS == 20, "Yes", ""))
    run = {"INPUT": table, "CHECK_FIELD": "c", "TOLERANCE": 0.1, "COMPARE": False}
    results = survey.fit(**run, REPORT=survey.out("报告.html"))
    out, text = columns_of(results["OUTPUT"]), report_text(results["REPORT"])
    assert out["role"][[9, 20]].tolist() == ["rejected", "check"]
    assert "blunder, left out" in out["flag"][9]
    assert out["lev_height"][9] == pytest.approx(survey.true[9], abs=0.03)
    assert results["RMS_EXTERNAL"] == pytest.approx(0.3, abs=0.03)
    assert (results["BLUNDER_COUNT"], results["PASSED"]) == (1, 0)
    assert "1 blunder found (<script>x</script>) and left out" in text
    assert "Fail: 1 check point tested, 1 over the tolerance of 100.0 mm (点20)" in text
    assert "<script>" not in Path(results["REPORT"]).read_text("utf-8")
    assert survey.fit(**run, KEEP_BLUNDERS=True)["RMS_LOO"] > 3 * results["RMS_LOO"]


def test_the_report_ranks_the_methods_and_shows_the_colony(survey):
    results = survey.fit(METHOD=1, COLONY_RUNS=2, TOLERANCE=0.2, REPORT=survey.out("r.html"))
    text = report_text(results["REPORT"])
    ranking = text[text.index("The methods on your marks") :]
    assert ranking.index("Averaged kriging") < ranking.index("Plane")
    for words in ("Pass: 30 leave-one-out", "BP network", "LSSVM by grid search", "Level row "):
        assert words in text
    assert "The first run gave the results" in text
    assert f" {1000 * results['RMS_LOO']:.2f} {1000 * results['RMS_INTERNAL']:.2f} " in text


def test_rows_that_cannot_be_solved_or_lie_outside_say_why(survey):
    x, h = survey.xy[:, 0].copy(), survey.h.copy()
    x[40], h[41], x[42], h[43], x[44] = np.nan, np.nan, ORIGIN[0] - 3000, 5000, 7
    out = survey.fitted(INPUT=survey.table(x=x, h=h))
    assert out["flag"][39:45].tolist() == [
        None,
        "no position",
        "no height",
        "outside the network",
        "outside the marks' heights",
        "no position",
    ]
    assert np.isnan(out["lev_height"]).nonzero()[0].tolist() == [40, 41, 44]
    assert out["std_error"][42] > 2 * out["std_error"][39]


@pytest.mark.parametrize("count", [1, 2, 3, 5, 6])
def test_small_networks_on_a_geoid(survey, count):
    table = survey.table(lev=np.where(count > ROWS, survey.true, np.nan))
    run = {"REPORT": survey.out("r.html"), "COLONY_RUNS": 1, "GRID": survey.out("g.tif")}
    results = survey.fit(INPUT=table, GEOID=survey.geoid(), TOLERANCE=0.1, **run)
    out = columns_of(results["OUTPUT"])
    assert out["lev_height"] == pytest.approx(survey.true, abs=0.1)
    assert np.isnan(out["std_error"]).all() == (count < 5)
    assert all("no standard error" in (flag or "") for flag in out["flag"]) == (count < 5)
    assert (results["RMS_LOO"] is None) == (results["PASSED"] is None) == (count == 1)
    assert ("A constant shift" in report_text(results["REPORT"])) == (count < 5)


def test_a_geoid_is_read_whatever_its_longitudes_or_projection(survey):
    one = {"INPUT": survey.table(lev=np.where(ROWS == 5, survey.true, np.nan))}
    projected, _ = survey.raster("p", survey.ground.geoid, 1000, (-2e4, 3e4), (50, 50))
    shape = survey.ground.geoid(survey.local)
    for geoid in (survey.geoid(), survey.geoid(116.0 - 360), projected):
        anomalies = survey.fitted(**one, GEOID=geoid)["anomaly"]
        assert anomalies - anomalies[5] == pytest.approx(shape - shape[5], abs=5e-4)


@pytest.mark.parametrize("west", [0, -180])
@pytest.mark.parametrize("centre", [0, 180, -70])
def test_a_global_geoid_has_no_seam(survey, west, centre):
    row = 20 * np.sin(np.radians(8 * (west + 0.5 + np.arange(360))))
    transform = (west, 1, 0, 90, 0, -1)
    geoid = write_raster(survey.out("n.tif"), np.tile(row, (180, 1)), transform, "EPSG:4326")
    lon = centre + np.array([-0.3, 0, 0.3])
    true = 20 * np.sin(np.radians(8 * lon))
    table = survey.table(x=(lon + 180) % 360 - 180, y=[9] * 3, h=true, lev=[0, np.nan, np.nan])
    out = survey.fitted(INPUT=table, TABLE_CRS="EPSG:4326", GEOID=geoid)
    assert out["anomaly"] == pytest.approx(true, abs=5e-4)


def test_a_dem_stands_in_for_missing_heights(survey):
    table = survey.table(a=survey.h - survey.levelled)
    run = {"INPUT": table, "ANOMALY_FIELD": "a", "LEVELLED_FIELD": None, "ELLIPSOIDAL_FIELD": None}
    out = survey.fitted(**run, DEM=survey.raster("dem", survey.ground.terrain)[0])
    assert out["anomaly"] == pytest.approx(survey.fitted()["anomaly"], abs=5e-4)
    assert np.isnan(out["lev_height"]).all()
    assert survey.fitted(**run)["anomaly"] != pytest.approx(out["anomaly"], abs=2e-3)


def test_the_output_can_be_fed_back_in(survey):
    first = survey.fit(OUTPUT=survey.out("first.shp"))["OUTPUT"]
    out = survey.fitted(INPUT=first, **LAYER)
    assert out["lev_heig_2"] == pytest.approx(out["lev_height"], abs=1e-5)


def test_mix_ups_are_named_and_nothing_is_written(survey):
    east, north = survey.xy.T
    swapped = {"ELLIPSOIDAL_FIELD": "lev", "LEVELLED_FIELD": "h"}
    levelled, geoid = survey.table(lev=survey.true), survey.geoid()
    feet = survey.table(h=survey.h / 0.3048, lev=survey.levelled / 0.3048)
    in_degrees = survey.table(x=survey.degrees[:, 0], y=survey.degrees[:, 1])
    for words, run in (
        ("look swapped: X_FIELD", {"X_FIELD": "y", "Y_FIELD": "x"}),
        (
            "look swapped: X_FIELD",
            {"INPUT": in_degrees, "TABLE_CRS": "EPSG:4326", "X_FIELD": "y", "Y_FIELD": "x"},
        ),
        ("zone prefix", {"INPUT": survey.table(x=east - 39e6)}),
        ("zone prefix", {"TABLE_CRS": "EPSG:4548"}),
        ("swapped.*zone prefix", {"INPUT": survey.table(x=north, y=east - 39e6)}),
        ("row 8 lies 2,", {"INPUT": survey.table(y=np.where(ROWS == 7, north / 10, north))}),
        ("look like degrees", {"INPUT": in_degrees, "TABLE_CRS": None}),
        ("look swapped: 30 rows", swapped),
        ("fields look swapped", {"INPUT": levelled, "GEOID": geoid, **swapped}),
        ("look like feet", {"INPUT": feet, "GEOID": geoid}),
        ("does not cover", {"GEOID": survey.geoid(116.34)}),
        ("does not cover 60", {"GEOID": survey.geoid(10)}),
        ("not a geoid", {"GEOID": survey.raster("dem", survey.ground.terrain)[0]}),
        ("is 0 in 30 rows", {"INPUT": survey.table(lev=np.nan_to_num(survey.levelled))}),
        ("GEOID needs longitude", {"TABLE_CRS": None, "GEOID": geoid}),
        ("GRID needs longitude", {"TABLE_CRS": None, "GRID": survey.out("grid.tif")}),
        (r"\.tif or \.gtx", {"GRID": survey.out("grid.asc")}),
        ("Its fields are: x, y, h, lev", {"LEVELLED_FIELD": "nope"}),
        ("Give both X_FIELD", LAYER),
        ("either LEVELLED_FIELD", {"LEVELLED_FIELD": None}),
        ("no control mark", {"INPUT": survey.table(c=[1] * 60), "CHECK_FIELD": "c"}),
        ('row 1: "maybe"', {"INPUT": survey.table(c=["maybe"] * 60), "CHECK_FIELD": "c"}),
        ('row 1: "x" is not a number', {"INPUT": survey.table(h=["x"] * 60)}),
    ):
        with pytest.raises(QgsProcessingException, match=words):
            survey.fit(**run)
    assert not [p for p in survey.folder.iterdir() if p.name.startswith(("fit", "grid", "."))]


def test_cancelling_leaves_nothing(survey):
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda percent: percent > 50 and feedback.cancel())
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        survey.fit(feedback=feedback, REPORT=survey.out("r.html"), MODEL=survey.out("m.json"))
    assert {path.suffix for path in survey.folder.iterdir()} == {".csv"}


def test_the_sample_survey_has_one_blunder(tmp_path):
    run_tool("sampledata", OUTPUT=str(tmp_path))
    results = run_tool(
        "heightanomaly",
        INPUT=str(tmp_path / "synthetic_gps_points.gpkg"),
        GEOID=str(tmp_path / "synthetic_gps_geoid.tif"),
        ELLIPSOIDAL_FIELD="h_ell",
        LEVELLED_FIELD="h_lev",
        CHECK_FIELD="check",
        OUTPUT=str(tmp_path / "out.gpkg"),
    )
    assert (results["BLUNDER_COUNT"], len(read_vector(results["OUTPUT"])[1])) == (1, 120)
    assert results["RMS_EXTERNAL"] < 0.012
