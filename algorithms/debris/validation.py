"""Nested cross-validation: scaling, tuning and weighting are all redone without each fold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .. import metrics
from ..arrays import Floats, Integers, ratio
from ..progress import SILENT, Progress
from .ensemble import MEMBERS, Ensemble
from .estimator import GullyGrader
from .flags import Flags
from .folds import deal_folds
from .model import Grading
from .ordinal import ranked_errors

_DRAWS = 2000
_SWAPS = 300  # rows with a swapped value, per indicator and fold


@dataclass(frozen=True, eq=False)
class Validation:
    """What models that had not seen a gully made of it.

    Attributes
    ----------
    member_accuracies
        The accuracy of each member of the default method on its own.
    importance
        Per indicator, how much the error of the probabilities rises, in grades², when its value
        is swapped for another gully's.
    """

    observed: Integers
    grading: Grading
    folds: Integers
    groups: Integers | None
    member_accuracies: dict[str, float]
    importance: Floats

    @cached_property
    def confusion(self) -> Floats:
        """Gullies by surveyed (row) and predicted level."""
        return self._confusion(np.ones(len(self.observed)))

    @property
    def fold_count(self) -> int:
        """How many folds were used."""
        return int(self.folds.max()) + 1

    @property
    def accuracy(self) -> float:
        """The share that got its surveyed grade."""
        return metrics.accuracy(self.confusion)

    @property
    def kappa(self) -> float:
        """Cohen's Kappa."""
        return metrics.kappa(self.confusion)

    @property
    def weighted_kappa(self) -> float:
        """Kappa with quadratic weights."""
        return metrics.weighted_kappa(self.confusion)

    @property
    def baseline(self) -> float:
        """The accuracy of always giving the commonest grade."""
        return float(np.bincount(self.observed).max() / len(self.observed))

    @property
    def under_graded(self) -> float:
        """The share that was graded too low."""
        return float(np.mean(self.grading.levels < self.observed))

    @property
    def cautious_under_graded(self) -> float:
        """The share whose precautionary grade was still too low."""
        return float(np.mean(self.grading.cautious_levels < self.observed))

    @property
    def recalls(self) -> Floats:
        """Per level, the share of its gullies that was recognised."""
        return ratio(self.confusion.diagonal(), self.confusion.sum(axis=1))

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals by measure: Wilson's for shares, a Bayesian bootstrap's for Kappa.

        With groups, a share's interval is widened to that of the bootstrap over whole groups.
        """
        rng, count, size = np.random.default_rng(0), len(self.observed), len(self.confusion)
        units = np.arange(count) if self.groups is None else np.unique(self.groups, False, True)[1]
        draws = []
        for _ in range(_DRAWS):
            table = self._confusion(rng.exponential(size=units.max() + 1)[units])
            # Two gullies' worth of doubt, or a faultless table would claim certainty.
            table = table * count / table.sum() + rng.gamma(2 / size**2, size=table.shape)
            shares = metrics.accuracy(table), np.tril(table, -1).sum() / table.sum()
            top = table[-1, -1] / table[-1].sum()
            draws.append((metrics.kappa(table), metrics.weighted_kappa(table), *shares, top))
        measures = {
            "kappa": (self.kappa, 0),
            "weighted_kappa": (self.weighted_kappa, 0),
            "accuracy": (self.accuracy, count),
            "under_graded": (self.under_graded, count),
            "top_recall": (self.recalls[-1], self.confusion[-1].sum()),
        }
        intervals, drawn = {}, np.quantile(draws, [0.025, 0.975], axis=0).T
        for (name, (value, trials)), bootstrap in zip(measures.items(), drawn, strict=True):
            ends = [value, *(metrics.wilson_interval(value, trials) if trials else bootstrap)]
            ends += [] if self.groups is None else list(bootstrap)
            intervals[name] = float(min(ends)), float(max(ends))
        return intervals

    def _confusion(self, weights: Floats) -> Floats:
        count = self.grading.probabilities.shape[1]
        return metrics.confusion_matrix(self.observed, self.grading.levels, weights, count)


def cross_validate(
    grader: GullyGrader,
    table: Floats,
    levels: Integers,
    groups: Integers | None,
    fold_count: int,
    progress: Progress = SILENT,
    with_importance: bool = False,
) -> Validation:
    """Predict each fold from the others. A grade that they lack cannot be predicted."""
    rng, count = np.random.default_rng(grader.seed), int(levels.max()) + 1
    folds = deal_folds(levels, groups, fold_count, rng)
    probabilities, importance = np.zeros((len(table), count)), np.zeros(table.shape[1])
    by_member = np.zeros((len(MEMBERS), len(table)), int)
    stage, members_seen = progress.stages(*[1] * (int(folds.max()) + 1)), False
    for fold in range(folds.max() + 1):
        seen, unseen, part = folds != fold, folds == fold, stage("")
        if np.ptp(levels[seen]) == 0:
            probabilities[unseen, levels[seen][0]], by_member[:, unseen] = 1, levels[seen][0]
            continue
        inner = None if groups is None else groups[seen]
        fitted = replace(grader).fit(table[seen], levels[seen], inner, part)
        probabilities[unseen] = _probabilities(fitted, table[unseen], count)
        if isinstance(fitted.grader_, Ensemble):
            members = fitted.grader_.members(table[unseen])
            by_member[:, unseen], members_seen = fitted.levels_[members.argmax(axis=2)], True
        if with_importance:
            rows = np.resize(
                rng.permutation(np.flatnonzero(unseen)), min(20 * unseen.sum(), _SWAPS)
            )
            usual = ranked_errors(probabilities[rows], levels[rows]).mean()
            for column in range(table.shape[1]):
                part(1)
                swapped = table[rows]
                swapped[:, column] = rng.choice(table[seen, column], len(rows))
                errors = ranked_errors(_probabilities(fitted, swapped, count), levels[rows])
                importance[column] += (errors.mean() - usual) * unseen.mean()
    accuracies = dict(zip(MEMBERS, (by_member == levels).mean(axis=1).tolist(), strict=True))
    grading = Grading(probabilities, Flags(len(table)))
    return Validation(
        levels, grading, folds, groups, accuracies if members_seen else {}, importance
    )


def _probabilities(fitted: GullyGrader, table: Floats, count: int) -> Floats:
    return fitted.grader_.probabilities(table) @ np.eye(count)[fitted.levels_]
