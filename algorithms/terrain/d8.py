"""The eight neighbours of a cell, and the steepest way down to one of them.

Surfaces here are *framed*: float32, with a ring of voids around the grid, so that in the flattened
array every neighbour of a cell lies at a fixed offset.
"""

import numpy as np

from ..arrays import Floats, Integers
from ..grid import Grid, Steps, Window
from ..progress import SILENT, Progress

ROWS = np.array([0, 1, 1, 1, 0, -1, -1, -1, 0])
COLUMNS = np.array([1, 0, 1, -1, -1, 0, -1, 1, 0])
"""The step of each direction. Adding 4 reverses one of the first four; the last is `NOWHERE`."""
NOWHERE = 8
CHUNK = 2**16
"""Cells whose working arrays fit the processor's cache."""
_SIGN = np.int32(-(2**31))


def offsets(width: int) -> Integers:
    """The change in a cell's number for each direction."""
    return ROWS * width + COLUMNS


def ground_metres(steps: Steps, rows: Floats, columns: Floats) -> Floats:
    """The length of a move by these rows and columns."""
    return np.sqrt((columns * steps.across + rows * steps.shear) ** 2 + (rows * steps.down) ** 2)


def step_lengths(steps: Steps, direction: int | Integers) -> Floats:
    """Ground metres to the neighbour in a direction."""
    rows, columns = ROWS[direction].astype(np.float32), COLUMNS[direction].astype(np.float32)
    return ground_metres(steps, rows, columns)


def bands(shape: tuple[int, ...], cells: int = CHUNK) -> list[Window]:
    """Windows of whole rows that cover a grid."""
    rows = max(cells // shape[1], 1)
    return [Window(n, 0, min(rows, shape[0] - n), shape[1]) for n in range(0, shape[0], rows)]


def steepest_descent(framed: Floats, grid: Grid, progress: Progress = SILENT) -> Integers:
    """Each cell's direction, flattened; `NOWHERE` in voids and where no neighbour is lower."""
    width, surface = framed.shape[1], framed.ravel()
    directions = np.full(framed.size, NOWHERE, np.uint8)
    for band in bands(grid.shape):
        progress(band.top / grid.shape[0])
        # The rows on either side take part, since one difference serves both of its ends.
        window = band.grown(1, 1)
        heights = surface[band.top * width :][: window.height * width]
        steps = Steps(*(step.ravel() for step in grid.steps(window)))
        steepest = np.zeros_like(heights)
        for direction, offset in enumerate(offsets(width)[:4]):
            slope = heights[:-offset] - heights[offset:]
            slope /= step_lengths(steps, direction)[: len(slope)]
            # The direction rides in the slope's last three bits: a maximum is then an argmax.
            bits = slope.view(np.int32)
            bits &= ~7
            bits |= direction
            np.fmax(steepest[:-offset], slope, out=steepest[:-offset])
            bits ^= _SIGN | 4
            np.fmax(steepest[offset:], slope, out=steepest[offset:])
        bits = steepest[width:-width].view(np.int32)
        found = directions[(band.top + 1) * width :][: len(bits)]
        np.copyto(found, bits.astype(np.uint8) & 7, where=bits > 7)
    return directions
