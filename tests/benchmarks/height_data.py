"""The real GPS/levelling sets and geoid windows, and the ways of splitting them."""

import numpy as np
from osgeo import gdal
from pyproj import Proj
from scipy.interpolate import RectBivariateSpline

from geohazard.algorithms.height.estimator import HeightAnomaly
from geohazard.algorithms.height.network import Marks
from support.places import DATA

gdal.UseExceptions()

FOLDER = DATA / "height"
SETS = {
    "auvergne": "auvergne",
    "oslo": "oslo",
    "sognefjord": "sognefjord",
    "gsvs17_west": "us_colorado",
}
"""Each set, and the window of EGM2008 that covers it."""
WINDOWS = {
    "ch_alps": (7.6, 46.2, 8.4, 46.7),
    "ch_plateau": (7.4, 47.0, 8.2, 47.4),
    "us_colorado": (-107.9, 37.2, -106.5, 38.0),
    "nl_flat": (5.4, 52.0, 6.2, 52.5),
}


def grid_values(name, lon, lat):
    with gdal.Open(str(FOLDER / f"{name}.tif")) as grid:
        (west, width, _, north, _, height), values = grid.GetGeoTransform(), grid.ReadAsArray()
    lons = west + width * (np.arange(values.shape[1]) + 0.5)
    lats = north + height * (np.arange(values.shape[0]) + 0.5)
    return RectBivariateSpline(lats[::-1], lons, values[::-1]).ev(lat, lon)


def _metres(lon, lat, heights):
    projection = Proj(proj="tmerc", lon_0=lon.mean(), lat_0=lat.mean(), ellps="GRS80")
    return np.column_stack([*projection(lon, lat), heights])


def real_set(name, with_geoid=False):
    """Rows of east, north and height in metres, and the anomalies (less EGM2008, if asked)."""
    rows = np.genfromtxt(FOLDER / f"{name}.csv", delimiter=",", names=True, encoding="utf-8")
    lon, lat = rows["lon"], rows["lat"]
    heights = rows["h_ell" if "h_ell" in rows.dtype.names else "dem_height"]
    geoid = grid_values(f"egm2008_{SETS[name]}", lon, lat) if with_geoid else 0
    return _metres(lon, lat, heights), rows["anomaly"] - geoid


def window_sample(name, count, seed, noise=0.01):
    """Random places in a national geoid model, with simulated measurement noise."""
    random, box = np.random.default_rng(seed), WINDOWS[name]
    lon, lat = random.uniform(box[:2], box[2:], (count, 2)).T
    values = grid_values(f"geoid_{name}", lon, lat) + random.normal(0, noise, count)
    return _metres(lon, lat, np.zeros(count)), values


def random_splits(places, count=20):
    """Training and test rows; a quarter is tested."""
    for seed in range(count):
        order, tested = np.random.default_rng(seed).permutation(len(places)), round(len(places) / 4)
        yield order[tested:], order[:tested]


def edge_splits(places, count=8, turn=0.0):
    """The outermost fifth in each of several directions is tested."""
    for angle in turn + np.arange(count) * 2 * np.pi / count:
        order = np.argsort(-places[:, :2] @ [np.cos(angle), np.sin(angle)])
        yield order[len(places) // 5 :], order[: len(places) // 5]


def errors_of(method, places, values, splits):
    """The pooled test errors, and the standard errors that the method gave for them."""
    errors, stated = [], []
    for train, test in splits:
        predicted, deviations = method(places[train], values[train], places[test])
        errors.append(predicted - values[test])
        stated.append(np.broadcast_to(deviations, len(test)))
    return np.concatenate(errors), np.concatenate(stated)


def rms_mm(errors):
    return 1000 * np.sqrt(np.mean(np.square(errors)))


def ours(places, values, targets, **settings):
    """The estimator as the tool runs it, with blunder rejection."""
    fitted = HeightAnomaly(**settings).fit(Marks(places[:, :2], values, places[:, 2]))
    return fitted.predict(targets[:, :2], targets[:, 2])
