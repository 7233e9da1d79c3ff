import numpy as np
import pytest
from scipy import ndimage

from geohazard.algorithms.blocks import autocorrelation_range, block_numbers, deal_blocks

POSITIONS = np.indices((256, 256)).reshape(2, -1).T * 10.0


@pytest.mark.parametrize("sigma", [3, 8])
def test_the_range_of_a_gaussian_field_is_its_closed_form(sigma):
    noise = np.random.default_rng(0).normal(size=(256, 256))
    field = ndimage.gaussian_filter(noise, sigma, mode="wrap").ravel()
    expected = 10 * 2 * sigma * np.sqrt(np.log(10))  # where exp(-d² / 4σ²) is 0.1
    found = autocorrelation_range(POSITIONS, field, np.ones(len(field)))
    assert found == pytest.approx(expected, rel=0.35)  # in whole lattice steps, rounded up


def test_blocks_stay_whole_and_folds_share_the_events():
    blocks = block_numbers(POSITIONS, 320)
    events = np.random.default_rng(0).exponential(size=64)[blocks]
    folds = deal_blocks(blocks, events, 4, seed=0)
    assert len(np.unique(blocks * 4 + folds)) == 64
    assert np.bincount(folds, events) / events.sum() == pytest.approx([0.25] * 4, abs=0.02)
