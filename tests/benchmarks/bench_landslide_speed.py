"""Time and memory beside the forest and HistGradientBoosting, through each interface."""

from functools import cache, partial

import numpy as np
import shapely
from osgeo import gdal

from geohazard.algorithms.grid import Grid, array_reader
from geohazard.algorithms.landslide.assessment import Assessor
from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.factors import Factor, Role
from geohazard.algorithms.landslide.inventory import Inventory
from geohazard.algorithms.landslide.stack import FactorStack, raster_source, terrain_source
from geohazard.algorithms.landslide.study import HazardStudy
from support.files import read_vector

from . import balakot
from . import landslide_peers as peers
from .harness import in_turns, measure, measure_tool, qgis_process_seconds, target


@cache
def as_arrays(dem, *class_rasters):
    with gdal.Open(dem) as source:
        heights, (west, width, _, north, _, height) = source.ReadAsArray(), source.GetGeoTransform()
    grid = Grid(heights.shape, (width, -height), (west, north))
    sources = [terrain_source("dem", array_reader(heights), grid)]
    for path in class_rasters:
        codes, places = np.unique(gdal.Open(path).ReadAsArray(), return_inverse=True)
        factor = Factor(path, Role.CATEGORY, classes=tuple(map(str, codes)))
        sources.append(raster_source(factor, array_reader(places.astype(np.float32))))
    return FactorStack(grid, sources), shapely.make_valid(read_vector(balakot.INVENTORY)[0])


def core(rasters, folds):
    stack, landslides = as_arrays(*rasters)
    study = HazardStudy(Assessor(LandslideHazard(), folds, with_responses=folds > 0))
    study.run(stack, Inventory.of(landslides, stack.grid), lambda tile: None)


def speed_ups(name, inputs, folds, folder):
    files = {"OUTPUT": str(folder / "grades.tif"), "INDEX": str(folder / "index.tif")}
    run = inputs | files | {"FOLDS": folds} | ({"REPORT": str(folder / "r.html")} if folds else {})
    rasters = (inputs["DEM"], *inputs["CATEGORIES"])
    arguments = rasters[0], rasters[1:], balakot.INVENTORY, folder / "peer.tif", folds > 0
    (seconds, megabytes), (in_core, _), *rivals = in_turns(
        [
            partial(measure_tool, balakot.TOOL, run, repeats=1),
            partial(measure, core, rasters, folds, prepare=partial(as_arrays, *rasters), repeats=1),
            *(partial(measure, peers.pipeline, m, *arguments, repeats=1) for m in peers.MODELS),
        ]
    )
    print(f"{name}: core {in_core:.2f} s, processing.run {seconds:.2f} s in {megabytes:.0f} MB,")
    print(f"  qgis_process with start-up {qgis_process_seconds(balakot.TOOL, run):.2f} s")
    ratios = {}
    for model, (theirs, memory) in zip(peers.MODELS, rivals, strict=True):
        ratios[model] = theirs / seconds
        print(f"  {model} {theirs:.2f} s in {memory:.0f} MB: {ratios[model]:.1f} times ours")
    return ratios, megabytes


def main(folder):
    large, megabytes = speed_ups("5.67 million cells", balakot.resampled(folder), 0, folder)
    small, _ = speed_ups("Balakot, validated, with report", balakot.inputs(), 5, folder)
    for name, ratio, least in (
        ("5.67 million cells against the forest", large["forest"], 8),
        ("5.67 million cells against boosting", large["boosting"], 3),
        ("validated run against the validated forest", small["forest"], 2),
    ):
        target(f"{name}, {least} times faster", f"{ratio:.1f}", ratio >= least)
    target("5.67 million cells in under 1 GB", f"{megabytes:.0f} MB", megabytes < 1000)
