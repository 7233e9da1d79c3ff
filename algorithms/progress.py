"""Progress reporting and cancellation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from .errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """One stretch of a run's progress bar.

    Parameters
    ----------
    report
        Called with the share of the whole run that is done, and the name of the stage.
    cancelled
        Polled often, from any thread. When it returns true, the run raises `Cancelled`.
    """

    report: Callable[[float, str], None] = lambda share, stage: None
    cancelled: Callable[[], bool] = lambda: False
    start: float = 0.0
    end: float = 1.0
    stage: str = ""

    def __call__(self, share: float) -> None:
        """Say that this share of the stretch is done."""
        self.report(self._overall(share), self.stage)
        if self.cancelled():
            raise Cancelled

    def part(self, start: float, end: float, stage: str = "") -> "Progress":
        """Begin a part of this stretch."""
        part = replace(
            self, start=self._overall(start), end=self._overall(end), stage=stage or self.stage
        )
        part(0)
        return part

    def stages(self, *durations: float) -> Callable[[str], "Progress"]:
        """Split this stretch by relative durations. Each call of the result begins a stage."""
        bounds = pairwise(end / sum(durations) for end in accumulate(durations, initial=0.0))
        return lambda stage: self.part(*next(bounds), stage)

    def muted(self) -> "Progress":
        """A copy that only cancels, for work that runs beside other work."""
        return Progress(cancelled=self.cancelled)

    def _overall(self, share: float) -> float:
        return self.start + share * (self.end - self.start)


SILENT = Progress()
