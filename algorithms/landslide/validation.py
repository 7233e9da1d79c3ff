"""Spatial-block cross-validation, with every step refitted for each fold."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers, ratio
from ..blocks import autocorrelation_range, block_numbers, deal_blocks, size_for_count
from ..errors import InputError
from ..metrics import accuracy, kappa
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from .estimator import LandslideHazard
from .model import LandslideModel
from .sample import Sample
from .scores import GradeTable, Scores

MOST_FOLDS = 20
_MOST_BLOCKS = 100
_RANGES_PER_BLOCK = 5  # so that most of a block lies out of reach of its neighbours
_BLOCKS_PER_FOLD = 5


@dataclass(frozen=True, eq=False)
class Folds:
    """The fold of each cell of a sample, and the blocks that the folds are made of."""

    numbers: Integers
    count: int
    block_size: float
    block_count: int

    @classmethod
    def of(cls, sample: Sample, count: int, block_size: float = 0, seed: int = 0) -> "Folds":
        """Deal square blocks to folds. A landslide smaller than a block stays in one piece.

        Without a ``block_size`` in metres, blocks are five times the distance over which
        landslide density is autocorrelated, but no fewer than five per fold and no more than 100.
        """
        size = block_size or _block_size(sample, count)
        blocks = block_numbers(_anchors(sample, size), size)
        events = sample.evidence() * sample.in_inventory
        if (holding := np.count_nonzero(np.bincount(blocks, events))) < count:
            raise InputError(
                f"The inventory lies in only {holding} blocks of {size:,.0f} m, too few for "
                f"{count} folds. Lower BLOCK_SIZE or FOLDS."
            )
        numbers = deal_blocks(blocks, events, count, seed)
        for fold in range(count):
            if len(np.unique(sample.levels[sample.surveyed & (numbers != fold)])) < 2:
                raise InputError(
                    "All but one grade were surveyed in a single place, so the map cannot be "
                    "validated elsewhere. Survey more places, or set FOLDS to 0."
                )
        return cls(numbers, count, size, int(blocks.max()) + 1)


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


def _block_size(sample: Sample, folds: int) -> float:
    known = sample.only(sample.surveyed)
    positions = known.positions.T
    reach = autocorrelation_range(positions, known.levels.astype(float), known.weights)
    size = max(_RANGES_PER_BLOCK * reach, size_for_count(sample.positions.T, _MOST_BLOCKS))
    size = min(size, size_for_count(sample.positions.T, _BLOCKS_PER_FOLD * folds))
    sites = _anchors(sample, size)[sample.in_inventory]
    if len(np.unique(block_numbers(sites, size))) < 2 * folds:  # the inventory lies in one corner
        size = size_for_count(sites, min(2 * folds, sample.landslide_count))
    return size


def _anchors(sample: Sample, block_size: float) -> Floats:
    """Each cell's position; for a landslide that fits in a block, that of its middle."""
    anchors, inside = sample.positions.T.copy(), np.flatnonzero(sample.in_inventory)
    owners = np.unique(sample.landslides[inside], return_inverse=True)[1]
    middles = np.column_stack([np.bincount(owners, axis) for axis in anchors[inside].T])
    middles = (middles / np.bincount(owners)[:, None])[owners]
    outlying = np.abs(anchors[inside] - middles).max(axis=1) > block_size
    whole = np.bincount(owners, outlying)[owners] == 0
    anchors[inside[whole]] = middles[whole]
    return anchors
