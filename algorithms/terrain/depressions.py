"""Filling depressions to their spill level, on the graph of basins instead of cell by cell."""

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Integers
from ..parallel import chunks
from ..progress import SILENT, Progress
from .d8 import CHUNK, NOWHERE, offsets

Passes = list[tuple[Integers, Integers, Floats]]
"""Batches of neighbouring cells in different basins: the two basins, and the higher height."""


def filled_surface(framed: Floats, directions: Integers, progress: Progress = SILENT) -> Floats:
    """The lowest surface on or above a framed one from which all water reaches a void."""
    basins, count = _basins(framed, directions, progress.part(0, 0.4))
    passes = _passes(framed, basins, progress.part(0.4, 0.7))
    levels = _spill_levels(passes, count, progress.part(0.7, 1).muted())
    filled = levels[basins].reshape(framed.shape)
    return np.maximum(filled, framed, out=filled)


def _basins(framed: Floats, directions: Integers, progress: Progress) -> tuple[Integers, int]:
    """The pit that each cell drains to. Touching pits are one, and all voids are basin 0."""
    pits = (directions == NOWHERE).reshape(framed.shape) & ~np.isnan(framed)
    labels, count = ndimage.label(pits, np.ones((3, 3)))
    ends, steps = np.empty(framed.size, np.int32), offsets(framed.shape[1])
    parts = list(chunks(framed.size, CHUNK))
    for part in parts:
        moves = steps.take(directions[part])
        ends[part] = moves + np.arange(part.start, part.start + len(moves))
    # Each jump doubles the distance that a cell looks ahead.
    for number, part in enumerate(parts):
        progress(number / len(parts))
        here = ends[part]
        for _ in range(3):
            here[:] = ends.take(here)
        moving = np.flatnonzero(directions.take(here) != NOWHERE)
        while len(moving):
            here[moving] = ahead = ends.take(here.take(moving))
            moving = moving.compress(directions.take(ahead) != NOWHERE)
    return labels.ravel()[ends], count + 1


def _passes(framed: Floats, basins: Integers, progress: Progress) -> Passes:
    heights, passes = framed.ravel(), []
    for part in chunks(framed.size, 4 * CHUNK):
        progress(part.start / framed.size)
        for offset in offsets(framed.shape[1])[:4]:
            beside = basins[offset:][part]
            here = basins[part][: len(beside)]
            cells = np.flatnonzero(here != beside)
            higher = np.fmax(heights[part].take(cells), heights[offset:][part].take(cells))
            passes.append((here.take(cells), beside.take(cells), higher))
    return passes


def _spill_levels(passes: Passes, count: int, progress: Progress) -> Floats:
    """Each basin's highest pass on its lowest way to basin 0, by Borůvka's contraction.

    A basin joins the one behind its lowest pass. It fills to that pass, or to the level of the
    joined basins if that is higher. ``passes`` is used up, to save memory.
    """
    lowest, behind = np.full(count, np.inf, np.float32), np.zeros(count, np.int32)
    for first, second, height in passes:
        progress(0)
        np.minimum.at(lowest, first, height)
        np.minimum.at(lowest, second, height)
    lowest[0] = -np.inf
    if count == 1:
        return lowest
    for first, second, height in passes:
        progress(0)
        for own, other in ((first, second), (second, first)):
            spills = np.flatnonzero(height == lowest.take(own))
            behind[own.take(spills)] = other.take(spills)
    links = sparse.csr_array((np.ones(count), behind, np.arange(count + 1)), (count, count))
    joined_count, joined = connected_components(links, directed=False)  # basin 0 keeps its number
    for number, (first, second, height) in enumerate(passes):
        progress(0)
        first, second = joined.take(first), joined.take(second)
        apart = np.flatnonzero(first != second)
        passes[number] = first.take(apart), second.take(apart), height.take(apart)
    return np.maximum(lowest, _spill_levels(passes, joined_count, progress)[joined])
