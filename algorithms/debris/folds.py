"""Splitting graded gullies into folds."""

import numpy as np

from ..arrays import Integers


def deal_folds(
    levels: Integers, groups: Integers | None, count: int, rng: np.random.Generator
) -> Integers:
    """Each row's fold, of at most ``count``: even in grades, or else keeping groups whole."""
    folds = np.empty(len(levels), int)
    if groups is None:
        folds[np.lexsort((rng.random(len(levels)), levels))] = np.arange(len(levels)) % count
        return folds
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    loads = np.zeros(count, int)
    for group in np.lexsort((rng.random(len(sizes)), -sizes)):
        folds[members == group] = lightest = loads.argmin()
        loads[lightest] += sizes[group]
    return folds
