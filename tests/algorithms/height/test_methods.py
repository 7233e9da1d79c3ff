import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator

from geohazard.algorithms.height.colony import BeeColony
from geohazard.algorithms.height.lssvm import LssvmProblem
from geohazard.algorithms.height.methods import Method
from geohazard.algorithms.height.network import Marks
from geohazard.algorithms.height.rivals import fit_rival
from geohazard.algorithms.height.synthetic import SyntheticGround

POSITIONS = np.random.default_rng(0).uniform(0, 8000, (30, 2))
MARKS = Marks(POSITIONS, SyntheticGround().anomaly(POSITIONS))


def test_the_colony_finds_the_lowest_of_many_minima_with_the_papers_effort():
    calls = []

    def rastrigin(x):
        calls.append(x)
        return float(np.sum((x - 1) ** 2 + 10 - 10 * np.cos(2 * np.pi * (x - 1))))

    search = BeeColony(seed=3).minimise(rastrigin, np.full(2, -5.0), np.full(2, 5.0))
    assert search.best == pytest.approx([1, 1], abs=1e-3)
    assert len(search.history) == 81
    assert (np.diff(search.history) <= 0).all()
    assert 10 + 20 * 80 <= len(calls) <= 10 + 21 * 80
    assert np.abs(calls).max() <= 5


def test_the_lssvm_solves_suykens_equations_and_leaves_one_out_exactly():
    machine, residuals = LssvmProblem(MARKS).fit(np.array([20.0, 0.6]))
    x = machine.centres
    kernel = np.exp(-((x[:, None] - x) ** 2).sum(axis=2) / (2 * 0.6**2))

    def predictions(rows):
        matrix = np.pad(kernel[rows][:, rows] + np.eye(len(rows)) / 20, (0, 1), constant_values=1)
        matrix[-1, -1] = 0
        *weights, bias = np.linalg.solve(matrix, np.append(MARKS.values[rows], 0))
        return kernel[:, rows] @ weights + bias

    assert machine.at(POSITIONS) == pytest.approx(predictions(np.arange(30)), abs=1e-9)
    refitted = [predictions(np.delete(np.arange(30), n))[n] for n in range(30)]
    assert residuals == pytest.approx(MARKS.values - refitted, abs=1e-9)


def test_the_colony_tunes_at_least_as_well_as_the_grid():
    problem = LssvmProblem(MARKS)
    assert problem.search_by_colony(0).history[-1] <= problem.cost(problem.search_by_grid())


def test_the_spline_is_scipys():
    surface = fit_rival(Method.SPLINE, MARKS, 0).surface
    expected = RBFInterpolator(POSITIONS, MARKS.values)(POSITIONS + 400)
    assert surface.at(POSITIONS + 400) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", [Method.PLANE, Method.QUADRATIC, Method.SPLINE])
def test_leave_one_out_shortcuts_match_refitting(method):
    refits = [fit_rival(method, MARKS.take(np.arange(30) != n), 0).surface for n in range(30)]
    expected = MARKS.values - [fit.at(POSITIONS)[n] for n, fit in enumerate(refits)]
    assert fit_rival(method, MARKS, 0).leave_one_out() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("method", "most"), [(Method.QUADRATIC, 1e-9), (Method.PERCEPTRON, 0.01)])
def test_a_saddle_is_learnt(method, most):
    def saddle(positions):
        return 30 + np.prod(positions - 4000, axis=1) * 1e-8

    surface = fit_rival(method, Marks(POSITIONS, saddle(POSITIONS)), 0).surface
    targets = 2000 + POSITIONS / 2
    assert surface.at(targets) == pytest.approx(saddle(targets), abs=most)
