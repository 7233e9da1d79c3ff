"""Ordinal logistic regression, with its predictions for rows left out of the fit."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..logistic import Logistic, sigmoid


@dataclass(frozen=True, eq=False)
class OrdinalLogit:
    """The log-odds of being above a level are a weighted sum plus that level's intercept."""

    slopes: Floats
    intercepts: Floats

    def probabilities(self, table: Floats) -> Floats:
        """A column per level."""
        return _between_splits((table @ self.slopes)[:, None] + self.intercepts)


def fit_logit(
    table: Floats, levels: Integers, blocks: Integers, penalty: float
) -> tuple[OrdinalLogit, Floats]:
    """The model, and each row's probabilities had its block been left out.

    Those come from one Newton step away from the full fit. Every level must be present.
    """
    (count, width), splits = table.shape, int(levels.max())
    loss = Logistic(
        table.astype(np.float32), levels, splits, np.ones(count), penalty * np.eye(width)
    )
    solution = loss.solve()
    residuals, variances = loss.residuals(solution)
    stacked = np.concatenate(
        [np.repeat(table[:, None], splits, 1), np.tile(np.eye(splits), (count, 1, 1))], axis=2
    )
    own_hessians = (stacked * variances.T[..., None]).transpose(0, 2, 1) @ stacked
    own_slopes = (stacked * residuals.T[..., None]).sum(axis=1)
    order = np.argsort(blocks, kind="stable")
    starts = np.flatnonzero(np.diff(blocks[order], prepend=-1))
    # The ridge keeps an intercept finite when a block holds all the rows of a level.
    hessians = loss.hessian(solution) + 0.01 * np.eye(width + splits)
    hessians = hessians - np.add.reduceat(own_hessians[order], starts)
    steps = np.linalg.solve(hessians, np.add.reduceat(own_slopes[order], starts)[..., None])
    left_out = (stacked @ (solution[:, None] - steps)[blocks])[..., 0]
    return OrdinalLogit(solution[:width], solution[width:]), _between_splits(left_out)


def ranked_errors(probabilities: Floats, levels: Integers) -> Floats:
    """Each row's ranked probability score: the squared error of its cumulative probabilities."""
    reached = levels[:, None] <= np.arange(probabilities.shape[-1])
    return np.square(probabilities.cumsum(axis=-1) - reached).sum(axis=-1)


def _between_splits(logits: Floats) -> Floats:
    above = np.minimum.accumulate(sigmoid(logits), axis=1)
    return -np.diff(above, prepend=1, append=0)
