"""The paper's method: every cluster takes one grade from the inventory inside it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..kmeans import nearest_centre
from ..progress import SILENT, Progress
from .sample import Sample
from .scorer import Scorer
from .space import Clusters


@dataclass(frozen=True, eq=False)
class VoteScorer(Scorer):
    """An index per cluster and, with surveyed grades, a level per cluster.

    With grades, the majority decides. Until an expert has looked, a tie takes the higher grade and
    an unsurveyed cluster follows the nearest surveyed one. Without grades, the index is the
    landslide density, drawn towards the area's by the weight of one average landslide.
    """

    indices: Floats
    levels: Integers | None

    @classmethod
    def fit(cls, sample: Sample, clusters: Clusters) -> "VoteScorer":
        """Count the votes."""
        votes = tally(sample, clusters.assign(sample.values), len(clusters.centres))
        if not sample.grades:
            prior = votes.sum() / sample.landslide_count
            density = (votes[:, 1] + prior * sample.base_rate) / (votes.sum(axis=1) + prior)
            return cls(clusters, density.astype(np.float32), None)
        surveyed = votes.any(axis=1)
        nearest = nearest_centre(clusters.centres[~surveyed], clusters.centres[surveyed])
        votes[~surveyed] = votes[surveyed][nearest]
        expected = votes @ np.linspace(0, 1, sample.splits + 1) / votes.sum(axis=1)
        highest_leader = sample.splits - leaders(votes)[:, ::-1].argmax(axis=1)
        return cls(clusters, expected.astype(np.float32), highest_leader)

    def index(self, values: Floats, progress: Progress = SILENT) -> Floats:
        """The index of each cell."""
        return self.indices[self.clusters.assign(values)]

    def index_and_clusters(
        self, values: Floats, with_clusters: bool, progress: Progress = SILENT
    ) -> tuple[Floats, Integers]:
        """The index and the cluster of each cell. The clusters come at no cost."""
        clusters = self.clusters.assign(values)
        return self.indices[clusters], clusters


def tally(sample: Sample, clusters: Integers, count: int) -> Floats:
    """Surveyed cells, with a row per cluster and a column per level."""
    votes, known = np.zeros((count, sample.splits + 1)), sample.surveyed
    np.add.at(votes, (clusters[known], sample.levels[known]), sample.weights[known])
    return votes


def leaders(votes: Floats) -> Mask:
    """The levels with the most votes in each cluster: more than one in a tie."""
    return np.isclose(votes, votes.max(axis=1, keepdims=True))
