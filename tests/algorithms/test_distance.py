import numpy as np
import pytest
import shapely

from geohazard.algorithms.distance import FeatureDistance
from geohazard.algorithms.grid import Grid, Window

GRID = Grid((90, 130), (10.0, 20.0), (1000.0, 5000.0))
CENTRES = shapely.points(*np.meshgrid(1005 + 10 * np.arange(130), 4990 - 20 * np.arange(90)))
RANDOM = np.random.default_rng(1).uniform((800, 3000), (2500, 5200), (6, 4, 2))


@pytest.mark.parametrize(
    "features",
    [
        shapely.linestrings(RANDOM),
        shapely.segmentize(shapely.linestrings(RANDOM), 7),
        shapely.multipoints(RANDOM),
        shapely.buffer(shapely.points(RANDOM[:, 0]), 150),
        np.array([shapely.LineString([(-9000, 0), (-8000, 9000)])]),
    ],
    ids=["lines", "dense lines", "points", "polygons", "beyond the grid"],
)
def test_distances_are_those_of_geos(features):
    exact = shapely.distance(CENTRES, shapely.geometrycollections(features))
    excess = FeatureDistance(features, GRID)(GRID.extent) - exact
    assert excess.min() > -0.01
    assert excess.mean() < 0.02 * exact.mean()
    assert (excess < 10 + 0.1 * exact).all()
    assert excess[exact < 20].max(initial=0) < 5


def test_any_window_gives_the_same_values():
    distance = FeatureDistance(shapely.linestrings(RANDOM), GRID)
    assert (distance(Window(13, 6, 31, 45)) == distance(GRID.extent)[13:44, 6:51]).all()


def test_distances_are_ground_metres():
    halved = Grid(GRID.shape, GRID.cell_size, GRID.origin, np.reshape([5.0, 10, 0], (3, 1, 1)))
    distance = FeatureDistance(np.array([shapely.Point(1005, 4990)]), halved)(halved.extent)
    assert distance[20, 30] == pytest.approx(np.hypot(200, 150))
