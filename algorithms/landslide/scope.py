"""What a model was trained on, and so where applying it is extrapolation."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..grid import Grid
from .factors import Role
from .sample import Sample

OUT_OF_RANGE, UNSEEN_CLASS = 1, 2


@dataclass(frozen=True, eq=False)
class Training:
    """The grid of the training run.

    ``cell_size`` is what the user asked for in metres, or 0. ``rain_checksum`` recognises the
    training rainfall, and is 0 if there was none.
    """

    grid: Grid
    crs: str = ""
    cell_size: float = 0.0
    rain_checksum: int = 0


@dataclass(frozen=True, eq=False)
class Scope:
    """The range, or the classes seen, of each factor that is in use or was constant."""

    factors: Integers
    lowest: Floats
    highest: Floats
    seen: tuple[Mask, ...]

    @classmethod
    def of(cls, sample: Sample, used: tuple[int, ...]) -> "Scope":
        """From the surveyed cells of a sample."""
        factors = np.array(used, int)
        values = sample.values[factors].compress(sample.surveyed, axis=1)
        seen = tuple(
            np.bincount(row.astype(int), minlength=len(sample.factors[n].classes) + 1) > 0
            if sample.factors[n].role is Role.CATEGORY
            else np.zeros(0, bool)
            for n, row in zip(used, values, strict=True)
        )
        return cls(factors, values.min(axis=1), values.max(axis=1), seen)

    def novelty(self, values: Floats) -> tuple[Integers, Integers]:
        """Each cell's sum of `OUT_OF_RANGE` and `UNSEEN_CLASS`, and each factor's novel cells.

        The range is widened by 1% at both ends, since it comes from a sample.
        """
        kinds, counts = np.zeros(values.shape[1], np.uint8), []
        margins = (self.highest - self.lowest) / 100
        bounds = zip(self.lowest - margins, self.highest + margins, self.seen, strict=True)
        for factor, (lowest, highest, seen) in zip(self.factors, bounds, strict=True):
            row = values[factor]
            novel = ~seen[row.astype(int)] if len(seen) else (row < lowest) | (row > highest)
            kinds |= novel * np.uint8(UNSEEN_CLASS if len(seen) else OUT_OF_RANGE)
            counts.append(np.count_nonzero(novel))
        return kinds, np.array(counts, int)
