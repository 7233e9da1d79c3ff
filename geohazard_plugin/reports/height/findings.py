"""What the fit's numbers mean, in plain words. The log and the report both use these."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....algorithms.arrays import Mask
from ....algorithms.height.comparison import rms
from ....algorithms.height.methods import Method
from ....algorithms.height.model import Flag
from ....algorithms.height.offset_grid import GRID_ACCURACY, OffsetGrid
from ....algorithms.height.study import HeightResult
from ....algorithms.height.survey import LARGE_OFFSET

_MOST_NAMED, _FEW_MARKS, _FEW_CHECKS = 8, 10, 5
_IMPLAUSIBLE_RMS = 0.5  # metres


def mm(metres: float) -> str:
    """A length in millimetres."""
    return f"{1000 * metres:,.1f} mm"


def counted(count: int, noun: str) -> str:
    """A count with its noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


@dataclass(frozen=True, eq=False)
class Findings:
    """A result, the points' names, and the grid if one was made."""

    result: HeightResult
    names: Sequence[str]
    grid: OffsetGrid | None

    def accuracy(self) -> str:
        """The headline: from check points if there are any, else from leaving marks out."""
        result, checks = self.result, int(self.result.tested.sum())
        if not math.isnan(result.rms_external):
            return (
                f"The heights agree with {counted(checks, 'check point')}, which the fit never "
                f"saw, to {mm(result.rms_external)} RMS."
            ) + (
                f" That is few; the marks, left out in turn, give {mm(result.rms_loo)}."
                * (checks < _FEW_CHECKS and not math.isnan(result.rms_loo))
            )
        if math.isnan(result.rms_loo):
            return "The accuracy is unknown: no mark is to spare, and there is no check point."
        before = f" ({mm(result.rms_before)} with the blunders)" * self.rejected
        return (
            f"Each control mark, left out in turn, is predicted to {mm(result.rms_loo)} RMS"
            f"{before}. There is no independent check point."
        )

    def verdict(self) -> str:
        """Pass or fail; empty without a tolerance."""
        result = self.result
        if not result.tolerance:
            return ""
        limit = f"the tolerance of {mm(result.tolerance)}"
        if result.passed is None:
            return f"Not tested: there is no residual to hold against {limit}."
        kind = "check point" if result.survey.checks.any() else "leave-one-out residual"
        tested = counted(int(result.tested.sum()), kind)
        worst = mm(np.abs(result.residuals[result.tested]).max())
        if result.passed:
            others = result.conversion.has(Flag.OVER_TOLERANCE)
            return f"Pass: {tested} tested, none over {limit}; the largest is {worst}." + (
                f" Over it, but not counted: {counted(int(others.sum()), 'control mark')} "
                f"({self._named(others)})."
            ) * bool(others.any())
        over = result.tested & result.conversion.has(Flag.OVER_TOLERANCE)
        return (
            f"Fail: {tested} tested, {over.sum():,} over {limit} ({self._named(over)}); the "
            f"largest is {worst}."
        )

    @property
    def rejected(self) -> bool:
        """Whether any blunder was left out."""
        return bool(self.result.conversion.has(Flag.BLUNDER).any())

    def model(self) -> str:
        """What was fitted."""
        fit, surface = self.result.fit, self.result.model.surface
        text = fit.method.value
        if fit.method is Method.KRIGING and surface.kriging is None:
            tilted = "A tilt along the line" if surface.network.is_corridor else "A plane"
            text = "A constant shift" if fit.on_geoid else tilted
        return text + ", with a term for height" * surface.uses_height

    def grid_match(self) -> str:
        """How the grid relates to the points' results; empty without a grid."""
        if (grid := self.grid) is None:
            return ""
        source = "the model that was used for the points"
        if grid.on_terrain:
            source = "the model laid on the DEM, so it holds for points on the ground"
        elif grid.flat_rms is not None:
            source = (
                f"a second fit without the height term (leave-one-out RMS {mm(grid.flat_rms)}), "
                "since a grid cannot depend on height and no DEM was given"
            )
        largest = float(np.fmax.reduce(np.abs(grid.differences), initial=0))
        return (
            f"The grid is made from {source}. It follows that "
            f"model to {mm(grid.misfit)}. At the points, it differs from the results by "
            f"{mm(rms(grid.differences))} RMS and {mm(largest)} at most."
        )

    def cautions(self) -> Iterator[str]:
        """What a reader must know before signing."""
        yield from self._on_the_marks()
        yield from self._on_the_points()
        if self.grid is not None and self.grid.misfit > GRID_ACCURACY:
            yield (
                f"At its largest size, the grid follows the model only to {mm(self.grid.misfit)}. "
                "Use a smoother DEM or a smaller area."
            )
        if self.grid is not None and (missed := int(np.isnan(self.grid.differences).sum())):
            yield (
                f"The grid misses {counted(missed, 'point')}: too far from the marks, or beyond "
                "the DEM or the geoid."
            )

    def _on_the_marks(self) -> Iterator[str]:
        result, surface = self.result, self.result.model.surface
        blunders, marks = result.conversion.has(Flag.BLUNDER | Flag.KEPT_BLUNDER), result.fit.marks_
        if blunders.any():
            fate = "kept in the fit, as asked"
            if self.rejected:
                fate = (
                    f"left out, which changed the leave-one-out RMS from {mm(result.rms_before)} "
                    f"to {mm(result.rms_loo)}"
                )
            yield (
                f"{counted(int(blunders.sum()), 'blunder')} found ({self._named(blunders)}) and "
                f"{fate}. Check the field book: the ground may really differ there."
            )
        if result.fit.suspect_ is not None:
            row = np.flatnonzero(result.survey.controls)[result.fit.suspect_]
            yield (
                f"Suspect: {self.names[row]} misses by {mm(abs(result.residuals[row]))}, and the "
                "other marks agree far better without it. They are too few to reject it, so it is "
                "in the fit. Check the field book."
            )
        heightless = result.survey.controls & np.isnan(result.survey.heights)
        if heightless.any() and np.isfinite(result.survey.heights).any():
            yield (
                "No term for height was fitted, because these control marks have none: "
                f"{self._named(heightless)}."
            )
        if result.fit.more_blunders_:
            yield (
                "More marks disagree than may be left out (a tenth of them). Check for two height "
                "datums, or wrong antenna heights."
            )
        if surface.kriging is None:
            yield (
                f"With {counted(len(marks), 'control mark')} there are no standard errors, and a "
                "blunder would go unnoticed. Five marks give errors; six allow a blunder test."
            )
        elif len(marks) < _FEW_MARKS:
            yield (
                f"With only {len(marks)} control marks, the standard errors are themselves "
                "uncertain and a blunder can hide. State the MEASUREMENT_ERROR, and add marks."
            )
        if surface.network.is_corridor:
            yield (
                "The marks lie along a line, so they cannot show the tilt across it. Points beside "
                "the line are flagged. Level a mark on each side of it."
            )
        if result.model.geoid is not None and abs(offset := np.median(marks.values)) > LARGE_OFFSET:
            yield (
                f"The anomalies lie {offset:+.2f} m from the geoid. That is right for a site "
                "datum; otherwise check the height fields and the coordinates."
            )
        if result.rms_loo > _IMPLAUSIBLE_RMS:
            yield "The marks disagree by far more than GPS and levelling do. Check the fields."

    def _on_the_points(self) -> Iterator[str]:
        result, conversion = self.result, self.result.conversion
        outside = conversion.has(Flag.OUTSIDE | Flag.BEYOND_HEIGHTS) & ~result.survey.controls
        if outside.any():
            yield (
                f"Outside the control network, and so extrapolated: "
                f"{counted(int(outside.sum()), 'point')} ({self._named(outside)})."
            )
        if (lost := np.isnan(conversion.anomalies)).any():
            yield (
                f"No result, for lack of a position or a height: "
                f"{counted(int(lost.sum()), 'point')} ({self._named(lost)})."
            )
        odd = result.survey.checks & (np.abs(result.residuals) > 3.5 * result.residual_errors)
        if odd.any():
            yield (
                f"Check points that miss by over 3.5 standard errors: {self._named(odd)}. They "
                "count in the external RMS; either they or the model are wrong there."
            )
        if (twins := result.repeated_checks()).any():
            yield (
                f"Check points on or beside a control mark, which do not test the surface "
                f"between the marks: {self._named(twins)}."
            )
        loose = np.isnan(result.survey.anomalies) & (1.96 * conversion.errors > result.tolerance)
        if result.tolerance and loose.any():
            yield (
                f"The 95% interval is wider than the tolerance at "
                f"{counted(int(loose.sum()), 'computed point')} ({self._named(loose)})."
            )

    def _named(self, rows: Mask) -> str:
        names = [self.names[row] for row in np.flatnonzero(rows)[:_MOST_NAMED]]
        return ", ".join(names) + ", …" * bool(rows.sum() > _MOST_NAMED)
