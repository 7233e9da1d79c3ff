import numpy as np
import pytest
import shapely

from geohazard.algorithms.errors import InputError
from geohazard.algorithms.grid import Grid, array_reader
from geohazard.algorithms.landslide.factors import Factor
from geohazard.algorithms.landslide.inventory import Inventory
from geohazard.algorithms.landslide.sampling import draw_sample
from geohazard.algorithms.landslide.stack import FactorStack, raster_source
from geohazard.algorithms.values import grades_of

GRID = Grid((20, 30), (10.0, 10.0), (0.0, 200.0))
DIAGONAL = shapely.points(np.arange(12) * 10 + 2, 198 - np.arange(12) * 10)


@pytest.mark.parametrize(
    "landslides",
    [
        DIAGONAL,
        shapely.buffer(DIAGONAL, 1),
        shapely.force_3d(DIAGONAL, 900),
        np.array([shapely.multipoints(DIAGONAL), None]),
        np.array(
            [shapely.GeometryCollection([shapely.multipolygons(shapely.buffer(DIAGONAL, 1))])]
        ),
    ],
    ids=["points", "polygons under a cell", "Z", "multipoint", "nested parts"],
)
def test_every_landslide_counts(landslides):
    inventory = Inventory.of(landslides, GRID)
    assert inventory.count == 12
    assert inventory.cells.tolist() == [31 * n for n in range(12)]


@pytest.mark.parametrize(
    ("landslides", "mapped", "message"),
    [
        (shapely.transform(DIAGONAL, lambda xy: xy + 9000), None, "lies on the rasters"),
        (DIAGONAL[:0], None, "lies on the rasters"),
        (DIAGONAL[:3], None, "only 3 landslides"),
        (np.array([GRID.outline]), None, "covers 100%"),
        (DIAGONAL, shapely.box(0, 0, 40, 200), "only 4 landslides inside MAPPED_AREA"),
        (DIAGONAL, shapely.box(-90, 0, -50, 200), "MAPPED_AREA covers no cell"),
    ],
)
def test_useless_inventories_are_refused_with_the_cause(landslides, mapped, message):
    with pytest.raises(InputError, match=message):
        Inventory.of(landslides, GRID, mapped and np.array([mapped]))


def test_a_cell_surveyed_twice_takes_the_higher_grade():
    graded = grades_of([1] * 12 + [2, None], "grade")
    inventory = Inventory.of(np.append(DIAGONAL, DIAGONAL[:2]), GRID, graded=graded)
    assert inventory.levels.tolist() == [1] + [0] * 11


def test_sample_weights_add_up_to_the_true_areas_even_if_most_of_the_grid_is_void():
    grid = Grid((1000, 1000), (1.0, 1.0), (0.0, 1000.0))
    values = np.random.default_rng(0).random(grid.shape)
    values[:, 200:] = np.nan
    sides = np.arange(1, 41)
    squares = shapely.box(sides % 2 * 100, sides * 22, sides % 2 * 100 + sides, sides * 23)
    stack = FactorStack(grid, [raster_source(Factor("noise"), array_reader(values))])
    sample = draw_sample(stack, Inventory.of(squares, grid))
    assert sample.events.sum() < (sides**2).sum()
    assert (~sample.events).sum() > 15_000
    assert sample.landslide_count == 40
    assert sample.weights[sample.events].sum() == pytest.approx((sides**2).sum(), rel=0.005)
    assert sample.weights.sum() == pytest.approx(200_000, rel=0.01)
    east, south = sample.positions.astype(int)
    assert (sample.values[0] == values[south, east].astype(np.float32)).all()
