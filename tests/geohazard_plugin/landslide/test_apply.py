import sys

import numpy as np
import pytest
from osgeo import gdal, ogr
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsRasterLayer

from support.files import read_raster, read_vector


def train(files, **changes):
    return files.run(MODEL=files.out("model.json"), **changes)


def same(first, second, names=("OUTPUT", "INDEX")):
    for name in names:
        np.testing.assert_array_equal(read_raster(first[name]), read_raster(second[name]))


@pytest.mark.parametrize("method", range(7))
def test_the_training_inputs_give_the_first_run_without_scikit_learn(files, method, monkeypatch):
    factors = files.everything()
    first = train(files, METHOD=method, **factors)
    monkeypatch.setitem(sys.modules, "sklearn.ensemble", None)
    again = files.apply(first["MODEL"], **factors)
    same(first, again)
    assert again["NOVELTY_SHARE"] < 0.005
    if method >= 5:
        with pytest.raises(QgsProcessingException, match="needs scikit-learn"):
            train(files, METHOD=method)


def test_a_chosen_cell_size_and_a_grid_without_rasters_are_remembered(files):
    same(first := train(files, CELL_SIZE=55), files.apply(first["MODEL"]))
    faults = {"DEM": None, "DISTANCE_TO": files.everything()["DISTANCE_TO"]}
    same(first := train(files, CELL_SIZE=90, **faults), files.apply(first["MODEL"], **faults))


def test_factors_match_by_name_and_never_by_position(files):
    values = {"wet": files.area.rain_min, "soil": files.area.odds}
    wet, soil = (files.raster(name, layer) for name, layer in values.items())
    a, b = files.raster("a", values["soil"]), files.raster("b", values["wet"])
    cover = files.raster("cover", files.area.land_cover.astype(np.uint8))
    first = train(files, FACTORS=[wet, soil], CATEGORIES=[cover])
    model, lone = first["MODEL"], [files.raster("renamed", files.area.land_cover.astype(np.int16))]
    same(first, files.apply(model, FACTORS=[soil, wet], CATEGORIES=lone))
    for names in ("a=soil; B=Wet", "soil, wet, anything"):
        same(first, files.apply(model, FACTORS=[a, b], CATEGORIES=lone, FACTOR_NAMES=names))
    needs = 'needs DEM, "wet" in FACTORS, "soil" in FACTORS, "cover" in CATEGORIES'
    for given, message in (
        ({"FACTORS": [b, a]}, f'Missing: "wet".*Not in the model: "b".*{needs}'),
        ({"FACTORS": [wet, QgsRasterLayer(soil, "Wet")]}, 'Two layers are named "Wet"'),
        ({"FACTORS": [wet]}, 'Missing: "soil"'),
        ({"FACTORS": [wet, soil], "DEM": None}, "Missing: DEM"),
        ({"FACTORS": [a, b], "FACTOR_NAMES": "soil"}, "1 names for these 3"),
        ({"FACTORS": [wet, soil], "MODEL": files.inventory}, "MODEL|cannot be read"),
    ):
        with pytest.raises(QgsProcessingException, match=message):
            files.apply(model, CATEGORIES=lone, **given)


def test_a_wetter_scenario_raises_hazard_and_says_what_it_rests_on(files):
    factors, feedback = files.everything(), QgsProcessingFeedback()
    first = train(files, **factors)
    wetter = {"RAIN_MAX": files.raster("storm", files.area.rain_max + 40), "feedback": feedback}
    storm = files.apply(first["MODEL"], **factors | wetter)
    change = read_raster(storm["INDEX"]) - read_raster(first["INDEX"])
    assert change.min() > -1e-6
    assert change.mean() > 0.001
    assert (read_raster(storm["OUTPUT"]) >= read_raster(first["OUTPUT"])).all()
    assert "differences between places" in feedback.textLog()
    assert "Rainfall, upper bound" in feedback.textLog()


@pytest.mark.parametrize("method", [0, 1])
def test_a_scenario_is_refused_without_a_rainfall_effect(files, method):
    dry, wet = (files.raster(f"rain{n}", n - files.area.rain_max) for n in (300, 400))
    first = train(files, RAIN_MIN=dry, RAIN_MAX=dry, METHOD=method)
    same(first, files.apply(first["MODEL"], RAIN_MIN=dry, RAIN_MAX=dry))
    with pytest.raises(QgsProcessingException, match="no rainfall effect"):
        files.apply(first["MODEL"], RAIN_MIN=dry, RAIN_MAX=wet)
    if method == 0:
        same(first, files.apply(first["MODEL"]))


def test_a_finer_dem_gives_the_same_map(files):
    first, fine = train(files), str(files.folder / "fine.tif")
    gdal.Translate(fine, files.dem, xRes=10, yRes=10, resampleAlg="lanczos")
    index = read_raster(files.apply(first["MODEL"], DEM=fine)["INDEX"])
    assert np.abs(np.log(index / read_raster(first["INDEX"]))).mean() < 0.05


def test_novelty_shows_unseen_classes_and_values(files):
    cover, wetness = files.area.land_cover.astype(np.uint8) * 2, np.sin(files.area.dem / 50)
    first = train(
        files, CATEGORIES=[files.raster("c", cover)], FACTORS=[files.raster("w", wetness)]
    )
    cover[:30], wetness[:, :20] = 3, 9
    result = files.apply(
        first["MODEL"], CATEGORIES=[files.raster("c", cover)], FACTORS=[files.raster("w", wetness)]
    )
    expected = 2 * (cover == 3) + (wetness == 9)
    assert (read_raster(result["NOVELTY"]) == expected).mean() > 0.998
    assert result["NOVELTY_SHARE"] == pytest.approx(0.28, abs=0.002)
    known = np.s_[31:, 21:]
    assert read_raster(result["INDEX"])[known] == pytest.approx(
        read_raster(first["INDEX"])[known], abs=1e-6
    )


def test_legends_decide_over_codes(files):
    def coded(name, codes, legend):
        with gdal.Open(
            path := files.raster(name, codes.astype(np.uint8)), gdal.GA_Update
        ) as raster:
            raster.GetRasterBand(1).SetCategoryNames(legend)
        return [path]

    forest = files.area.land_cover == 1
    first = train(files, CATEGORIES=coded("a", forest, ["open", "forest"]))
    same(first, files.apply(first["MODEL"], CATEGORIES=coded("b", ~forest, ["Forest", "Open"])))
    other = files.apply(first["MODEL"], CATEGORIES=coded("c", forest, ["ice", "desert"]))
    assert other["NOVELTY_SHARE"] == 1


def test_a_factor_that_was_constant_in_training_can_be_novel(files):
    granite, loess = (files.raster(f"rock{n}", np.full((150, 200), n, np.uint8)) for n in (1, 7))
    model = train(files, CATEGORIES=[granite])["MODEL"]
    assert files.apply(model, CATEGORIES=[loess])["NOVELTY_SHARE"] == 1
    assert files.apply(model)["NOVELTY_SHARE"] < 0.005


def test_without_a_dem_the_order_of_layers_does_not_set_the_grid(files):
    fine, coarse = files.raster("fine", files.area.odds), str(files.folder / "coarse.tif")
    gdal.Translate(coarse, files.dem, xRes=200, yRes=200)
    first = train(files, DEM=None, FACTORS=[fine, coarse])
    same(first, files.apply(first["MODEL"], DEM=None, FACTORS=[coarse, fine]))


def test_an_extent_without_data_gives_empty_outputs(files):
    dem = files.raster("coast", np.where(np.arange(200) < 50, np.nan, files.area.dem))
    west, south, _, north = files.area.grid.outline.bounds
    sea = {"EXTENT": f"{west},{west + 1000},{south},{north}", "POLYGONS": files.out("zones.gpkg")}
    results = files.apply(train(files)["MODEL"], DEM=dem, **sea)
    assert np.isnan(read_raster(results["OUTPUT"])).all()
    assert read_vector(results["POLYGONS"])[1] == []


def test_extents_mosaic_without_seams(files):
    factors = files.everything()
    first, (west, south, east, north) = train(files, **factors), files.area.grid.outline.bounds
    x, y, parts = west + 3020, south + 2513.7, []  # the first cut runs through cell centres
    for left, right in ((west - 99, x), (x, east)):
        for bottom, top in ((south, y), (y, north + 99)):
            extent, path = (
                f"{left},{right},{bottom},{top} [EPSG:32633]",
                files.out(f"{len(parts)}.tif"),
            )
            parts.append(files.apply(first["MODEL"], EXTENT=extent, INDEX=path, **factors)["INDEX"])
    assert sum(read_raster(part).size for part in parts) == 150 * 200
    mosaic = gdal.BuildVRT("", parts).ReadAsArray()
    np.testing.assert_allclose(mosaic, read_raster(first["INDEX"]), atol=1e-6)


@pytest.mark.parametrize("method", [0, 1])
def test_only_edited_grades_replace_those_of_their_clusters(files, method):
    first = train(
        files, METHOD=method, CLUSTERS=files.out("c.tif"), CLUSTER_TABLE=files.out("t.gpkg")
    )
    table, clusters = first["CLUSTER_TABLE"], read_raster(first["CLUSTERS"])
    same(first, files.apply(first["MODEL"], OVERRIDES=table))
    calmest = min(read_vector(table)[1], key=lambda row: row["mean_index"])["cluster"]
    with ogr.Open(table, 1) as package:
        package.ExecuteSQL(f"UPDATE t SET grade = 5 WHERE cluster = {calmest}")
    expected = np.where(clusters == calmest, 5, read_raster(first["OUTPUT"]))
    typed = files.folder / "typed.csv"
    typed.write_text(
        f"Cluster;Grade;Auto grade\n{calmest}; very high;\n;;\n{calmest % 20 + 1};1;1\n"
    )
    for overrides in (table, str(typed)):
        feedback = QgsProcessingFeedback()
        reviewed = files.apply(first["MODEL"], OVERRIDES=overrides, feedback=feedback)
        assert (read_raster(reviewed["OUTPUT"]) == expected).all()
        assert reviewed["OVERRIDDEN"] == 1
        raised = (expected > read_raster(first["OUTPUT"])).sum()
        assert f"raise {raised:,} cells and lower 0" in feedback.textLog()
    other = train(files, METHOD=method, SEED=3)["MODEL"]
    with pytest.raises(QgsProcessingException, match="another model"):
        files.apply(other, OVERRIDES=table)
    for rows, message in (("99,2", "from 1 to 20"), ("1,9", '"9" is none of'), ("1,2\n1,3", "two")):
        (path := files.folder / f"bad{len(message)}.csv").write_text(f"cluster,grade\n{rows}\n")
        with pytest.raises(QgsProcessingException, match=message):
            files.apply(other, OVERRIDES=str(path))
