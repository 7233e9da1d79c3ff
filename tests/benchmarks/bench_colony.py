"""F-measure on four UCI tables beside k-means with ten starts; k = classes, mean of 30 seeds.

The paper's uncertainty gives each value a box, whose sides reach up to β = 0.5 times a tenth of
the column's range, and draws 100 points in it. The colony gets the interval that those points
span; k-means gets their mean.
"""

import numpy as np
from sklearn.cluster import KMeans

from geohazard.algorithms.landslide.appbcu import Appbcu
from geohazard.algorithms.landslide.intervals import interval_coordinates
from geohazard.algorithms.metrics import f_measure
from support import uci

from .harness import target


def scores(features, classes, uncertain, seed):
    ours = theirs = features
    if uncertain:
        rng = np.random.default_rng(seed)
        below, above = rng.uniform(0, 0.5 * 0.1, (2, *features.shape))
        points = rng.uniform(features - below, features + above, (100, *features.shape))
        ours = np.hstack(interval_coordinates(points.min(axis=0), points.max(axis=0)))
        theirs = points.mean(axis=0)
    count = classes.max() + 1
    return (
        f_measure(classes, Appbcu(count, seed=seed).fit(ours).labels_),
        f_measure(classes, KMeans(count, n_init=10, random_state=seed).fit_predict(theirs)),
    )


def main(folder):
    for uncertain in (False, True):
        for name in uci.TABLES:
            runs = np.array([scores(*uci.load(name), uncertain, seed) for seed in range(30)])
            ours, theirs = runs.mean(axis=0)
            error = np.diff(runs).std(ddof=1) / np.sqrt(len(runs))
            target(
                f"{name}{', uncertain' * uncertain}: F no worse than k-means to three decimals",
                f"{ours:.4f} against {theirs:.4f} (standard error of the difference {error:.4f})",
                ours >= theirs - 0.0005,
            )
