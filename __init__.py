"""Geohazard: a QGIS Processing plugin over a NumPy core that also works without QGIS."""

from typing import Any


def classFactory(iface: Any) -> Any:
    """QGIS's entry point. The QGIS side is imported only here, so the core needs no QGIS."""
    from .geohazard_plugin.plugin import GeohazardPlugin

    return GeohazardPlugin()
