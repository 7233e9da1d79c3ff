"""``geohazard:debrisflowscreen``: what it asks for. `screen_run` does the work."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .. import parameters as p
from ..base import Tool

if TYPE_CHECKING:
    from ...layers.outputs import Outputs
    from ..run import Run

MINUTES = (15, 30, 60)


class DebrisFlowScreenTool(Tool):
    """Published schemes, or a scoring table, for gullies that nobody has graded."""

    ID = "debrisflowscreen"
    TITLE = "Screen debris-flow gullies"
    SUMMARY = "Classes gullies by a published scheme or your own scoring table, without training."
    GROUP = "Debris flows"
    TAGS = ("debris flow", "gully", "melton", "wilford", "usgs", "m1", "post-fire", "scoring")

    def declare(self) -> Iterable[p.Parameter]:
        yield p.features(
            "INPUT", "Gullies", "Any layer or table, a row per gully.", [p.TABLES], optional=False
        )
        yield p.choice(
            "SCHEME",
            "Scheme",
            "Each uses only the settings that carry its name.",
            ["Melton classes (Wilford)", "Post-fire likelihood (USGS M1)", "Scoring table"],
        )
        yield p.field(
            "AREA_FIELD",
            "Melton, M1: catchment area (km²)",
            'To flag gullies outside the scheme\'s scope. Unset, it is "area_km2" if there is one.',
            "INPUT",
        )
        yield p.field(
            "STEEP_FIELD",
            "M1: steep and burned share (0 to 1)",
            "The share of the catchment that is 23° or steeper and burned at moderate or high "
            "severity.",
            "INPUT",
        )
        yield p.field(
            "DNBR_FIELD", "M1: mean dNBR", "Either about 0 to 1, or about 0 to 1000.", "INPUT"
        )
        yield p.field("KF_FIELD", "M1: mean soil KF factor", "In US customary units.", "INPUT")
        yield p.number(
            "RAINFALL",
            "M1: peak rainfall (mm within the duration)",
            "An amount, not an intensity: 24 mm/h for 15 minutes is 6 mm. Without rainfall you "
            "get only the thresholds.",
            most=500,
        )
        yield p.features(
            "SCORES",
            "Scoring table",
            "A row per range, with the fields indicator, min, max, score and weight. For classes, "
            "use a field named value instead of min and max.",
            [p.TABLES],
        )
        yield p.text(
            "CLASS_LIMITS",
            "Scoring: class limits",
            "The totals at which the second and each later class begins, such as 40, 80.",
        )
        yield from p.advanced(
            p.text("CLASS_NAMES", "Scoring: class names", "Lowest first, such as low, high."),
            p.field("MELTON_FIELD", "Melton: ratio", 'Unset, it is "melton".', "INPUT"),
            p.field(
                "RELIEF_FIELD", "Melton: relief (m)", "With the area, it gives the ratio.", "INPUT"
            ),
            p.field(
                "LENGTH_FIELD",
                "Melton: basin length (km)",
                'Straight from the outlet to the farthest divide. Unset, it is "basin_km".',
                "INPUT",
            ),
            p.field(
                "RAIN_FIELD",
                "M1: peak rainfall per gully (mm within the duration)",
                "Instead of one rainfall for all.",
                "INPUT",
            ),
            p.choice(
                "DURATION",
                "M1: rainfall duration",
                "The model has its own coefficients for each.",
                [f"{minutes} minutes" for minutes in MINUTES],
            ),
            p.number(
                "LIKELIHOOD",
                "M1: likelihood at the rainfall threshold",
                "The threshold is the rainfall that makes a debris flow this likely.",
                0.5,
                most=1,
            ),
        )
        yield p.vector_output(
            "OUTPUT", "Screened gullies", "The input with each gully's class.", p.TABLES, False
        )

    def execute(self, run: "Run", outputs: "Outputs") -> dict[str, float | None]:
        from .screen_run import screen_gullies

        return screen_gullies(run, outputs)
