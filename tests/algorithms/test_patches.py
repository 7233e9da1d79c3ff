import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from geohazard.algorithms.patches import merge_small_patches


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_no_cell_is_lowered_and_only_peaks_stay_small(seed, least):
    grades = np.random.default_rng(seed).choice(5, (15, 15), p=[0.1, 0.5, 0.2, 0.1, 0.1])
    merged = merge_small_patches(grades, least)
    assert (merged >= grades).all()
    assert ((merged == 0) == (grades == 0)).all()
    for grade in range(1, 5):
        before, _ = ndimage.label(grades == grade)
        large = (np.bincount(before.ravel()) >= least)[before] & (grades == grade)
        assert (merged[large] == grade).all()
        patches, count = ndimage.label(merged == grade)
        for patch in (patches == number for number in range(1, count + 1)):
            assert patch.sum() >= least or merged[ndimage.binary_dilation(patch)].max() == grade
