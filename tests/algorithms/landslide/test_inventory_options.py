import numpy as np
import pytest
import shapely

from geohazard.algorithms.grid import Grid, array_reader
from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.factors import Factor
from geohazard.algorithms.landslide.inventory import EARLIER, LATER, Inventory
from geohazard.algorithms.landslide.sampling import draw_sample
from geohazard.algorithms.landslide.stack import FactorStack, raster_source
from geohazard.algorithms.landslide.temporal import LaterCheck

GRID = Grid((100, 100), (1.0, 1.0), (0.0, 100.0))
NORTHING = np.broadcast_to(np.arange(100.0, 0, -1)[:, None], GRID.shape)
STACK = FactorStack(GRID, [raster_source(Factor("northing"), array_reader(NORTHING))])
COLUMNS = np.arange(20) * 5


def test_upper_parts_train_and_lower_parts_are_not_taken_for_stable():
    whole = Inventory.of(shapely.box(COLUMNS, 40, COLUMNS + 2, 50), GRID)
    upper = whole.upper_parts(whole.values_of(array_reader(NORTHING), GRID), 0.3)
    sample = draw_sample(STACK, upper)
    assert sorted(set(sample.values[0, sample.events])) == [48, 49, 50]
    assert (sample.events.sum(), (~sample.events).sum()) == (20 * 6, 10_000 - 20 * 20)


def test_equal_weights_stop_one_giant_from_deciding_the_map():
    landslides = np.append(shapely.points(COLUMNS, 90), shapely.box(0, 5, 100, 15))
    inventory = Inventory.of(landslides, GRID)
    assert inventory.dominant == 1
    sample = draw_sample(STACK, inventory)
    equal = sample.with_equal_landslides()
    assert equal.base_rate == pytest.approx(sample.base_rate)
    for weighted, leader in ((sample, 1), (equal, 0)):
        assert LandslideHazard().fit(weighted).predict_index(np.c_[[90.0, 10]]).argmax() == leader


@pytest.mark.parametrize(("later_at", "auc"), [(88, 1), (10, 0)])
def test_later_landslides_are_scored_by_a_model_that_never_saw_them(later_at, auc):
    landslides = shapely.points(np.tile(COLUMNS, 2), np.repeat([90, later_at], 20))
    inventory = Inventory.of(landslides, GRID, periods=np.repeat([EARLIER, LATER], 20))
    check = LaterCheck.of(LandslideHazard(), draw_sample(STACK, inventory))
    assert (check.earlier, check.later) == (20, 20)
    assert check.scores.auc > 0.85 if auc else check.scores.auc < 0.6
