"""Fields of measurements, which are often sampled from rasters."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.arrays import Floats
from .raster_input import HUGE, VOID_MARKERS
from .vectors import VectorInput


def number_table(source: VectorInput, fields: Sequence[str]) -> Floats:
    """A column of numbers per field. A raster's void markers, such as -9999, are missing."""
    columns = zip(fields, source.columns(fields), strict=True)
    table = np.column_stack([source.numbers(field, column) for field, column in columns])
    return np.where(np.isin(table, VOID_MARKERS) | (np.abs(table) > HUGE), np.nan, table)
