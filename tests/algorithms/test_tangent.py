import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from geohazard.algorithms.tangent import TangentPlane


@given(st.floats(-180, 180), st.floats(-89, 89), st.floats(0, 360))
def test_distances_and_bearings_are_the_ellipsoids_and_the_way_back_is_exact(lon, lat, bearing):
    place = np.array([Geod(ellps="WGS84").fwd(lon, lat, bearing, 50_000)[:2]])
    plane, angle = TangentPlane(lon, lat), np.radians(bearing)
    metres = plane.to_metres(place)
    assert metres[0] == pytest.approx([5e4 * np.sin(angle), 5e4 * np.cos(angle)], abs=5)
    assert plane.to_metres(plane.to_degrees(metres)) == pytest.approx(metres, abs=1e-5)


def test_the_centre_of_points_across_180_degrees_lies_between_them():
    assert abs(TangentPlane.around(np.array([[179.5, 0], [-179.5, 0]])).longitude) == 180
