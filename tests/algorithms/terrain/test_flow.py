import heapq

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from geohazard.algorithms.errors import Cancelled, InputError
from geohazard.algorithms.grid import Grid, array_reader
from geohazard.algorithms.progress import Progress
from geohazard.algorithms.terrain import d8
from geohazard.algorithms.terrain.catchments import Catchments
from geohazard.algorithms.terrain.channels import Channels
from geohazard.algorithms.terrain.depressions import filled_surface
from geohazard.algorithms.terrain.flow import route_flow

seeds = st.integers(0, 10_000)


def rough(seed, shape=(17, 23)):
    """Few distinct heights make many ties, flats and nested pits."""
    rng = np.random.default_rng(seed)
    heights = rng.integers(-3, rng.choice([0, 4, 200]), shape).astype(np.float32)
    heights[rng.random(shape) < rng.choice([0, 0.03])] = np.nan
    return heights


def routed(heights, cell=(10.0, 20.0)):
    return route_flow(array_reader(heights), Grid(heights.shape, cell))


def priority_flood(framed):
    filled, done = framed.copy(), np.isnan(framed)
    queue = [(-np.inf, *cell) for cell in np.argwhere(done).tolist()]
    while queue:
        level, row, column = heapq.heappop(queue)
        for cell in zip(row + d8.ROWS, column + d8.COLUMNS, strict=True):
            if min(cell) >= 0 and np.less(cell, framed.shape).all() and not done[cell]:
                done[cell], filled[cell] = True, max(level, framed[cell])
                heapq.heappush(queue, (filled[cell], *cell))
    return filled


def paths(network):
    receivers = network.receivers(np.arange(network.grid.cell_count)).tolist()
    for cell in np.flatnonzero(~np.isnan(network.heights)).tolist():
        path = [cell]
        while receivers[path[-1]] != path[-1]:
            path.append(receivers[path[-1]])
            assert len(path) <= len(receivers), "a loop"
        yield path


@given(seeds)
def test_filling_equals_priority_flood_and_water_never_climbs_it(seed):
    heights = rough(seed)
    framed = np.pad(heights, 1, constant_values=np.nan)
    expected = priority_flood(framed)
    directions = d8.steepest_descent(framed, Grid(heights.shape, (10.0, 20.0)))
    np.testing.assert_array_equal(filled_surface(framed, directions), expected)
    network, levels, counts = routed(heights), expected[1:-1, 1:-1].ravel(), np.zeros(heights.size)
    for path in paths(network):
        assert (np.diff(levels[path]) <= 0).all()
        row, column = divmod(path[-1], heights.shape[1])
        assert np.isnan(framed[row : row + 3, column : column + 3]).any()
        counts[path] += 1
    np.testing.assert_array_equal(network.drained_areas(), 200 * counts)


def test_descent_is_steepest_on_the_ground_across_bands_of_rows():
    heights = np.random.default_rng(0).random((300, 500), np.float32)
    framed = np.pad(heights, 1, constant_values=np.nan)
    found = d8.steepest_descent(framed, Grid(heights.shape, (10.0, 25.0))).reshape(framed.shape)
    slopes = [
        (heights - np.roll(framed, (-down, -east), (0, 1))[1:-1, 1:-1])
        / np.hypot(25 * down, 10 * east)
        for down, east in zip(d8.ROWS[:8], d8.COLUMNS[:8], strict=True)
    ]
    slopes = np.nan_to_num([*slopes, 0 * heights], nan=-1)
    chosen = np.take_along_axis(slopes, found[None, 1:-1, 1:-1].astype(int), 0)[0]
    np.testing.assert_allclose(chosen, slopes.max(axis=0), rtol=1e-5)


def test_a_grid_of_many_chunks_loses_no_water():
    network = routed(rough(1, (520, 600)))
    areas = network.drained_areas()
    leaving = areas[network.directions == d8.NOWHERE].sum(dtype=float)
    assert leaving == pytest.approx(200 * np.isfinite(network.heights).sum())
    assert network.exposed[(network.directions == d8.NOWHERE) & (areas > 0)].all()


@given(seeds)
def test_nested_catchments_equal_the_cells_whose_water_passes(seed):
    network = routed(rough(seed))
    channels, walked = Channels(network, 0), list(paths(network))
    outlets = np.random.default_rng(seed).permutation(np.argsort(-channels.areas)[:60])[:12]
    catchments = Catchments(network, outlets)
    totals, _ = catchments.totals(array_reader(network.heights))
    found = catchments.outlines(), totals, catchments.highest(network.heights)
    for outlet, outline, total, top, main in zip(
        outlets, *found, channels.longest_paths(outlets), strict=True
    ):
        above = [path[: path.index(outlet) + 1] for path in walked if outlet in path]
        rows, columns = np.divmod([path[0] for path in above], network.grid.shape[1])
        assert outline.is_valid
        assert outline.equals(shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)))
        assert total == pytest.approx(200 * network.heights[rows, columns].sum())
        assert top == network.heights[rows, columns].max()
        lengths = [np.hypot(*np.diff(np.divmod(p, 23)) * [[20], [10]]).sum() for p in above]
        assert channels.longest[outlet] == pytest.approx(max(lengths), rel=1e-5)
        assert lengths[above.index(main.tolist())] == pytest.approx(max(lengths), rel=1e-5)


def test_routing_refuses_what_it_cannot_do_and_can_be_cancelled():
    with pytest.raises(InputError, match="at most 100,000,000"):
        route_flow(None, Grid((10_001, 10_000), (1.0, 1.0)))
    with pytest.raises(InputError, match="every cell is nodata"):
        routed(np.full((5, 5), np.nan))
    with pytest.raises(Cancelled):
        route_flow(array_reader(rough(0)), Grid((17, 23), (1, 1)), Progress(cancelled=lambda: True))
