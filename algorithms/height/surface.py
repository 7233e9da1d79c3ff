"""The fitted anomaly, less any geoid, over local metres."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..kriging.surface import KrigingSurface, Prediction
from ..parallel import chunks
from ..progress import SILENT, Progress
from .network import Network
from .rivals import Rival


@dataclass(frozen=True, eq=False)
class AnomalySurface:
    """Kriging, or another method's surface with kriging beside it to give its errors.

    Parameters
    ----------
    kriging
        ``None`` in a network too small to show its own errors.
    heights
        The lowest and highest control mark, if the anomaly depends on height; else empty.
    unknown_tilt
        The standard deviation of the slope across a corridor.
    """

    network: Network
    kriging: KrigingSurface | None
    rival: Rival | None
    heights: tuple[float, ...]
    unknown_tilt: float

    @property
    def uses_height(self) -> bool:
        """Whether the values depend on the ellipsoidal height, which they do linearly."""
        return bool(self.heights) and self.rival is None

    def predict(
        self,
        positions: Floats,
        heights: Floats | None,
        with_errors: bool = True,
        progress: Progress = SILENT,
    ) -> Prediction:
        """Without heights, the marks' mean height is taken."""
        values, errors = np.full((2, len(positions)), np.nan)
        if self.kriging is not None and (with_errors or self.rival is None):
            covariate = heights if self.heights else None
            values, errors = self.kriging.predict(positions, covariate, with_errors, progress)
            errors = np.hypot(errors, self.unknown_tilt * self.network.aside(positions))
        if self.rival is not None:
            kriged, values = values, np.empty(len(positions))
            for part in chunks(len(positions), 4096):
                progress(1)
                values[part] = self.rival.at(positions[part])
            # The expected squared error of any prediction, given what the marks show.
            errors = np.hypot(errors, values - kriged)
        return Prediction(values, errors)
