"""Fitting any of the methods other than kriging."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Floats
from ..progress import SILENT, Progress
from .classic import Polynomial, Spline, fit_polynomial, fit_spline
from .lssvm import Lssvm, LssvmProblem
from .methods import Method
from .network import Marks
from .perceptron import Perceptron, fit_perceptron

Rival: TypeAlias = Polynomial | Spline | Lssvm | Perceptron

PERCEPTRON_FOLDS = 10


class RivalFit(NamedTuple):
    """A surface, and a function that gives its leave-one-out residuals."""

    surface: Rival
    leave_one_out: Callable[[], Floats]


def fit_rival(method: Method, marks: Marks, seed: int, progress: Progress = SILENT) -> RivalFit:
    """Tune and fit. The BP network has no shortcut, so it leaves out a tenth at a time."""
    fit: tuple[Rival, Floats]
    if method is Method.PERCEPTRON:

        def predict(known: Marks, left_out: Marks) -> Floats:
            return fit_perceptron(known, seed).at(left_out.positions)

        return RivalFit(
            fit_perceptron(marks, seed),
            lambda: cross_validate(predict, marks, PERCEPTRON_FOLDS, seed, progress),
        )
    if method is Method.SPLINE:
        fit = fit_spline(marks)
    elif method in (Method.PLANE, Method.QUADRATIC):
        fit = fit_polynomial(marks, 1 if method is Method.PLANE else 2)
    elif method is Method.COLONY:
        problem = LssvmProblem(marks)
        fit = problem.fit(problem.search_by_colony(seed, progress).best)
    else:
        problem = LssvmProblem(marks)
        fit = problem.fit(problem.search_by_grid(progress))
    return RivalFit(fit[0], lambda: fit[1])


def cross_validate(
    predict: Callable[[Marks, Marks], Floats],
    marks: Marks,
    folds: int,
    seed: int,
    progress: Progress,
) -> Floats:
    """Each mark's residual when ``predict`` knows only the other folds."""
    numbers = np.random.default_rng(seed).permutation(len(marks)) % folds
    residuals = np.empty(len(marks))
    for fold in range(min(folds, len(marks))):
        progress(fold / folds)
        out = numbers == fold
        residuals[out] = marks.values[out] - predict(marks.take(~out), marks.take(out))
    return residuals
