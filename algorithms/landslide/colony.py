"""SGACA, the genetic ant colony that improves a set of cluster centres (Liu, Li and Mao)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..kmeans import cluster_sums, move_centres, squared_distances
from ..progress import SILENT, Progress

_CHOICES = 5  # nearest centres among which an ant chooses
_LEAST_PHEROMONE = 0.01
_GAIN = 0.001  # the least share of the cost that counts as a gain


@dataclass
class AntColony:
    """Minimises the weighted squared distance of points to their centres.

    In each iteration the ants, one after another, assign every point to a near centre, with odds
    of pheromone / distance⁴, each updating the pheromone that it used. The better half breed by
    uniform crossover. The best assignment moves the centres and lays global pheromone. Now and
    then the search restarts from a Gaussian mutation of the best centres so far.

    Parameters
    ----------
    evaporation
        The paper's ρ: the share of pheromone replaced by each global update.
    local_share
        The weight of an ant's own deposit in the local update.
    crossover, mutation
        Probabilities per pair of parents and per iteration.
    patience
        Iterations without gain after which the search stops.

    Attributes
    ----------
    centres_, labels_
        The best solution found.
    costs_
        The best cost after each iteration.
    pheromone_
        A row per point and a column per centre.
    """

    ants: int = 20
    iterations: int = 50
    evaporation: float = 0.5
    local_share: float = 0.1
    crossover: float = 0.8
    mutation: float = 0.2
    patience: int = 10
    seed: int = 0

    def fit(
        self, points: Floats, weights: Floats, centres: Floats, progress: Progress = SILENT
    ) -> "AntColony":
        """Search, starting from these centres."""
        rng = np.random.default_rng(self.seed)
        scatter = float(np.sum(weights * (points * points).sum(axis=1), dtype=float))

        def costs_of(assignments: Integers) -> Floats:
            sums, masses = cluster_sums(points, weights, assignments, len(centres))
            explained = np.einsum("akd,akd->ak", sums, sums) / np.maximum(masses, 1e-20)
            return scatter - explained.sum(axis=1, dtype=float)

        self.pheromone_ = np.ones((len(points), len(centres)), np.float32)
        self.costs_: list[float] = []
        best, idle = np.inf, 0
        for iteration in range(self.iterations):
            progress(iteration / self.iterations)
            near, distances = _nearest_few(points, centres)
            tours = self._walk(near, distances, rng)
            costs = costs_of(tours)
            parents = np.argsort(costs)[: max(self.ants // 2, 1)]
            rivals = np.vstack([near[:1], self._breed(tours[parents], rng)])
            tours, costs = np.vstack([rivals, tours]), np.append(costs_of(rivals), costs)
            winner, cost = tours[costs.argmin()], max(float(costs.min()), 0)
            centres = move_centres(points, weights, winner, centres)
            idle = 0 if cost < best * (1 - _GAIN) else idle + 1
            if cost < best:
                best, self.centres_, self.labels_ = cost, centres, winner
            self.costs_.append(best)
            if idle >= self.patience:
                break
            self._lay_global_pheromone(winner, idle)
            if rng.random() < self.mutation:
                deviation = np.sqrt(best / weights.sum() / points.shape[1])
                noise = rng.standard_normal(centres.shape) * deviation / 2
                centres = self.centres_ + noise.astype(points.dtype)
        return self

    def _walk(self, near: Integers, distances: Floats, rng: np.random.Generator) -> Integers:
        """Every ant's assignment, with the local pheromone update after each ant."""
        count = near.shape[1]
        points = np.arange(count)
        closeness = (distances[0] + 1e-12) / (distances + 1e-12)
        appeal, trail = closeness * closeness, self.pheromone_[points, near].ravel()
        deposit = self.local_share * closeness.ravel()
        running_sum = np.tri(len(near), dtype=np.float32)
        used = np.empty((self.ants, count), int)
        for ant, draws in enumerate(rng.random((self.ants, count), np.float32)):
            odds = running_sum @ (trail.reshape(near.shape) * appeal)
            used[ant] = slots = (odds[:-1] < draws * odds[-1]).sum(axis=0) * count + points
            trail[slots] = (1 - self.local_share) * trail[slots] + deposit[slots]
        self.pheromone_[points, near] = trail.reshape(near.shape)
        return near.ravel()[used]

    def _breed(self, parents: Integers, rng: np.random.Generator) -> Integers:
        mates = parents[rng.permutation(len(parents))]
        crossed = rng.random((len(parents), 1)) < self.crossover
        return np.where(crossed & (rng.random(parents.shape, np.float32) < 0.5), mates, parents)

    def _lay_global_pheromone(self, winner: Integers, idle: int) -> None:
        """The longer the search stalls, the less the best-ever solution's trail counts."""
        points, loyalty = np.arange(len(winner)), 1 / (2 + idle)
        self.pheromone_ *= 1 - self.evaporation
        self.pheromone_[points, self.labels_] += self.evaporation * loyalty
        self.pheromone_[points, winner] += self.evaporation * (1 - loyalty)
        np.maximum(self.pheromone_, _LEAST_PHEROMONE, out=self.pheromone_)


def _nearest_few(points: Floats, centres: Floats) -> tuple[Integers, Floats]:
    """Numbers and squared distances of the nearest centres: a row per rank, a column per point."""
    distances, rows = squared_distances(points, centres), np.arange(len(points))
    near, gaps = [], []
    for _ in range(min(_CHOICES, len(centres))):
        near.append(distances.argmin(axis=1))
        gaps.append(distances[rows, near[-1]])
        distances[rows, near[-1]] = np.inf
    return np.array(near), np.array(gaps)
