"""Slope and aspect of 5.67 million cells beside two runs of gdaldem, start-up excluded."""

from functools import partial

from osgeo import gdal

from . import balakot
from .harness import in_turns, measure, measure_tool, qgis_process_seconds, target

TOOL = "geohazard:terrainfactors"
OUR_FORMAT = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "PREDICTOR=3"]


def gdaldem(dem, folder, options):
    gdal.UseExceptions()
    for mode in ("slope", "aspect"):
        path = str(folder / f"{mode}.tif")
        gdal.DEMProcessing(path, dem, mode, computeEdges=True, creationOptions=options).Close()


def main(folder):
    dem = balakot.resampled(folder)["DEM"]
    run = {"DEM": dem, "OUTPUT": str(folder / "terrain.tif")}
    (ours, _), (every, _), (same, _), (plain, _) = in_turns(
        [
            partial(measure_tool, TOOL, run | {"BANDS": [1, 17]}, repeats=1),
            partial(measure_tool, TOOL, run, repeats=1),
            partial(measure, gdaldem, dem, folder, OUR_FORMAT, repeats=1),
            partial(measure, gdaldem, dem, folder, [], repeats=1),
        ]
    )
    whole = qgis_process_seconds(TOOL, run | {"BANDS": [1, 17]})
    print(f"All 18 bands {every:.2f} s; slope and aspect through qgis_process {whole:.2f} s")
    for name, theirs in {"compressed like ours": same, "uncompressed": plain}.items():
        target(
            f"no slower than gdaldem, {name}",
            f"{ours:.2f} s against {theirs:.2f} s",
            ours <= theirs,
        )
