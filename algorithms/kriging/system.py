"""The kriging equations of one kernel at one setting."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from ..arrays import Floats
from ..parallel import chunks, serial_product
from ..progress import Progress
from .kernels import Kernel

_PANEL = 256


@dataclass(frozen=True, eq=False)
class Process:
    """A field of variance ``scale``. The noise's and the trend's variances are relative to it."""

    kernel: Kernel
    scale: float
    noise: float
    trend: Floats

    def trend_precision(self) -> Floats:
        """The prior precision of the constant, which has none, and of the three slopes."""
        return np.diag(np.append(0, 1 / self.trend))


def design(sites: Floats) -> Floats:
    """The trend's terms."""
    return np.column_stack([np.ones(len(sites)), sites])


def solve(
    process: Process, sites: Floats, values: Floats, progress: Progress
) -> tuple[Floats, Floats]:
    """The coefficients of the kernel and of the trend, for any number of sites.

    The Cholesky factor is built panel by panel: it is the only large array, and a run can be
    cancelled between panels.
    """
    count = len(sites)
    factor = np.zeros((count, count))
    for panel in chunks(count, _PANEL):
        start, width = panel.start, len(sites[panel])
        progress((start / count) ** 2 * (3 - 2 * start / count))
        columns = process.kernel.between(sites[start:], sites[panel])
        columns -= factor[start:, :start] @ factor[panel, :start].T
        corner = cholesky(columns[:width] + process.noise * np.eye(width), lower=True)
        factor[panel, panel] = corner
        factor[start + width :, panel] = columns[width:] @ np.linalg.inv(corner).T
    both = np.column_stack([design(sites), values])
    white = solve_triangular(factor, both, lower=True, check_finite=False)
    terms, target = white[:, :4], white[:, 4]
    trend = np.linalg.solve(terms.T @ terms + process.trend_precision(), terms.T @ target)
    rest = target - terms @ trend
    return solve_triangular(factor, rest, lower=True, trans="T", check_finite=False), trend


class System:
    """What the observations at up to a few hundred sites leave uncertain."""

    def __init__(self, process: Process, sites: Floats) -> None:
        self._process = process
        matrix = process.kernel.between(sites, sites) + process.noise * np.eye(len(sites))
        self._whiten = np.linalg.inv(np.linalg.cholesky(matrix)).T.copy()
        self._terms = self._whiten.T @ design(sites)
        normal = self._terms.T @ self._terms + process.trend_precision()
        self._trend_root = np.linalg.inv(np.linalg.cholesky(normal)).T

    def variances(self, targets: Floats, links: Floats) -> Floats:
        """Of a new observation at each target; ``links`` is the kernel from targets to sites."""
        known, unknown = self._parts(targets, links)
        rest = self._process.kernel.own(targets) - np.einsum("ij,ij->i", known, known)
        rest += np.einsum("ij,ij->i", unknown, unknown)
        return self._process.scale * (np.maximum(rest, 0) + self._process.noise)

    def gains(self, targets: Floats, links: Floats) -> Floats:
        """By how much an observation at each target would lower the sum of all their variances."""
        known, unknown = self._parts(targets, links)
        joint = self._process.kernel.between(targets, targets)
        joint += unknown @ unknown.T - known @ known.T
        observed = np.maximum(joint.diagonal(), 0) + self._process.noise
        return self._process.scale * (joint**2).sum(axis=0) / observed

    def leave_one_out(self, values: Floats) -> tuple[Floats, Floats]:
        """Each site's residual when the others predict it, and that one's variance."""
        trend = self._whiten @ self._terms @ self._trend_root
        precision = self._whiten @ self._whiten.T - trend @ trend.T
        diagonal = precision.diagonal()
        return precision @ (values - values.mean()) / diagonal, self._process.scale / diagonal

    def _parts(self, targets: Floats, links: Floats) -> tuple[Floats, Floats]:
        known = serial_product(links, self._whiten)
        return known, (design(targets) - serial_product(known, self._terms)) @ self._trend_root
