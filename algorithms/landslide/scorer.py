"""What all methods share: clusters, and an index for any factor values."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..logistic import sigmoid
from ..parallel import chunks
from ..progress import SILENT, Progress
from .sample import Sample
from .space import Clusters

_CELLS_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Scorer:
    """A fitted method."""

    clusters: Clusters

    @property
    def uses_rain(self) -> bool:
        """Whether rainfall can change the index."""
        return len(self.clusters.space.rain) > 0

    def index(self, values: Floats, progress: Progress = SILENT) -> Floats:
        """The index of each cell."""
        raise NotImplementedError

    def index_and_clusters(
        self, values: Floats, with_clusters: bool, progress: Progress = SILENT
    ) -> tuple[Floats, Integers | None]:
        """The index of each cell and, at least on request, its cluster."""
        return self.index(values, progress), self.clusters.assign(values) if with_clusters else None


@dataclass(frozen=True, eq=False)
class OrdinalScorer(Scorer):
    """A method that gives log-odds, with an intercept per split between levels.

    The index is the mean of the splits' probabilities: the probability of a landslide or, with
    surveyed grades, the expected grade scaled to 0-1.
    """

    intercepts: Floats

    def scores(self, values: Floats) -> Floats:
        """Each cell's log-odds without the intercept."""
        raise NotImplementedError

    def index(self, values: Floats, progress: Progress = SILENT) -> Floats:
        """The index of each cell."""
        scores = np.empty(values.shape[1], np.float32)
        for cells in chunks(len(scores), _CELLS_AT_ONCE):
            progress(cells.start / len(scores))
            scores[cells] = self.scores(values[:, cells])
        return sigmoid(scores + self.intercepts[:, None]).mean(axis=0)

    def index_at_splits(self) -> Floats:
        """The index at which being above each split becomes the likelier case."""
        return sigmoid(self.intercepts[:, None] - self.intercepts).mean(axis=0)


def calibrated_intercepts(scores: Floats, sample: Sample) -> Floats:
    """Intercepts that make the predicted share above each split that of the surveyed area."""
    above = sample.levels > np.arange(sample.splits)[:, None]
    observed = (above * sample.weights).sum(axis=1)
    intercepts, step = np.full(sample.splits, -scores.mean(), np.float32), 32.0
    while step > 1e-5:
        predicted = (sigmoid(scores + intercepts[:, None]) * sample.weights).sum(axis=1)
        intercepts += np.where(predicted < observed, step, -step).astype(np.float32)
        step /= 2
    return intercepts
