"""The default method: a curve per factor, with all clusters graded jointly on top."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..logistic import Logistic
from ..parallel import chunks, serial_product
from ..progress import Progress
from .curves import Curves
from .factors import Selection
from .sample import Sample
from .scorer import OrdinalScorer, calibrated_intercepts
from .space import Clusters, ClusterSpace

_MEMBERSHIPS_AT_ONCE = 1024  # cells whose memberships fit in the processor's cache


@dataclass(frozen=True, eq=False)
class KernelScorer(OrdinalScorer):
    """Log-odds = curves + Σ effect × exp(-d² / bandwidth) over the clusters + intercept.

    Rainfall is no axis of the clusters and its curves only rise, so more rain never lowers the
    index.
    """

    bandwidth: float
    effects: Floats
    curves: Curves

    @classmethod
    def fit(
        cls,
        sample: Sample,
        selection: Selection,
        cluster_count: int,
        existence: float,
        seed: int,
        progress: Progress,
    ) -> "KernelScorer":
        """Fit the curves, cluster in a space stretched by them, then fit everything together."""
        known = sample.only(sample.surveyed)
        evidence, curves = known.evidence(), Curves.flat(known, selection)
        problem = curves.problem(known, existence)
        solution = problem.solve(None, curves.rising(problem), progress.part(0, 0.15))
        curves, intercepts = curves.solved(known, solution), solution[-known.splits :]
        terms = curves.terms(known.values)
        centred = terms - np.average(terms, axis=1, weights=evidence)[:, None]
        importance = np.sqrt(np.average(centred**2, axis=1, weights=evidence))
        space = ClusterSpace.fit(sample, replace(selection, rain=()), existence)
        space = space.stretched(importance[: len(selection.measured)])
        clusters = Clusters.fit(sample, space, cluster_count, seed, progress.part(0.15, 0.65))

        count = len(clusters.centres)
        bandwidth = _bandwidth(clusters, known.values, evidence)
        scorer = cls(clusters, intercepts, bandwidth, np.zeros(count), curves)
        design = np.empty((len(evidence), count + len(terms)), np.float32)
        design[:, count:] = terms.T
        for cells in chunks(len(evidence), _MEMBERSHIPS_AT_ONCE):
            design[cells, :count] = scorer._memberships(scorer._points(known.values[:, cells]))
        # The fewer the landslides, the less the clusters may depart from the curves.
        overlap = np.average(np.einsum("ck,ck->c", *[design[:, :count]] * 2), weights=evidence)
        stiffness = 4 * overlap / np.sqrt(known.landslide_count)
        penalty = np.diag(np.append(np.full(count, stiffness), np.ones(len(terms))))
        problem = Logistic(design, known.levels, known.splits, evidence, penalty)
        solution = problem.solve(
            np.concatenate([np.zeros(count), np.ones(len(terms)), intercepts]),
            np.append(np.zeros(count, bool), curves.rain_terms),
            progress.part(0.65, 1),
        )
        effects, multipliers, intercepts = np.split(solution, [count, count + len(terms)])
        return replace(
            scorer,
            effects=effects.astype(np.float32),
            curves=curves.scaled(multipliers),
            intercepts=calibrated_intercepts(problem.logits(solution)[0] - intercepts[0], known),
        )

    @property
    def uses_rain(self) -> bool:
        """Whether rainfall changes the index anywhere."""
        return bool(self.curves.rises[len(self.curves.measured) :].any())

    def scores(self, values: Floats) -> Floats:
        """Each cell's log-odds without the intercept."""
        scores, points = self.curves.terms(values).sum(axis=0), self._points(values)
        for cells in chunks(len(scores), _MEMBERSHIPS_AT_ONCE):
            scores[cells] += self._memberships(points[cells]) @ self.effects
        return scores

    def _points(self, values: Floats) -> Floats:
        """Coordinates, their squared length and 1, so that one product gives every exponent."""
        points = self.clusters.space.embed(values, spare_rows=2)
        np.einsum("ac,ac->c", points[:-2], points[:-2], out=points[-2])
        points[-1] = 1
        return points.T

    @cached_property
    def _exponent_weights(self) -> Floats:
        centres = self.clusters.centres
        weights = np.vstack([2 * centres.T, -np.ones(len(centres)), -(centres**2).sum(axis=1)])
        return np.ascontiguousarray(weights / self.bandwidth, np.float32)

    def _memberships(self, points: Floats) -> Floats:
        exponents = serial_product(points, self._exponent_weights)
        return np.exp(exponents, out=exponents)


def _bandwidth(clusters: Clusters, values: Floats, evidence: Floats) -> float:
    """Thrice the clusters' squared radius; but with few axes that would make each a spike."""
    step = max(len(evidence) // 4000, 1)
    values, weights = values[:, ::step], evidence[::step]
    points = clusters.space.embed(values).T

    def mean_square(centres: Floats) -> float:
        return float(np.average(((points - centres) ** 2).sum(axis=1), weights=weights))

    within = mean_square(clusters.centres[clusters.assign(values)])
    overall = mean_square(weights @ points / weights.sum())
    return max(3 * within, 0.15 * overall, 0.1)
