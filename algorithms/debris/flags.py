"""What there is to say about single rows of a result."""

import numpy as np

from ..arrays import Floats, Mask


class Flags:
    """Reasons, each with the rows that it applies to."""

    def __init__(self, row_count: int) -> None:
        self._row_count = row_count
        self.rows: dict[str, Mask] = {}

    def add(self, rows: Mask, reason: str) -> None:
        """Flag these rows, if there are any."""
        if rows.any():
            self.rows[reason] = rows | self.rows.get(reason, False)

    def add_missing(self, columns: dict[str, Floats]) -> None:
        """Flag the rows that lack a value in these columns."""
        for name, values in columns.items():
            self.add(np.isnan(values), f'no "{name}"')

    def texts(self) -> list[str | None]:
        """Each row's reasons as one text; ``None`` if it has none."""
        texts: list[str | None] = [None] * self._row_count
        for reason, rows in self.rows.items():
            for row in np.flatnonzero(rows).tolist():
                texts[row] = f"{texts[row]}; {reason}" if texts[row] else reason
        return texts


def row_list(rows: Mask, most: int = 10) -> str:
    """The first of some rows, counted from 1 as users count them."""
    numbers = np.flatnonzero(rows) + 1
    listed = ", ".join(map(str, numbers[:most])) + ", …" * (len(numbers) > most)
    return f"row{'s' * (len(numbers) > 1)} {listed}"
