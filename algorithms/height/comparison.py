"""Ranking the methods on the user's own marks, and repeating the bee colony."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..progress import Progress
from .estimator import HeightAnomaly
from .lssvm import LssvmProblem
from .methods import MARK_LIMITS, Method
from .network import Marks
from .rivals import cross_validate, fit_rival

FOLDS, MOST_COMPARED, FEWEST_COMPARED = 5, 120, 6


def rms(residuals: Floats) -> float:
    """The root mean square, with divisor n; NaN if there are no residuals."""
    known = residuals[np.isfinite(residuals)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else float("nan")


@dataclass(frozen=True)
class Score:
    """A method's RMS in metres: on the fitted marks, across the folds, and on the check points."""

    method: Method
    internal: float
    folds: float
    external: float


@dataclass(frozen=True, eq=False)
class ColonyRuns:
    """A row per run: the lowest cost after each cycle, c and σ, and internal and external RMS."""

    histories: Floats
    pairs: Floats
    internal: Floats
    external: Floats


def thinned(marks: Marks, seed: int) -> Marks:
    """As many marks as the slowest method can be compared on in seconds."""
    return marks.take(np.sort(np.random.default_rng(seed).permutation(len(marks))[:MOST_COMPARED]))


def rank_methods(
    settings: HeightAnomaly, marks: Marks, checks: Marks, progress: Progress
) -> list[Score]:
    """Best first. All get the same folds, and each is tuned anew within every fold."""
    trained = len(marks) - -(-len(marks) // FOLDS)
    methods = [method for method in Method if MARK_LIMITS[method][0] <= trained]
    stage = progress.stages(*(8 if method is Method.COLONY else 1 for method in methods))
    scores = [_score(replace(settings, method=m), marks, checks, stage("")) for m in methods]
    return sorted(scores, key=lambda score: score.folds)


def repeat_colony(
    marks: Marks, checks: Marks, runs: int, seed: int, progress: Progress
) -> ColonyRuns:
    """Runs from successive seeds. The first is the run that ``seed`` gives."""
    problem, stage = LssvmProblem(marks), progress.stages(*[1] * runs)
    searches = [problem.search_by_colony(seed + run, stage("")) for run in range(runs)]
    machines = [problem.fit(search.best)[0] for search in searches]
    return ColonyRuns(
        np.array([search.history for search in searches]),
        np.array([search.best for search in searches]),
        *(
            np.array([rms(points.values - machine.at(points.positions)) for machine in machines])
            for points in (marks, checks)
        ),
    )


def _score(settings: HeightAnomaly, marks: Marks, checks: Marks, progress: Progress) -> Score:
    def predict(known: Marks, *targets: Marks) -> Floats:
        if settings.method is Method.KRIGING:
            fitted = replace(settings, keep_blunders=True).fit(known, progress.muted())
            return np.concatenate([fitted.predict(t.positions, t.heights).values for t in targets])
        surface = fit_rival(settings.method, known, settings.seed, progress.muted()).surface
        return np.concatenate([surface.at(target.positions) for target in targets])

    across = cross_validate(predict, marks, FOLDS, settings.seed, progress)
    fitted, checked = np.split(predict(marks, marks, checks), [len(marks)])
    internal, external = rms(marks.values - fitted), rms(checks.values - checked)
    return Score(settings.method, internal, rms(across), external)
