"""Choosing a logistic regression's penalty by cross-validation, without refitting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .arrays import Floats, Integers
from .logistic import Logistic
from .metrics import ordinal_auc


def choose_penalty(
    problem: Logistic,
    penalties: Sequence[Floats],
    folds: Integers,
    pilot: Floats,
    shifts: Floats | None = None,
) -> tuple[Logistic, Floats]:
    """The problem under the last, and so stiffest, penalty that is as good as the best.

    As good means that its AUC on the folds, each predicted from the others, is within one paired
    standard error. Each fit without a fold is one Newton step from the ``pilot`` solution.

    Also returned is how far each of those fits moves every row's log-odds, a row per fold. Give
    that as the ``shifts`` of a later stage, so that it does not inherit sight of the fold.
    """
    held = folds == np.unique(folds)[:, None]
    shifts = np.zeros(held.shape) if shifts is None else shifts
    bare = replace(problem, penalty=0 * problem.penalty)
    hessians = np.array([bare.only(rows).hessian(pilot) for rows in held])
    hessians = hessians.sum(axis=0) - hessians + 1e-6 * np.eye(len(pilot))
    slopes = np.array(
        [
            replace(bare, weights=bare.weights * ~rows, offset=shift).slope(pilot)
            for rows, shift in zip(held, shifts, strict=True)
        ]
    )
    start, trials = problem.logits(pilot)[0], []
    for penalty in penalties:
        padded = np.pad(penalty, (0, problem.splits))
        steps = np.linalg.solve(hessians + padded, (slopes + padded @ pilot)[..., None])[..., 0]
        moves = steps[:, : len(penalty)].astype(np.float32) @ problem.design.T
        moved = shifts - moves - steps[:, len(penalty) :].mean(axis=1, keepdims=True)
        aucs = [
            ordinal_auc((start + move)[rows], problem.levels[rows], problem.weights[rows])
            for rows, move in zip(held, moved, strict=True)
        ]
        trials.append((np.nan_to_num(aucs), moved))
    scores = np.array([aucs for aucs, _ in trials])
    losses = scores[scores.mean(axis=1).argmax()] - scores
    errors = losses.std(axis=1) / np.sqrt(max(len(held) - 1, 1))
    chosen = np.flatnonzero(losses.mean(axis=1) <= errors)[-1]
    return replace(problem, penalty=penalties[chosen]), trials[chosen][1]
