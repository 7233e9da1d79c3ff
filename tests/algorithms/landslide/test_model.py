import json

import pytest

from geohazard.algorithms.errors import InputError
from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.methods import Method
from geohazard.algorithms.landslide.model import LandslideModel
from geohazard.algorithms.modelfile import load_model, save_model


@pytest.fixture(scope="module", params=Method)
def model(request, sample):
    return LandslideHazard(request.param, clusters=12).fit(sample).model_


def test_a_saved_model_gives_exactly_the_same_results(model, sample, tmp_path):
    save_model(model, tmp_path / "model.json")
    loaded = load_model(LandslideModel, tmp_path / "model.json")
    for ours, theirs in zip(model.grade_sample(sample), loaded.grade_sample(sample), strict=True):
        assert (ours == theirs).all()
    assert (loaded.factors, loaded.selection) == (model.factors, model.selection)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:500], "cannot be read"),
        (lambda text: "[1, 2]", "cannot be read"),
        (lambda text: text.replace('"Very low"', '"Safe"'), "changed after it was saved"),
        (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer Geohazard"),
        (lambda text: json.dumps(json.loads(text) | {"kind": "HeightModel"}), "HeightModel"),
    ],
)
def test_a_spoilt_file_is_refused(model, tmp_path, spoil, message):
    path = tmp_path / "model.json"
    save_model(model, path)
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=message):
        load_model(LandslideModel, path)
