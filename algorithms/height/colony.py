"""The artificial bee colony (Karaboga 2005), with the constants of Zhou et al."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Search:
    """The best place found, and the lowest cost at the start and after each cycle."""

    best: Floats
    history: Floats


@dataclass(frozen=True)
class BeeColony:
    """Minimises a cost that is never negative, within a box.

    Half of the bees are employed, each at a source; the others look on and join the better sources.
    A source that has not improved in ``limit`` trials is left for a random one.
    """

    bees: int = 20
    limit: int = 100
    cycles: int = 80
    seed: int = 0

    def minimise(
        self,
        cost: Callable[[Floats], float],
        low: Floats,
        high: Floats,
        progress: Progress = SILENT,
    ) -> Search:
        """Search between two corners."""
        random, count = np.random.default_rng(self.seed), self.bees // 2
        sources = random.uniform(low, high, (count, len(low)))
        costs, trials = np.array([cost(source) for source in sources]), np.zeros(count, int)

        def visit(source: int) -> None:
            other, axis = (source + random.integers(1, count)) % count, random.integers(len(low))
            place = sources[source].copy()
            place[axis] += random.uniform(-1, 1) * (place[axis] - sources[other, axis])
            place = np.clip(place, low, high)
            trials[source] += 1
            if (found := cost(place)) < costs[source]:
                sources[source], costs[source], trials[source] = place, found, 0

        best, history = sources[costs.argmin()].copy(), [costs.min()]
        for cycle in range(self.cycles):
            progress(cycle / self.cycles)
            for source in range(count):
                visit(source)
            fitness = 1 / (1 + costs)
            for source in random.choice(count, count, p=fitness / fitness.sum()).tolist():
                visit(source)
            if costs.min() < history[-1]:
                best = sources[costs.argmin()].copy()
            history.append(min(history[-1], costs.min()))
            if trials[stale := trials.argmax()] > self.limit:
                sources[stale] = random.uniform(low, high)
                costs[stale], trials[stale] = cost(sources[stale]), 0
        return Search(best, np.array(history))
