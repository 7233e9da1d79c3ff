"""The core: arrays in, results out. Nothing here imports QGIS or GDAL."""
