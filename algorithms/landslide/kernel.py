"""The default method: a curve per factor, with all clusters graded jointly on top."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers
from ..logistic import Logistic, sigmoid
from ..parallel import chunks, serial_product
from ..progress import Progress
from .curves import Curves
from .factors import Selection
from .rainfall import CONVINCING, rainfall_score
from .sample import Sample
from .space import Clusters, ClusterSpace

_CELLS_AT_ONCE = 8192
_MEMBERSHIPS_AT_ONCE = 1024  # cells whose memberships fit in the processor's cache


@dataclass(frozen=True, eq=False)
class KernelScorer:
    """Log-odds = curves + Σ effect × exp(-d² / bandwidth) over the clusters + intercept.

    Rainfall is no axis of the clusters and its curves only rise, so more rain never lowers the
    index. With surveyed grades there is an intercept per split, and the index is the mean of the
    splits' probabilities: the expected grade, scaled to 0-1.
    """

    clusters: Clusters
    bandwidth: float
    effects: Floats
    curves: Curves
    intercepts: Floats
    rain_score: float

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
        evidence = known.evidence()
        curves, intercepts, rain_score = _fit_curves(
            known, evidence, selection, existence, progress.part(0, 0.15)
        )
        terms = curves.terms(known.values)
        centred = terms - np.average(terms, axis=1, weights=evidence)[:, None]
        importance = np.sqrt(np.average(centred**2, axis=1, weights=evidence))
        space = ClusterSpace.fit(sample, replace(selection, rain=()), existence)
        space = space.stretched(importance[: len(selection.measured)])
        clusters = Clusters.fit(sample, space, cluster_count, seed, progress.part(0.15, 0.65))

        count = len(clusters.centres)
        bandwidth = _bandwidth(clusters, known.values, evidence)
        scorer = cls(clusters, bandwidth, np.zeros(count), curves, intercepts, rain_score)
        design = np.empty((len(evidence), count + len(terms)), np.float32)
        design[:, count:] = terms.T
        for cells in chunks(len(evidence), _CELLS_AT_ONCE):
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
            intercepts=_calibrated(problem.logits(solution)[0] - intercepts[0], known),
        )

    @property
    def uses_rain(self) -> bool:
        """Whether rainfall changes the index anywhere."""
        return bool(self.curves.rises[len(self.curves.measured) :].any())

    def index(self, values: Floats) -> Floats:
        """The index of each cell."""
        scores = np.empty(values.shape[1], np.float32)
        weights = self._exponent_weights()
        for cells in chunks(len(scores), _CELLS_AT_ONCE):
            batch = np.sum(self.curves.terms(values[:, cells]), axis=0, out=scores[cells])
            points = self._points(values[:, cells])
            for part in chunks(len(batch), _MEMBERSHIPS_AT_ONCE):
                batch[part] += self._memberships(points[part], weights) @ self.effects
        return sigmoid(scores + self.intercepts[:, None]).mean(axis=0)

    def index_and_clusters(
        self, values: Floats, with_clusters: bool
    ) -> tuple[Floats, Integers | None]:
        """The index of each cell and, on request, its cluster."""
        return self.index(values), self.clusters.assign(values) if with_clusters else None

    def index_at_splits(self) -> Floats:
        """The index at which being above each split becomes the likelier case."""
        return sigmoid(self.intercepts[:, None] - self.intercepts).mean(axis=0)

    def _points(self, values: Floats) -> Floats:
        """Coordinates, their squared length and 1, so that one product gives every exponent."""
        points = self.clusters.space.embed(values, spare_rows=2)
        np.einsum("ac,ac->c", points[:-2], points[:-2], out=points[-2])
        points[-1] = 1
        return points.T

    def _exponent_weights(self) -> Floats:
        centres = self.clusters.centres
        weights = np.vstack([2 * centres.T, -np.ones(len(centres)), -(centres**2).sum(axis=1)])
        return np.ascontiguousarray(weights / self.bandwidth, np.float32)

    def _memberships(self, points: Floats, weights: Floats | None = None) -> Floats:
        exponents = serial_product(points, self._exponent_weights() if weights is None else weights)
        return np.exp(exponents, out=exponents)


def _fit_curves(
    sample: Sample, evidence: Floats, selection: Selection, existence: float, progress: Progress
) -> tuple[Curves, Floats, float]:
    """The curves, their intercepts and the rainfall score. Rainfall joins only if it convinces."""

    def fit(selection: Selection, progress: Progress) -> tuple[Curves, Logistic, Floats]:
        curves = Curves.flat(sample, selection, evidence)
        problem = curves.problem(sample, evidence, existence)
        return curves, problem, problem.solve(None, curves.rising(problem), progress)

    curves, problem, solution = fit(replace(selection, rain=()), progress.part(0, 0.5))
    score = 0.0
    if selection.rain and existence > 0:
        bounds = sample.values[list(selection.rain)]
        score = rainfall_score(problem, solution, bounds, sample.positions.T)
    if score > CONVINCING:
        curves, _, solution = fit(selection, progress.part(0.5, 1))
    return curves.solved(sample, solution), solution[-sample.splits :], score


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


def _calibrated(scores: Floats, sample: Sample) -> Floats:
    """Intercepts that make the predicted share above each split that of the surveyed area."""
    above = sample.levels > np.arange(sample.splits)[:, None]
    observed = (above * sample.weights).sum(axis=1)
    intercepts, step = np.full(sample.splits, -scores.mean(), np.float32), 32.0
    while step > 1e-5:
        predicted = (sigmoid(scores + intercepts[:, None]) * sample.weights).sum(axis=1)
        intercepts += np.where(predicted < observed, step, -step).astype(np.float32)
        step /= 2
    return intercepts
