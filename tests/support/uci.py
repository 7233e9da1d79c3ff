"""The four UCI tables on which the paper compares clusterings."""

import numpy as np

from .places import DATA

TABLES = ("iris", "wine", "haberman", "ecoli")


def load(name):
    """Features scaled to 0-1, and classes counted from 0."""
    table = np.loadtxt(DATA / "uci" / f"{name}.csv", str, delimiter=",", skiprows=1)
    features = table[:, int(name == "ecoli") : -1].astype(float)
    scaled = (features - features.min(axis=0)) / np.ptp(features, axis=0)
    return scaled, np.unique(table[:, -1], return_inverse=True)[1]
