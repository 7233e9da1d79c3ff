"""The object that QGIS loads and unloads."""

from qgis.core import QgsApplication

from .provider import GeohazardProvider


class GeohazardPlugin:
    """Registers the Processing provider."""

    def __init__(self) -> None:
        self._provider: GeohazardProvider | None = None

    def initProcessing(self) -> None:
        """Called by ``qgis_process``, and by `initGui`."""
        if self._provider is None:
            self._provider = GeohazardProvider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        """Called by the desktop."""
        self.initProcessing()

    def unload(self) -> None:
        """Take the tools out of the Toolbox."""
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider(self._provider)
            self._provider = None
