"""A synthetic province of 200 million cells, against the same kind of inputs at 5.67 million.

Both have a DEM, ten factor rasters (eight numeric, two of classes), faults and polygon landslides
at the same density: 100,000 in the province. Grades and index are written, with FOLDS 0.
"""

import numpy as np
import shapely

from geohazard.algorithms.grid import Grid
from geohazard.algorithms.landslide.synthetic import synthetic_area
from support.files import write_raster, write_vector

from .balakot import TOOL
from .harness import measure_tool, target

PATCH, CELL, CRS = 1024, 10.0, "EPSG:32658"
SIDES = {"small": 2381, "province": 14_143}
ORIGIN = np.array([430_000.0, 1_500_000.0])


def write_inputs(folder, side, area):
    """Repeat one synthetic patch; its fields wrap around, so it joins up."""
    folder.mkdir()
    place = (ORIGIN[0], CELL, 0, ORIGIN[1], 0, -CELL)
    numbers = [np.roll(area.rain_min, 97 * n, axis=n % 2) for n in range(7)] + [area.odds]
    classes = [area.land_cover, area.land_cover.T]
    paths = []
    for number, values in enumerate([area.dem, *numbers, *classes]):
        values = values.astype(np.uint8 if values.dtype.kind == "i" else np.float32)
        paths.append(str(folder / f"raster{number}.tif"))
        options = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "NUM_THREADS=ALL_CPUS"]
        whole = np.tile(values, [-(-side // PATCH)] * 2)[:side, :side]
        write_raster(paths[-1], whole, place, CRS, options=options)

    def repeated(geometries):
        steps = np.indices([-(-side // PATCH)] * 2).reshape(2, -1).T * PATCH * CELL * (1, -1)
        copies = np.concatenate([shapely.transform(geometries, step.__add__) for step in steps])
        return copies[shapely.intersects(copies, Grid((side, side), (CELL, CELL), ORIGIN).outline)]

    landslides = repeated(area.landslides)
    print(f"{side**2:,} cells, {len(landslides):,} landslides")
    return {
        "INVENTORY": write_vector(folder / "landslides.gpkg", landslides, CRS),
        "DEM": paths[0],
        "FACTORS": paths[1:9],
        "CATEGORIES": paths[9:],
        "DISTANCE_TO": [write_vector(folder / "faults.gpkg", repeated(area.faults), CRS)],
        "FOLDS": 0,
        "OUTPUT": str(folder / "grades.tif"),
        "INDEX": str(folder / "index.tif"),
    }


def main(folder):
    area = synthetic_area(Grid((PATCH, PATCH), (CELL, CELL), tuple(ORIGIN)), 530)
    runs = {name: write_inputs(folder / name, side, area) for name, side in SIDES.items()}
    per_cell, megabytes = {"small": [], "province": []}, {}
    for name in ("small", "province", "small"):
        seconds, megabytes[name] = measure_tool(TOOL, runs[name], repeats=1)
        per_cell[name].append(seconds / SIDES[name] ** 2)
        print(f"{name}: {seconds:.1f} s in {megabytes[name]:.0f} MB")
    ratio = per_cell["province"][0] / min(per_cell["small"])
    target(
        "200 million cells in under 2 GB",
        f"{megabytes['province']:.0f} MB",
        megabytes["province"] < 2000,
    )
    target("time per cell within 1.3 times that at 5.67 million", f"{ratio:.2f}", ratio <= 1.3)
