"""Moving-window statistics that skip voids.

Windows are built by doubling, so a window of 81 cells costs about eight array operations per
axis. Unlike a running sum, each cell goes through the same arithmetic wherever its tile starts,
which is what makes tiles join without seams. Results shrink: only whole windows are returned.
"""

from collections.abc import Iterator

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
    return next(tripling_means(values, reach, reach))


def tripling_means(values: Floats, reach: Reach, margin: Reach) -> Iterator[Floats]:
    """The `window_mean` for a window, for one three times as wide, and so on while they fit.

    Each is summed from nine of the one before. All are cropped to lie ``margin`` inside the input.
    """
    void = np.isnan(values)
    layers = (
        [np.where(void, np.float32(0), values), (~void).astype(np.float32)]
        if void.any()
        else [values]
    )
    layers = [_run_sum(_run_sum(layer, reach[0]).T, reach[1]).T for layer in layers]
    while True:
        height, width = 2 * reach[0] + 1, 2 * reach[1] + 1
        sums, *counts = (crop(a, (margin[0] - reach[0], margin[1] - reach[1])) for a in layers)
        with np.errstate(invalid="ignore"):
            means = sums / (counts[0] if counts else np.float32(height * width))
        yield means
        reach = tripled(reach)
        if reach[0] > margin[0]:
            return
        layers = [_three_in_a_row(_three_in_a_row(layer, height).T, width).T for layer in layers]


def tripled(reach: Reach) -> Reach:
    """The reach of a window three times as wide."""
    return 3 * reach[0] + 1, 3 * reach[1] + 1


def window_minimum(values: Floats, reach: Reach) -> Floats:
    """Lowest value in each window."""
    return _run_extreme(_run_extreme(values, reach[0], np.fmin).T, reach[1], np.fmin).T


def window_maximum(values: Floats, reach: Reach) -> Floats:
    """Highest value in each window."""
    return _run_extreme(_run_extreme(values, reach[0], np.fmax).T, reach[1], np.fmax).T


def _three_in_a_row(sums: Floats, step: int) -> Floats:
    total = sums[: -2 * step] + sums[step:-step]
    total += sums[2 * step :]
    return total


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
