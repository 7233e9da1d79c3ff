"""A forest of extremely randomised trees that split on grade order, all grown at once."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..progress import SILENT, Progress

_TREES = 300
_MOST_DRAWS = 100_000  # rows over all trees; large tables get fewer trees
_IN_BAG = 0.8
_TRIES = 8


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all trees; the first ``trees`` of them are the roots.

    A row goes on to node ``children`` (+ 1 if its value in ``columns`` is above ``thresholds``).
    A leaf has a negative child, whose complement is its row of level ``shares``.
    """

    trees: int
    columns: Integers
    thresholds: Floats
    children: Integers
    shares: Floats

    def probabilities(self, table: Floats) -> Floats:
        """A column per level."""
        return self.votes(table).mean(axis=0)

    def votes(self, table: Floats) -> Floats:
        """The level shares by tree and row."""
        nodes, rows = np.divmod(np.arange(self.trees * len(table)), len(table))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.children[nodes[moving]] >= 0]):
            at = nodes[moving]
            nodes[moving] = self.children[at] + (
                table[rows[moving], self.columns[at]] > self.thresholds[at]
            )
        return self.shares[~self.children[nodes]].reshape(self.trees, len(table), -1)


def fit_forest(
    table: Floats,
    levels: Integers,
    blocks: Integers,
    rng: np.random.Generator,
    progress: Progress = SILENT,
) -> tuple[Forest, Floats]:
    """The forest, and each row's probabilities from the trees that did not see its block."""
    trees, count = int(np.clip(_MOST_DRAWS // len(table), 60, _TREES)), int(blocks.max()) + 1
    drawn = np.arange(count) < min(round(_IN_BAG * count), count - 1)
    in_bag = rng.permuted(np.tile(drawn, (trees, 1)), axis=1)[:, blocks]
    nodes, rows = np.nonzero(in_bag)
    forest = _grow(table, levels, nodes, rows, rng, progress)
    unseen = (forest.votes(table) * ~in_bag[..., None]).sum(axis=0) + 1e-9
    return forest, unseen / unseen.sum(axis=1, keepdims=True)


def _grow(
    table: Floats,
    levels: Integers,
    nodes: Integers,
    rows: Integers,
    rng: np.random.Generator,
    progress: Progress,
) -> Forest:
    """Split every node of one depth together. ``rows`` are kept sorted by their ``nodes``."""
    trees, draws, level_count = int(nodes[-1]) + 1, len(rows), int(levels.max()) + 1
    smallest_split = max(2, len(table) // 50)
    depths, node_total, leaf_total = [], 0, 0
    while len(rows):
        progress(1 - len(rows) / draws)
        sizes = np.bincount(nodes)
        starts, count = np.cumsum(sizes) - sizes, len(sizes)
        tried = rng.integers(table.shape[1], size=(count, _TRIES))
        values, grades = table[rows[:, None], tried[nodes]], levels[rows]
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        cuts = low + rng.random(low.shape) * (high - low)
        above = values > cuts[nodes]
        centred = grades - (np.bincount(nodes, grades) / sizes)[nodes]
        upper = np.add.reduceat(above, starts, dtype=int)
        balance = upper * (sizes[:, None] - upper)
        gains = np.add.reduceat(above * centred[:, None], starts) ** 2 / np.maximum(balance, 1)
        best = np.arange(count), np.where(balance > 0, gains, -1).argmax(axis=1)
        tallies = np.bincount(nodes * level_count + grades, minlength=count * level_count)
        shares = tallies.reshape(count, -1) / sizes[:, None]
        split = (balance[best] > 0) & (shares.max(axis=1) < 1) & (sizes >= smallest_split)

        node_total += count
        first_child = 2 * (np.cumsum(split) - 1)
        children = np.where(split, node_total + first_child, -(leaf_total + np.cumsum(~split)))
        leaf_total += count - int(split.sum())
        depths.append((tried[best] * split, cuts[best] * split, children, shares[~split]))
        going = np.flatnonzero(split[nodes])
        nodes = first_child[nodes[going]] + above[going, best[1][nodes[going]]]
        order = np.argsort(nodes, kind="stable")
        nodes, rows = nodes[order], rows[going[order]]
    return Forest(trees, *(np.concatenate(parts) for parts in zip(*depths, strict=True)))
