"""Converting a million points and a 100-million-cell DSM, beside QGIS's and GDAL's plain copies."""

import sqlite3
import struct
from contextlib import closing

import numpy as np
import shapely
from osgeo import gdal

from support.files import spatial_reference, write_vector

from .harness import measure, measure_tool, processing_run, target
from .height_data import FOLDER

CRS, SRS_ID = "EPSG:25832", 25832
CORNER = np.array([350_000.0, 6_780_000.0])  # inside the Sognefjord network, the largest real one
POINTS, SIDE, CELL = 1_000_000, 10_000, 0.25
OPTIONS = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "PREDICTOR=3"]


def fit(folder):
    inputs = {"INPUT": str(FOLDER / "sognefjord.csv"), "X_FIELD": "lon", "Y_FIELD": "lat"}
    inputs |= {"TABLE_CRS": "EPSG:4326", "ELLIPSOIDAL_FIELD": "h_ell", "LEVELLED_FIELD": "h_lev"}
    inputs |= {"GEOID": str(FOLDER / "egm2008_sognefjord.tif"), "OUTPUT": "TEMPORARY_OUTPUT"}
    return processing_run("geohazard:heightanomaly", inputs | {"MODEL": str(folder / "m.json")})


def write_points(path):
    """Through SQLite, which is several times quicker than adding features one by one."""
    write_vector(path, shapely.points([CORNER]), CRS, h=[100.0])
    rows = np.random.default_rng(0).uniform(0, (40_000, 30_000, 1000), (POINTS - 1, 3))
    point = struct.Struct("<2sBBiBIdd").pack
    with closing(sqlite3.connect(path)) as package, package:
        package.execute(f"DROP TRIGGER rtree_{path.stem}_geom_insert")
        package.execute("DELETE FROM gpkg_extensions WHERE extension_name = 'gpkg_rtree_index'")
        package.execute(f"DROP TABLE rtree_{path.stem}_geom")
        package.executemany(
            f"INSERT INTO {path.stem} (geom, h) VALUES (?, ?)",
            [
                (point(b"GP", 0, 1, SRS_ID, 1, 1, x, y), h)
                for x, y, h in (rows + np.append(CORNER, 0)).tolist()
            ],
        )
    return str(path)


def write_dsm(path):
    random, along = np.random.default_rng(0), np.arange(SIDE, dtype=np.float32)
    rough = random.normal(0, 0.05, (512, SIDE)).astype(np.float32)
    with gdal.GetDriverByName("GTiff").Create(
        str(path), SIDE, SIDE, 1, gdal.GDT_Float32, [*OPTIONS, "NUM_THREADS=ALL_CPUS"]
    ) as dsm:
        dsm.SetGeoTransform((CORNER[0] + 2e4, CELL, 0, CORNER[1] + 1e4, 0, -CELL))
        dsm.SetSpatialRef(spatial_reference(CRS))
        for top in range(0, SIDE, 512):
            hills = 300 + 80 * np.outer(np.sin(along[top : top + 512] / 900), np.cos(along / 700))
            dsm.GetRasterBand(1).WriteArray(hills + rough[: len(hills)], 0, top)
    return str(path)


def translate(source, copy):
    gdal.Translate(copy, source, creationOptions=OPTIONS).Close()


def points(folder, model):
    source = {"INPUT": write_points(folder / "points.gpkg")}
    column = {"FIELD_NAME": "lev", "FORMULA": "h - 45", "OUTPUT": str(folder / "theirs.gpkg")}
    theirs, _ = measure_tool("native:fieldcalculator", source | column, 1)
    run = {"MODEL": model, "ELLIPSOIDAL_FIELD": "h", "OUTPUT": str(folder / "ours.gpkg")}
    mine, megabytes = measure_tool("geohazard:heightconvert", source | run, 1)
    print(f"A million points: {mine:.1f} s in {megabytes:.0f} MB; field calculator {theirs:.1f} s")
    target("at most 3 times the field calculator", f"{mine / theirs:.2f}", mine <= 3 * theirs)


def raster(folder, model):
    dsm = write_dsm(folder / "dsm.tif")
    theirs, _ = measure(translate, dsm, str(folder / "theirs.tif"), repeats=1)
    run = {"MODEL": model, "INPUT": dsm, "OUTPUT": str(folder / "ours.tif")}
    mine, megabytes = measure_tool("geohazard:heightconvertraster", run, 1)
    print(f"100 million cells: {mine:.1f} s; gdal_translate {theirs:.1f} s")
    target("at most 2 times gdal_translate", f"{mine / theirs:.2f}", mine <= 2 * theirs)
    target("100 million cells in under 1 GB", f"{megabytes:.0f} MB", megabytes < 1000)


def main(folder):
    model = fit(folder)["MODEL"]
    points(folder, model)
    raster(folder, model)
