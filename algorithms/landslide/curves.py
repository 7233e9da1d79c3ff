"""The additive part of the model: a curve per measured factor and a value per class."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers, Mask, weighted_quantiles
from ..logistic import Logistic
from .factors import Selection
from .sample import Sample

_KNOTS = 6
_CURVE_PENALTY = 4.0
_CLASS_PENALTY = 4.0
_RAIN_CURVES = 3  # the interval's lower bound, middle and upper bound


@dataclass(frozen=True, eq=False)
class Curves:
    """Piecewise-linear curves that are flat beyond their end knots, and class effects.

    Attributes
    ----------
    measured, rain, categories
        Places in the table of factors. The last three curves belong to rainfall, if there is any.
    knots
        A row per curve.
    rises
        How much each curve rises from one knot to the next.
    class_effects
        For each category, a value per class, and a last 0 for any class that it does not know.
    """

    measured: Integers
    rain: Integers
    categories: Integers
    knots: Floats
    rises: Floats
    class_effects: tuple[Floats, ...]

    @classmethod
    def flat(cls, sample: Sample, selection: Selection) -> "Curves":
        """Curves without any effect yet, with their knots at quantiles of the sample."""
        measured, rain = np.array(selection.measured, int), np.array(selection.rain, int)
        inputs, weights = _curve_inputs(sample.values, measured, rain), sample.evidence()
        knots = np.empty((len(inputs), _KNOTS), np.float32)
        for row, values in zip(knots, inputs, strict=True):
            row[:] = weighted_quantiles(values, weights, np.linspace(0.005, 0.995, _KNOTS))
            if row[0] == row[-1]:  # nearly constant: the rare values are all that it tells
                row[0], row[-1] = values.min(), values.max()
        effects = tuple(
            np.zeros(len(sample.factors[number].classes) + 1, np.float32)
            for number in selection.categories
        )
        categories = np.array(selection.categories, int)
        return cls(measured, rain, categories, knots, np.zeros_like(knots[:, 1:]), effects)

    def ramps(self, values: Floats) -> Floats:
        """How far each cell is along each piece of each curve: (curve, piece, cell), 0 to 1."""
        inputs = _curve_inputs(values, self.measured, self.rain)
        widths = np.diff(self.knots)
        ramps = inputs[:, None] - self.knots[:, :-1, None]
        ramps *= np.divide(1, widths, out=np.zeros_like(widths), where=widths > 0)[:, :, None]
        return np.clip(ramps, 0, 1, out=ramps)

    def terms(self, values: Floats) -> Floats:
        """A row per curve and then per category, with its effect on each cell's log-odds."""
        terms = np.empty((len(self.knots) + len(self.categories), values.shape[1]), np.float32)
        np.matmul(self.rises[:, None], self.ramps(values), out=terms[: len(self.knots), None])
        rows = terms[len(self.knots) :]
        for row, factor, effects in zip(rows, self.categories, self.class_effects, strict=True):
            row[:] = effects[values[factor].astype(int)]
        return terms

    @property
    def rain_terms(self) -> Mask:
        """Which of the `terms` belong to rainfall, and so may only rise."""
        places = np.arange(len(self.knots) + len(self.categories))
        return (places >= len(self.measured)) & (places < len(self.knots))

    def scaled(self, multipliers: Floats) -> "Curves":
        """Multiply each of the `terms`."""
        of_curves, of_classes = np.split(multipliers.astype(np.float32), [len(self.knots)])
        effects = tuple(e * m for e, m in zip(self.class_effects, of_classes, strict=True))
        return replace(self, rises=self.rises * of_curves[:, None], class_effects=effects)

    def problem(self, sample: Sample, existence: float = 1.0) -> Logistic:
        """The regression whose coefficients are the rises, then the effects of sampled classes."""
        cells, pieces = len(sample.levels), self.rises.size
        columns = [self.ramps(sample.values).reshape(pieces, cells)]
        for factor in self.categories:
            columns.append(sample.values[factor] == np.unique(sample.values[factor])[:, None])
        design = np.concatenate(columns, dtype=np.float32).T
        penalty = self.penalty(design.shape[1], existence)
        return Logistic(design, sample.levels, sample.splits, sample.evidence(), penalty)

    def penalty(self, width: int, existence: float, stiffness: float = 1.0) -> Floats:
        """On each curve's heights about their mean, on its bends, and on the class effects."""
        heights = np.tri(_KNOTS, _KNOTS - 1, -1)
        heights -= heights.mean(axis=0)
        bends = np.diff(heights, 2, axis=0)
        strengths = np.full(len(self.knots), _CURVE_PENALTY)
        if len(self.rain):
            strengths[-_RAIN_CURVES:] /= existence
        penalty, pieces = _CLASS_PENALTY * np.eye(width), self.rises.size
        shape = heights.T @ heights + stiffness * bends.T @ bends
        penalty[:pieces, :pieces] = np.kron(np.diag(strengths), shape)
        return penalty

    def rising(self, problem: Logistic) -> Mask:
        """Which coefficients of the `problem` may not be negative."""
        rising = np.zeros(problem.design.shape[1], bool)
        rising[len(self.measured) * (_KNOTS - 1) : self.rises.size] = True
        return rising

    def solved(self, sample: Sample, solution: Floats) -> "Curves":
        """These curves with the coefficients of a solution to their `problem`."""
        effects, start = [], self.rises.size
        for factor, unset in zip(self.categories, self.class_effects, strict=True):
            sampled = np.unique(sample.values[factor]).astype(int)
            effects.append(unset.copy())
            effects[-1][sampled] = solution[start : start + len(sampled)]
            start += len(sampled)
        rises = solution[: self.rises.size].reshape(self.rises.shape).astype(np.float32)
        return replace(self, rises=rises, class_effects=tuple(effects))


def _curve_inputs(values: Floats, measured: Integers, rain: Integers) -> Floats:
    if not len(rain):
        return values[measured]
    low, high = values[rain]
    return np.vstack([values[measured], low, (low + high) / 2, high])
