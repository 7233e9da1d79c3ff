"""The QGIS side: layers in, layers and reports out. The numerics are in `algorithms`."""
