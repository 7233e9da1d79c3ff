from dataclasses import replace

import numpy as np
import pytest
import shapely

from geohazard.algorithms.errors import InputError
from geohazard.algorithms.grid import array_reader
from geohazard.algorithms.landslide.assessment import Assessor
from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.explanation import explain
from geohazard.algorithms.landslide.factors import Factor
from geohazard.algorithms.landslide.folds import Folds
from geohazard.algorithms.landslide.inventory import Inventory
from geohazard.algorithms.landslide.methods import Method
from geohazard.algorithms.landslide.sample import Sample
from geohazard.algorithms.landslide.sampling import draw_sample
from geohazard.algorithms.landslide.stack import FactorStack, raster_source
from geohazard.algorithms.landslide.study import HazardStudy
from geohazard.algorithms.landslide.validation import cross_validate
from geohazard.algorithms.metrics import auc
from geohazard.algorithms.values import grades_of
from support.areas import ground_sources, stack_of


def run(stack, landslides, mapped=None, method=Method.JOINT, threads=0, **settings):
    """The result, and the index, grades and clusters as whole arrays."""
    maps = np.empty((3, *stack.grid.shape))

    def write(tile):
        for whole, part in zip(maps, (tile.index, tile.grades, tile.clusters), strict=True):
            whole[tile.window.within(stack.grid.extent)] = part

    assessor = Assessor(LandslideHazard(method), folds=0, threads=threads)
    study = HazardStudy(assessor, with_clusters=True, **settings)
    return study.run(stack, Inventory.of(landslides, stack.grid, mapped), write), maps


@pytest.mark.parametrize("method", [Method.JOINT, Method.PAPER])
def test_tiles_threads_and_row_order_leave_no_trace(area, method):
    holed = replace(area, dem=np.where(area.land_cover == 4, np.nan, area.dem))
    one, whole = run(stack_of(holed), area.landslides, method=method, threads=1)
    two, tiled = run(stack_of(holed), area.landslides[::-1], method=method, tile_size=37, threads=4)
    np.testing.assert_allclose(tiled[0], whole[0], atol=1e-5)
    assert (tiled[1:] != whole[1:]).mean() < 1e-3
    assert (np.isnan(whole[0]) == (area.land_cover == 4)).all()
    np.testing.assert_allclose(two.summary.areas, one.summary.areas, rtol=0.01)


def test_the_map_is_calibrated_follows_the_truth_and_matches_its_sample(area):
    result, (index, grades, clusters) = run(stack_of(area), area.landslides)
    assert index.mean() == pytest.approx(len(result.inventory.cells) / index.size, rel=0.08)
    assert np.corrcoef(np.log(index).ravel(), area.odds.ravel())[0, 1] > 0.8
    columns, rows = (result.assessment.sample.positions / 40).astype(int)
    assert result.assessment.model.sample_index(result.assessment.sample) == pytest.approx(
        index[rows, columns], abs=1e-5
    )
    cells = np.array([result.summary.areas[0], result.summary.areas[2]]) / 40**2
    assert cells[0] == pytest.approx(np.bincount(grades.astype(int).ravel())[1:])
    on_slides = grades.ravel()[result.inventory.cells].astype(int)
    assert cells[1] == pytest.approx(np.bincount(on_slides, minlength=6)[1:])
    assert result.summary.cluster_areas[0] == pytest.approx((clusters == 1).sum() * 40**2)


def test_nothing_outside_the_mapped_area_trains_the_model(area):
    west, south, _, north = area.grid.outline.bounds
    mapped = np.array([shapely.box(west, south, west + 4000, north)])
    inside = area.landslides[shapely.intersects(area.landslides, mapped[0])]
    flooded = area.rain_max + 500 * (np.arange(200) > 105)
    _, full = run(stack_of(area), area.landslides, mapped)
    _, other = run(stack_of(replace(area, rain_max=flooded)), inside, mapped)
    assert (full[0, :, :100] == other[0, :, :100]).all()
    assert np.isfinite(full[0]).all()


def test_smoothing_is_dropped_where_it_would_blur_the_evidence(area):
    noise = np.random.default_rng(0).normal(size=area.grid.shape)
    centres = area.grid.origin + area.grid.positions(np.flatnonzero(noise > 2.4)) * (1, -1)
    stack = FactorStack(area.grid, [raster_source(Factor("speckle"), array_reader(noise))])
    assert not run(stack, shapely.points(centres))[0].assessment.model.smoothed


def test_validation_is_not_fooled_by_a_model_that_memorises():
    rng = np.random.default_rng(0)
    positions = np.indices((100, 100)).reshape(2, -1).T * 30.0
    patches = (rng.random((20, 20)) < 0.15).repeat(5, axis=0).repeat(5, axis=1).ravel()
    sample = Sample.from_table(positions, patches, positions)
    estimator = LandslideHazard(Method.PAPER)
    assert auc(estimator.fit(sample).predict_index(positions), patches, sample.weights) > 0.85
    checked = cross_validate(estimator, sample, Folds.of(sample, 5))
    assert checked.auc == pytest.approx(0.5, abs=0.1)
    assert checked.confusion.sum(axis=1) == pytest.approx([0.5, 0.5])


def test_no_landslide_is_split_between_folds(sample):
    folds, inside = Folds.of(sample, 5, block_size=500), sample.in_inventory
    assert len(np.unique((sample.landslides * 5 + folds.numbers)[inside])) == sample.landslide_count
    with pytest.raises(InputError, match="Lower BLOCK_SIZE"):
        Folds.of(sample, 5, block_size=5000)
    with pytest.raises(InputError, match="in metres"):
        Folds.of(sample, 5, block_size=3)


def validated_auc(area, inventory):
    sample = draw_sample(FactorStack(area.grid, ground_sources(area)[:1]), inventory).thinned(3000)
    folds = Folds.of(sample, 5)
    return folds and cross_validate(LandslideHazard(clusters=30), sample, folds).auc


def random_places(area, rng, count):
    return area.grid.origin + rng.uniform((600, -5400), (7400, -600), (count, 2))


def test_clumps_placed_at_random_do_not_pass_for_skill(area):
    def clumped(count, seed):
        rng = np.random.default_rng(seed)
        points = random_places(area, rng, count).repeat(40, axis=0) + rng.normal(
            0, 200, (40 * count, 2)
        )
        return validated_auc(area, Inventory.of(shapely.points(points), area.grid))

    assert np.mean([clumped(4, seed) for seed in range(6)]) < 0.6
    assert clumped(1, 0) is None


def test_zones_graded_at_random_do_not_pass_for_skill(area):
    def zoned(seed):
        seeds = shapely.multipoints(random_places(area, np.random.default_rng(seed), 18))
        zones = shapely.get_parts(shapely.voronoi_polygons(seeds))
        graded = grades_of(np.random.default_rng(seed).permutation(18) % 3, "grade")
        return validated_auc(area, Inventory.of(zones, area.grid, graded=graded))

    assert np.mean([zoned(seed) for seed in range(5)]) < 0.6


def test_importance_responses_and_inflation_match_how_the_data_were_made():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(12_000, 3))
    table[:, 2] = 0.9 * table[:, 1] + np.sqrt(1 - 0.9**2) * table[:, 2]
    landslide = 2 * table[:, 0] + rng.logistic(size=12_000) > 3
    sample = Sample.from_table(table, landslide, rng.uniform(0, 5000, (12_000, 2)))
    cause, *idle = explain(LandslideHazard().fit(sample).model_, sample, None)
    assert cause.factor.name == "factor_1"
    assert cause.importance.mean() > 0.3 > 0.02 > idle[0].importance.mean()
    assert cause.modelled == pytest.approx(1 / (1 + np.exp(3 - 2 * cause.points)), abs=0.07)
    assert idle[0].inflation == pytest.approx(1 / (1 - 0.9**2), rel=0.1)
    assert idle[0].closest == idle[1].factor
