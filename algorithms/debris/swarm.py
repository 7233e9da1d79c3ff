"""Particle swarm optimisation (Kennedy and Eberhart, 1995) in a box."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..progress import SILENT, Progress

PARTICLES, ROUNDS = 10, 8
_INERTIA, _PULL = 0.72, 1.49
_TOP_SPEED = 0.3  # of the box, per round


def particle_swarm(
    costs: Callable[[Floats], Floats],
    low: tuple[float, ...],
    high: tuple[float, ...],
    rng: np.random.Generator,
    progress: Progress = SILENT,
    rounds: int = ROUNDS,
) -> Floats:
    """The best place that each particle found, the cheapest first.

    ``costs`` gets the whole swarm, a row per particle. The swarm starts on a Latin hypercube.
    """
    size = np.subtract(high, low)
    strata = rng.permuted(np.tile(np.arange(PARTICLES), (len(size), 1)), axis=1).T
    places = low + size * (strata + rng.random(strata.shape)) / PARTICLES
    speeds, best, best_costs = np.zeros_like(places), places.copy(), np.full(PARTICLES, np.inf)
    for number in range(rounds):
        progress(number / rounds)
        found = costs(places)
        better = found < best_costs
        best[better], best_costs[better] = places[better], found[better]
        own, shared = _PULL * rng.random((2, *places.shape))
        pull = own * (best - places) + shared * (best[best_costs.argmin()] - places)
        speeds = np.clip(_INERTIA * speeds + pull, -_TOP_SPEED * size, _TOP_SPEED * size)
        places = np.clip(places + speeds, low, high)
    return best[np.argsort(best_costs, kind="stable")]
