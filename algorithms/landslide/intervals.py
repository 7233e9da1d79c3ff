"""Uncertain values given as intervals, read as Gaussians."""

import numpy as np

from ..arrays import Floats


def interval_coordinates(
    low: Floats, high: Floats, existence: float = 1.0
) -> tuple[Floats, Floats]:
    """Two coordinates per interval, between which Euclidean distance is the interval distance.

    An interval is a Gaussian with mean μ = (low + high) / 2 and deviation σ = (high - low) / 6.
    The squared distance is ``existence`` × [(μa - μb)² + (σa - σb)²], the Wasserstein distance
    between the Gaussians, weighted by the probability that the attribute exists at all.

    >>> [float(c[0]) for c in interval_coordinates(np.array([40.0]), np.array([100.0]))]
    [70.0, 10.0]
    """
    weight = float(np.sqrt(existence))
    return (low + high) * (weight / 2), (high - low) * (weight / 6)
