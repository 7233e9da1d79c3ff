"""Ground distance from every cell to the nearest feature, tile by tile."""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from .arrays import Floats, Geometries, Integers, expand_ranges
from .grid import Grid, Steps, Window
from .spans import Spans, edges, single_parts

_BLOCK = 4  # cells between the nodes at which the nearest segment is searched for
_MARK_SPACING = 1.0  # cells between the marks that stand for a segment in the search
_CLOSE = 4  # cells from a feature within which every cell searches for itself


class FeatureDistance:
    """A `Reader` of metres to points, lines or polygons; zero inside polygons.

    The nearest straight segment is searched for at every fourth cell. Each cell then measures its
    exact distance to the segments found at the four nodes around it, and cells close to a feature
    search again for themselves. The result is never too short. Features beyond the grid count.

    Parameters
    ----------
    geometries
        At least one geometry, in map coordinates.
    """

    def __init__(self, geometries: Geometries, grid: Grid) -> None:
        self._grid = grid
        parts, _ = single_parts(grid.to_cells(geometries))
        self._inside = Spans.of(parts, grid.shape)
        self._starts, self._vectors = _segments(parts)
        marks, self._marked = _marks(self._starts, self._vectors, grid.shape)
        across, down, shear = grid.typical_steps
        self._to_ground = np.array([[across, 0], [shear, down]])
        self._tree = cKDTree(marks @ self._to_ground, 32, compact_nodes=False, balanced_tree=False)

    def __call__(self, window: Window) -> Floats:
        """The distance of each cell in a window."""
        top, left = window.top // _BLOCK * _BLOCK, window.left // _BLOCK * _BLOCK
        rows = np.arange(top, window.top + window.height + _BLOCK, _BLOCK)
        columns = np.arange(left, window.left + window.width + _BLOCK, _BLOCK)
        nodes = np.stack(np.meshgrid(columns, rows), axis=-1).astype(float)
        covered = Window(top, left, int(rows[-1]) - top, int(columns[-1]) - left)
        steps = Steps(*(np.broadcast_to(step, covered.shape) for step in self._grid.steps(covered)))

        found, block_steps = self._search(nodes), Steps(*(s[::_BLOCK, ::_BLOCK] for s in steps))
        centres = np.arange(_BLOCK, dtype=np.float32)[:, None, None] + 0.5
        nearest = np.full((_BLOCK, _BLOCK, len(rows) - 1, len(columns) - 1), np.inf, np.float32)
        for corner in (found[:-1, :-1], found[:-1, 1:], found[1:, :-1], found[1:, 1:]):
            squared = self._squared(nodes[:-1, :-1], centres, centres[:, None], corner, block_steps)
            np.minimum(nearest, squared, out=nearest)
        nearest = nearest.transpose(2, 0, 3, 1).reshape(covered.shape)

        close = np.nonzero(nearest < (_CLOSE * max(self._grid.typical_steps)) ** 2)
        cells = np.column_stack([close[1] + left, close[0] + top]) + 0.5
        own = self._squared(cells, 0, 0, self._search(cells), Steps(*(s[close] for s in steps)))
        nearest[close] = np.minimum(nearest[close], own)
        distance = np.sqrt(nearest[window.within(covered)])
        if len(self._inside.starts):
            distance[self._inside.paint(window) >= 0] = 0
        return distance

    def _search(self, points: Floats) -> Integers:
        # Far from a line all of its marks are nearly as close, which makes an exact search slow.
        return self._marked[self._tree.query(points @ self._to_ground, eps=0.003)[1]]

    def _squared(
        self,
        points: Floats,
        right: Floats | int,
        down: Floats | int,
        segments: Integers,
        steps: Steps,
    ) -> Floats:
        """Squared metres to the segments, from the points moved by some cells."""

        def on_ground(columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
            return columns * steps.across + rows * steps.shear, rows * steps.down

        offsets = (points - self._starts[segments]).astype(np.float32)
        x, y = on_ground(offsets[..., 0] + right, offsets[..., 1] + down)
        run, rise = on_ground(*np.moveaxis(self._vectors[segments].astype(np.float32), -1, 0))
        squared_length = np.maximum(run * run + rise * rise, 1e-12)
        along = np.clip(x * (run / squared_length) + y * (rise / squared_length), 0, 1)
        return (x - along * run) ** 2 + (y - along * rise) ** 2


def _segments(parts: Geometries) -> tuple[Floats, Floats]:
    """Starts and vectors of all outlines. A point is a segment without length."""
    dimensions = shapely.get_dimensions(parts)
    points = shapely.get_coordinates(parts[dimensions == 0])
    start, end, _ = edges(np.concatenate([parts[dimensions == 1], shapely.get_rings(parts)]))
    return np.vstack([start, points]), np.vstack([end - start, np.zeros_like(points)])


def _marks(starts: Floats, vectors: Floats, shape: tuple[int, int]) -> tuple[Floats, Integers]:
    """Points along the segments, and the segment of each."""
    ends = starts + vectors
    # Far from the grid, fewer marks serve as well; a national road net would not fit otherwise.
    beyond = np.maximum(-np.maximum(starts, ends), np.minimum(starts, ends) - shape[::-1])
    spacing = np.maximum(_MARK_SPACING, beyond.max(axis=1) / 50)
    counts = np.maximum(np.ceil(np.hypot(*vectors.T) / spacing), 1).astype(int)
    marked = np.repeat(np.arange(len(counts)), counts)
    shares = (expand_ranges(np.zeros_like(counts), counts) + 0.5) / counts[marked]
    return starts[marked] + shares[:, None] * vectors[marked], marked
