"""The default method: a curve per factor, with all clusters graded jointly on top."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers
from ..blocks import block_numbers, deal_blocks, size_for_count
from ..logistic import Logistic
from ..parallel import chunks, serial_product
from ..penalties import choose_penalty
from ..progress import Progress
from .curves import Curves
from .factors import Selection
from .sample import Sample
from .scorer import OrdinalScorer, calibrated_intercepts
from .space import Clusters, ClusterSpace

_PLENTY = 1000  # landslides, from which choosing the penalties adds more noise than it removes
_CURVE_STIFFNESS = (1, 10, 100)
_CLUSTER_STIFFNESS = (1, 5, 30, 1000)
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
        evidence = known.evidence()
        folds = _inner_folds(known, seed) if known.landslide_count < _PLENTY else None
        curves, intercepts, shifts = _fit_curves(
            known, selection, existence, folds, progress.part(0, 0.15)
        )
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
        usual = 4 * overlap / np.sqrt(known.landslide_count)
        penalties = [
            np.diag(np.append(np.full(count, usual * stiffness), np.ones(len(terms))))
            for stiffness in _CLUSTER_STIFFNESS
        ]
        start = np.concatenate([np.zeros(count), np.ones(len(terms)), intercepts])
        problem = Logistic(design, known.levels, known.splits, evidence, penalties[0])
        if folds is not None:
            problem, _ = choose_penalty(problem, penalties, folds, start, shifts)
        rising = np.append(np.zeros(count, bool), curves.rain_terms)
        solution = problem.solve(start, rising, progress.part(0.75, 1))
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


def _fit_curves(
    known: Sample,
    selection: Selection,
    existence: float,
    folds: Integers | None,
    progress: Progress,
) -> tuple[Curves, Floats, Floats | None]:
    """The curves, their intercepts, and how leaving out each inner fold would move the log-odds."""
    curves = Curves.flat(known, selection)
    problem, shifts = curves.problem(known, existence), None
    solution = problem.solve(None, curves.rising(problem), progress)
    if folds is not None:
        penalties = [curves.penalty(len(problem.penalty), existence, s) for s in _CURVE_STIFFNESS]
        problem, shifts = choose_penalty(problem, penalties, folds, solution)
        shifts += problem.logits(solution)[0]
        solution = problem.solve(solution, curves.rising(problem), progress.muted())
        shifts -= problem.logits(solution)[0]
    return curves.solved(known, solution), solution[-known.splits :], shifts


def _inner_folds(known: Sample, seed: int) -> Integers:
    """Folds of blocks within the training data, on which the penalties are chosen."""
    positions = known.positions.T
    blocks = block_numbers(positions, size_for_count(positions, 25))
    return deal_blocks(blocks, known.evidence() * known.in_inventory, 5, seed)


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
