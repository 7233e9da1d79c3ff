"""Where the plugin's files are, and its version."""

from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parent.parent
RESOURCES = ROOT / "resources"
ICON = RESOURCES / "icons" / "geohazard.svg"


def version() -> str:
    """The version in ``metadata.txt``."""
    metadata = ConfigParser()
    metadata.read(ROOT / "metadata.txt", encoding="utf-8")
    return metadata["general"]["version"]
