"""What a study found, in plain words, for the log and the report alike."""

from collections.abc import Iterator

import numpy as np

from ....algorithms.landslide.factors import RAIN
from ....algorithms.landslide.kernel import KernelScorer
from ....algorithms.landslide.rainfall import CONVINCING
from ....algorithms.landslide.study import StudyResult

_QUALITIES = ((0.9, "very well"), (0.8, "well"), (0.7, "moderately well"), (0.6, "poorly"))
_FEW_LANDSLIDES = 50


def verdict(result: StudyResult) -> str:
    """How far to trust the map."""
    checked = result.validation
    if checked is None or not checked.scored:
        why = "FOLDS is 0" if checked is None else "no fold holds more than one grade"
        return f"The map has no validated AUC ({why}), so how well it ranks new ground is unknown."
    how = next((words for least, words in _QUALITIES if checked.auc >= least), "hardly at all")
    what = (
        "higher from lower grades"
        if result.model.surveyed_grades
        else "landslides from stable ground"
    )
    return (
        f"On ground that it had not seen, the method tells {what} {how}: AUC {checked.auc:.3f}, "
        f"from {checked.aucs.min():.3f} to {checked.aucs.max():.3f} over {len(checked.aucs)} "
        "folds, where 0.5 is chance and 1 is perfect."
    )


def cautions(result: StudyResult) -> Iterator[str]:
    """What the reader must know before relying on the map."""
    model, checked, summary = result.model, result.validation, result.summary
    for factor in result.leaks:
        yield (
            f'Possible leak: "{factor.label}" almost reproduces the inventory. If it was mapped '
            "from the landslides, the accuracy is an illusion: leave it out and run again."
        )
    if checked and checked.auc < 0.7:
        yield "The accuracy is too low for planning. Add factors or landslides."
    if checked and not model.surveyed_grades and not checked.grades.rises:
        yield (
            "On unseen ground, landslide density does not rise with every grade. Do not rely on "
            "the difference between neighbouring grades; fewer grades may suit these data."
        )
    if (count := result.sample.landslide_count) < _FEW_LANDSLIDES:
        yield f"Only {count} inventory features trained the model, so every figure is uncertain."
    if not model.surveyed_grades and (share := result.inventory.spread) < 0.5:
        yield (
            f"The landslides span only {share:.0%} of the training area, and the rest counted as "
            "stable. If it was not searched, give the part that was as MAPPED_AREA."
        )
    cells = result.stack.grid.cell_count
    if summary.void_cells:
        sources = zip(result.stack.sources, summary.source_voids, strict=True)
        shares = ", ".join(f'"{s.name}" {_share(voids / cells)}' for s, voids in sources if voids)
        yield (
            f"{_share(summary.void_cells / cells)} of the grid is not assessed (nodata, not low "
            f"hazard) because a factor has no value there: {shares}."
        )
    doubts = [doubt is not None for doubt in result.review.doubts]
    if model.cluster_levels is not None and any(doubts):
        share = float(summary.cluster_areas[doubts].sum() / summary.cluster_areas.sum())
        yield (
            f"{sum(doubts)} of {model.cluster_count} clusters ({_share(share)} of the map) are "
            "tied or unsurveyed. Their grades are provisional until an expert reviews them."
        )


def remarks(result: StudyResult) -> Iterator[str]:
    """What became of the inputs."""
    model, inventory, selection = result.model, result.inventory, result.model.selection
    if inventory.outside:
        yield f"Inventory features outside the grid or the mapped area: {inventory.outside:,}."
    if constant := [model.factors[number].label for number in selection.constant]:
        yield f"Constant in the mapped area, and so not used: {', '.join(constant)}."
    for later, earlier in selection.repeated:
        yield (
            f'"{model.factors[later].label}" repeats "{model.factors[earlier].label}", so only '
            "the latter is used."
        )
    for number in selection.categories:
        factor = model.factors[number]
        seen = np.unique(result.sample.values[number]).astype(int)
        if unseen := [name for n, name in enumerate(factor.class_labels) if n not in seen]:
            yield (
                f'Classes of "{factor.label}" that no training cell has, and whose grades rest on '
                f"the other factors: {', '.join(unseen[:10])}{', …' * (len(unseen) > 10)}."
            )
    areas = zip(model.grades, result.summary.areas[0], strict=True)
    if empty := [grade.title for grade, area in areas if not area]:
        yield f"No cell falls in these grades: {', '.join(empty)}."
    if rain := rainfall(result):
        yield rain


def rainfall(result: StudyResult) -> str:
    """What the data say about rainfall; nothing if there was none."""
    model = result.model
    if not any(factor.role in RAIN for factor in model.factors):
        return ""
    if not model.selection.rain or not result.estimator.existence:
        why = "it is the same everywhere" if result.estimator.existence else "EXISTENCE is 0"
        return f"No rainfall effect can be learnt, since {why}. Rainfall does not change the map."
    if not isinstance(model.scorer, KernelScorer):
        return (
            "Rainfall took part in the clustering, by the interval distance. This method does not "
            "test its effect, nor ensure that more rain means a higher grade."
        )
    score = f"{model.scorer.rain_score:.1f} standard errors, where {CONVINCING:g} are required"
    if model.scorer.uses_rain:
        return (
            f"Hazard rises with rainfall ({score}). The effect was learnt from differences "
            "between places, not between storms. More rain never lowers the hazard."
        )
    return (
        f"The data show no rainfall effect: wetter places are not convincingly more hazardous "
        f"({score}). Rainfall does not change this map."
    )


def _share(share: float) -> str:
    return f"{share:.1%}" if share >= 0.0005 else "under 0.1%"
