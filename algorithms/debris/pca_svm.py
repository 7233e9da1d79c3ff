"""The method of Liu and Qiao: principal components, then a one-against-one RBF SVM."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from ..arrays import Floats, Integers
from ..logistic import sigmoid
from ..optional import scikit_learn
from ..progress import SILENT, Progress
from .folds import deal_folds
from .scaling import Components
from .swarm import particle_swarm

_LOW, _HIGH = (-1.0, -2.0), (2.0, 1.0)  # log10 of C and of gamma
_INNER_FOLDS = 5
_MOST_TUNED = 400  # rows; beyond this the swarm sees a sample
_SHARPNESSES = np.geomspace(0.1, 10, 21)


@dataclass(frozen=True, eq=False)
class Duels:
    """A machine per pair of levels. ``weights`` are by training row, level and opposing level."""

    weights: Floats
    offsets: Floats

    @classmethod
    def fit(cls, kernel: Floats, levels: Integers, count: int, c: float) -> "Duels":
        """Train on a kernel matrix. A level without rows loses to every other."""
        present = np.bincount(levels, minlength=count) > 0
        weights = np.zeros((len(levels), count, count))
        offsets = np.triu(np.subtract.outer(1.0 * present, 1.0 * present))
        if present.sum() > 1:
            svc = scikit_learn("svm").SVC(C=c, kernel="precomputed", random_state=0)
            svc.fit(kernel, levels)
            sign = -1 if present.sum() == 2 else 1  # scikit-learn reverses a single duel
            of_support = levels[svc.support_]
            for duel, ((i, one), (j, other)) in enumerate(combinations(enumerate(svc.classes_), 2)):
                weights[svc.support_, one, other] = sign * (
                    svc.dual_coef_[j - 1] * (of_support == one)
                    + svc.dual_coef_[i] * (of_support == other)
                )
                offsets[one, other] = sign * svc.intercept_[duel]
        return cls(weights - weights.transpose(0, 2, 1), offsets - offsets.T)

    def margins(self, kernel: Floats) -> Floats:
        """By row, level and opposing level: positive where the level wins."""
        flat = kernel @ self.weights.reshape(len(self.weights), -1)
        return flat.reshape(-1, *self.offsets.shape) + self.offsets


@dataclass(frozen=True, eq=False)
class PcaSvm:
    """The grade with the most votes wins. ``centres`` are the training rows' components."""

    components: Components
    centres: Floats
    c: float
    gamma: float
    duels: Duels
    sharpness: float

    def probabilities(self, table: Floats) -> Floats:
        """A column per level; the level with the most votes is always the most probable."""
        scores = self.components.scores(table, self.centres.shape[1])
        margins = self.duels.margins(np.exp(-self.gamma * _distances(scores, self.centres)))
        return _led_by(_coupled(margins, self.sharpness), _vote(margins))


def fit_pca_svm(
    table: Floats,
    levels: Integers,
    groups: Integers | None,
    rng: np.random.Generator,
    progress: Progress = SILENT,
    with_pca: bool = True,
) -> PcaSvm:
    """Let the swarm choose C and gamma by five-fold accuracy, then train on all rows."""
    count = int(levels.max()) + 1

    def project(rows: Floats) -> tuple[Components, int]:
        components = Components.of(rows)
        return components, components.kept if with_pca else rows.shape[1]

    tuned = rng.permutation(len(table))[:_MOST_TUNED]
    grouped = groups is not None and len(np.unique(groups[tuned])) >= _INNER_FOLDS
    inner = groups[tuned] if groups is not None and grouped else None
    folds = deal_folds(levels[tuned], inner, _INNER_FOLDS, rng)
    splits, truth = [], levels[tuned[np.argsort(folds, kind="stable")]]
    for fold in np.unique(folds):
        seen, unseen = tuned[folds != fold], tuned[folds == fold]
        components, width = project(table[seen])
        known, new = (components.scores(table[rows], width) for rows in (seen, unseen))
        splits.append((_distances(known, known), levels[seen], _distances(new, known)))

    def left_out(c: float, gamma: float) -> Floats:
        progress.muted()(0)
        return np.concatenate(
            [
                Duels.fit(np.exp(-gamma * within), known, count, c).margins(np.exp(-gamma * across))
                for within, known, across in splits
            ]
        )

    def costs(places: Floats) -> Floats:
        return np.array([np.mean(_vote(left_out(*10**place)) != truth) for place in places])

    with scikit_learn("").config_context(assume_finite=True, skip_parameter_validation=True):
        c, gamma = (10 ** particle_swarm(costs, _LOW, _HIGH, rng, progress)[0]).tolist()
    margins, rows = left_out(c, gamma), np.arange(len(truth))
    fits = [np.log(_coupled(margins, sharpness)[rows, truth]).sum() for sharpness in _SHARPNESSES]
    components, width = project(table)
    centres = components.scores(table, width)
    duels = Duels.fit(np.exp(-gamma * _distances(centres, centres)), levels, count, c)
    return PcaSvm(components, centres, c, gamma, duels, float(_SHARPNESSES[np.argmax(fits)]))


def _distances(rows: Floats, centres: Floats) -> Floats:
    return cdist(rows, centres, "sqeuclidean")


def _vote(margins: Floats) -> Integers:
    return (margins > 0).sum(axis=2).argmax(axis=1)


def _coupled(margins: Floats, sharpness: float) -> Floats:
    """Pairwise probabilities joined into one distribution (Price and others, 1995)."""
    shares = 1 / (1 / sigmoid(sharpness * margins) - 1).sum(axis=2)
    return shares / shares.sum(axis=1, keepdims=True)


def _led_by(probabilities: Floats, winners: Integers) -> Floats:
    """The nearest distributions in which the winners are the most probable."""
    rows = np.arange(len(winners))
    ranked = probabilities.copy()
    ranked[rows, winners] = 2
    ranked = -np.sort(-ranked, axis=1)
    ranked[:, 0] = probabilities[rows, winners]
    ceiling = (ranked.cumsum(axis=1) / np.arange(1, ranked.shape[1] + 1)).max(axis=1)
    pooled = np.minimum(probabilities, ceiling[:, None])
    pooled[rows, winners] = ceiling + 1e-4  # a lead that survives rounding in a table
    return pooled / pooled.sum(axis=1, keepdims=True)
