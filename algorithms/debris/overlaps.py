"""Catchments that are much the same ground, and so must not test each other."""

import numpy as np
import shapely
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from ..arrays import Geometries, Integers, Mask


def overlap_groups(catchments: Geometries, graded: Mask) -> Integers | None:
    """A group per row, joining graded catchments of which one holds over half of the other's area.

    Small gullies inside a large basin stay apart. ``None`` if that joins none, or all.
    """
    shapes = np.where(graded, catchments, np.array(None))
    first, second = shapely.STRtree(shapes).query(shapes, "intersects")
    areas = shapely.area(shapes)
    shared = shapely.area(shapely.intersection(shapes[first], shapes[second]))
    same = shared > np.maximum(areas[first], areas[second]) / 2
    links = coo_matrix((np.ones(same.sum()), (first[same], second[same])), (len(shapes),) * 2)
    groups = connected_components(links, directed=False)[1]
    return groups if 1 < len(np.unique(groups[graded])) < graded.sum() else None
