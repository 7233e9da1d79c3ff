"""Balakot on unseen 3 km blocks, scored on every cell, with the same folds and labels.

The plugin is trained through MAPPED_AREA and scored from its rasters, so its own validation code
plays no part in the comparison.
"""

import numpy as np
import shapely
from osgeo import gdal

from support.files import read_raster, write_vector

from . import balakot
from . import landslide_peers as peers
from .harness import processing_run, target


def held_out_maps(inputs, folds, folder, **settings):
    with gdal.Open(inputs["DEM"]) as source:
        (west, width, _, north, _, height), crs = source.GetGeoTransform(), source.GetProjection()
    rows, columns = (
        np.flatnonzero(np.diff(folds, axis=axis, prepend=-1, append=-1).any(axis=1 - axis))
        for axis in (0, 1)
    )
    x, y = west + columns * width, north + rows[:, None] * height
    blocks, fold_of = shapely.box(x[:-1], y[1:], x[1:], y[:-1]), folds[rows[:-1]][:, columns[:-1]]
    index, grades = np.empty(folds.shape), np.empty(folds.shape, int)
    for fold in range(5):
        (folder / "area.gpkg").unlink(missing_ok=True)
        area = write_vector(folder / "area.gpkg", blocks[fold_of != fold], crs)
        files = {"OUTPUT": str(folder / "grades.tif"), "INDEX": str(folder / "index.tif")}
        processing_run(balakot.TOOL, inputs | files | settings | {"MAPPED_AREA": area, "FOLDS": 0})
        index[folds == fold] = read_raster(files["INDEX"])[folds == fold]
        grades[folds == fold] = read_raster(files["OUTPUT"])[folds == fold]
    return index, grades


def compare(inputs, assignment, folder):
    landslide = peers.labels(inputs["DEM"], balakot.INVENTORY)
    table = peers.features(inputs["DEM"], inputs["CATEGORIES"])
    folds = peers.block_folds(inputs["DEM"], assignment)
    index, grades = held_out_maps(inputs, folds, folder)
    maps = {"ours": index} | {
        m: peers.held_out_map(m, table, landslide, folds) for m in peers.MODELS
    }
    east = np.arange(folds.shape[1]) >= folds.shape[1] // 2
    aucs = {name: peers.mean_auc(values, landslide, folds) for name, values in maps.items()}
    print(
        f"{folds.size:,} cells, assignment {assignment}: AUC (eastern half alone)",
        *(
            f"{n} {aucs[n]:.4f} ({peers.mean_auc(v, landslide, folds, east):.4f})"
            for n, v in maps.items()
        ),
        sep="  ",
        flush=True,
    )
    return aucs, index, grades, landslide, folds


def main(folder):
    inputs = balakot.inputs()
    aucs, index, grades, landslide, folds = compare(inputs, 0, folder)
    for assignment in (1, 2):
        compare(inputs, assignment, folder)
    compare(balakot.resampled(folder / "large"), 0, folder)
    paper, _ = held_out_maps(inputs, folds, folder, METHOD=1)
    print(f"METHOD 1, assignment 0: AUC {peers.mean_auc(paper, landslide, folds):.4f}")
    print(f"Mean index {index.mean():.4f}; landslide share of the cells {landslide.mean():.4f}")

    ours, lead = aucs["ours"], aucs["ours"] - aucs["forest"]
    target("AUC at least 0.835", f"{ours:.4f}", ours >= 0.835)
    target("AUC at least 0.015 above the forest", f"{lead:+.4f}", lead >= 0.015)
    density = [landslide[grades == grade].mean() for grade in range(1, 6)]
    shown = ", ".join(f"{share:.2%}" for share in density)
    target("density rises with every grade", shown, (np.diff(density) > 0).all())
    for name, settings in {"default blocks": {}, "3 km blocks": {"BLOCK_SIZE": 3000}}.items():
        run = inputs | settings | {"OUTPUT": str(folder / "grades.tif")}
        reported = processing_run(balakot.TOOL, run)["AUC"]
        target(f"reported AUC within 0.03, {name}", f"{reported:.4f}", abs(reported - ours) <= 0.03)
