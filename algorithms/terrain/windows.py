"""Moving-window statistics that skip voids.

Windows are built by doubling, so a window of 81 cells costs about eight array operations per
axis. Unlike a running sum, each cell goes through the same arithmetic wherever its tile starts,
which is what makes tiles join without seams. Results shrink: only whole windows are returned.
"""

import numpy as np

from ..arrays import Floats

Reach = tuple[int, int]
"""Cells from a window's centre to its edge, in rows and in columns."""


def crop(values: Floats, reach: Reach) -> Floats:
    """Drop a margin from every side."""
    rows, columns = reach
    return values[rows : values.shape[0] - rows, columns : values.shape[1] - columns]


def window_mean(values: Floats, reach: Reach) -> Floats:
    """Mean of the cells that have a value; NaN where none has."""
    void = np.isnan(values)
    if not void.any():
        return _box_sum(values, reach) / np.float32((2 * reach[0] + 1) * (2 * reach[1] + 1))
    counts = _box_sum((~void).astype(np.float32), reach)
    counts[counts == 0] = np.nan
    return _box_sum(np.where(void, np.float32(0), values), reach) / counts


def window_minimum(values: Floats, reach: Reach) -> Floats:
    """Lowest value in each window."""
    return _run_extreme(_run_extreme(values, reach[0], np.fmin).T, reach[1], np.fmin).T


def window_maximum(values: Floats, reach: Reach) -> Floats:
    """Highest value in each window."""
    return _run_extreme(_run_extreme(values, reach[0], np.fmax).T, reach[1], np.fmax).T


def _box_sum(values: Floats, reach: Reach) -> Floats:
    return _run_sum(_run_sum(values, reach[0]).T, reach[1]).T


def _run_sum(values: Floats, reach: int) -> Floats:
    """Sum along the first axis, as one partial sum per binary digit of the window's width."""
    width = 2 * reach + 1
    length = len(values) - 2 * reach
    total, start, span = values[:length], 1, 1
    while 2 * span <= width:
        values = values[:-span] + values[span:]
        span *= 2
        if width & span:
            total = total + values[start : start + length]
            start += span
    return total


def _run_extreme(values: Floats, reach: int, extreme: np.ufunc) -> Floats:
    width, span = 2 * reach + 1, 1
    while span < width:
        step = min(span, width - span)
        values = extreme(values[:-step], values[step:])
        span += step
    return values
