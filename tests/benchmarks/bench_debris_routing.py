"""Catchment areas and routing time on Big Tujunga, and memory on 50 million cells."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import shapely

from support import gullies
from support.files import read_raster, read_vector, write_raster, write_vector
from support.places import ROOT

from .harness import measure_tool, processing_run, target

DEM, CRS = gullies.DEBRIS / "bigtujunga_dem.tif", "EPSG:32611"
HERE = Path(__file__).parent


def areas(folder):
    x, y, known = gullies.columns("bigtujunga_outlets", "x", "y", "usgs_area_km2").T
    outlets = write_vector(folder / "outlets.gpkg", shapely.points(x, y), CRS, usgs=known.tolist())
    for field in ("usgs", None):
        run = {"DEM": str(DEM), "OUTLETS": outlets, "AREA_FIELD": field}
        run["OUTPUT"] = str(folder / "gullies.gpkg")
        _, rows = read_vector(processing_run("geohazard:gullyindicators", run)["OUTPUT"])
        errors = np.abs(np.array([row["area_km2"] or np.inf for row in rows]) / known - 1)
        flagged = np.array([row["flag"] is not None for row in rows])
        print(
            f"{'With' if field else 'Without'} known areas: median error {np.median(errors):.1%}; "
            f"{np.mean(errors <= 0.2):.0%} within 20%; {np.isinf(errors).sum()} without an area, "
            f"counted as misses; {flagged.sum()} flagged; of the others, "
            f"{np.mean(errors[~flagged] <= 0.2):.0%} within 20%"
        )
    error = np.median(errors)
    target("median area error at most 9%", f"{error:.1%} of {len(rows)} outlets", error <= 0.09)


def speed(folder):
    """The peers get an environment of their own, so that they cannot change the project's."""
    environment = ROOT / "build" / "debris-peers"
    python, clean = environment / "bin" / "python", os.environ | {"PYTHONPATH": str(folder)}
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    install = [python, "-m", "pip", "install", "-qq", "-r", HERE / "flow_peers.txt"]
    subprocess.run(install, check=True, env=clean)
    (folder / "geohazard").symlink_to(ROOT)
    np.save(folder / "dem.npy", read_raster(DEM).astype(np.float32))
    command = [python, "-P", HERE / "flow_peers.py", folder / "dem.npy", "30"]
    ours, pyflwdir, topotoolbox = json.loads(subprocess.check_output(command, env=clean))
    measured = f"{ours:.3f} s against {pyflwdir:.3f} s, {pyflwdir / ours:.1f} times faster"
    target("routing 2 times faster than pyflwdir", measured, pyflwdir >= 2 * ours)
    measured = f"{ours:.3f} s against {topotoolbox:.3f} s, {ours / topotoolbox:.2f} times as long"
    target("routing within 1.5 times of TopoToolbox", measured, ours <= 1.5 * topotoolbox)


def memory(folder):
    """Mirrored copies of the DEM close its valleys into large lakes, which is a hard case."""
    heights = read_raster(DEM).astype(np.int16)
    large = np.pad(heights, [(0, 7072 - side) for side in heights.shape], mode="symmetric")
    dem = write_raster(folder / "large.tif", large, (394_000, 30, 0, 3_900_000, 0, -30), CRS)
    run = {"DEM": dem, "MIN_AREA": 2, "OUTPUT": str(folder / "large.gpkg")}
    seconds, megabytes = measure_tool("geohazard:gullyindicators", run, repeats=1)
    count = len(read_vector(run["OUTPUT"])[1])
    measured = f"{megabytes:,.0f} MB with QGIS, {seconds:.0f} s, {count:,} gullies"
    target("50 million cells in 4 GB", measured, megabytes <= 4e9 / 2**20)


def main(folder):
    areas(folder)
    speed(folder)
    memory(folder)
