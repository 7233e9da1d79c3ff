"""The surfaces in everyday use: polynomials and the thin-plate spline."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import xlogy

from ..arrays import Floats, ratio
from .network import Marks, Network


@dataclass(frozen=True, eq=False)
class Normaliser:
    """Brings positions to about -1 to 1. In a corridor, only the chainage is left."""

    centre: Floats
    matrix: Floats

    @classmethod
    def of(cls, positions: Floats, per_axis: bool = False) -> "Normaliser":
        """With ``per_axis``, east and north are each scaled by their own range."""
        network = Network.of(positions)
        if per_axis and not network.is_corridor:
            middle = (positions.min(axis=0) + positions.max(axis=0)) / 2
            return cls(middle, np.diag(2 / np.maximum(np.ptp(positions, axis=0), 1)))
        return cls(network.centre, network.known_axes * 2 / max(network.length, 1))

    def __call__(self, positions: Floats) -> Floats:
        return (positions - self.centre) @ self.matrix


@dataclass(frozen=True, eq=False)
class Polynomial:
    """A constant, a plane or a quadratic surface."""

    normalise: Normaliser
    degree: int
    coefficients: Floats

    def at(self, positions: Floats) -> Floats:
        """The values at rows of east and north."""
        return _powers(self.normalise(positions), self.degree) @ self.coefficients


@dataclass(frozen=True, eq=False)
class Spline:
    """A thin-plate spline through its centres."""

    plane: Polynomial
    centres: Floats
    weights: Floats

    def at(self, positions: Floats) -> Floats:
        """The values at rows of east and north."""
        bending = _bending(self.plane.normalise(positions), self.centres)
        return self.plane.at(positions) + bending @ self.weights


def fit_polynomial(marks: Marks, degree: int) -> tuple[Polynomial, Floats]:
    """By least squares. Also gives the leave-one-out residuals: NaN where a mark is essential."""
    normalise = Normaliser.of(marks.positions)
    terms = _powers(normalise(marks.positions), degree)
    inverse = np.linalg.pinv(terms, 1e-9)
    surface = Polynomial(normalise, degree, inverse @ marks.values)
    redundancy = (1 - (terms * inverse.T).sum(axis=1)).round(9)
    return surface, ratio(marks.values - surface.at(marks.positions), redundancy)


def fit_spline(marks: Marks) -> tuple[Spline, Floats]:
    """The interpolating spline, and its leave-one-out residuals (Rippa 1999)."""
    normalise, count = Normaliser.of(marks.positions), len(marks)
    centres = normalise(marks.positions)
    terms = _powers(centres, 1)
    # The ridge is for marks abreast in a corridor, which share a chainage.
    bending = _bending(centres, centres) + 1e-10 * np.eye(count)
    inverse = np.linalg.inv(np.block([[bending, terms], [terms.T, 0 * terms.T @ terms]]))
    solution = inverse[:, :count] @ (marks.values - marks.values.mean())
    solution[count] += marks.values.mean()
    spline = Spline(Polynomial(normalise, 1, solution[count:]), centres, solution[:count])
    return spline, ratio(spline.weights, inverse.diagonal()[:count])


def _powers(points: Floats, degree: int) -> Floats:
    first, second = np.triu_indices(points.shape[1])
    terms = [np.ones((len(points), 1)), points, points[:, first] * points[:, second]]
    return np.hstack(terms[: degree + 1])


def _bending(points: Floats, centres: Floats) -> Floats:
    squares = cdist(points, centres, "sqeuclidean")
    return xlogy(squares, squares)
