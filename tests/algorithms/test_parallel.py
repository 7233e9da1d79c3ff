import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geohazard.algorithms.errors import Cancelled
from geohazard.algorithms.parallel import map_in_threads, serial_product
from geohazard.algorithms.progress import Progress


@given(st.integers(0, 300), st.integers(0, 50), st.integers(1, 400))
def test_the_serial_product_is_the_product(rows, inner, columns):
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(inner, rows)).T, rng.normal(size=(inner, columns))
    np.testing.assert_allclose(serial_product(left, right), left @ right, atol=1e-12)


def test_results_keep_their_order_and_cancelling_stops_the_work():
    assert list(map_in_threads(abs, range(0, -50, -1), threads=3)) == list(range(50))
    done = []
    with pytest.raises(Cancelled):
        list(map_in_threads(done.append, range(1000), Progress(cancelled=lambda: True), 2))
    assert len(done) <= 5
