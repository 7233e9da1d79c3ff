import numpy as np
import pytest
import shapely
from qgis.core import QgsProcessingException, QgsVectorLayer

from geohazard.algorithms.landslide.methods import Method
from support.files import read_raster, read_vector
from support.layers import report_text


def test_the_comparison_shows_what_each_method_scores_on_its_own(files):
    text = files.report(FOLDS=2, COMPARE=True)
    for number in (0, 1, 3):
        auc = files.run(FOLDS=2, METHOD=number)["AUC"]
        assert f"{list(Method)[number].value} ({auc:.3f})" in text
    assert all(f"{method.value} (0." in text for method in Method)
    assert "W⁺" in text


def test_uncertainty_is_largest_where_the_index_is(files):
    results = files.run(FOLDS=3, UNCERTAINTY=files.out("spread.tif"))
    spread, index = read_raster(results["UNCERTAINTY"]), read_raster(results["INDEX"])
    assert np.corrcoef(spread.ravel(), index.ravel())[0, 1] > 0.5
    assert 0.05 < spread.mean() / index.mean() < 0.6
    with pytest.raises(QgsProcessingException, match="set FOLDS above 0"):
        files.run(UNCERTAINTY=files.out("spread.tif"))


def test_polygons_cover_the_map_and_are_never_lower_than_it(files):
    results = files.run(POLYGONS=files.out("zones.gpkg"), MIN_PATCH=30_000)
    (polygons, rows), grades = read_vector(results["POLYGONS"]), read_raster(results["OUTPUT"])
    assert shapely.is_valid(polygons).all()
    assert sum(row["area_m2"] for row in rows) == pytest.approx(150 * 200 * 40**2)
    centres = files.area.grid.origin + files.area.grid.positions(np.arange(grades.size)) * (1, -1)
    cells, zones = shapely.STRtree(polygons).query(shapely.points(centres), "within")
    raised = np.array([row["grade"] for row in rows])[zones] - grades.ravel()[cells]
    assert raised.min() == 0
    assert 0 < (raised > 0).mean() < 0.4
    assert QgsVectorLayer(results["POLYGONS"]).renderer().classAttribute() == "grade"


def test_later_landslides_source_parts_and_dominance_reach_the_report(files):
    slides = [*files.area.landslides, files.area.landslides[0].buffer(900)]
    dated = files.vector("dated", slides, year=[2001] * 200 + [2009] * 90 + [2005] * 11)
    settings = {"INVENTORY": dated, "DATE_FIELD": "year", "VALIDATE_AFTER": "2005-10-08"}
    results = files.run(**settings, REPORT=files.out("report.html"))
    text = report_text(results["REPORT"])
    assert results["AUC_LATER"] > 0.7
    for expected in (
        f"AUC {results['AUC_LATER']:.3f}",
        "they fell: 11",
        "large landslides dominate",
    ):
        assert expected in text
    whole = np.mean(read_raster(results["INDEX"]))
    text = files.report(**settings, SOURCE_PERCENT=25, EQUAL_WEIGHTS=True)
    assert "upper parts of 301 landslides, each counting the same" in text
    assert "dominate" not in text
    assert 0.25 < np.mean(read_raster(results["INDEX"])) / whole < 0.4
    with pytest.raises(QgsProcessingException, match="0 after it"):
        files.run(**settings | {"VALIDATE_AFTER": "2020"})
