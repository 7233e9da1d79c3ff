"""The landslide tools."""

from .hazard import LandslideHazardTool

TOOLS = (LandslideHazardTool,)
