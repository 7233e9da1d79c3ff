"""Charts as images that can be embedded in a page."""

import base64
import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from ..palettes import Colour

INK, ACCENT, MUTED = "#222222", "#b1001f", "#8a939c"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "geohazard",
    "text.parse_math": False,  # a $ in a user's class name is only a $
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "legend.frameon": False,
}
_STYLE_LOCK = threading.Lock()  # matplotlib's settings are global


def chart(draw: Callable[[Figure], None], width: float, height: float) -> str:
    """Draw on a figure of this size in inches, and return it as an SVG data URI."""
    with _STYLE_LOCK, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, image = Figure(figsize=(width, height)), io.BytesIO()
        draw(figure)
        figure.savefig(image, format="svg", dpi=150, metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def css(colour: Colour) -> str:
    """A colour for matplotlib or a style sheet."""
    return "#{:02x}{:02x}{:02x}".format(*colour)


def shortened(label: str, most: int) -> str:
    """A label that fits beside an axis."""
    return label if len(label) <= most else label[: most - 1] + "…"
