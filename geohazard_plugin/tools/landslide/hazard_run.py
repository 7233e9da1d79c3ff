"""``geohazard:landslidehazard``: layers to arrays, the study, then layers and report."""

import math

from ....algorithms.errors import InputError
from ....algorithms.landslide.breaks import BreakRule
from ....algorithms.landslide.estimator import LandslideHazard, Method
from ....algorithms.landslide.inventory import Inventory
from ....algorithms.landslide.study import HazardStudy
from ....algorithms.modelfile import save_model
from ....algorithms.progress import Progress
from ....algorithms.values import grades_of, numbers_in, split_list
from ...layers.frame import Frame
from ...layers.outputs import Outputs
from ...layers.vectors import VectorInput
from ...reports.landslide.findings import cautions, remarks, verdict
from ..run import Run
from .factor_inputs import FactorInputs
from .map_outputs import MapWriter, cluster_table


def map_hazard(run: Run, outputs: Outputs) -> dict[str, float | None]:
    """Run the tool."""
    study = HazardStudy(
        _estimator(run),
        folds=run.integer("FOLDS"),
        block_size=run.number("BLOCK_SIZE"),
        with_clusters="CLUSTERS" in outputs or "CLUSTER_TABLE" in outputs,
        with_responses="REPORT" in outputs,
    )
    factors = FactorInputs(run)
    landslides, mapped_area = run.features("INVENTORY"), run.features("MAPPED_AREA")
    assert landslides is not None
    frame = factors.frame([layer for layer in (mapped_area, landslides) if layer])
    stage = run.progress.stages(3, 5, 80, 12 if "REPORT" in outputs else 1)
    inventory = _inventory(run, landslides, mapped_area, frame, stage("Reading the inventory"))
    stack = factors.stack(frame, stage("Reading the factors"))

    with MapWriter(outputs, frame) as writer:
        result = study.run(stack, inventory, writer.write, stage(""))
        writer.style(result.model, result.review)

    progress = stage("Writing the results")
    for remark in remarks(result):
        run.note(remark)
    for caution in cautions(result):
        run.feedback.pushWarning(caution)
    run.feedback.pushInfo(verdict(result))
    if "CLUSTER_TABLE" in outputs:
        outputs.table("CLUSTER_TABLE", cluster_table(result))
    if "MODEL" in outputs:
        save_model(result.model, outputs.path("MODEL"))
    if "REPORT" in outputs:
        from ...reports.landslide.report import write_report  # matplotlib is slow to load

        write_report(outputs.path("REPORT"), result, frame, run.record(), progress)
    checked = result.validation
    return {
        "AUC": checked.auc if checked and not math.isnan(checked.auc) else None,
        "ACCURACY": checked.accuracy if checked else None,
        "KAPPA": checked.kappa if checked else None,
        "CLUSTER_COUNT": result.model.cluster_count,
    }


def _estimator(run: Run) -> LandslideHazard:
    if run.text("GRADE_FIELD") and run.text("BREAKS"):
        raise InputError("With GRADE_FIELD the map predicts the surveyed grades: clear BREAKS.")
    return LandslideHazard(
        method=list(Method)[run.integer("METHOD")],
        grades=run.integer("GRADES"),
        break_rule=list(BreakRule)[run.integer("BREAK_RULE")],
        breaks=numbers_in(run.text("BREAKS"), "BREAKS"),
        clusters=run.integer("CLUSTER_NUMBER"),
        existence=run.number("EXISTENCE"),
        smoothing=run.switch("SMOOTH"),
        seed=run.integer("SEED"),
    )


def _inventory(
    run: Run,
    landslides: VectorInput,
    mapped_area: VectorInput | None,
    frame: Frame,
    progress: Progress,
) -> Inventory:
    field = run.text("GRADE_FIELD")
    landslides.require("INVENTORY", "points", "polygons")
    geometries, columns = landslides.read(frame.crs, [field] if field else [], progress)
    graded = grades_of(columns[0], field, split_list(run.text("GRADE_ORDER"))) if field else None
    if graded and (ungraded := int((graded[1] < 0).sum())):
        run.note(f'Features left out because "{field}" is empty: {ungraded:,}.')
    outline = None
    if mapped_area:
        outline, _ = mapped_area.require("MAPPED_AREA", "polygons").read(frame.crs)
    return Inventory.of(geometries, frame.grid, outline, graded, landslides.name())
