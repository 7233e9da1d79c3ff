import numpy as np
import pytest
from scipy import ndimage
from threadpoolctl import threadpool_limits

from geohazard.algorithms.errors import InputError
from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.factors import Factor, Role
from geohazard.algorithms.landslide.methods import Method
from geohazard.algorithms.landslide.review import ClusterReview, Doubt
from geohazard.algorithms.landslide.sample import Sample
from geohazard.algorithms.logistic import sigmoid
from geohazard.algorithms.metrics import auc
from geohazard.algorithms.values import Grade

RAIN = (Factor("slope"), Factor("low", Role.RAIN_MIN), Factor("high", Role.RAIN_MAX))
THREE = tuple(Grade(n, name) for n, name in enumerate(("low", "moderate", "high"), 1))
LATTICE = np.indices((120, 120)).reshape(2, -1).T * 30.0


def draw(table, logits, factors=(), seed=0):
    happened = np.random.default_rng(seed).random(len(table)) < sigmoid(logits)
    return Sample.from_table(table, happened, LATTICE[: len(table)], factors)


def patchy(rng):
    field = ndimage.gaussian_filter(rng.normal(size=(120, 120)), 7).ravel()
    return (field - field.mean()) / field.std()


def rainy(effect, seed=0):
    """Rainfall in patches, and other patches of hazard that no factor explains."""
    rng = np.random.default_rng(seed)
    slope, rain = rng.normal(size=len(LATTICE)), patchy(rng)
    table = np.column_stack([slope, 90 + 20 * rain, 130 + 20 * rain + 3 * patchy(rng)])
    return table, draw(table, slope + effect(rain) + 0.5 * patchy(rng) - 3, RAIN, seed)


def test_an_interaction_is_learnt_and_the_probabilities_are_true():
    table, unseen = np.random.default_rng(1).normal(size=(2, len(LATTICE), 4))

    def logits(x):
        return x[:, 0] + 1.5 * np.tanh(x[:, 1] * x[:, 2]) - 3.5

    index = LandslideHazard().fit(draw(table, logits(table))).predict_index(unseen)
    truth, test = sigmoid(logits(unseen)), draw(unseen, logits(unseen), seed=1)
    assert auc(index, test.events, test.weights) > auc(truth, test.events, test.weights) - 0.025
    for part in np.array_split(np.argsort(index), 4):
        assert index[part].mean() == pytest.approx(truth[part].mean(), rel=0.2, abs=0.003)


def test_more_rain_never_lowers_the_index_even_where_the_inventory_dips():
    table, sample = rainy(lambda rain: 1.5 * rain - 4 * (rain > 1.3))
    fitted = LandslideHazard().fit(sample)
    assert fitted.model_.scorer.uses_rain
    before = fitted.predict_index(table)
    for more in ([0, 1, 1], [0, 0, 15], [0, 15, 0], [0, 500, 900]):
        change = fitted.predict_index(table + more) - before
        assert change.min() > -1e-6
    assert change.mean() > 0.01


def test_patchy_rain_without_an_effect_is_seldom_taken_for_one():
    fits = [LandslideHazard(clusters=5).fit(rainy(np.zeros_like, n)[1]) for n in range(20)]
    assert sum(fit.model_.scorer.uses_rain for fit in fits) <= 3


@pytest.mark.parametrize(("effect", "existence"), [(np.negative, 1), (np.positive, 0)])
def test_rain_that_seems_protective_or_does_not_exist_changes_nothing(effect, existence):
    table, sample = rainy(effect)
    fitted = LandslideHazard(existence=existence).fit(sample)
    assert (fitted.predict_index(table * [1, 2, 2]) == fitted.predict_index(table)).all()


@pytest.mark.parametrize(
    ("method", "least"),
    [
        (Method.JOINT, 0.95),
        (Method.PAPER, 0.88),
        (Method.LOGISTIC, 0.95),
        (Method.FOREST, 0.9),
        (Method.BOOSTING, 0.9),
    ],
)
def test_surveyed_grades_are_predicted(method, least):
    table, unseen = np.random.default_rng(2).normal(size=(2, 1500, 2))

    def levels(x):
        return np.digitize(x[:, 0] + x[:, 1], [-0.5, 1])

    sample = Sample.from_table(table, levels(table), LATTICE[:1500], grades=THREE)
    fitted = LandslideHazard(method).fit(sample)
    assert np.mean(fitted.predict(unseen) == levels(unseen) + 1) > least
    assert np.abs(fitted.predict_index(unseen) - levels(unseen) / 2).mean() < 0.07


def test_the_papers_vote_takes_majorities_and_marks_ties_and_unsurveyed_clusters():
    places = [0] * 3 + [10] * 4 + [20] * 3 + [24] * 2
    levels = [0, 0, 2] + [0, 0, 1, 1] + [2, 2, 1] + [-1, -1]  # noqa: RUF005
    sample = Sample.from_table(np.c_[places], levels, LATTICE[:12], grades=THREE)
    fitted, probes = LandslideHazard(Method.PAPER, clusters=4).fit(sample), np.c_[[0.0, 10, 20, 24]]
    assert fitted.predict(probes).tolist() == [1, 2, 3, 3]
    assert fitted.predict_index(probes)[:3] == pytest.approx([1 / 3, 1 / 4, 5 / 6])
    review = ClusterReview.of(fitted.model_, sample)
    doubts = [review.doubts[n] for n in fitted.model_.scorer.clusters.assign(probes.T)]
    assert doubts == [None, Doubt.TIED, None, Doubt.UNSURVEYED]


@pytest.mark.parametrize("method", [m for m in Method if m is not Method.WEIGHTS_OF_EVIDENCE])
def test_without_grades_classes_get_their_landslide_density(method):
    classes, rates = np.arange(9000) % 3, np.array([0.01, 0.05, 0.2])
    landslide = np.arange(9000) / 9000 < rates[classes]
    factor = Factor("rock", Role.CATEGORY, classes=("a", "b", "c"))
    fitted = LandslideHazard(method).fit(
        Sample.from_table(np.c_[classes], landslide, LATTICE[:9000], [factor])
    )
    assert fitted.predict_index(np.c_[[0, 1, 2]]) == pytest.approx(rates, rel=0.1)


def test_constant_and_repeated_factors_change_nothing():
    table = np.random.default_rng(3).normal(size=(4000, 2))
    padded = np.column_stack([table, np.full(4000, 7), 3 - 2 * table[:, 0]])
    plain, full = (LandslideHazard().fit(draw(x, table[:, 0] - 2)) for x in (table, padded))
    assert (full.model_.selection.constant, full.model_.selection.repeated) == ((2,), ((3, 0),))
    assert full.predict_index(padded) == pytest.approx(plain.predict_index(table), abs=1e-6)


@pytest.mark.parametrize("breaks", [(0.2, 0.1), (0, 0.5), (10, 50)])
def test_breaks_must_rise_between_zero_and_one(breaks):
    with pytest.raises(InputError, match="BREAKS"):
        LandslideHazard(breaks=breaks)


def test_the_number_of_blas_threads_changes_no_more_than_rounding(sample):
    indices = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            indices.append(LandslideHazard().fit(sample).model_.sample_index(sample))
    assert np.abs(indices[0] - indices[1]).max() < 1e-4
