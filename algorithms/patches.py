"""Generalising a map of grades for print."""

import numpy as np
from scipy import ndimage

from .arrays import Integers
from .progress import SILENT, Progress

_SIDES = ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]))


def merge_small_patches(
    grades: Integers, least_cells: int, progress: Progress = SILENT
) -> Integers:
    """Raise each patch under ``least_cells`` to the lowest higher grade that borders it.

    No cell is ever lowered, so a small patch that is higher than all around it stays. Patches
    join by their sides, and 0 is a void.

    >>> merge_small_patches(np.array([[1, 1, 2, 3, 3, 5, 1, 1]], np.uint8), 2).tolist()
    [[1, 1, 3, 3, 3, 5, 1, 1]]
    """
    merged = grades.copy()
    present = np.unique(grades[grades > 0])
    for number, grade in enumerate(present[:-1]):
        progress(number / len(present))
        patches, count = ndimage.label(merged == grade)
        small = np.bincount(patches.ravel()) < least_cells
        small[0] = False
        in_small, raised = small[patches], np.full(count + 1, np.inf)
        for here, there in (*_SIDES, *(pair[::-1] for pair in _SIDES)):
            below = in_small[here] & (merged[there] > grade)
            np.minimum.at(raised, patches[here][below], merged[there][below])
        merged[in_small] = np.where(np.isinf(raised), grade, raised)[patches[in_small]]
    return merged
