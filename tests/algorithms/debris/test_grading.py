import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import cohen_kappa_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from geohazard.algorithms.debris import lssvm
from geohazard.algorithms.debris.estimator import GullyGrader, Method
from geohazard.algorithms.debris.flags import Flags
from geohazard.algorithms.debris.forest import fit_forest
from geohazard.algorithms.debris.model import DebrisFlowModel, Grading
from geohazard.algorithms.debris.ordinal import fit_logit
from geohazard.algorithms.debris.scaling import Components
from geohazard.algorithms.debris.study import GullyTable, study_gullies
from geohazard.algorithms.debris.swarm import particle_swarm
from geohazard.algorithms.debris.validation import cross_validate
from geohazard.algorithms.errors import InputError
from geohazard.algorithms.modelfile import load_model, save_model
from geohazard.algorithms.values import Grade
from support.gullies import graded_table, longmen_shan
from support.places import needs_real_data

GRADES = tuple(Grade(n, str(n)) for n in (1, 2, 3))


def test_the_swarm_closes_in_on_a_minimum():
    def costs(places):
        return np.square(places - (0.7, -1.2)).sum(axis=1)

    best = particle_swarm(costs, (-3, -3), (3, 3), np.random.default_rng(0), rounds=50)
    assert best[0] == pytest.approx([0.7, -1.2], abs=0.01)


@pytest.mark.parametrize("blocks", [np.arange(24), np.arange(24) % 5])
def test_left_out_shortcuts_equal_refitting(blocks):
    table, levels = graded_table(24, noise=1)
    table, target = np.log(table), levels - 1.0
    distances = cdist(table, table, "sqeuclidean")
    _, errors = lssvm.solve(distances, target, blocks, 10, 0.2)
    _, probabilities = fit_logit(table, levels, blocks, 3.0)
    kernel = np.exp(-0.2 * distances) + 1
    for block in np.unique(blocks):
        seen, unseen = blocks != block, blocks == block
        weights = np.linalg.solve(kernel[seen][:, seen] + np.eye(seen.sum()) / 10, target[seen])
        assert errors[unseen] == pytest.approx(target[unseen] - kernel[unseen][:, seen] @ weights)
        refitted, _ = fit_logit(table[seen], levels[seen], np.arange(seen.sum()), 3.0)
        assert probabilities[unseen] == pytest.approx(
            refitted.probabilities(table[unseen]), abs=0.04
        )


def test_the_forest_learns_an_interaction_and_its_left_out_score_is_honest():
    rng = np.random.default_rng(0)
    table = rng.uniform(-1, 1, (700, 3))
    levels = (table[:, 0] * table[:, 1] > 0).astype(int)
    forest, _ = fit_forest(table[:200], levels[:200], np.arange(200), rng)
    assert np.mean(forest.probabilities(table[200:]).argmax(axis=1) == levels[200:]) > 0.9
    _, left_out = fit_forest(table[:200], levels[200:400], np.arange(200), rng)
    assert np.mean(left_out.argmax(axis=1) == levels[200:400]) < 0.62


@pytest.mark.parametrize("grades", [2, 4])
def test_the_papers_method_votes_as_a_scikit_learn_pipeline_does(grades):
    table, levels = graded_table(300, grades=grades)
    table[:, 3] = table[:, 0] + 0.1 * table[:, 3]
    grader = GullyGrader(Method.PCA_SVM).fit(table[:40], levels[:40])
    svc = SVC(C=grader.grader_.c, gamma=grader.grader_.gamma)
    pipeline = make_pipeline(StandardScaler(), PCA(0.85), svc).fit(table[:40], levels[:40])
    assert pipeline[1].n_components_ == grader.grader_.components.kept < 4
    assert grader.predict(table).tolist() == pipeline.predict(table).tolist()
    assert grader.grader_.probabilities(table).sum(axis=1) == pytest.approx(1)


def test_loadings_are_correlations_with_the_components():
    table, _ = graded_table(50)
    found = Components.of(table)
    assert found.correlations == pytest.approx(np.corrcoef(table.T))
    assert found.loadings == pytest.approx(np.corrcoef(table.T, found.scores(table, 4).T)[:4, 4:])


def test_weight_goes_to_the_member_that_suits_the_table():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(60, 5))
    linear = GullyGrader().fit(table, np.digitize(table.sum(axis=1), [-1.5, 0, 1.5]))
    bent = GullyGrader().fit(table, np.digitize(np.abs(table[:, 0]), [0.4, 1]))
    assert linear.grader_.member_weights[2] > 0.6
    assert bent.grader_.member_weights[2] < 0.05


def test_reported_accuracy_and_the_precautionary_grade_hold_on_new_gullies():
    gaps, too_low = [], []
    for seed in range(8):
        table, levels = graded_table(430, seed, noise=0.6)
        checked = cross_validate(GullyGrader(), table[:30], levels[:30], None, 10)
        grader = GullyGrader().fit(table[:30], levels[:30])
        grading = Grading(grader.grader_.probabilities(table[30:]), Flags(400))
        gaps.append(checked.accuracy - np.mean(grading.levels == levels[30:]))
        too_low.append(np.mean(grading.cautious_levels < levels[30:]))
    assert abs(np.mean(gaps)) < 0.07  # twice the standard error of 240 predictions
    assert 0 < np.mean(too_low) < 0.1


def test_grouping_stops_repeated_gullies_from_flattering_the_accuracy():
    rng = np.random.default_rng(1)
    groups = np.repeat(np.arange(30), 3)
    table, levels = rng.normal(size=(30, 4))[groups], rng.integers(0, 3, 30)[groups]
    assert cross_validate(GullyGrader(), table, levels, None, 5).accuracy > 0.8
    checked = cross_validate(GullyGrader(), table, levels, groups, 5)
    assert checked.accuracy < 0.5
    assert np.diff(checked.intervals["accuracy"]) > 0.25  # 90 independent rows would give 0.2


def test_measures_and_importance_match_independent_ones():
    table, levels = graded_table(60)
    checked = cross_validate(GullyGrader(), table, levels, None, 5, with_importance=True)
    predicted = checked.grading.levels
    assert checked.kappa == pytest.approx(cohen_kappa_score(levels, predicted))
    quadratic = cohen_kappa_score(levels, predicted, weights="quadratic")
    assert checked.weighted_kappa == pytest.approx(quadratic)
    wilson = stats.binomtest((levels == predicted).sum(), 60).proportion_ci(method="wilson")
    assert checked.intervals["accuracy"] == pytest.approx(tuple(wilson), abs=1e-6)
    assert checked.intervals["kappa"][0] < checked.kappa < checked.intervals["kappa"][1]
    assert np.argsort(-checked.importance)[:2].tolist() == [0, 1]


def test_the_precautionary_grade_is_the_90_per_cent_quantile():
    rows = [[0.95, 0.04, 0.01], [0.6, 0.35, 0.05], [0.6, 0.25, 0.15], [np.nan] * 3]
    grading = Grading(np.array(rows), Flags(4))
    assert grading.levels.tolist() == [0, 0, 0, -1]
    assert grading.cautious_levels.tolist() == [0, 1, 2, -1]


@pytest.mark.parametrize("method", [Method.ENSEMBLE, Method.PCA_SVM])
def test_a_lone_example_and_a_constant_column_train_save_and_load(method, tmp_path):
    table, levels = graded_table(16, grades=2)
    table[:, 2], levels[table[:, 0].argmax()] = 0.1, 2
    result = study_gullies(GullyTable("abcd", table, GRADES, levels), GullyGrader(method), 2)
    assert result.validation.recalls[2] == 0
    save_model(result.model, tmp_path / "model.json")
    table[:, 2] = 900
    loaded = load_model(DebrisFlowModel, tmp_path / "model.json").grade(table)
    assert loaded.probabilities == pytest.approx(result.grading.probabilities)
    assert set(loaded.flags.texts()) == {"outside the training range: c"}


def test_a_fold_may_hold_every_example_of_one_of_two_grades():
    table, _ = graded_table(10)
    checked = cross_validate(GullyGrader(), table, np.arange(10) // 9, None, 10)
    assert checked.recalls[1] == 0


def test_a_large_table_is_tuned_on_a_sample_and_still_learnt():
    table, levels = graded_table(900, noise=0.1)
    grader = GullyGrader().fit(table[:400], levels[:400], np.arange(400) % 7)
    assert (grader.grader_.members(table[400:]).argmax(axis=2) == levels[400:]).mean(1).min() > 0.8


def test_tables_that_cannot_train_are_refused():
    table, levels = graded_table(30)
    holed = np.where((levels == 2)[:, None], np.nan, table)
    for arguments, message in (
        ((table[:5], GRADES, levels[:5]), "5 gullies have a grade"),
        ((np.tile(table, (101, 1)), GRADES, np.tile(levels, 101)), "to 3,000"),
        ((holed, GRADES, levels), 'No gully of grade "3"'),
        ((0 * table, GRADES, levels), "No indicator varies"),
        ((table, GRADES, levels, 0 * levels), "one group"),
        ((table, GRADES, levels, np.arange(30) - 1), "empty in row 1"),
    ):
        with pytest.raises(InputError, match=message):
            study_gullies(GullyTable("abcd", *arguments), GullyGrader())


@needs_real_data
def test_real_gullies_are_graded_far_better_than_by_the_commonest_grade():
    checked = cross_validate(GullyGrader(), *longmen_shan(), None, 10)
    assert checked.intervals["accuracy"][0] > checked.baseline + 0.2
