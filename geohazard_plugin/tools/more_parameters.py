"""More parameters."""

from collections.abc import Sequence

from qgis.core import (
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFile,
)

from .parameters import Parameter, _make


def choices(name: str, title: str, help_text: str, options: Sequence[str]) -> Parameter:
    """Any of several options; all by default."""
    settings = {"allowMultiple": True, "defaultValue": list(range(len(options)))}
    return _make(QgsProcessingParameterEnum, name, title, help_text, options=options, **settings)


def extent(name: str, title: str, help_text: str) -> Parameter:
    """An optional rectangle."""
    return _make(QgsProcessingParameterExtent, name, title, help_text, optional=True)


def model_input(help_text: str) -> Parameter:
    """A saved model."""
    return _make(QgsProcessingParameterFile, "MODEL", "Saved model", help_text, extension="json")
