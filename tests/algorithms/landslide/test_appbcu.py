import numpy as np
import pytest
from scipy import stats
from sklearn.cluster import KMeans

from geohazard.algorithms.errors import InputError
from geohazard.algorithms.landslide import backbone
from geohazard.algorithms.landslide.appbcu import Appbcu
from geohazard.algorithms.landslide.colony import AntColony
from geohazard.algorithms.landslide.intervals import interval_coordinates
from geohazard.algorithms.metrics import f_measure
from support import uci
from support.places import needs_real_data

CLASSES = np.arange(600) % 6
BLOBS = 10 * np.eye(6)[CLASSES] + np.random.default_rng(0).normal(size=(600, 6))


def groups(centres, masses):
    points = np.array(centres, np.float32).reshape(-1, 1)
    return backbone.Groups(points, np.array(masses, np.float32), np.zeros(len(points)))


def test_the_interval_distance_is_the_wasserstein_distance_of_the_gaussians():
    shares = (np.arange(100_000) + 0.5) / 100_000
    by_quantiles = np.mean((stats.norm.ppf(shares, 70, 10) - stats.norm.ppf(shares, 90, 2)) ** 2)
    points = np.array(interval_coordinates(np.array([40.0, 84]), np.array([100.0, 96]), 0.5))
    assert (np.diff(points) ** 2).sum() == pytest.approx(0.5 * by_quantiles, rel=1e-4)


def test_separate_blobs_are_found_even_far_from_the_origin():
    fitted = Appbcu(6).fit(BLOBS + 1e6)
    assert f_measure(CLASSES, fitted.labels_) == 1
    assert (fitted.predict(BLOBS + 1e6) == fitted.labels_).all()


def test_the_colony_improves_a_poor_start_and_reports_its_true_cost():
    points = BLOBS.astype(np.float32)
    colony = AntColony().fit(points, np.ones(600, np.float32), points[[0, 6, 12, 1, 2, 3]])
    assert colony.costs_ == sorted(colony.costs_, reverse=True)
    assert colony.costs_[-1] < colony.costs_[0]
    error = ((points - colony.centres_[colony.labels_]) ** 2).sum()
    assert colony.costs_[-1] == pytest.approx(error, rel=1e-3)


def test_both_pheromone_updates_follow_their_formulas():
    # One point, with centres at squared distances 1 and 9, and one iteration.
    def trail(**settings):
        colony = AntColony(iterations=1, mutation=0, **settings)
        centres = np.array([[1], [3]], np.float32)
        return colony.fit(np.zeros((1, 1), np.float32), np.ones(1, np.float32), centres).pheromone_

    assert trail(local_share=0, evaporation=0.5)[0] == pytest.approx([1, 0.5])
    # One ant in 82 takes the far centre, and sets that trail to its own poor deposit.
    assert trail(local_share=1, evaporation=0, ants=2000)[0] == pytest.approx([1, 1 / 9])


def test_a_slight_remote_group_is_an_outlier_but_a_heavy_one_is_not():
    centres = [*np.arange(20) * 1.1 + np.arange(20) ** 2 / 100, 500, -500]
    found = backbone.find_outliers(groups(centres, [10] * 20 + [1, 60]), cluster_count=4)
    assert np.flatnonzero(found).tolist() == [20]


def test_merging_stops_at_the_width_of_the_first_clusters_unless_a_number_is_given():
    pairs, reach = groups([0, 1, 10, 11, 30], [1, 3, 1, 1, 1]), np.full(5, 1.0)
    assert sorted(backbone.merge(pairs, reach).ravel()) == [0.75, 10.5, 30]
    assert len(backbone.merge(pairs, reach / 100)) == 5
    assert sorted(backbone.merge(pairs, reach, 2).ravel()) == [4, 30]


def test_the_number_of_clusters_follows_the_data():
    assert len(Appbcu().fit(np.eye(7)[np.arange(700) % 7]).centres_) == 7
    fitted = Appbcu(first_clusters=20).fit(BLOBS)
    assert 6 <= len(fitted.centres_) < fitted.backbone_groups_ - fitted.outliers_
    assert len(np.unique(fitted.labels_ * 6 + CLASSES)) == len(fitted.centres_)


def test_missing_values_are_refused():
    with pytest.raises(InputError, match="finite"):
        Appbcu().fit(np.array([[1.0], [np.nan]]))


@needs_real_data
@pytest.mark.parametrize("name", uci.TABLES)
def test_the_squared_error_matches_k_means_with_ten_starts(name):
    features, classes = uci.load(name)
    ours = Appbcu(classes.max() + 1).fit(features)
    peer = KMeans(classes.max() + 1, n_init=10, random_state=0).fit(features)
    assert ((features - ours.centres_[ours.labels_]) ** 2).sum() < 1.01 * peer.inertia_
