"""The exported grid, as PROJ itself reads it."""

import re

import numpy as np
import pytest

from support.layers import report_text, run_tool
from support.places import DATA, needs_real_data
from support.surveys import ORIGIN, columns_of, through_proj


def converted(survey, model, degrees, heights):
    table = survey.table(x=degrees[:, 0], y=degrees[:, 1], h=heights, lev=heights)
    fields = {"X_FIELD": "x", "Y_FIELD": "y", "ELLIPSOIDAL_FIELD": "h", "TABLE_CRS": "EPSG:4326"}
    run = run_tool("heightconvert", MODEL=model, INPUT=table, OUTPUT=survey.out("c.gpkg"), **fields)
    return columns_of(run["OUTPUT"])["lev_height"]


@pytest.mark.parametrize("ending", ["tif", "gtx"])
@pytest.mark.parametrize("east", [0, -200, 63.657])
def test_100_m_with_an_anomaly_of_minus_20_m_is_120_m(survey, ending, east):
    lon, lat = (survey.degrees[:, 0] + east + 180) % 360 - 180, survey.degrees[:, 1]
    table = survey.table(x=lon, y=lat, h=[100] * 60, lev=[120] * 10 + [np.nan] * 50)
    results = survey.fit(INPUT=table, TABLE_CRS="EPSG:4326", GRID=survey.out(f"g.{ending}"))
    assert columns_of(results["OUTPUT"])["lev_height"] == pytest.approx(120, abs=1e-5)
    heights = through_proj(results["GRID"], np.c_[lon, lat], np.full(60, 100.0))
    assert heights == pytest.approx(120, abs=1e-5)


@pytest.mark.parametrize(("ending", "method"), [("tif", 0), ("gtx", 0), ("tif", 4)])
def test_the_grid_on_a_dem_is_the_model_to_a_millimetre(survey, ending, method):
    dem, _ = survey.raster("dem", survey.ground.terrain)
    grid = survey.out(f"g.{ending}")
    model = survey.model(GRID=grid, DEM=dem, GEOID=survey.geoid(), METHOD=method)
    local = np.vstack([survey.local, np.random.default_rng(5).uniform(0, 8000, (1500, 2))])
    degrees = survey.to_degrees(ORIGIN + local)
    heights = survey.ground.terrain(local) + survey.ground.anomaly(local)
    expected = converted(survey, model, degrees, heights)
    assert through_proj(grid, degrees, heights) == pytest.approx(expected, abs=1e-3)


def test_without_a_dem_the_report_gives_the_difference_that_proj_shows(survey):
    results = survey.fit(GRID=survey.out("g.tif"), REPORT=survey.out("r.html"), COMPARE=False)
    heights = through_proj(results["GRID"], survey.degrees, survey.h)
    largest = np.abs(heights - columns_of(results["OUTPUT"])["lev_height"]).max()
    text = report_text(results["REPORT"])
    assert "a second fit without the height term" in text
    assert largest > 0.002
    assert float(re.search(r"([\d.]+) mm at most", text)[1]) == pytest.approx(
        1e3 * largest, abs=0.1
    )


@needs_real_data
def test_a_rough_real_surface_on_egm2008_is_followed_to_a_millimetre(survey):
    fields = {"X_FIELD": "lon", "Y_FIELD": "lat", "TABLE_CRS": "EPSG:4326"}
    fields |= {"ELLIPSOIDAL_FIELD": None, "LEVELLED_FIELD": None, "ANOMALY_FIELD": "anomaly"}
    geoid, table = (str(DATA / "height" / n) for n in ("egm2008_sognefjord.tif", "sognefjord.csv"))
    model = survey.model(INPUT=table, GEOID=geoid, GRID=survey.out("g.tif"), **fields)
    marks = np.loadtxt(table, delimiter=",", skiprows=1, usecols=(1, 2))
    degrees = np.vstack([marks, np.random.default_rng(0).normal(np.tile(marks, (30, 1)), 0.004)])
    heights = np.zeros(len(degrees))
    expected = converted(survey, model, degrees, heights)
    assert through_proj(survey.out("g.tif"), degrees, heights) == pytest.approx(expected, abs=1e-3)
