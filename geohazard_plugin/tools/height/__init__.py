"""The height tools."""

from .anomaly import HeightAnomalyTool
from .convert import HeightConvertTool
from .convert_raster import HeightConvertRasterTool

TOOLS = (HeightAnomalyTool, HeightConvertTool, HeightConvertRasterTool)
