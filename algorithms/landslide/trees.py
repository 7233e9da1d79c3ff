"""Random forests and gradient boosting: trained by scikit-learn, stored and applied without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..optional import scikit_learn
from ..parallel import chunks, map_in_threads
from ..progress import Progress

_TREES = 100
_CELLS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Trees:
    """Decision trees whose leaves add up to log-odds or, if ``averaged``, to a probability.

    A node sends a cell to its second child if the cell's coordinate on ``axes`` is above its
    threshold. A leaf is both of its own children.
    """

    roots: Integers
    axes: Integers
    thresholds: Floats
    children: Integers
    leaves: Floats
    averaged: bool

    @classmethod
    def forest(
        cls, points: Floats, shares: Floats, weights: Floats, seed: int, progress: Progress
    ) -> tuple["Trees", Floats]:
        """100 trees with at least five cells per leaf, and each cell's out-of-bag score.

        ``shares`` are from 0 (stable) to 1 (landslide); on those two alone, least squares splits
        exactly as Gini impurity does.
        """
        grower, table = scikit_learn("tree").DecisionTreeRegressor, np.ascontiguousarray(points.T)

        def grow(number: int) -> tuple[Any, Mask, Floats]:
            # Drawn here, since versions of scikit-learn differ in how weights enter the draw. No
            # cell is expected more than once, so each is out of the bag often enough.
            rng = np.random.default_rng([seed, number])
            draws = rng.poisson(weights / weights.max())
            state, bag = int(rng.integers(2**31)), draws > 0
            tree = grower(min_samples_leaf=5, max_features="sqrt", random_state=state)
            tree.fit(table[bag], shares[bag], draws[bag])
            return tree.tree_, ~bag, tree.predict(table)

        nodes, sums, counts = [], np.zeros(len(shares)), np.zeros(len(shares))
        for t, unseen, predicted in map_in_threads(grow, range(_TREES), progress):
            leaves = t.value.ravel() / _TREES
            nodes.append((t.feature, t.threshold, t.children_left, t.children_right, leaves))
            sums, counts = sums + unseen * predicted, counts + unseen
        return cls._joined(nodes, averaged=True), _log_odds(sums / counts)

    @classmethod
    def boosted(
        cls, points: Floats, shares: Floats, weights: Floats, seed: int, progress: Progress
    ) -> tuple["Trees", Floats]:
        """Histogram gradient boosting with scikit-learn's defaults, and each cell's score."""
        both = np.append(weights * (1 - shares), weights * shares)
        landslide, cells = np.divmod(np.flatnonzero(both), len(shares))
        booster = scikit_learn("ensemble").HistGradientBoostingClassifier(
            max_iter=_TREES, early_stopping=False, random_state=seed
        )
        booster.fit(points.T[cells], landslide, both[both > 0])
        progress(1)
        names = ("feature_idx", "num_threshold", "left", "right", "value")
        nodes = [[tree.nodes[name] for name in names] for (tree,) in booster._predictors]
        trees = cls._joined(nodes, averaged=False)
        return trees, trees.score(points)

    @classmethod
    def _joined(cls, trees: Sequence[Sequence[Floats]], averaged: bool) -> "Trees":
        sizes = [len(tree[0]) for tree in trees]
        roots = np.cumsum(sizes) - sizes
        axes, thresholds, left, right, leaves = map(np.concatenate, zip(*trees, strict=True))
        inner = left.astype(int) > 0
        children = np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]
        children = np.where(inner[:, None], children, np.arange(len(inner))[:, None])
        return cls(
            roots, np.where(inner, axes, 0), thresholds * inner, children, leaves * ~inner, averaged
        )

    def score(self, points: Floats) -> Floats:
        """Log-odds, up to a constant, for a column of coordinates per cell."""
        total, children = np.empty(points.shape[1]), self.children.ravel()
        for part in chunks(len(total), _CELLS_AT_ONCE):
            batch = np.ascontiguousarray(points[:, part].T)
            nodes = np.repeat(self.roots, len(batch))
            starts = np.tile(np.arange(len(batch)) * batch.shape[1], len(self.roots))
            places, sums = np.arange(len(nodes)), np.empty(len(nodes))
            while len(nodes):
                for _ in range(5):
                    above = batch.take(starts + self.axes.take(nodes)) > self.thresholds.take(nodes)
                    nodes = children.take(2 * nodes + above)
                sums[places] = self.leaves.take(nodes)
                going = np.flatnonzero(children.take(2 * nodes) != nodes)
                nodes, starts, places = nodes.take(going), starts.take(going), places.take(going)
            total[part] = sums.reshape(len(self.roots), -1).sum(axis=0)
        return _log_odds(total) if self.averaged else total


def _log_odds(probabilities: Floats) -> Floats:
    """With a margin, since a forest often says exactly 0."""
    return np.log((probabilities + 0.005) / (1.005 - probabilities))
