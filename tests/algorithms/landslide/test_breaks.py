from itertools import combinations

import numpy as np
import pytest

from geohazard.algorithms.landslide.breaks import BreakRule, choose_breaks

RNG = np.random.default_rng(0)
INDEX = RNG.beta(0.6, 12, 400_000)
LANDSLIDE = RNG.random(len(INDEX)) < INDEX


def grades(rule, index=INDEX, landslide=LANDSLIDE, count=5):
    return np.digitize(index, choose_breaks(rule, count, index, np.ones(len(index)), landslide))


def test_capture_breaks_hold_the_stated_shares_of_the_landslides():
    below = np.cumsum(np.bincount(grades(BreakRule.CAPTURE)[LANDSLIDE])) / LANDSLIDE.sum()
    assert below == pytest.approx([0.008, 0.064, 0.216, 0.512, 1], abs=0.01)


def test_capture_breaks_are_not_raised_by_a_few_well_fitted_landslides():
    lowest = grades(BreakRule.CAPTURE, landslide=INDEX > 0.4) == 0
    assert LANDSLIDE[lowest].sum() / LANDSLIDE.sum() < 0.01


def test_quantiles_give_equal_areas():
    assert np.bincount(grades(BreakRule.QUANTILE)) / len(INDEX) == pytest.approx(0.2, abs=1e-3)


def test_natural_breaks_are_the_best_of_all_partitions():
    index = np.sort(INDEX[:25])

    def error(cuts):
        return sum(part.var() * len(part) for part in np.split(index, cuts))

    cuts = np.flatnonzero(np.diff(grades(BreakRule.NATURAL, index, None, 4))) + 1
    assert error(cuts) == pytest.approx(min(map(error, combinations(range(1, 25), 3))))


@pytest.mark.parametrize("rule", BreakRule)
def test_equal_cells_share_a_grade_despite_rounding(rule):
    index = np.repeat(np.float32([0.01, 0.3]), 500)
    breaks = choose_breaks(rule, 5, index, np.ones(1000), np.arange(1000) % 7 == 0)
    assert (np.digitize(index * (1 - 1e-6), breaks) == np.digitize(index, breaks)).all()
    assert np.digitize(index[-1], breaks) == 4
