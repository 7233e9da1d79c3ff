"""The landslide inventory as cells of the grid."""

from dataclasses import dataclass

import numpy as np
import shapely

from ..arrays import Geometries, Integers, Mask
from ..errors import InputError
from ..grid import Grid, Window
from ..spans import Spans, single_parts
from ..values import Grade

LEAST_LANDSLIDES = 10
MOST_INVENTORY_CELLS = 50_000_000


@dataclass(frozen=True, eq=False)
class Inventory:
    """Where the landslides are, and where they were looked for.

    Attributes
    ----------
    cells
        The inventory's cells inside the mapped area, ascending.
    levels
        Each cell's surveyed level counted from 0, or 1 throughout if there are no grades.
    landslides
        The landslide that each cell belongs to. Every point and polygon part is one.
    grades
        The surveyed grades; empty if there are none.
    count, outside
        Landslides in the mapped part of the grid, and those elsewhere.
    """

    name: str
    cells: Integers
    levels: Integers
    landslides: Integers
    mapped: Spans
    grades: tuple[Grade, ...]
    count: int
    outside: int

    @classmethod
    def of(
        cls,
        geometries: Geometries,
        grid: Grid,
        mapped_area: Geometries | None = None,
        graded: tuple[tuple[Grade, ...], Integers] | None = None,
        name: str = "inventory",
    ) -> "Inventory":
        """Place points and polygons, in map coordinates, on the grid.

        A polygon takes the cells whose centres it holds or, if there are none, the cell of a point
        inside it. ``graded`` is what `grades_of` returns; rows without a grade are left out.
        """
        grades, levels = graded or ((), np.ones(len(geometries), int))
        mapped = _mapped_cells(mapped_area, grid)
        parts, features = single_parts(grid.to_cells(geometries[levels >= 0]))
        cells, parts_of_cells = _cells_of(parts, grid, name)
        on_grid, inside = len(cells) > 0, mapped.contains(cells)
        cells, parts_of_cells = cells[inside], parts_of_cells[inside]
        levels = levels[levels >= 0][features[parts_of_cells]]
        sizes = np.bincount(parts_of_cells, minlength=len(parts))
        count = int(np.count_nonzero(sizes))
        if not on_grid:
            raise InputError(
                f'No feature of the inventory "{name}" lies on the rasters. Check that it is the '
                "right layer and that its CRS is set correctly."
            )

        # Landslides are numbered by place and size, so that the order of rows does not matter.
        firsts = np.full(len(parts), grid.cell_count)
        np.minimum.at(firsts, parts_of_cells, cells)
        numbers = np.argsort(np.lexsort((firsts, sizes)))[parts_of_cells]
        order = np.lexsort((numbers, -levels, cells))  # a shared cell: higher grade, then smaller
        order = order[np.diff(cells[order], prepend=-1) > 0]
        if not grades and len(order) > 0.9 * mapped.cell_count:
            raise InputError(
                f'The inventory "{name}" covers {len(order) / mapped.cell_count:.0%} of the area, '
                "which leaves no stable ground to compare it with. Give the landslides as "
                "INVENTORY and the outline of the surveyed area as MAPPED_AREA."
            )
        if count < LEAST_LANDSLIDES:
            where = "on the rasters" if mapped_area is None else "inside MAPPED_AREA"
            raise InputError(
                f'The inventory "{name}" has only {count} landslides {where}; at least '
                f"{LEAST_LANDSLIDES} are needed. Add landslides or enlarge the area."
            )
        outside = len(parts) - count
        return cls(
            name, cells[order], levels[order], numbers[order], mapped, grades, count, outside
        )

    @property
    def spread(self) -> float:
        """The area of the rectangle around the inventory, as a share of the mapped area."""
        rows, columns = np.divmod(self.cells, self.mapped.shape[1])
        return float((np.ptp(rows) + 1) * (np.ptp(columns) + 1) / self.mapped.cell_count)

    def events_in(self, window: Window) -> Mask:
        """A window's landslide cells; with grades, those surveyed above the lowest."""
        width = self.mapped.shape[1]
        bounds = np.array([window.top, window.top + window.height]) * width
        near = slice(*np.searchsorted(self.cells, bounds))
        cells = self.cells[near][self.levels[near] > 0]
        rows, columns = np.divmod(cells - window.top * width - window.left, width)
        events, inside = np.zeros(window.shape, bool), (rows >= 0) & (columns < window.width)
        events[rows[inside], columns[inside]] = True
        return events


def _mapped_cells(mapped_area: Geometries | None, grid: Grid) -> Spans:
    if mapped_area is None:
        return Spans.whole(grid.shape)
    mapped = Spans.of(np.array([shapely.union_all(grid.to_cells(mapped_area))]), grid.shape)
    if not mapped.cell_count:
        raise InputError(
            "MAPPED_AREA covers no cell of the rasters. Check that it is the right layer and that "
            "its CRS is set correctly."
        )
    return mapped


def _cells_of(parts: Geometries, grid: Grid, name: str) -> tuple[Integers, Integers]:
    """Every cell of every part, and its part."""
    spans = Spans.of(parts, grid.shape)
    if spans.cell_count > MOST_INVENTORY_CELLS:
        raise InputError(
            f'The inventory "{name}" covers {spans.cell_count:,} cells; the limit is '
            f"{MOST_INVENTORY_CELLS:,}. Check that it is the right layer, or raise CELL_SIZE."
        )
    cells, owners = spans.cells()
    missed = np.setdiff1d(np.arange(len(parts)), spans.owners)
    on_grid = shapely.intersection(parts[missed], shapely.box(0, 0, *grid.shape[::-1]))
    points, found = shapely.get_coordinates(shapely.point_on_surface(on_grid), return_index=True)
    columns, rows = np.minimum(points.astype(np.int64), np.array(grid.shape[::-1]) - 1).T
    return np.append(cells, rows * grid.shape[1] + columns), np.append(owners, missed[found])
