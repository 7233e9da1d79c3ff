"""A fitted surface: all that predicting needs, in a form that `modelfile` can save."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..parallel import chunks, map_in_threads
from ..progress import SILENT, Progress
from .neighbourhoods import Neighbourhoods
from .system import Process, System, design

_LINKS_AT_ONCE = 2**16  # these stay in the processor's cache
_TARGETS_PER_TASK = 4096


class Prediction(NamedTuple):
    """Values, and the standard error of a new observation of each; NaN where it is unknown."""

    values: Floats
    errors: Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    """How east, north and the covariate become a site."""

    centre: Floats
    matrix: Floats

    def sites(self, positions: Floats, covariate: Floats | None) -> Floats:
        """Without a covariate, its average is taken."""
        third = np.full(len(positions), self.centre[2]) if covariate is None else covariate
        return (np.column_stack([positions, third]) - self.centre) @ self.matrix


@dataclass(frozen=True, eq=False)
class Member:
    """One kernel's share of the average, and its coefficients and its trend's."""

    share: float
    process: Process
    coefficients: Floats
    trend: Floats


@dataclass(frozen=True, eq=False)
class KrigingSurface:
    """A weighted average of Gaussian processes. It is linear in the covariate."""

    scaling: Scaling
    sites: Floats
    members: tuple[Member, ...]
    has_errors: bool

    def predict(
        self,
        positions: Floats,
        covariate: Floats | None = None,
        with_errors: bool = True,
        progress: Progress = SILENT,
    ) -> Prediction:
        """At rows of east and north. The errors include the disagreement between the members."""
        targets = self.scaling.sites(positions, covariate)
        with_errors &= self.has_errors
        groups = [(0, np.arange(len(targets)))]
        shared = self._neighbourhoods.share_out(targets[:, :2]) if with_errors else groups
        tasks = [
            (number if with_errors else None, rows[part])
            for number, rows in shared
            for part in chunks(len(rows), _TARGETS_PER_TASK)
        ]

        def work(task: tuple[int | None, Integers]) -> Floats:
            number, rows = task
            parts = chunks(len(rows), max(_LINKS_AT_ONCE // len(self.sites), 16))
            return np.hstack([self._predict(targets[rows[part]], number) for part in parts])

        many = len(targets) > _TARGETS_PER_TASK
        answers = map_in_threads(work, tasks, progress) if many else map(work, tasks)
        result = np.empty((2, len(targets)))
        for answer, (_, rows) in zip(answers, tasks, strict=True):
            result[:, rows] = answer
        return Prediction(result[0], result[1])

    def gains(self, positions: Floats, covariate: Floats | None = None) -> Floats:
        """By how much one more observation at each position would lower their mean variance."""
        targets, gains = self.scaling.sites(positions, covariate), np.zeros(len(positions))
        for number, rows in self._neighbourhoods.share_out(targets[:, :2]):
            sites = self.sites[self._neighbourhoods.members[number]]
            for member, system in zip(self.members, self._systems(number), strict=True):
                links = member.process.kernel.between(targets[rows], sites)
                gains[rows] += member.share * system.gains(targets[rows], links)
        return gains / len(positions)

    @cached_property
    def _neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.sites[:, :2])

    @cached_property
    def _systems(self) -> Callable[[int], list[System]]:
        around, sites, members = self._neighbourhoods.members, self.sites, self.members
        return lru_cache(256)(lambda n: [System(m.process, sites[around[n]]) for m in members])

    def _predict(self, targets: Floats, neighbourhood: int | None) -> Floats:
        values, variances = np.full((2, len(self.members), len(targets)), np.nan)
        terms = design(targets)
        for n, member in enumerate(self.members):
            links = member.process.kernel.between(targets, self.sites)
            values[n] = np.einsum("ij,j->i", links, member.coefficients) + terms @ member.trend
            if neighbourhood is not None:
                around = self._neighbourhoods.members[neighbourhood]
                links = links if len(around) == len(self.sites) else links[:, around]
                variances[n] = self._systems(neighbourhood)[n].variances(targets, links)
        shares = np.array([member.share for member in self.members])
        mean = shares @ values
        return np.array([mean, np.sqrt(shares @ (variances + (values - mean) ** 2))])
