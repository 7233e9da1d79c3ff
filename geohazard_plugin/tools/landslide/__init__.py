"""The landslide tools."""

from .apply import LandslideApplyTool
from .hazard import LandslideHazardTool
from .rainfall import RainfallIntervalTool
from .terrain import TerrainFactorsTool
from .units import LandslideUnitsTool
from .validate import ValidateHazardTool

TOOLS = (
    LandslideHazardTool,
    LandslideApplyTool,
    LandslideUnitsTool,
    ValidateHazardTool,
    TerrainFactorsTool,
    RainfallIntervalTool,
)
