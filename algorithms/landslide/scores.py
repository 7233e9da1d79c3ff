"""How well a map's index and grades agree with the inventory."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers, ratio
from ..metrics import capture_curve, confusion_matrix, ordinal_auc
from .model import LandslideModel
from .sample import Sample

CURVE_X = np.linspace(0, 1, 201) ** 2
"""Where curves are read off; closer near zero, where they are steepest."""


@dataclass(frozen=True, eq=False)
class GradeTable:
    """For each grade: its area, the area of landslides in it, and that which the index expects."""

    area: Floats
    landslides: Floats
    expected: Floats

    @classmethod
    def of(
        cls, levels: Integers, count: int, area: Floats, landslides: Floats, index: Floats
    ) -> "GradeTable":
        """Add up cells, given the area and the landslide area that each stands for."""
        sums = (np.bincount(levels, w, count) for w in (area, landslides, area * index))
        return cls(*(column.astype(float) for column in sums))

    def __add__(self, other: "GradeTable") -> "GradeTable":
        return GradeTable(
            self.area + other.area,
            self.landslides + other.landslides,
            self.expected + other.expected,
        )

    @property
    def area_share(self) -> Floats:
        """Each grade's share of the area."""
        return ratio(self.area, self.area.sum())

    @property
    def landslide_share(self) -> Floats:
        """Each grade's share of the landslide area."""
        return ratio(self.landslides, self.landslides.sum())

    @property
    def density(self) -> Floats:
        """The share of each grade that is landslide."""
        return ratio(self.landslides, self.area)

    @property
    def mean_index(self) -> Floats:
        """The density that the index predicts."""
        return ratio(self.expected, self.area)

    @property
    def frequency_ratio(self) -> Floats:
        """Each grade's density against that of the whole area."""
        return ratio(self.landslide_share, self.area_share)

    @property
    def rises(self) -> bool:
        """Whether density rises with every grade that has any area."""
        return bool((np.diff(self.density[self.area > 0]) > 0).all())


@dataclass(frozen=True, eq=False)
class Scores:
    """The agreement on one set of cells.

    Attributes
    ----------
    auc
        NaN if the cells are all of one level; the curves are then NaN too.
    roc, capture
        The share of landslide cells found, against `CURVE_X` as the share of stable cells and of
        all cells. With surveyed grades, ``roc`` is the mean over the splits.
    confusion
        Cells, observed by predicted. Without grades, a cell is predicted to be a landslide if its
        index is above the training area's mean.
    """

    auc: float
    roc: Floats
    capture: Floats
    confusion: Floats
    grades: GradeTable

    @classmethod
    def of(cls, model: LandslideModel, sample: Sample) -> "Scores":
        """Score a model's map at the cells of a sample."""
        index, levels = model.grade_sample(sample)
        known, events = sample.surveyed, sample.weights * sample.events
        observed, weights = sample.levels[known], sample.weights[known]
        predicted = levels if sample.grades else (index > model.base_rate).astype(int)
        rocs = [
            _curve(index[known], weights * (observed <= level), weights * (observed > level))
            for level in np.unique(observed)[:-1]
        ]
        undefined = np.full(len(CURVE_X), np.nan)
        return cls(
            auc=ordinal_auc(index[known], observed, weights),
            roc=np.mean(rocs, axis=0) if rocs else undefined,
            capture=_curve(index, sample.weights, events) if rocs else undefined,
            confusion=confusion_matrix(observed, predicted[known], weights, sample.splits + 1),
            grades=GradeTable.of(levels, len(model.grades), sample.weights, events, index),
        )


def read_curve(x: Floats, y: Floats) -> Floats:
    """A curve's heights at `CURVE_X`."""
    return np.asarray(np.interp(CURVE_X, x, y))


def _curve(index: Floats, x_weights: Floats, y_weights: Floats) -> Floats:
    return read_curve(*capture_curve(index, x_weights, y_weights))
