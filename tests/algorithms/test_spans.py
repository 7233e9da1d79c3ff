import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from geohazard.algorithms.grid import Window
from geohazard.algorithms.spans import Spans

SHAPE = (23, 31)
ROWS, COLUMNS = np.indices(SHAPE)


def random_polygons(seed):
    """Overlapping shapes with holes, some beyond the grid."""
    rng = np.random.default_rng(seed)
    outer = shapely.make_valid(shapely.polygons(rng.uniform(-8, 38, (4, 6, 2))))
    return shapely.difference(outer, shapely.buffer(shapely.points(rng.uniform(0, 25, (4, 2))), 3))


@given(st.integers(0, 10**6))
def test_painted_cells_are_those_whose_centres_geos_finds_inside(seed):
    polygons = random_polygons(seed)
    expected = np.full(SHAPE, -1)
    for number, polygon in enumerate(polygons):
        expected[shapely.contains_xy(polygon, COLUMNS + 0.5, ROWS + 0.5)] = number
    spans = Spans.of(polygons, SHAPE)
    assert (spans.paint(Window(0, 0, *SHAPE)) == expected).all()
    assert (spans.paint(Window(5, 7, 9, 11)) == expected[5:14, 7:18]).all()
    assert (spans.contains(np.arange(expected.size)) == (expected >= 0).ravel()).all()
    assert (spans.nth_cells(np.arange(spans.cell_count)) == spans.cells()[0]).all()


def test_neighbours_whose_border_runs_through_cell_centres_share_out_every_cell():
    halves = shapely.polygons([[(0, 0), (31, 0), (31, 31)], [(0, 0), (31, 31), (0, 31)]])
    cells, _ = Spans.of(halves, SHAPE).cells()
    assert sorted(cells) == list(range(23 * 31))
