import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression

from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.evidence import ClassTable
from geohazard.algorithms.landslide.factors import Factor, Role
from geohazard.algorithms.landslide.methods import Method
from geohazard.algorithms.landslide.sample import Sample
from geohazard.algorithms.landslide.trees import Trees
from geohazard.algorithms.progress import SILENT

RNG = np.random.default_rng(0)
TABLE, UNSEEN = RNG.uniform(-1, 1, (2, 1500, 3)).astype(np.float32)
LANDSLIDE = 3 * TABLE[:, 0] - TABLE[:, 1] + RNG.logistic(size=1500) > 2
ONES = np.ones(1500)


def test_stored_trees_predict_what_scikit_learn_does():
    forest, _ = Trees.forest(TABLE.T, LANDSLIDE * 1.0, ONES, 7, SILENT)
    peer = RandomForestRegressor(400, min_samples_leaf=5, max_features="sqrt", random_state=7)
    shares = peer.fit(TABLE, LANDSLIDE).predict(UNSEEN)
    assert np.abs(1 / (1 + np.exp(-forest.score(UNSEEN.T))) - shares).mean() < 0.02  # other draws
    boosted, _ = Trees.boosted(TABLE.T, LANDSLIDE * 1.0, ONES, 7, SILENT)
    logits = HistGradientBoostingClassifier().fit(TABLE, LANDSLIDE, ONES).decision_function(UNSEEN)
    assert np.ptp(boosted.score(UNSEEN.T) - logits) < 1e-6


def test_logistic_regression_gives_scikit_learns_probabilities():
    fitted = LandslideHazard(Method.LOGISTIC).fit(Sample.from_table(TABLE, LANDSLIDE, TABLE[:, :2]))
    expected = LogisticRegression().fit(TABLE, LANDSLIDE).predict_proba(UNSEEN)[:, 1]
    assert fitted.predict_index(UNSEEN) == pytest.approx(expected, abs=0.03)


def test_the_class_table_of_a_worked_example():
    """A class of 10,000 cells with 3,000 landslides, in 50,000 cells with 5,000."""
    classes = np.repeat([0, 0, 1, 1], [3000, 7000, 2000, 38_000])
    landslide = np.repeat([1, 0, 1, 0], [3000, 7000, 2000, 38_000])
    rock = Factor("rock", Role.CATEGORY, classes=("shale", "granite"))
    table = ClassTable.of(
        Sample.from_table(np.c_[classes], landslide, np.c_[classes, classes], [rock]), (0,)
    )
    plus, minus = np.log((3 / 5) / (7 / 45)), np.log((2 / 5) / (38 / 45))
    error = np.sqrt(1 / 3000 + 1 / 7000 + 1 / 2000 + 1 / 38_000)
    assert table.frequency_ratio[:2] == pytest.approx([3, 0.5])
    assert table.information_value[:2] == pytest.approx(np.log([3, 0.5]), abs=1e-3)
    assert (table.positive_weight[0], table.negative_weight[0]) == pytest.approx(
        (plus, minus), abs=1e-3
    )
    assert table.studentised_contrast[0] == pytest.approx((plus - minus) / error, rel=1e-3)
