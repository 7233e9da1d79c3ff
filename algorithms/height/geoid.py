"""The reference geoid that is removed before fitting and restored afterwards."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..arrays import Floats

_PAD = 12  # nodes; the spline's own end condition dies away within them
_VOID = -9999.0  # JSON has no NaN


@dataclass(frozen=True, eq=False)
class Geoid:
    """A window of a geoid model, in metres.

    Parameters
    ----------
    first, step
        Longitude and latitude of the north-west node, and the degrees to the next column and row.
    """

    name: str
    first: Floats
    step: Floats
    nodes: Floats

    @classmethod
    def of(cls, name: str, first: Floats, step: Floats, nodes: Floats) -> "Geoid":
        """From nodes with NaN in their voids."""
        return cls(name, first, step, np.nan_to_num(nodes.astype(float), nan=_VOID).round(6))

    @property
    def checksum(self) -> str:
        """Tells this window from one of another model with the same name."""
        return hashlib.sha256(self.nodes.astype("<f8").tobytes()).hexdigest()[:12]

    def at(self, degrees: Floats) -> Floats:
        """Bicubic values at rows of longitude and latitude; NaN unless the nearest node has one."""
        offset = degrees - self.first
        half = self.step[0] / 2
        offset[:, 0] = (offset[:, 0] + half) % 360 - half
        places = (offset / self.step).T[::-1]
        known = ndimage.map_coordinates(self._known, places, order=0, mode="grid-constant")
        spline = ndimage.map_coordinates(self._spline, places + _PAD, prefilter=False)
        return np.where(known, spline, np.nan)

    @cached_property
    def _known(self) -> Floats:
        return (self.nodes != _VOID).astype(float)

    @cached_property
    def _spline(self) -> Floats:
        nearest = ndimage.distance_transform_edt(self._known == 0, None, False, True)
        # Beside a void, mirroring through the nearest node keeps the slope; copying would not.
        last = np.reshape(self.nodes.shape, (2, 1, 1)) - 1
        mirrored = self.nodes[tuple(np.clip(2 * nearest - np.indices(self.nodes.shape), 0, last))]
        filled = self.nodes[tuple(nearest)]
        filled = np.where(mirrored == _VOID, filled, 2 * filled - mirrored)
        return ndimage.spline_filter(np.pad(filled, _PAD, "reflect", reflect_type="odd"))
