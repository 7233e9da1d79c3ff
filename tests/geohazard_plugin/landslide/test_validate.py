import numpy as np
import pytest
import shapely
from sklearn.metrics import roc_auc_score

from support.layers import report_text, run_tool


@pytest.mark.parametrize("kind", ["index", "grades", "reversed"])
def test_scores_are_exactly_those_of_scikit_learn(files, kind):
    area = files.area
    values = (
        area.odds.astype(np.float32) if kind == "index" else np.digitize(area.odds, [2, 4, 6]) + 1.0
    )
    values[:10] = np.nan
    landslide = np.random.default_rng(0).random(values.shape) < np.exp(area.odds) / 9000
    centres = area.grid.origin + area.grid.positions(np.flatnonzero(landslide)) * (1, -1)
    west, south, _, north = area.grid.outline.bounds
    results = run_tool(
        "validatehazard",
        INPUT=files.raster("map", -values if kind == "reversed" else values),
        INVENTORY=files.vector("later", shapely.points(centres)),
        MAPPED_AREA=files.vector("searched", [shapely.box(west, south, west + 6000, north)]),
        REVERSED=kind == "reversed",
        REPORT=files.out("report.html"),
    )
    values, landslide = values[10:, :150].ravel(), landslide[10:, :150].ravel()
    expected, share = roc_auc_score(landslide, values), landslide.mean()
    assert results["AUC"] == pytest.approx(expected, abs=1e-9)
    assert results["SUCCESS_AUC"] == pytest.approx(share / 2 + (1 - share) * expected, abs=1e-9)
    text = report_text(results["REPORT"])
    assert f"these {landslide.sum()} landslides" in text
    if kind != "index":
        assert f" {landslide[values == 4].mean() / share:.2f} " in text
