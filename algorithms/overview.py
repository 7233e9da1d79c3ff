"""A map of classes, thinned to the size of a page."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Integers
from .grid import Window

_SIDE = 1200


@dataclass(frozen=True, eq=False)
class Overview:
    """Every ``step``-th cell of a window.

    ``ranks`` count the classes from 1, with 0 in voids. ``light`` is the hillshade, from 0 to 1.
    """

    window: Window
    step: int
    ranks: Integers
    light: Floats

    @classmethod
    def blank(cls, window: Window) -> "Overview":
        """All void, in full light."""
        step = -(-max(window.shape) // _SIDE)
        shape = [-(-side // step) for side in window.shape]
        return cls(window, step, np.zeros(shape, np.uint8), np.ones(shape, np.float32))

    def places(self, tile: Window) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
        """Which cells of a tile are shown, and where."""
        spans = tile.within(self.window)
        shown = tuple(slice(-span.start % self.step, None, self.step) for span in spans)
        return shown, tuple(slice(-(-s.start // self.step), -(-s.stop // self.step)) for s in spans)
