"""Models of synthetic data, as each released format stored them, still give what they gave."""

import json

import numpy as np
import pytest
import shapely

from support.files import read_raster, read_vector
from support.gullies import graded_table
from support.layers import run_tool
from support.places import ROOT

MODELS = ROOT / "tests" / "models"


def landslide(files, model):
    return (
        read_raster(files.apply(model, **files.everything())["INDEX"])[::50, ::50].ravel().tolist()
    )


def debris(files, model):
    columns = dict(zip("abcd", graded_table(6, seed=1)[0].T.tolist(), strict=True))
    layer = files.vector("gullies", files.area.sites[:6], **columns)
    results = run_tool("debrisflowapply", MODEL=model, INPUT=layer, OUTPUT=files.out("g.gpkg"))
    return [row["prob_2"] for row in read_vector(results["OUTPUT"])[1]]


def height(files, model):
    points = shapely.force_3d(files.area.sites[:6], np.arange(6) * 100 + 700)
    inputs = {"MODEL": model, "INPUT": files.vector("gps", points)}
    results = run_tool("heightconvert", **inputs, OUTPUT=files.out("h.gpkg"))
    return [
        row[name] for row in read_vector(results["OUTPUT"])[1] for name in ("anomaly", "std_error")
    ]


APPLY = {"landslide": landslide, "debris": debris, "height": height}


@pytest.mark.parametrize(
    ("name", "then"), json.loads((MODELS / "results.json").read_text()).items()
)
def test_a_released_model_still_applies(files, name, then):
    now = APPLY[name.split("_")[1]](files, str(MODELS / f"{name}.json"))
    assert now == pytest.approx(then, abs=1e-4)
