"""Spatial blocks and the folds made of them."""

import numpy as np
from scipy import ndimage

from .arrays import Floats, Integers, Mask

_LATTICE = 64  # squares along the longer side on which autocorrelation is measured
_FADED = 0.1  # autocorrelation, against that of neighbouring squares, that counts as gone


def block_numbers(positions: Floats, size: float, corner: Floats | None = None) -> Integers:
    """Number from 0 the occupied squares of this side that hold each position."""
    corner = positions.min(axis=0) if corner is None else corner
    column, row = np.floor(np.maximum(positions - corner, 0) / size).astype(np.int64).T
    return np.unique(row * (column.max() + 1) + column, return_inverse=True)[1]


def clump_numbers(positions: Floats, events: Mask, link: float, widest: float) -> Integers:
    """The isolated clump of events that each position lies in, or -1.

    Squares of side ``link`` that hold an event and touch are one clump. Any that is wider than
    ``widest`` is a region rather than a clump.
    """
    side = max(link, float(np.ptp(positions, axis=0).max()) / 1000)
    squares = ((positions - positions.min(axis=0)) / side).astype(int)
    occupied = np.zeros(squares.max(axis=0) + 1, bool)
    occupied[tuple(squares[events].T)] = True
    labels, _ = ndimage.label(occupied, np.ones((3, 3)))
    widths = [max(s.stop - s.start - 1 for s in box) * side for box in ndimage.find_objects(labels)]
    found = labels[tuple(squares.T)]
    return np.where(np.append(np.inf, widths)[found] <= widest, found, -1)


def size_for_count(positions: Floats, count: int) -> float:
    """A large block side that leaves at least ``count`` blocks occupied, if any side does."""
    longest = max(float(np.ptp(positions, axis=0).max()), 1e-6)
    size = 1.001 * longest / np.sqrt(count)
    while size > longest / 4096 and block_numbers(positions, size).max() + 1 < count:
        size /= 1.15
    return float(size)


def autocorrelation_range(positions: Floats, values: Floats, weights: Floats) -> float:
    """Distance at which values stop resembling each other, from their correlogram."""
    side = max(float(np.ptp(positions, axis=0).max()), 1e-6) / (_LATTICE - 1)
    squares = tuple(((positions - positions.min(axis=0)) / side).astype(int).T)

    def pair_sums(amounts: Floats) -> Floats:
        lattice = np.zeros((2 * _LATTICE, 2 * _LATTICE))
        np.add.at(lattice, squares, amounts)
        products = np.fft.irfft2(np.abs(np.fft.rfft2(lattice)) ** 2)
        offsets = np.fft.fftfreq(2 * _LATTICE, 1 / (2 * _LATTICE))
        lags = np.rint(np.hypot(offsets, offsets[:, None])).astype(int)
        return np.bincount(lags.ravel(), products.ravel())[1:_LATTICE].astype(float)

    pairs = pair_sums(weights)
    anomalies = weights * (values - np.average(values, weights=weights))
    lags = np.flatnonzero(pairs > 1e-9 * weights.sum() ** 2)
    covariance = pair_sums(anomalies)[lags] / pairs[lags]
    faded = lags[covariance <= _FADED * covariance[:1]]
    return side * (int(faded[0]) + 1 if len(faded) else _LATTICE)


def deal_blocks(blocks: Integers, events: Floats, folds: int, seed: int) -> Integers:
    """Give each row its block's fold, at random but so that folds share the events evenly.

    Blocks are ranked by their events and dealt in rounds: one to each fold, the richest block of
    the round going to the fold that has least so far.
    """
    totals = np.bincount(blocks, events)
    shuffled = np.random.default_rng(seed).permutation(len(totals))
    ranked = shuffled[np.argsort(-totals[shuffled], kind="stable")]
    fold_of, loads = np.empty(len(totals), int), np.zeros(folds)
    for start in range(0, len(ranked), folds):
        hand = ranked[start : start + folds]
        takers = np.argsort(loads, kind="stable")[: len(hand)]
        fold_of[hand] = takers
        loads[takers] += totals[hand]
    return fold_of[blocks]
