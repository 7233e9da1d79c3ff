import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from geohazard.algorithms.logistic import Logistic, sigmoid

RNG = np.random.default_rng(0)
DESIGN = RNG.normal(size=(6000, 3)).astype(np.float32)
LATENT = DESIGN @ [1.5, -1, 0] + RNG.logistic(size=6000)
WEIGHTS = RNG.uniform(0.5, 2, 6000)


def problem(levels, splits=1, design=DESIGN):
    return Logistic(design, levels.astype(int), splits, WEIGHTS, 2 * np.eye(design.shape[1]))


def test_two_levels_agree_with_scikit_learn():
    peer = LogisticRegression(C=0.5, tol=1e-9).fit(DESIGN, LATENT > 2, WEIGHTS)
    assert problem(LATENT > 2).solve() == pytest.approx(
        [*peer.coef_[0], *peer.intercept_], abs=2e-3
    )


def test_ordered_levels_recover_the_true_score_and_thresholds():
    solution = problem(np.digitize(LATENT, [-1, 2]), splits=2).solve()
    assert solution == pytest.approx([1.5, -1, 0, 1, -2], abs=0.15)  # three standard errors


def test_a_coefficient_that_may_not_fall_is_left_out_instead():
    bounded = problem(LATENT > 0).solve(rising=np.array([True, True, False]))
    without = problem(LATENT > 0, design=DESIGN[:, [0, 2]]).solve()
    assert bounded == pytest.approx(np.insert(without, 1, 0), abs=2e-3)


def test_rare_and_separable_events_give_a_finite_fit():
    events = DESIGN[:, 0] > 3
    rare = problem(events)
    fitted = sigmoid(rare.logits(rare.solve()))[0]
    assert fitted[events].min() > np.quantile(fitted, 0.99)
