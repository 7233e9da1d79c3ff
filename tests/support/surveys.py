"""A synthetic GPS survey as files, and running the height tools on it."""

import csv
from pathlib import Path

import numpy as np
import shapely
from pyproj import Transformer

from geohazard.algorithms.height.synthetic import SyntheticGround

from .files import read_vector, write_raster, write_vector
from .layers import run_tool

CRS, ORIGIN = "EPSG:4527", np.array([39_430_000.0, 2_790_000.0])  # Gauss-Krüger, with a prefix
MARKS = 30


def columns_of(uri):
    """Each field as an array, with NaN for NULL in numbers."""
    rows = read_vector(uri)[1]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {
        name: np.array(values, object if str in map(type, values) or "flag" in name else float)
        for name, values in columns.items()
    }


def through_proj(grid, degrees, heights):
    shift = Transformer.from_pipeline(f'+proj=vgridshift +grids="{grid}"')
    return shift.transform(*degrees.T, heights)[2]


class RoughGround(SyntheticGround):
    """Too rough for thirty marks to follow without the height term."""

    def terrain(self, positions):
        return super().terrain(3 * positions)


class SurveyFiles:
    """Sixty points in mountains; the first thirty are levelled."""

    def __init__(self, folder):
        self.folder, self.ground, random = Path(folder), RoughGround(), np.random.default_rng(2)
        corners = [[0, 0], [8000, 0], [0, 8000], [8000, 8000]]
        self.local = np.vstack([corners, random.uniform(0, 8000, (56, 2))])
        self.xy, self.true = ORIGIN + self.local, self.ground.terrain(self.local)
        self.degrees = self.to_degrees(self.xy)
        self.h = self.true + self.ground.anomaly(self.local) + random.normal(0, 0.003, 60)
        self.levelled = np.where(np.arange(60) < MARKS, self.true, np.nan)

    @staticmethod
    def to_degrees(xy):
        return np.column_stack(Transformer.from_crs(CRS, 4326, always_xy=True).transform(*xy.T))

    def out(self, name):
        return str(self.folder / name)

    def table(self, **changes):
        columns = {"x": self.xy[:, 0], "y": self.xy[:, 1], "h": self.h, "lev": self.levelled}
        columns |= changes
        path = self.folder / f"table{len(list(self.folder.glob('*.csv')))}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = zip(*columns.values(), strict=False)
            csv.writer(file).writerows([columns, *(["" if v != v else v for v in r] for r in rows)])
        return str(path)

    def layer(self, name="points", crs=CRS, coordinates=None):
        points = shapely.points(np.c_[self.xy, self.h] if coordinates is None else coordinates)
        levelled = [None if value != value else value for value in self.levelled.tolist()]
        path = self.folder / f"{name}.gpkg"
        return write_vector(path, points, crs, h=self.h.tolist(), lev=levelled)

    def raster(self, name, field, cell=40.0, corner=(-500, 8500), shape=(225, 225), crs=CRS):
        """The raster of a function of local positions, and those positions."""
        rows, columns = np.indices(shape).reshape(2, -1) + 0.5
        local = corner + np.column_stack([columns, -rows]) * cell
        west, north = ORIGIN + corner
        values = field(local).reshape(shape).astype(np.float32)
        path = self.folder / f"{name}.tif"
        return write_raster(path, values, (west, cell, 0, north, 0, -cell), crs), local

    def geoid(self, west=116.0):
        lon, lat = np.meshgrid(116.01 + 0.02 * np.arange(35), 25.59 - 0.02 * np.arange(35))
        xy = Transformer.from_crs(4326, CRS, always_xy=True).transform(lon.ravel(), lat.ravel())
        values = self.ground.geoid(np.column_stack(xy) - ORIGIN).reshape(lon.shape)
        path = self.folder / f"geoid{west:.0f}_{round(west % 1 * 100)}.tif"
        return write_raster(path, values, (west, 0.02, 0, 25.6, 0, -0.02), "EPSG:4326")

    def fit(self, **changes):
        """``None`` takes a parameter out."""
        usual = {"X_FIELD": "x", "Y_FIELD": "y", "TABLE_CRS": CRS, "OUTPUT": self.out("fit.gpkg")}
        usual |= {"ELLIPSOIDAL_FIELD": "h", "LEVELLED_FIELD": "lev", "INPUT": self.table()}
        return run_tool("heightanomaly", **usual | changes)

    def fitted(self, **changes):
        return columns_of(self.fit(**changes)["OUTPUT"])

    def model(self, **changes):
        return self.fit(MODEL=self.out("model.json"), LEVELLED_DATUM="黄海 85", **changes)["MODEL"]
