"""Information value and weights of evidence: the per-class tables and the scores made of them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers, ratio, weighted_quantiles
from .factors import Factor, Role, Selection, group_factor
from .sample import Sample

_CLASSES = 6  # of equal area, into which a measured factor is cut


@dataclass(frozen=True, eq=False)
class ClassTable:
    """Landslide and stable cells in each class of one factor.

    Half a cell is added to both counts of a class inside logarithms, so that none is infinite.
    With surveyed grades, a cell is a landslide by its level's share of the highest.

    Attributes
    ----------
    rows
        The factor's place in the table of values; for rainfall, both bounds, whose middle counts.
    edges
        The lowest value of every class but the first.
    """

    factor: Factor
    rows: Integers
    edges: Floats
    landslides: Floats
    stable: Floats

    @classmethod
    def of(cls, known: Sample, group: tuple[int, ...]) -> "ClassTable":
        """Count the surveyed cells of a sample."""
        factor, rows = group_factor(known.factors, group), np.array(group)
        values = known.values[rows].mean(axis=0)
        edges: Floats = np.arange(1, len(factor.classes) + 1, dtype=np.float32)
        if factor.role is not Role.CATEGORY:
            cuts = weighted_quantiles(values, known.weights, np.arange(1, _CLASSES) / _CLASSES)
            above_lowest = values[values > values.min()]
            if len(above_lowest):
                cuts = np.maximum(cuts, above_lowest.min())
            edges = np.unique(cuts)
        classes, share = np.searchsorted(edges, values, "right"), known.levels / known.splits
        counts = (
            np.bincount(classes, known.weights * s, len(edges) + 1) for s in (share, 1 - share)
        )
        return cls(factor, rows, edges, *(count.astype(float) for count in counts))

    @property
    def cells(self) -> Floats:
        """All cells of each class."""
        return self.landslides + self.stable

    @property
    def frequency_ratio(self) -> Floats:
        """The class's landslide density over that of the area."""
        return ratio(self.landslides / self.landslides.sum(), self.cells / self.cells.sum())

    @property
    def information_value(self) -> Floats:
        """The logarithm of the frequency ratio."""
        density = (self.landslides + 0.5) / (self.cells + 1)
        return self._capped(np.log(density * self.cells.sum() / self.landslides.sum()))

    @property
    def positive_weight(self) -> Floats:
        """W⁺: the change in log-odds from being in the class."""
        return self._capped(self._weight(self.landslides, self.stable))

    @property
    def negative_weight(self) -> Floats:
        """W⁻: the change in log-odds from being outside it."""
        return self._weight(*self._outside())

    @property
    def contrast(self) -> Floats:
        """W⁺ − W⁻."""
        return self.positive_weight - self.negative_weight

    @property
    def studentised_contrast(self) -> Floats:
        """The contrast over its standard error, as if cells were independent."""
        counts = np.array([self.landslides, self.stable, *self._outside()])
        return self.contrast / np.sqrt((1 / (counts + 0.5)).sum(axis=0))

    def _capped(self, weights: Floats) -> Floats:
        """The added half cell must not make a small class without landslides look dangerous."""
        return np.where(self.landslides > 0, weights, np.minimum(weights, 0))

    def _outside(self) -> tuple[Floats, Floats]:
        return self.landslides.sum() - self.landslides, self.stable.sum() - self.stable

    def _weight(self, landslides: Floats, stable: Floats) -> Floats:
        return np.log(
            (landslides + 0.5) / (stable + 0.5) * self.stable.sum() / self.landslides.sum()
        )


def class_tables(sample: Sample, selection: Selection) -> tuple[ClassTable, ...]:
    """A table for each factor in use."""
    known = sample.only(sample.surveyed)
    return tuple(ClassTable.of(known, group) for group in selection.groups)


@dataclass(frozen=True, eq=False)
class ClassSum:
    """Scores a cell by adding, over the factors, its class's contrast or information value."""

    tables: tuple[ClassTable, ...]
    by_contrast: bool

    def score(self, values: Floats) -> Floats:
        """The sum for each cell. A class without any training cell adds nothing."""
        total = np.zeros(values.shape[1])
        for table in self.tables:
            weights = table.contrast if self.by_contrast else table.information_value
            classes = np.searchsorted(table.edges, values[table.rows].mean(axis=0), "right")
            total += np.where(table.cells > 0, weights, 0)[classes]
        return total
