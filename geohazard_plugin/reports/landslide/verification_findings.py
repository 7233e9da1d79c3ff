"""What scoring a finished map found, in plain words."""

import math
from collections.abc import Iterator

from ....algorithms.landslide.inventory import Inventory
from ....algorithms.landslide.verification import Verification
from .findings import FEW_LANDSLIDES, quality
from .grid_findings import dominance_statement, spread_caution


def verdict(result: Verification) -> str:
    """How well the map does."""
    error = "" if math.isnan(result.auc_error) else f" (standard error {result.auc_error:.3f})"
    return (
        f"The map tells these {result.scored:,} landslides from stable ground "
        f"{quality(result.auc)}: AUC {result.auc:.3f}{error}, where 0.5 is chance and 1 is perfect."
    )


def cautions(result: Verification, inventory: Inventory) -> Iterator[str]:
    """What the reader must know before quoting the score."""
    if result.auc < 0.45:
        yield "The map is worse than chance. If its low values are dangerous, set REVERSED."
    if result.scored < FEW_LANDSLIDES:
        yield f"Only {result.scored} landslides were scored, so every figure is uncertain."
    if missed := result.unscored + inventory.outside:
        yield f"Landslides not scored (on nodata, or outside the map or mapped area): {missed:,}."
    if result.void_share > 0.001:
        yield f"{result.void_share:.1%} of the mapped area has no finite value and was not scored."
    if not result.grades.rises:
        yield "Landslide density does not rise with every grade."
    if dominance := dominance_statement(inventory):
        yield dominance
    yield from spread_caution(inventory.spread)
