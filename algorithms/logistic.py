"""Penalised logistic regression for two or more ordered levels.

Every split between neighbouring levels is a logistic regression with its own intercept, and all
share one score. Two levels give ordinary logistic regression.
"""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Integers, Mask
from .parallel import chunks
from .progress import SILENT, Progress

_MOST_STEPS = 40
_SETTLED = 3e-4  # a gain under this share of the loss leaves two more steps, on the same Hessian
_SUMMED_ROWS = 512  # rows added up in float32; longer sums would show the number of BLAS threads
_ROWS = 4096  # rows whose share of the Hessian is formed in cache


def sigmoid(logits: Floats) -> Floats:
    """Probabilities from log-odds, without overflow."""
    return 1 / (1 + np.exp(-np.maximum(logits, -80)))


@dataclass(frozen=True, eq=False)
class Logistic:
    """The summed, weighted log-loss of a design, plus half a quadratic penalty.

    A solution is the coefficients followed by one intercept per split.

    Parameters
    ----------
    design
        A row per observation, float32.
    levels
        Each row's level, counted from 0.
    penalty
        Square matrix over the coefficients.
    offset
        Added to every row's log-odds.
    """

    design: Floats
    levels: Integers
    splits: int
    weights: Floats
    penalty: Floats
    offset: Floats | float = 0.0

    def only(self, rows: Mask) -> "Logistic":
        """The problem of some rows; it must have no offset."""
        return replace(
            self, design=self.design[rows], levels=self.levels[rows], weights=self.weights[rows]
        )

    def solve(
        self, start: Floats | None = None, rising: Mask | None = None, progress: Progress = SILENT
    ) -> Floats:
        """Newton's method with halved steps. Coefficients marked ``rising`` stay at 0 or above."""
        width = self.design.shape[1]
        solution = np.zeros(width + self.splits) if start is None else start
        floor = np.full(len(solution), -np.inf)
        if rising is not None:
            floor[:width][rising] = 0
        loss, settled = self._loss(solution), 0
        hessian: Floats = np.zeros(0)
        for number in range(_MOST_STEPS):
            progress(1 - 0.6**number)
            slope = self.slope(solution)
            hessian = hessian if settled else self.hessian(solution)
            free = (solution > floor) | (slope < 0)
            step = np.zeros_like(solution)
            step[free] = np.linalg.solve(hessian[np.ix_(free, free)], slope[free])
            expected = step @ slope / 2
            for _ in range(20):
                trial = np.maximum(solution - step, floor)
                if (trial_loss := self._loss(trial)) < loss:
                    solution, loss = trial, trial_loss
                    break
                step /= 2
            else:
                break
            settled += bool(expected < _SETTLED * loss)
            if settled == 3:
                break
        return solution

    def residuals(self, solution: Floats) -> tuple[Floats, Floats]:
        """Weighted observed minus fitted, and its variance, per split and row."""
        fitted = sigmoid(self.logits(solution))
        return self.weights * (self._above() - fitted), self.weights * fitted * (1 - fitted)

    def slope(self, solution: Floats) -> Floats:
        """First derivatives of the penalised loss."""
        residuals, _ = self.residuals(solution)
        misses, pull = residuals.sum(axis=0).astype(np.float32), np.zeros(self.design.shape[1])
        for rows in chunks(len(misses), _SUMMED_ROWS):
            pull += misses[rows] @ self.design[rows]
        return np.append(self.penalty @ solution[: -self.splits] - pull, -residuals.sum(axis=1))

    def hessian(self, solution: Floats) -> Floats:
        """Second derivatives of the penalised loss."""
        _, variance = self.residuals(solution)
        roots = np.sqrt(variance.sum(axis=0)).astype(np.float32)
        inner = self.penalty.copy()
        for rows in chunks(len(roots), _ROWS):
            scaled = self.design[rows] * roots[rows, None]
            inner += scaled.T @ scaled
        cross = variance.astype(np.float32) @ self.design
        return np.block([[inner, cross.T], [cross, np.diag(variance.sum(axis=1) + 1e-6)]])

    def logits(self, solution: Floats) -> Floats:
        """Log-odds of being above each split, per split and row."""
        scores = self.design @ solution[: -self.splits].astype(np.float32)
        return scores + self.offset + solution[-self.splits :, None]

    def _above(self) -> Mask:
        return self.levels > np.arange(self.splits)[:, None]

    def _loss(self, solution: Floats) -> float:
        logits, coefficients = self.logits(solution), solution[: -self.splits]
        misfit = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - self._above() * logits
        return float((misfit * self.weights).sum() + coefficients @ self.penalty @ coefficients / 2)
