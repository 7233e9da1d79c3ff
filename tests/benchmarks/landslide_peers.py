"""The usual GDAL and scikit-learn susceptibility pipeline, on all cores.

Factors: elevation, slope, northness, eastness, curvature and one-hot classes. Training: up to
20,000 landslide cells and twice as many stable ones. The labels are the plugin's: cell centres,
plus an interior point for each polygon that holds none.
"""

import numpy as np
import shapely
from osgeo import gdal
from scipy import ndimage
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score

from support.files import read_vector, write_raster

MODELS = {
    "forest": lambda: RandomForestClassifier(100, n_jobs=-1, random_state=0),
    "boosting": lambda: HistGradientBoostingClassifier(random_state=0),
}


def features(dem, class_rasters):
    """A row per cell. The benchmark's rasters share a grid and have no voids."""
    with gdal.Open(dem) as source:
        heights, cell = source.ReadAsArray(), source.GetGeoTransform()[1]
        slope, aspect = (
            gdal.DEMProcessing("", source, mode, format="MEM", computeEdges=True).ReadAsArray()
            for mode in ("slope", "aspect")
        )
    sloping, angle = aspect >= 0, np.radians(aspect)
    curvature = ndimage.laplace(heights, mode="nearest") * (-100 / cell**2)
    layers = [heights, slope, np.cos(angle) * sloping, np.sin(angle) * sloping, curvature]
    for path in class_rasters:
        codes = gdal.Open(path).ReadAsArray()
        layers += [codes == code for code in np.unique(codes)]
    return np.array([layer.ravel() for layer in layers], np.float32).T


def labels(dem, inventory):
    with gdal.Open(dem) as source:
        burnt = gdal.Translate("", source, format="MEM", noData="none")
    burnt.GetRasterBand(1).Fill(0)
    numbered = "SELECT geom, fid + 0 AS number FROM landslides"
    gdal.Rasterize(burnt, inventory, SQLStatement=numbered, attribute="number")
    numbers, (west, width, _, north, _, height) = burnt.ReadAsArray(), burnt.GetGeoTransform()
    polygons, _ = read_vector(inventory)
    missed = np.setdiff1d(np.arange(len(polygons)), numbers[numbers > 0].astype(int) - 1)
    x, y = shapely.get_coordinates(shapely.point_on_surface(polygons[missed])).T
    rows, columns = ((y - north) // height).astype(int), ((x - west) // width).astype(int)
    inside = (rows >= 0) & (rows < len(numbers)) & (columns >= 0) & (columns < numbers.shape[1])
    numbers[rows[inside], columns[inside]] = 1
    return numbers > 0


def block_folds(dem, assignment=0, block=3000):
    """Five folds of square blocks, dealt at random."""
    with gdal.Open(dem) as source:
        cell, shape = source.GetGeoTransform()[1], (source.RasterYSize, source.RasterXSize)
    rows, columns = (np.indices(shape) * cell // block).astype(int)
    blocks = rows * (columns.max() + 1) + columns
    return (np.random.default_rng(assignment).permutation(blocks.max() + 1) % 5)[blocks]


def fit_predict(model, table, landslide, trained, predicted):
    rng = np.random.default_rng(0)
    slides = rng.permutation(np.flatnonzero(trained & landslide))[:20_000]
    stable = rng.permutation(np.flatnonzero(trained & ~landslide))[: max(2 * len(slides), 2000)]
    rows = np.append(slides, stable)
    fitted, wanted = MODELS[model]().fit(table[rows], landslide[rows]), table[predicted]
    parts = np.array_split(wanted, len(wanted) // 100_000 + 1)
    return np.concatenate([fitted.predict_proba(part)[:, 1] for part in parts])


def held_out_map(model, table, landslide, folds):
    """Every cell's probability from the model that did not see its fold."""
    index = np.empty(folds.size)
    for fold in range(5):
        held = folds.ravel() == fold
        index[held] = fit_predict(model, table, landslide.ravel(), ~held, held)
    return index.reshape(folds.shape)


def mean_auc(index, landslide, folds, where=True):
    parts = [(folds == fold) & where for fold in range(5)]
    return np.mean([roc_auc_score(landslide[part], index[part]) for part in parts])


def pipeline(model, dem, class_rasters, inventory, output, validate):
    table, landslide = features(dem, class_rasters), labels(dem, inventory)
    index = fit_predict(model, table, landslide.ravel(), True, slice(None))
    with gdal.Open(dem) as source:
        place = source.GetGeoTransform(), source.GetProjection()
    write_raster(output, index.reshape(landslide.shape).astype(np.float32), *place)
    if validate:
        folds = block_folds(dem)
        mean_auc(held_out_map(model, table, landslide, folds), landslide, folds)
