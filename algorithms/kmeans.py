"""Distances to centres, and the pieces of k-means that other searches start from."""

import numpy as np
from scipy import sparse

from .arrays import Floats, Integers
from .parallel import chunks, serial_product


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """A row per point and a column per centre."""
    distances = serial_product(points, np.ascontiguousarray(-2 * centres.T))
    distances += (centres * centres).sum(axis=1)
    distances += (points * points).sum(axis=1)[:, None]
    return np.maximum(distances, 0, out=distances)


def nearest_centre(points: Floats, centres: Floats) -> Integers:
    """The number of each point's nearest centre."""
    doubled, norms = np.ascontiguousarray(-2 * centres.T), (centres * centres).sum(axis=1)
    labels = np.empty(len(points), int)
    for rows in chunks(len(points), 512):
        distances = serial_product(points[rows], doubled)
        distances += norms
        labels[rows] = distances.argmin(axis=1)
    return labels


def cluster_sums(
    points: Floats, weights: Floats, labels: Integers, count: int
) -> tuple[Floats, Floats]:
    """Weighted sums and masses of the clusters, for one labelling or for a stack of them."""
    stack = np.atleast_2d(labels)
    slots = (stack + count * np.arange(len(stack))[:, None]).T.ravel()
    shares = np.repeat(weights, len(stack))
    members = sparse.csc_matrix(
        (shares, slots, np.arange(len(points) + 1) * len(stack)), (count * len(stack), len(points))
    )
    shape = (*labels.shape[:-1], count)
    masses = np.bincount(slots, shares, members.shape[0]).astype(points.dtype)
    return (members @ points).reshape(*shape, -1), masses.reshape(shape)


def move_centres(points: Floats, weights: Floats, labels: Integers, centres: Floats) -> Floats:
    """Each cluster's mean; an empty cluster keeps its centre."""
    sums, masses = cluster_sums(points, weights, labels, len(centres))
    return np.divide(sums, masses[:, None], out=centres.copy(), where=masses[:, None] > 0)


def spread_seeds(points: Floats, weights: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Starting centres by k-means++. Fewer than ``count`` if there are fewer distinct points."""
    between = squared_distances(points, points)
    np.fill_diagonal(between, 0)
    gaps = np.full(len(points), between.max() + 1, points.dtype)
    chosen = []
    for draw in rng.random(count):
        odds = (gaps * weights).cumsum(dtype=float)
        if odds[-1] == 0:
            break
        chosen.append(int(odds.searchsorted(draw * odds[-1], side="right")))
        np.minimum(gaps, between[chosen[-1]], out=gaps)
    return points[chosen]
