"""Grading 30 gullies, beside the paper's particle swarm in scikit-learn; medians, interleaved."""

import time

import numpy as np
import shapely

from geohazard.algorithms.debris.estimator import GullyGrader, Method
from support import gullies
from support.files import write_vector

from . import debris_peers as peers
from .harness import measure_tool, qgis_process_seconds, target


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def main(folder):
    table, levels = gullies.longmen_shan()
    seen, _ = peers.draw(levels, 0)
    table, levels = table[seen], levels[seen]
    fields = {f"x{number}": column.tolist() for number, column in enumerate(table.T)}
    points = shapely.points(np.random.default_rng(0).uniform(4e5, 4.5e5, (30, 2)))
    layer = write_vector(folder / "in.gpkg", points, "EPSG:32648", grade=levels.tolist(), **fields)
    run = {"INPUT": layer, "FIELDS": list(fields), "GRADE_FIELD": "grade"}
    run |= {"OUTPUT": str(folder / "out.gpkg"), "REPORT": str(folder / "report.html")}
    fits = (peers.swarm_svm, GullyGrader().fit, GullyGrader(Method.PCA_SVM).fit)
    rounds = [
        [
            *(seconds(fit, table, levels) for fit in fits),
            measure_tool("geohazard:debrisflowgrade", run, repeats=1)[0],
            qgis_process_seconds("geohazard:debrisflowgrade", run),
        ]
        for _ in range(3)
    ]
    peer, default, paper, in_qgis, command = np.median(rounds, axis=0)
    print(f"One fit in scikit-learn: {peer:.2f} s")
    for name, ours, factor in (("default fit", default, 10), ("paper's search", paper, 4)):
        measured = f"{ours:.3f} s, {peer / ours:.1f} times faster"
        target(f"{name} {factor} times faster", measured, peer >= factor * ours)
    for name, ours in (("in an open QGIS", in_qgis), ("with qgis_process's start-up", command)):
        measured = f"{ours:.2f} s, {ours / peer:.2f} fits"
        target(f"run with validation and report within 3 fits, {name}", measured, ours <= 3 * peer)
