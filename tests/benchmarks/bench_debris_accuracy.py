"""Grading from 30 training rows, scored on the other rows; means of 20 draws. And USGS M1."""

import numpy as np
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from geohazard.algorithms.debris.estimator import GullyGrader, Method
from geohazard.algorithms.debris.validation import cross_validate
from support import gullies
from support.files import read_vector

from . import debris_peers as peers
from .harness import processing_run, target

DRAWS = 20
GRADERS = {
    "default": lambda *training: GullyGrader().fit(*training).predict,
    "METHOD 1": lambda *training: GullyGrader(Method.PCA_SVM).fit(*training).predict,
    "paper in scikit-learn": peers.swarm_svm,
    "forest": peers.forest,
    "grid-searched SVC": peers.grid_svm,
    "ordinal logistic": peers.ordinal_logistic,
}


def compare(name, table, levels):
    scores, reported = np.zeros((len(GRADERS), DRAWS, 3)), []
    for seed in range(DRAWS):
        seen, unseen = peers.draw(levels, seed)
        for number, fit in enumerate(GRADERS.values()):
            pair = levels[unseen], fit(table[seen], levels[seen])(table[unseen])
            kappas = (cohen_kappa_score(*pair, weights=w) for w in (None, "quadratic"))
            scores[number, seed] = np.mean(pair[0] == pair[1]), *kappas
        reported.append(cross_validate(GullyGrader(), table[seen], levels[seen], None, 10).accuracy)
    means = scores.mean(axis=1)
    for grader, row in zip(GRADERS, means, strict=True):
        print("{}, {}: accuracy {:.3f}, Kappa {:.3f}, quadratic {:.3f}".format(name, grader, *row))
    gain = means[0, 0] - means[1:3, 0].max()
    target(f"{name}: 10 points above the paper's method", f"{100 * gain:+.1f}", gain >= 0.1)
    for column, measure in ((1, "Kappa"), (2, "quadratic Kappa")):
        ours, best = means[0, column], means[3:, column].max()
        measured = f"{ours:.3f} against {best:.3f}"
        target(f"{name}: {measure} no lower than the best peer's", measured, ours >= best)
    gap = np.mean(reported) - means[0, 0]
    target(f"{name}: reported accuracy within 5 points", f"{100 * gap:+.1f}", abs(gap) <= 0.05)


def post_fire(folder):
    fields = {"STEEP": "PropHM23", "DNBR": "dNBR/1000", "KF": "KF", "RAIN": "Acc015_mm"}
    parameters = {f"{name}_FIELD": field for name, field in fields.items()}
    parameters |= {"INPUT": str(gullies.DEBRIS / "usgs_postfire_1550.csv"), "SCHEME": 1}
    parameters["OUTPUT"] = str(folder / "m1.gpkg")
    _, rows = read_vector(processing_run("geohazard:debrisflowscreen", parameters)["OUTPUT"])
    pairs = [(r["Response"] == "1", r["likelihood"]) for r in rows if r["likelihood"] is not None]
    auc = roc_auc_score(*zip(*pairs, strict=True))
    measured = f"{auc:.3f} on the {len(pairs):,} complete rows of {len(rows):,}"
    target("M1: AUC about 0.80", measured, abs(auc - 0.8) <= 0.02)


def main(folder):
    post_fire(folder)
    compare("Longmen Shan", *gullies.longmen_shan())
    compare("Rockburst", *gullies.rockburst())
