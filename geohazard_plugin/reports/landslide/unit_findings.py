"""The findings that only a map of slope units has."""

from collections.abc import Iterator

import numpy as np

from ....algorithms.landslide.units import UnitsResult
from ...layers.frame import Frame
from .findings import Findings
from .grid_findings import spread_caution


class UnitFindings(Findings):
    """Adds the units that got no grade."""

    ITEM = "unit"

    def __init__(self, result: UnitsResult, frame: Frame) -> None:
        _, trained, events = result.summary.areas.sum(axis=1).astype(int)
        learnt_from = f"{trained:,} units, {events:,} of them with a landslide,"
        if result.assessment.model.surveyed_grades:
            sample = result.assessment.sample
            learnt_from = f"{sample.weights[sample.surveyed].sum():,.0f} surveyed units"
        super().__init__(result.assessment, result.summary, frame, learnt_from)

    def cautions(self) -> Iterator[str]:
        yield from super().cautions()
        sample = self.assessment.sample
        spread = np.prod(np.ptp(sample.positions[:, sample.events], axis=1))
        if not sample.grades:
            yield from spread_caution(
                float(spread / max(np.prod(np.ptp(sample.positions, axis=1)), 1))
            )
        if ungraded := self.summary.voids[0]:
            missing = zip(self.assessment.model.factors, self.summary.voids[1:], strict=True)
            counts = ", ".join(f'"{factor.label}" {count:,}' for factor, count in missing if count)
            yield f"{ungraded:,} units are not assessed because a value is missing: {counts}."
