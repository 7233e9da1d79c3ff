"""Times flow routing beside pyflwdir and TopoToolbox, in the environment of flow_peers.txt."""

import json
import sys
import time

import numpy as np
import pyflwdir
import topotoolbox

from geohazard.algorithms.grid import Grid, array_reader
from geohazard.algorithms.terrain.flow import route_flow


def ours(heights, cell):
    return route_flow(array_reader(heights), Grid(heights.shape, (cell, cell))).drained_areas()


def with_pyflwdir(heights, cell):
    return pyflwdir.from_dem(heights, nodata=-9999).upstream_area("cell")


def with_topotoolbox(heights, cell):
    grid = topotoolbox.GridObject()
    grid.z, grid.cellsize = heights, cell
    return topotoolbox.FlowObject(grid).flow_accumulation()


if __name__ == "__main__":
    dem, routers = np.load(sys.argv[1]), (ours, with_pyflwdir, with_topotoolbox)
    seconds = np.zeros((12, len(routers)))
    for repeat, number in np.ndindex(seconds.shape):
        heights, started = dem.copy(), time.perf_counter()
        routers[number](heights, float(sys.argv[2]))
        seconds[repeat, number] = time.perf_counter() - started
    print(json.dumps(np.median(seconds[1:], axis=0).tolist()))  # the first round compiles
