"""What there is to say about single rows of a result."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Mask


class Flags:
    """Reasons, each with the rows that it applies to."""

    def __init__(self, row_count: int) -> None:
        self.rows: dict[str, Mask] = {}
        self._texts: list[list[str]] = [[] for _ in range(row_count)]

    def add(self, rows: Mask, reason: str) -> None:
        """Flag these rows, if there are any."""
        self.add_by_field(rows[:, None], reason, [""])

    def add_by_field(self, cells: Mask, reason: str, fields: Sequence[str]) -> None:
        """Flag the rows that have a marked cell, naming the fields of those cells."""
        if cells.any():
            self.rows[reason] = cells.any(axis=1) | self.rows.get(reason, False)
        for row in np.flatnonzero(cells.any(axis=1)).tolist():
            named = ", ".join(f for f, marked in zip(fields, cells[row], strict=True) if marked)
            self._texts[row].append(f"{reason}: {named}" if named else reason)

    def texts(self) -> list[str | None]:
        """Each row's reasons as one text; ``None`` if it has none."""
        return ["; ".join(reasons) or None for reasons in self._texts]


def row_list(rows: Mask, most: int = 10) -> str:
    """The first of some rows, counted from 1 as users count them."""
    numbers = np.flatnonzero(rows) + 1
    listed = ", ".join(map(str, numbers[:most])) + ", …" * (len(numbers) > most)
    return f"row{'s' * (len(numbers) > 1)} {listed}"
