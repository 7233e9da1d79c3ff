"""Whether the inventory shows that wetter places have more landslides."""

from dataclasses import replace

import numpy as np

from ..blocks import block_numbers, size_for_count
from .curves import Curves
from .factors import Selection
from .sample import Sample

_BLOCKS = 30
CONVINCING = 2.0
"""The score that counts as an effect: about the one-sided 5% level for the better of two bounds."""


def rainfall_score(sample: Sample, selection: Selection) -> float:
    """How many standard errors a rising rainfall term stands out by, given the other factors.

    Rainfall and landslides both come in patches, so cell by cell almost any rainfall map looks
    significant. This score test therefore counts large blocks, not cells, as its observations.
    Each bound is tested, and the higher score is returned.
    """
    known = sample.only(sample.surveyed)
    ground = Curves.flat(known, replace(selection, rain=())).problem(known)
    solution, positions, bounds = (
        ground.solve(),
        known.positions.T,
        known.values[list(selection.rain)],
    )
    residuals, variance = ground.residuals(solution)
    blocks = block_numbers(positions, size_for_count(positions, _BLOCKS))
    hessian, scores = ground.hessian(solution), [0.0]
    for rain in bounds[np.ptp(bounds, axis=1) > 0].astype(float):
        rain = (rain - rain.mean()) / rain.std()
        shared = (variance.sum(axis=0) * rain).astype(np.float32) @ ground.design
        explained = np.linalg.solve(hessian, np.append(shared, variance @ rain))
        unexplained = rain - ground.logits(explained)
        sums = np.bincount(blocks, (residuals * unexplained).sum(axis=0))
        if len(sums) > 1 and sums.any():
            scores.append(float(sums.mean() / sums.std(ddof=1) * np.sqrt(len(sums))))
    return max(scores)
