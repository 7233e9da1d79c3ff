"""Real and synthetic tables of gullies, and a valley whose answers are known."""

import csv

import numpy as np

from .places import DATA

DEBRIS = DATA / "debris"


def columns(name, *fields):
    with (DEBRIS / f"{name}.csv").open(encoding="utf-8") as file:
        return np.array([[float(row[f] or "nan") for f in fields] for row in csv.DictReader(file)])


def longmen_shan():
    """Four grades, cut from the event volume at 10, 50 and 150 (10,000 m³)."""
    fields = ("A_km2", "H_m", "L_km", "D_km", "J_permille", "V_landslide_1e4m3", "V0_1e4m3")
    table = columns("longmenshan_60", *fields)
    return table[:, :-1], np.digitize(table[:, -1], [10, 50, 150])


def rockburst():
    """Without the rows that repeat an earlier one."""
    fields = ("sigma_theta", "sigma_c", "sigma_t", "SCF", "B1", "B2", "Wet", "grade")
    table = columns("rockburst_246", *fields)
    table = table[np.sort(np.unique(table[:, :-1], axis=0, return_index=True)[1])]
    return table[:, :-1], table[:, -1].astype(int)


def graded_table(count, seed=0, grades=3, noise=0.3):
    """Synthetic skewed indicators, of which the first two decide the grade and two are noise."""
    rng = np.random.default_rng(seed)
    logs = rng.normal(size=(count, 4))
    hazard = logs[:, 0] + 0.7 * logs[:, 1] + noise * rng.normal(size=count)
    return np.exp(logs), np.digitize(hazard, np.quantile(hazard, np.arange(1, grades) / grades))


def valley(rows=40, half_width=30, cell=30.0):
    """A straight valley that falls south by 0.1 between sides of 0.5, with a ridge all round.

    The channel is column ``half_width + 3``, from row 3 down.
    """
    south, east = np.indices((rows + 3, 2 * half_width + 7))
    aside = np.abs(east - half_width - 3)
    heights = 1000 + cell * (0.5 * aside - 0.1 * south)
    beyond = np.maximum(np.maximum(aside - half_width, 3 - south), 0)
    inner = np.pad(heights[3:, 3:-3], ((3, 0), (3, 3)), mode="edge")
    return (inner + np.array([0, 1, -5, -10])[beyond] * cell).astype(np.float32)
