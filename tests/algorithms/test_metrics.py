import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as peer

from geohazard.algorithms import metrics


@given(st.integers(0, 10**6))
def test_weighted_scores_with_ties_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    levels, predicted = np.arange(60) % 3, rng.integers(3, size=60)
    scores, weights = rng.integers(8, size=60) / 8, rng.uniform(0.1, 5, 60)
    splits = [peer.roc_auc_score(levels > n, scores, sample_weight=weights) for n in (0, 1)]
    assert metrics.ordinal_auc(scores, levels, weights) == pytest.approx(np.mean(splits))
    confusion = metrics.confusion_matrix(levels, predicted, weights, 3)
    pair = {"y1": levels, "y2": predicted, "sample_weight": weights}
    assert metrics.kappa(confusion) == pytest.approx(peer.cohen_kappa_score(**pair))
    assert metrics.accuracy(confusion) == pytest.approx(
        weights @ (levels == predicted) / sum(weights)
    )


def test_f_measure_of_a_worked_example():
    # Class 0 is best matched by cluster 0 (F = 4/5), class 1 by cluster 1 (F = 2/3).
    f = metrics.f_measure(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]))
    assert f == pytest.approx(0.75 * 4 / 5 + 0.25 * 2 / 3)
