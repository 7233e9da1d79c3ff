"""Spatial-block cross-validation, with every step refitted for each fold."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, ratio
from ..metrics import accuracy, kappa
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from .estimator import LandslideHazard
from .folds import Folds
from .model import LandslideModel
from .sample import Sample
from .scores import GradeTable, Scores


@dataclass(frozen=True, eq=False)
class Validation:
    """Each fold's model, and its scores on the blocks that it did not see."""

    folds: Folds
    models: tuple[LandslideModel, ...]
    scores: tuple[Scores, ...]
    surveyed_grades: bool

    @property
    def scored(self) -> list[Scores]:
        """The folds that hold more than one level, and so have an AUC."""
        return [scores for scores in self.scores if not np.isnan(scores.auc)]

    @property
    def aucs(self) -> Floats:
        """The AUC of each scored fold."""
        return np.array([scores.auc for scores in self.scored])

    @property
    def auc(self) -> float:
        """The mean over folds."""
        return float(self.aucs.mean()) if self.scored else float("nan")

    @property
    def confusion(self) -> Floats:
        """Shares of all held-out cells. Without grades, landslide and stable cells weigh alike."""
        total = np.sum([scores.confusion for scores in self.scores], axis=0)
        if not self.surveyed_grades:
            total = total / total.sum(axis=1, keepdims=True)
        return ratio(total, total.sum())

    @property
    def accuracy(self) -> float:
        """Of the `confusion` matrix."""
        return accuracy(self.confusion)

    @property
    def kappa(self) -> float:
        """Of the `confusion` matrix."""
        return kappa(self.confusion)

    @property
    def grades(self) -> GradeTable:
        """The grades on held-out blocks, in cells."""
        return sum((scores.grades for scores in self.scores[1:]), self.scores[0].grades)


def cross_validate(
    estimator: LandslideHazard,
    sample: Sample,
    folds: Folds,
    progress: Progress = SILENT,
    threads: int = 0,
) -> Validation:
    """Fit without each fold in turn, and score on it."""

    def hold_out(fold: int) -> tuple[LandslideModel, Scores]:
        model = replace(estimator).fit(sample.only(folds.numbers != fold), progress.muted()).model_
        return model, Scores.of(model, sample.only(folds.numbers == fold))

    results = map_in_threads(hold_out, range(folds.count), progress, threads)
    models, scores = zip(*results, strict=True)
    return Validation(folds, models, scores, bool(sample.grades))
