"""The report of the height-anomaly fit."""
