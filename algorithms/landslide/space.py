"""The space in which cells are clustered, and the clusters in it."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers, even_draw
from ..kmeans import nearest_centre
from ..parallel import chunks
from ..progress import Progress
from .appbcu import Appbcu
from .factors import Selection
from .intervals import interval_coordinates
from .sample import Sample

_CLUSTERED_CELLS = 6000
_CLASS_AXES = 32  # per category
_COMMON_CLASS = 0.005  # rarer classes get no axis, and share the origin
_CLASS_LENGTH = 2.0


@dataclass(frozen=True, eq=False)
class ClusterSpace:
    """Turns factor values into coordinates.

    A measured factor is an axis: its z-score, clipped to ±3, times its ``stretch``. A common class
    is an axis that is 2 in that class and 0 elsewhere. Rainfall is its two `interval_coordinates`.
    """

    measured: Integers
    means: Floats
    deviations: Floats
    stretch: Floats
    class_factors: Integers
    class_values: Floats
    rain: Integers
    rain_range: Floats
    rain_mean: float
    rain_deviation: float
    existence: float

    @classmethod
    def fit(cls, sample: Sample, selection: Selection, existence: float) -> "ClusterSpace":
        """Scale the selected factors, giving the inventory and the other ground equal say."""
        weights = sample.balanced_weights()
        measured, rain = np.array(selection.measured, int), np.array(selection.rain, int)
        means, deviations = _moments(sample.values[measured], weights)
        axes = []
        for factor in selection.categories:
            shares = np.bincount(sample.values[factor].astype(int), weights)
            common = np.argsort(-shares, kind="stable")[:_CLASS_AXES]
            axes += [(factor, value) for value in common if shares[value] >= _COMMON_CLASS]
        class_factors, class_values = np.array(axes, int).reshape(-1, 2).T
        rain_mean, rain_deviation = 0.0, 1.0
        if selection.rain:
            middles, spreads = _moments(
                np.array(interval_coordinates(*sample.values[rain])), weights
            )
            rain_mean, rain_deviation = float(middles[0]), float(np.hypot(*spreads))
        return cls(
            measured,
            means,
            deviations,
            np.ones_like(means),
            class_factors,
            class_values.astype(np.float32),
            rain,
            np.array([sample.values[rain].min(axis=1), sample.values[rain].max(axis=1)]),
            rain_mean,
            rain_deviation,
            existence,
        )

    def stretched(self, importance: Floats) -> "ClusterSpace":
        """Lengthen the measured axes in proportion to their importance."""
        if not importance.any():
            return self
        # The colony would magnify the last digits, which differ with the number of BLAS threads.
        stretch = np.rint(importance / importance.mean() * 20) / 20
        return replace(self, stretch=np.maximum(stretch, 0.05).astype(np.float32))

    def embed(self, values: Floats, spare_rows: int = 0) -> Floats:
        """A row per axis and a column per cell, followed by some unset rows for the caller."""
        numbers, classes = len(self.measured), len(self.class_factors)
        axes = numbers + classes + len(self.rain)
        points = np.empty((axes + spare_rows, values.shape[1]), np.float32)
        scores = np.subtract(values[self.measured], self.means[:, None], out=points[:numbers])
        scores /= self.deviations[:, None]
        np.clip(scores, -3, 3, out=scores)
        scores *= self.stretch[:, None]
        members = values[self.class_factors] == self.class_values[:, None]
        np.multiply(members, np.float32(_CLASS_LENGTH), out=points[numbers : numbers + classes])
        if len(self.rain):
            low, high = (
                np.clip(values[self.rain], *self.rain_range[..., None]) - self.rain_mean
            ) / self.rain_deviation
            points[axes - 2 : axes] = interval_coordinates(low, high, self.existence)
        return points


@dataclass(frozen=True, eq=False)
class Clusters:
    """Cluster centres in their space."""

    space: ClusterSpace
    centres: Floats

    @classmethod
    def fit(
        cls, sample: Sample, space: ClusterSpace, count: int, seed: int, progress: Progress
    ) -> "Clusters":
        """Run APPBCU on cells drawn half from the inventory and half from the other ground."""
        drawn = even_draw(sample.balanced_weights(), _CLUSTERED_CELLS)
        points = space.embed(sample.values[:, drawn]).T
        if not points.size:  # no factor but rainfall
            return cls(space, np.zeros((1, 0), np.float32))
        return cls(space, Appbcu(count, starts=1, seed=seed).fit(points, progress).centres_)

    def assign(self, values: Floats) -> Integers:
        """The cluster of each cell, counted from 0."""
        clusters = np.empty(values.shape[1], int)
        for cells in chunks(len(clusters), 8192):
            clusters[cells] = nearest_centre(self.space.embed(values[:, cells]).T, self.centres)
        return clusters


def _moments(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    means = (values * weights).sum(axis=1)
    deviations = np.sqrt(((values - means[:, None]) ** 2 * weights).sum(axis=1))
    return means.astype(np.float32), deviations.astype(np.float32)
