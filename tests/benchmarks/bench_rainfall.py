"""Interval rainfall against six rainfall bins, on synthetic areas.

Models are trained on the western half of each area and scored on the eastern half.
The bins are the 24-hour classes used in China, from light rain to extreme
rainstorm, applied to the middle of the interval and given as the numbers 1 to 6.
"""

import numpy as np
import shapely

from geohazard.algorithms.grid import Grid, array_reader
from geohazard.algorithms.landslide.estimator import LandslideHazard
from geohazard.algorithms.landslide.factors import Factor
from geohazard.algorithms.landslide.inventory import Inventory
from geohazard.algorithms.landslide.methods import Method
from geohazard.algorithms.landslide.sampling import draw_sample
from geohazard.algorithms.landslide.stack import FactorStack, raster_source
from geohazard.algorithms.landslide.synthetic import synthetic_area
from geohazard.algorithms.metrics import auc
from support.areas import ground_sources, stack_of

GRID = Grid((400, 600), (30.0, 30.0))
WEST, EAST = (np.array([shapely.box(x, -12_000, x + 9000, 0)]) for x in (0, 9000))
BIN_EDGES = (10, 25, 50, 100, 250)  # mm


def held_out_auc(stack, area, method):
    trained, unseen = (
        draw_sample(stack, Inventory.of(area.landslides, GRID, half)) for half in (WEST, EAST)
    )
    model = LandslideHazard(method).fit(trained).model_
    return auc(model.sample_index(unseen), unseen.events, unseen.weights)


def main(folder):
    areas = [synthetic_area(GRID, 1000, seed=seed) for seed in range(100, 110)]
    for method in (Method.JOINT, Method.PAPER):
        rows = []
        for area in areas:
            bins = np.digitize((area.rain_min + area.rain_max) / 2, BIN_EDGES) + 1
            binned = [*ground_sources(area), raster_source(Factor("bins"), array_reader(bins))]
            stacks = stack_of(area), FactorStack(GRID, binned), FactorStack(GRID, binned[:-1])
            rows.append([held_out_auc(stack, area, method) for stack in stacks])
        interval, bins, without = np.mean(rows, axis=0)
        gains = np.array(rows) @ (1, -1, 0)
        print(
            f"{method.value}: AUC with the interval {interval:.3f}, six bins {bins:.3f}, no "
            f"rainfall {without:.3f}; interval less bins {gains.mean():+.4f} ± "
            f"{gains.std(ddof=1) / np.sqrt(len(gains)):.4f}, ahead on {(gains > 0).sum()} of 10"
        )
    for effect in (0, 0.35, 0.7):
        found = 0
        for seed in range(200, 240):
            area = synthetic_area(GRID, 500, effect, seed)
            sample = draw_sample(stack_of(area), Inventory.of(area.landslides, GRID))
            found += LandslideHazard().fit(sample).model_.scorer.uses_rain
        print(f"True effect {effect} per standard deviation: reported on {found} of 40 areas")
