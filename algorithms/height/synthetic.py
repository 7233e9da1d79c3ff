"""A synthetic mountain survey whose true anomaly is known."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class SyntheticGround:
    """Terrain and anomaly over rows of east and north, in metres."""

    seed: int = 0

    def terrain(self, positions: Floats) -> Floats:
        """Levelled heights."""
        return 900 + 220 * self._waves(positions, 0, 5_000, 18_000)

    def geoid(self, positions: Floats) -> Floats:
        """The long waves of the anomaly, which a global model would know."""
        return -20 + positions @ [2.5e-5, -1.5e-5] + 0.08 * self._waves(positions, 1, 2e4, 5e4)

    def anomaly(self, positions: Floats) -> Floats:
        """The geoid, a datum offset, short waves, and the pull of the mountains."""
        short = 0.012 * self._waves(positions, 2, 8_000, 20_000)
        return self.geoid(positions) + 0.3 + short + 6e-5 * self.terrain(positions)

    def _waves(self, positions: Floats, stream: int, shortest: float, longest: float) -> Floats:
        """A smooth field of unit variance."""
        random = np.random.default_rng([self.seed, stream])
        angles, phases = random.uniform(0, 2 * np.pi, (2, 12))
        numbers = 2 * np.pi / random.uniform(shortest, longest, 12)
        vectors = numbers * np.array([np.cos(angles), np.sin(angles)])
        return np.cos(positions @ vectors + phases).sum(axis=1) / np.sqrt(6)
