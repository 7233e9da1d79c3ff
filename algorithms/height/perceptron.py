"""The BP network: one hidden layer, trained on back-propagated gradients."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ..arrays import Floats
from .classic import Normaliser
from .network import Marks

_HIDDEN, _ITERATIONS, _DECAY = 10, 400, 1e-3


@dataclass(frozen=True, eq=False)
class Perceptron:
    """Tanh units and a linear output. The last row of each layer's weights is its bias."""

    normalise: Normaliser
    hidden: Floats
    output: Floats

    def at(self, positions: Floats) -> Floats:
        """The values at rows of east and north."""
        units = np.tanh(self.normalise(positions) @ self.hidden[:-1] + self.hidden[-1])
        return units @ self.output[:-1] + self.output[-1]


def fit_perceptron(marks: Marks, seed: int) -> Perceptron:
    """Minimise the squared error, with a little weight decay, by L-BFGS."""
    normalise = Normaliser.of(marks.positions, per_axis=True)
    inputs = np.column_stack([normalise(marks.positions), np.ones(len(marks))])
    mean, spread = marks.values.mean(), marks.values.std() or 1.0
    targets, split = (marks.values - mean) / spread, inputs.shape[1] * _HIDDEN

    def loss(weights: Floats) -> tuple[float, Floats]:
        hidden, output = weights[:split].reshape(-1, _HIDDEN), weights[split:]
        units = np.tanh(inputs @ hidden)
        errors = units @ output[:-1] + output[-1] - targets
        back = inputs.T @ (np.outer(errors, output[:-1]) * (1 - units**2))
        gradient = np.concatenate([back.ravel(), errors @ units, [errors.sum()]])
        return float(errors @ errors + _DECAY * weights @ weights) / 2, gradient + _DECAY * weights

    start = np.random.default_rng(seed).normal(0, 0.7, split + _HIDDEN + 1)
    weights = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
    output = weights[split:] * spread
    output[-1] += mean
    return Perceptron(normalise, weights[:split].reshape(-1, _HIDDEN), output)
