"""Nagaland's slope units beside logistic regression and a random forest, on the tool's folds."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from support.files import read_vector
from support.places import DATA

from .harness import processing_run, target

UNITS = str(DATA / "landslide" / "nagaland" / "slope_units.gpkg")
FIELDS = ["Elev_mean", "Slope_mean", "RnSum_mean", "NDVI_mean"]
PEERS = (
    make_pipeline(StandardScaler(), LogisticRegression()),
    RandomForestClassifier(100, random_state=0),
)


def aucs(fields, seed, folder):
    settings = {"INPUT": UNITS, "FIELDS": fields, "LANDSLIDE_FIELD": "lsd", "SEED": seed}
    results = processing_run(
        "geohazard:landslideunits", settings | {"OUTPUT": str(folder / "u.gpkg")}
    )
    rows = read_vector(results["OUTPUT"])[1]
    table = np.array([[row[name] for name in (*fields, "lsd", "fold")] for row in rows])
    data = {"X": table[:, :-2], "y": table[:, -2] > 0, "cv": PredefinedSplit(table[:, -1])}
    return [results["AUC"], *(cross_val_score(p, **data, scoring="roc_auc").mean() for p in PEERS)]


def main(folder):
    for name, fields in {"four factors": FIELDS, "with the area": [*FIELDS, "area"]}.items():
        runs = np.array([aucs(fields, seed, folder) for seed in range(5)])
        for which, (ours, logistic, forest) in {"seed 0": runs[0], "5 seeds": runs.mean(0)}.items():
            target(
                f"{name}, {which}: AUC at least the better peer's less 0.01",
                f"{ours:.3f}; logistic {logistic:.3f}, forest {forest:.3f}",
                ours >= max(logistic, forest) - 0.01,
            )
