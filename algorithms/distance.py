"""Ground distance from every cell to the nearest feature, tile by tile."""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from .arrays import Floats, Geometries, expand_ranges
from .grid import Grid, Steps, Window
from .spans import Spans, edges, single_parts

_BLOCK = 4  # cells between the nodes at which the nearest piece is searched for
_PIECE = 4.0  # longest piece in cells, so that its middle stands for it in the search


class FeatureDistance:
    """A `Reader` of metres to points, lines or polygons; zero inside polygons.

    The nearest piece of outline is searched for at every fourth cell. Each cell then measures its
    exact distance to the pieces found at the four nodes around it. The result is never too short,
    and too long only where a piece is nearest to none of the four. Features beyond the grid count.

    Parameters
    ----------
    geometries
        At least one geometry, in map coordinates.
    """

    def __init__(self, geometries: Geometries, grid: Grid) -> None:
        self._grid = grid
        parts, _ = single_parts(grid.to_cells(geometries))
        self._inside = Spans.of(parts, grid.shape)
        self._starts, self._vectors = _short_pieces(parts, grid.shape)
        across, down, shear = grid.typical_steps
        self._to_ground = np.array([[across, 0], [shear, down]])
        middles = (self._starts + self._vectors / 2) @ self._to_ground
        self._tree = cKDTree(middles, leafsize=32, balanced_tree=False, compact_nodes=False)

    def __call__(self, window: Window) -> Floats:
        """The distance of each cell in a window."""
        top, left = window.top // _BLOCK * _BLOCK, window.left // _BLOCK * _BLOCK
        rows = np.arange(top, window.top + window.height + _BLOCK, _BLOCK)
        columns = np.arange(left, window.left + window.width + _BLOCK, _BLOCK)
        nodes = np.stack(np.meshgrid(columns, rows), axis=-1)
        piece = self._tree.query(nodes @ self._to_ground)[1]
        covered = Window(top, left, int(rows[-1]) - top, int(columns[-1]) - left)
        steps = self._grid.steps(covered)
        if steps.across.ndim:
            steps = Steps(*(step[::_BLOCK, ::_BLOCK] for step in steps))

        nearest = np.full((_BLOCK, _BLOCK, len(rows) - 1, len(columns) - 1), np.inf, np.float32)
        for corner in (piece[:-1, :-1], piece[:-1, 1:], piece[1:, :-1], piece[1:, 1:]):
            offsets = nodes[:-1, :-1] - self._starts[corner]
            squared = _squared_distance(offsets, self._vectors[corner], steps)
            np.minimum(nearest, squared, out=nearest)
        distance = np.sqrt(nearest).transpose(2, 0, 3, 1).reshape(covered.shape)
        distance = distance[window.within(covered)]
        if len(self._inside.starts):
            distance[self._inside.paint(window) >= 0] = 0
        return distance


def _squared_distance(offsets: Floats, vectors: Floats, steps: Steps) -> Floats:
    """From each cell of each block to the block's piece, shaped (4, 4, block rows, columns)."""

    def on_ground(columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
        return columns * steps.across + rows * steps.shear, rows * steps.down

    centres = np.arange(_BLOCK, dtype=np.float32)[:, None, None] + 0.5
    offsets, vectors = offsets.astype(np.float32), vectors.astype(np.float32)
    x, y = on_ground(offsets[..., 0] + centres, offsets[..., 1] + centres[:, None])
    run, rise = on_ground(vectors[..., 0], vectors[..., 1])
    squared_length = np.maximum(run * run + rise * rise, 1e-12)
    along = np.clip(x * (run / squared_length) + y * (rise / squared_length), 0, 1)
    return (x - along * run) ** 2 + (y - along * rise) ** 2


def _short_pieces(parts: Geometries, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """Starts and vectors of the outlines, cut short. A point is a piece without length."""
    dimensions = shapely.get_dimensions(parts)
    points = shapely.get_coordinates(parts[dimensions == 0])
    start, end, _ = edges(np.concatenate([parts[dimensions == 1], shapely.get_rings(parts)]))
    start, end = np.vstack([start, points]), np.vstack([end, points])
    lengths = np.hypot(*(end - start).T)
    # Far from the grid, longer pieces serve as well; a national road net would not fit otherwise.
    beyond = np.maximum(-np.maximum(start, end), np.minimum(start, end) - shape[::-1]).max(axis=1)
    counts = np.maximum(np.ceil(lengths / np.maximum(_PIECE, beyond / 50)), 1).astype(int)
    vectors = np.repeat((end - start) / counts[:, None], counts, axis=0)
    places = expand_ranges(np.zeros_like(counts), counts)
    return np.repeat(start, counts, axis=0) + places[:, None] * vectors, vectors
