"""The debris-flow tools."""

from .apply import DebrisFlowApplyTool
from .grade import DebrisFlowGradeTool
from .indicators import GullyIndicatorsTool
from .screen import DebrisFlowScreenTool

TOOLS = (GullyIndicatorsTool, DebrisFlowGradeTool, DebrisFlowApplyTool, DebrisFlowScreenTool)
