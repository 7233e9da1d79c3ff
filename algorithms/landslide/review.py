"""The evidence behind each cluster's grade, for an expert to review."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..arrays import Floats, Integers, ratio
from .factors import Role
from .model import LandslideModel
from .sample import Sample
from .voting import leaders, tally


class Doubt(Enum):
    """Why a cluster needs an expert."""

    TIED = "tied: its surveyed cells split evenly between grades"
    UNSURVEYED = "unsurveyed: it holds no surveyed cell"
    THIN = "unsurveyed: no landslide, but too small for that to tell"


@dataclass(frozen=True, eq=False)
class ClusterReview:
    """A row per cluster, estimated from the training sample.

    Attributes
    ----------
    levels, indices
        The typical grade's place in the model's grades, and the mean index.
    landslides
        Landslides or surveyed sites that reach into the cluster.
    votes
        Cells per surveyed level; without grades, stable and landslide cells.
    typical
        A column per factor: the mean or, for a category, the commonest class.
    """

    levels: Integers
    indices: Floats
    landslides: Integers
    votes: Floats
    doubts: list[Doubt | None]
    typical: Floats

    @classmethod
    def of(cls, model: LandslideModel, sample: Sample) -> "ClusterReview":
        """Gather the evidence."""
        count, clusters = model.cluster_count, model.scorer.clusters.assign(sample.values)
        area = np.bincount(clusters, sample.weights, count)

        def mean(values: Floats) -> Floats:
            return ratio(np.bincount(clusters, sample.weights * values, count), area)

        def commonest(classes: Floats) -> Floats:
            areas = np.zeros((count, int(classes.max()) + 1))
            np.add.at(areas, (clusters, classes.astype(int)), sample.weights)
            return np.asarray(areas.argmax(axis=1), float)

        indices, votes = mean(model.scorer.index(sample.values)), tally(sample, clusters, count)
        pairs = np.unique((sample.landslides * count + clusters)[sample.in_inventory])
        landslides = np.bincount(pairs % count, minlength=count)
        doubts: list[Doubt | None] = [None] * count
        if sample.grades:
            cases = {Doubt.TIED: leaders(votes).sum(axis=1) > 1, Doubt.UNSURVEYED: landslides == 0}
        else:
            expected = area / area.sum() * sample.landslide_count
            cases = {Doubt.THIN: (landslides == 0) & (expected < 1)}
        for doubt, doubted in cases.items():
            for cluster in np.flatnonzero(doubted):
                doubts[cluster] = doubt
        typical = [
            (commonest if factor.role is Role.CATEGORY else mean)(values)
            for factor, values in zip(model.factors, sample.values, strict=True)
        ]
        levels = model.levels(indices, np.arange(count))
        return cls(levels, indices, landslides, votes, doubts, np.column_stack(typical))
