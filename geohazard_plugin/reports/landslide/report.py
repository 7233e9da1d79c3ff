"""Putting the landslide report together."""

from pathlib import Path

from ....algorithms.landslide.scores import GradeTable
from ....algorithms.landslide.study import StudyResult
from ....algorithms.parallel import chunks
from ....algorithms.progress import Progress
from ...layers.frame import Frame
from ...layers.styles import grade_legend
from ..charts import css
from ..maps import class_map
from ..page import write_page
from ..record import RunRecord
from . import figures
from .findings import cautions, rainfall, verdict


def write_report(
    path: Path, result: StudyResult, frame: Frame, record: RunRecord, progress: Progress
) -> None:
    """Draw the charts and fill the template."""
    model, summary, checked = result.model, result.summary, result.validation
    legend = grade_legend(model.grades)
    charts = {
        "map": class_map(
            frame.grid, summary.overview, summary.hillshade, summary.overview_step, legend
        ),
        "importance": figures.importance(result.responses),
    }
    progress(0.3)
    if checked:
        charts["folds"] = figures.fold_map(result.sample, checked)
    if checked and checked.scored:
        charts["curves"] = figures.validation_curves(checked)
    response_rows = []
    for row in chunks(len(result.responses), figures.RESPONSES_PER_ROW):
        progress(0.5 + 0.5 * row.start / len(result.responses))
        response_rows.append(figures.response_row(result.responses[row], "Index"))
    write_page(
        path,
        "landslide.html",
        record,
        result=result,
        model=model,
        checked=checked,
        graded=model.surveyed_grades,
        grid=frame.grid,
        crs=frame.crs.userFriendlyIdentifier() if frame.crs.isValid() else "site coordinates",
        verdict=verdict(result),
        cautions=list(cautions(result)),
        rainfall=rainfall(result),
        swatches=[css(entry.colour) for entry in legend],
        areas=summary.areas[0],
        fitted=GradeTable(summary.areas[1], summary.areas[2], 0 * summary.areas[1]),
        charts=charts,
        response_rows=response_rows,
    )
