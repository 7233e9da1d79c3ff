"""What a scikit-learn user would grade gullies with. Each returns a function that predicts."""

import warnings

import numpy as np
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from geohazard.algorithms.debris.swarm import particle_swarm


def rare_grades_allowed():
    """scikit-learn warns of every grade that has fewer rows than there are folds."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def swarm_svm(table, levels):
    """The paper's method: 10 particles for 8 rounds, each scored by five-fold accuracy."""

    def pipeline(place):
        c, gamma = 10**place
        return make_pipeline(StandardScaler(), PCA(0.85), SVC(C=c, gamma=gamma))

    def costs(places):
        return -np.array([cross_val_score(pipeline(p), table, levels).mean() for p in places])

    with rare_grades_allowed():
        best = particle_swarm(costs, (-1, -2), (2, 1), np.random.default_rng(0))[0]
    return pipeline(best).fit(table, levels).predict


def grid_svm(table, levels):
    grid = {"svc__C": 10.0 ** np.arange(-1, 4), "svc__gamma": 10.0 ** np.arange(-3, 2)}
    with rare_grades_allowed():
        return GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(table, levels).predict


def forest(table, levels):
    return RandomForestClassifier(random_state=0).fit(table, levels).predict


def ordinal_logistic(table, levels):
    """One logistic regression over a copy of the rows per split, with barely penalised cuts."""
    scaler, splits = StandardScaler().fit(table), range(levels.max())

    def design(rows, split):
        cuts = np.zeros((len(rows), len(splits)))
        cuts[:, split] = 10
        return np.hstack([scaler.transform(rows), cuts])

    stacked = np.vstack([design(table, split) for split in splits])
    model = LogisticRegression(max_iter=1000).fit(stacked, np.hstack([levels > s for s in splits]))
    return lambda rows: sum(model.predict(design(rows, split)).astype(int) for split in splits)


def draw(levels, seed, count=30):
    """Training rows with at least three of each grade, and the other rows."""
    rng = np.random.default_rng(seed)
    while True:
        seen, unseen = np.split(rng.permutation(len(levels)), [count])
        if np.bincount(levels[seen], minlength=levels.max() + 1).min() >= 3:
            return seen, unseen
