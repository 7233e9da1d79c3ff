"""What drives a model: importance and response of each factor, collinearity, leaks."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, even_draw, ratio, weighted_quantiles
from ..metrics import auc, ordinal_auc
from ..parallel import map_in_threads
from ..progress import SILENT, Progress
from .factors import RAIN, Factor, Role, group_factor
from .model import LandslideModel
from .sample import Sample
from .validation import Validation

_BINS = 12  # of equal area, along a response curve; also the most classes shown
_IMPORTANCE_CELLS = 2500
_RESPONSE_CELLS = 600


@dataclass(frozen=True, eq=False)
class Response:
    """How the index follows one factor. The two rainfall bounds are one factor here.

    Attributes
    ----------
    importance
        The AUC lost when the factor is shuffled, per fold.
    points
        Values of the factor, or places in its list of classes.
    modelled
        The mean index if the whole area had that value and the other factors stayed as they are.
    observed
        The mean observed level, scaled like the index, where the factor has about that value.
    inflation
        The variance inflation factor; infinite if other factors fix this one entirely.
    closest, correlation
        The factor that it is most correlated with, if there is another, and Pearson's r.
    """

    factor: Factor
    importance: Floats
    points: Floats
    modelled: Floats
    observed: Floats
    inflation: float
    closest: Factor | None
    correlation: float


def explain(
    model: LandslideModel,
    sample: Sample,
    validation: Validation | None,
    seed: int = 0,
    progress: Progress = SILENT,
    threads: int = 0,
) -> list[Response]:
    """Describe every factor in use, the most important first.

    Importance is measured on held-out blocks if there are any, and else on the training cells.
    """
    groups = model.selection.groups
    factors = [group_factor(model.factors, group) for group in groups]
    trials = [(model, sample)]
    if validation and validation.scored:
        numbers = validation.folds.numbers
        trials = [(fitted, sample.only(numbers == n)) for n, fitted in enumerate(validation.models)]
    trials = [(m, s.only(s.surveyed).thinned(_IMPORTANCE_CELLS)) for m, s in trials]
    unshuffled = np.array([_auc(fitted, cells) for fitted, cells in trials])
    known = sample.only(sample.surveyed)
    background = sample.values[:, even_draw(sample.weights, _RESPONSE_CELLS)]
    correlations = _correlations(known, groups, sample.values[:, even_draw(sample.weights, 5000)])
    inflations = np.diag(np.linalg.inv(correlations + 1e-9 * np.eye(len(groups))))

    def describe(number: int) -> Response:
        group, others = groups[number], np.abs(correlations[number]) - np.eye(len(groups))[number]
        points, observed = _observed(known, group)
        losses = unshuffled - [_auc(fitted, cells, group, seed) for fitted, cells in trials]
        return Response(
            factor=factors[number],
            importance=losses[~np.isnan(losses)],
            points=points,
            modelled=np.array([_mean_index(model, background, group, point) for point in points]),
            observed=observed,
            inflation=float(inflations[number]) if inflations[number] < 1e6 else np.inf,
            closest=factors[others.argmax()] if others.max() > 1e-9 else None,
            correlation=float(correlations[number, others.argmax()]),
        )

    responses = map_in_threads(describe, range(len(groups)), progress, threads)
    return sorted(responses, key=lambda response: -response.importance.mean())


def find_leaks(sample: Sample) -> list[Factor]:
    """The user's factors that look like the inventory itself, such as a class mapped from scars.

    Such a factor alone all but separates the inventory, or has one class that holds half of the
    landslides and is mostly landslide, far beyond the rest of the area.
    """
    known, leaks = sample.only(sample.surveyed), []
    for factor, values in zip(known.factors, known.values, strict=True):
        if factor.role is Role.TERRAIN or factor.role in RAIN:
            continue
        if factor.role is Role.CATEGORY:
            rates = _class_rates(known, values)
            shares = np.bincount(values.astype(int), known.weights * known.events, len(rates))
            if shares[rates > max(0.5, 10 * known.base_rate)].sum() > shares.sum() / 2:
                leaks.append(factor)
                continue
            values = rates[values.astype(int)]
        if abs(auc(values, known.events, known.weights) - 0.5) > 0.48:
            leaks.append(factor)
    return leaks


def _class_rates(known: Sample, classes: Floats) -> Floats:
    """The mean observed level in each class, scaled like the index; NaN if it was not sampled."""
    places = classes.astype(int)
    levels = np.bincount(places, known.weights * known.levels) / known.splits
    return ratio(levels, np.bincount(places, known.weights))


def _observed(known: Sample, group: tuple[int, ...]) -> tuple[Floats, Floats]:
    values = known.values[list(group)].mean(axis=0)
    if known.factors[group[0]].role is Role.CATEGORY:
        weights = np.bincount(values.astype(int), known.balanced_weights())
        common = np.argsort(-weights, kind="stable")[: min(_BINS, int(np.count_nonzero(weights)))]
        return common.astype(float), _class_rates(known, values)[common]
    edges = weighted_quantiles(values, known.balanced_weights(), np.arange(1, _BINS) / _BINS)
    bins = np.unique(np.searchsorted(edges, values), return_inverse=True)[1]
    points = np.bincount(bins, known.weights * values) / np.bincount(bins, known.weights)
    return points, _class_rates(known, bins.astype(float))


def _mean_index(
    model: LandslideModel, cells: Floats, group: tuple[int, ...], value: float
) -> float:
    changed, rows = cells.copy(), list(group)
    changed[rows] = cells[rows] - cells[rows].mean(axis=0) + value  # an interval keeps its width
    return float(model.scorer.index(changed).mean())


def _auc(
    model: LandslideModel, known: Sample, shuffled: tuple[int, ...] = (), seed: int = 0
) -> float:
    values, order = known.values.copy(), np.random.default_rng(seed).permutation(len(known.levels))
    values[list(shuffled)] = known.values[list(shuffled)][:, order]
    return ordinal_auc(model.scorer.index(values), known.levels, known.weights)


def _correlations(known: Sample, groups: list[tuple[int, ...]], cells: Floats) -> Floats:
    """Pearson's r over the area, with each class standing in as its observed landslide rate."""
    rows = np.array([cells[list(group)].mean(axis=0) for group in groups], float)
    for row, (first, *_) in zip(rows, groups, strict=True):
        if known.factors[first].role is Role.CATEGORY:
            rates = np.append(_class_rates(known, known.values[first]), np.nan)
            row[:] = np.nan_to_num(rates.take(row.astype(int), mode="clip"), nan=known.base_rate)
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    correlations = rows @ rows.T
    np.fill_diagonal(correlations, 1)
    return correlations
