import math

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from geohazard.algorithms.debris.schemes import melton_ratio, usgs_m1, wilford
from geohazard.algorithms.debris.scoring import Rule, ScoringTable
from geohazard.algorithms.errors import InputError
from support.gullies import columns
from support.places import needs_real_data

NAN = math.nan


def test_wilfords_classes_at_their_limits_and_beyond_their_scope():
    melton = np.array([0.29, 0.3, 0.6, 0.61, 0.61, 0.61, 0.4, -1])
    length = np.array([1, 1, 1, 2.69, 2.7, NAN, NAN, 1])
    result = wilford(melton, length, np.array([50, 1, 1, 1, 1, 1, 1, 1]))
    assert result.levels.tolist() == [0, 1, 1, 2, 1, -1, 1, -1]
    assert np.flatnonzero(result.flags.texts()).tolist() == [0, 5, 7]
    assert melton_ratio(np.array([1200.0]), np.array([4.0])) == pytest.approx(0.6)


@pytest.mark.parametrize("minutes", [15, 30, 60])
def test_the_threshold_rainfall_gives_its_likelihood(minutes):
    basins = np.array([[0.5, 0.1], [0.4, 0.2], [0.25, 0.3]])
    threshold = usgs_m1(*basins, None, minutes, 0.75).values
    assert threshold["thresh_mmh"] == pytest.approx(threshold["thresh_mm"] * 60 / minutes)
    result = usgs_m1(*basins, threshold["thresh_mm"], minutes)
    assert result.values["likelihood"] == pytest.approx(0.75)
    assert result.levels.tolist() == [3, 3]


def test_m1_by_hand_and_its_flags():
    basins = np.array([[0.5, 0.4, 0.25], [0, 0.02, 0.25], [0.5, 0.4, 11], [0.5, 0.4, -0.1]])
    result = usgs_m1(*basins.T, np.full(4, 6.0))
    assert result.values["likelihood"][0] == pytest.approx(1 / (1 + math.exp(-0.258)))
    assert result.flags.texts() == [
        None,
        "out of scope: hardly burned",
        "out of scope: KF factor above 1",
        "impossible KF factor",
    ]


@needs_real_data
def test_m1_separates_the_usgs_storms_as_published():
    table = columns("usgs_postfire_1550", "PropHM23", "dNBR/1000", "KF", "Acc015_mm", "Response")
    likelihood = usgs_m1(*table.T[:4]).values["likelihood"]
    known = ~np.isnan(likelihood)
    assert roc_auc_score(table[known, 4], likelihood[known]) == pytest.approx(0.8, abs=0.02)


def test_a_scoring_table_adds_ranges_classes_and_ready_scores():
    rules = [
        Rule(1, "area", 2, 5, 7, 0.1),
        Rule(2, "area", 0, 2, 1),
        Rule(3, "rock", score=0.7, weight=1, value="Shale"),
        Rule(4, "rock", score=0, value="granite"),
        Rule(5, "own", weight=2),
    ]
    result = ScoringTable(rules, [0.8, 2]).screen(
        {
            "area": np.array([1, 2, 5, 6, 1]),
            "rock": [" shale", "Granite", "shale", "shale", None],
            "own": np.array([0, 0, 1, 0, 0]),
        }
    )
    assert result.values["score"] == pytest.approx([0.8, 0.7, 3.4, NAN, NAN], nan_ok=True)
    assert result.levels.tolist() == [1, 0, 2, -1, -1]
    assert result.flags.texts()[3:] == ['out of scope: no score for this "area"', 'no "rock"']


@pytest.mark.parametrize(
    ("second", "limits", "message"),
    [
        (Rule(2, "a", 1, 3, 2), [1], "row 1 and 2.*overlap"),
        (Rule(2, "a", 2, 3, 2, 5), [1], "weights differ"),
        (Rule(2, "a", 4, 3, 2), [1], "min is above max"),
        (Rule(2, "a", 2, 3), [1], "score is empty"),
        (Rule(2, "a", score=1, value="x"), [1], "mixed"),
        (Rule(2, "b"), [2, 1], "rising"),
    ],
)
def test_a_contradictory_scoring_table_is_refused(second, limits, message):
    with pytest.raises(InputError, match=message):
        ScoringTable([Rule(1, "a", 0, 2, 1, 1), second], limits)
