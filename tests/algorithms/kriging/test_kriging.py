import numpy as np
import pytest
from sklearn.gaussian_process.kernels import Matern

from geohazard.algorithms.errors import Cancelled, InputError
from geohazard.algorithms.height.synthetic import SyntheticGround
from geohazard.algorithms.kriging.estimator import MOST_SITES, Kriging
from geohazard.algorithms.kriging.kernels import Kernel
from geohazard.algorithms.kriging.spectrum import NOISES, Spectrum
from geohazard.algorithms.kriging.system import Process, System, design, solve
from geohazard.algorithms.progress import SILENT, Progress

KERNEL, TREND, LEVEL = Kernel(3, 0.7, stretch=1.3, angle=0.5, varying=0.09), [3, 2, 0.1], 12
PROCESS = Process(KERNEL, 1.0, NOISES[LEVEL], np.array(TREND))


def textbook(sites, values, targets):
    """Ordinary kriging with a Lagrange multiplier, and the trend as part of the covariance."""

    def covariance(a, b):
        return KERNEL.between(a, b) + (a * TREND) @ b.T

    matrix = covariance(sites, sites) + PROCESS.noise * np.eye(len(sites))
    matrix = np.pad(matrix, (0, 1), constant_values=1)
    matrix[-1, -1] = 0
    links = np.pad(covariance(sites, targets), ((0, 1), (0, 0)), constant_values=1)
    weights = np.linalg.solve(matrix, links)
    variances = covariance(targets, targets).diagonal() + PROCESS.noise - (weights * links).sum(0)
    return values @ weights[:-1], variances


def noise(count):
    table = np.random.default_rng(count).normal(size=(count, 4))
    return table[:, :3], table[:, 3]


@pytest.mark.parametrize("order", [1, 3, 5])
def test_kernels_are_scikit_learns(order):
    sites, _ = noise(9)
    expected = Matern(0.7, nu=order / 2)(sites[:, :2])
    assert Kernel(order, 0.7).between(sites, sites) == pytest.approx(expected)


def test_the_panel_solver_and_the_variances_match_the_textbook():
    (sites, values), (targets, _) = noise(300), noise(7)
    expected, variances = textbook(sites, values, targets)
    (weights, trend), links = solve(PROCESS, sites, values, SILENT), KERNEL.between(targets, sites)
    assert links @ weights + design(targets) @ trend == pytest.approx(expected)
    assert System(PROCESS, sites).variances(targets, links) == pytest.approx(variances)


def test_both_leave_one_out_shortcuts_match_refitting():
    sites, values = noise(15)
    refits = [textbook(np.delete(sites, n, 0), np.delete(values, n), sites[[n]]) for n in range(15)]
    predicted, variances = np.hstack(refits)
    residuals = Spectrum(KERNEL, sites, values, np.array([TREND])).leave_one_out(1e-9)[1]
    assert residuals[LEVEL, 0] == pytest.approx(values - predicted)
    local = System(PROCESS, sites).leave_one_out(values)
    assert np.array(local) == pytest.approx(np.array([values - predicted, variances]))


def test_the_gain_of_a_site_is_what_observing_it_gives():
    (sites, values), (targets, _) = noise(15), noise(6)
    before = textbook(sites, values, targets)[1].sum()
    after = [textbook(np.vstack([sites, t]), np.zeros(16), targets)[1].sum() for t in targets]
    gains = System(PROCESS, sites).gains(targets, KERNEL.between(targets, sites))
    assert gains == pytest.approx(before - np.array(after))


@pytest.mark.parametrize(("count", "most_rms"), [(120, 0.011), (700, 0.0065)])
def test_errors_are_small_and_stated_honestly(count, most_rms):
    random = np.random.default_rng(1)
    positions = random.uniform(0, 15_000, (count + 5000, 2))
    values = SyntheticGround().anomaly(positions) + random.normal(0, 0.005, len(positions))
    predicted, errors = Kriging().fit(positions[:count], values[:count]).predict(positions[count:])
    misses = predicted - values[count:]
    assert misses.std() < most_rms
    assert 0.9 < np.mean(abs(misses) < 1.96 * errors) < 0.98


@pytest.mark.parametrize("value", [0.0, 812.5])
@pytest.mark.parametrize("count", [2, 4, 9])
def test_a_constant_stays_constant_and_few_values_give_no_errors(count, value):
    positions = noise(count)[0][:, :2] * 1000
    values, errors = Kriging().fit(positions, np.full(count, value)).predict(positions + 300)
    assert values == pytest.approx(value)
    assert np.isnan(errors).all() == (count < 5)


def test_limits_gaps_and_cancelling():
    with pytest.raises(InputError, match="15,000"):
        Kriging().fit(np.zeros((MOST_SITES + 1, 2)), np.zeros(MOST_SITES + 1))
    with pytest.raises(InputError, match="a value for every point"):
        Kriging().fit(np.eye(2), np.array([1, np.nan]))
    with pytest.raises(Cancelled):
        solve(PROCESS, *noise(20), Progress(cancelled=lambda: True))
