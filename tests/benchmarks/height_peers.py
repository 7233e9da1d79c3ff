"""What surveyors could use instead. Each gives predictions and standard errors (or NaN)."""

import warnings

import numpy as np
from scipy.interpolate import RBFInterpolator
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, DotProduct, Matern, WhiteKernel


def spline(places, values, targets):
    return RBFInterpolator(places[:, :2] / 1000, values)(targets[:, :2] / 1000), np.nan


def _process(kernel, columns, places, values, targets, restarts):
    spread = places.std(axis=0)
    unit = np.array([spread[:2].max(), spread[:2].max(), spread[2] or 1])
    known, new = (((rows - places.mean(axis=0)) / unit)[:, :columns] for rows in (places, targets))
    kernel = ConstantKernel(1, (1e-4, 1e4)) * kernel
    if columns == 3:
        kernel += ConstantKernel(1, (1e-6, 1e2)) * DotProduct(1, "fixed")
    kernel += WhiteKernel(1e-2, (1e-8, 1))
    options = {"normalize_y": True, "n_restarts_optimizer": restarts, "random_state": 0}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return GaussianProcessRegressor(kernel, **options).fit(known, values).predict(new, True)


def plain_process(places, values, targets, restarts=2):
    return _process(Matern(1, (1e-2, 1e2), nu=1.5), 2, places, values, targets, restarts)


def height_process(places, values, targets):
    return _process(Matern([1, 1, 30], (1e-2, 1e4), nu=1.5), 3, places, values, targets, 2)


RECORDED = {
    "PyKrige ordinary": ((173, 11.5, 77.7, 13.7), (29.8, 10.8, 37.6, 10.9)),
    "PyKrige universal": ((159, 11.6, 73.1, 12.6), (30.5, 10.5, 37.8, 10.9)),
    "Verde SplineCV": ((152, 10.7, 57.5, 10.7), (30.3, 11.5, 41.2, 9.7)),
    "PyKrige with height": ((114, 10.7, 59.1, 12.1), (30.8, 9.2, 35.0, 10.7)),
    "Gaussian process with height": ((92.4, 9.3, 49.5, 8.8), (31.4, 9.8, 33.8, 8.6)),
}
"""External RMS in mm on the same splits of each set, without and with EGM2008, measured earlier.

PyKrige and Verde are not in the development environment, and the last peer takes over a minute.
"""
