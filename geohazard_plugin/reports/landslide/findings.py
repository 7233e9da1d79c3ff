"""What a study found, in plain words, for the log and the report alike."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from ....algorithms.landslide.assessment import Assessment
from ....algorithms.landslide.factors import RAIN
from ....algorithms.landslide.mapping import MapSummary
from ....algorithms.landslide.methods import Method
from ....algorithms.landslide.rainfall import CONVINCING
from ...layers.frame import Frame

FEW_LANDSLIDES = 50
_QUALITIES = ((0.9, "very well"), (0.8, "well"), (0.7, "moderately well"), (0.6, "poorly"))


def quality(auc: float) -> str:
    """How well an AUC tells two things apart."""
    return next((words for least, words in _QUALITIES if auc >= least), "hardly at all")


def percent(share: float) -> str:
    """A share that never rounds to nothing."""
    return f"{share:.1%}" if share >= 0.0005 or not share else "under 0.1%"


class Findings:
    """What holds for cells and for slope units alike.

    ``ITEM`` is the word for what gets a grade; ``learnt_from`` says what trained the model.
    """

    ITEM: ClassVar[str]

    def __init__(
        self, assessment: Assessment, summary: MapSummary, frame: Frame, learnt_from: str
    ) -> None:
        self.assessment, self.summary, self.frame = assessment, summary, frame
        self.learnt_from = learnt_from

    def verdict(self) -> str:
        """How far to trust the map."""
        checked, graded = self.assessment.validation, self.assessment.model.surveyed_grades
        if checked is None or not checked.scored:
            why = "no fold holds more than one grade"
            if checked is None:
                why = (
                    "the inventory lies in too few places"
                    if self.assessment.folds_asked
                    else "FOLDS is 0"
                )
            return f"The map has no validated AUC ({why}): how well it ranks new ground is unknown."
        what = "higher from lower grades" if graded else "landslides from stable ground"
        return (
            f"On ground that it had not seen, the method tells {what} {quality(checked.auc)}: AUC "
            f"{checked.auc:.3f}, from {checked.aucs.min():.3f} to {checked.aucs.max():.3f} over "
            f"{len(checked.aucs)} folds, where 0.5 is chance and 1 is perfect."
        )

    def cautions(self) -> Iterator[str]:
        """What the reader must know before relying on the map."""
        result, areas = self.assessment, self.summary.cluster_areas
        model, checked = result.model, result.validation
        for factor in result.leaks:
            yield (
                f'Possible leak: "{factor.label}" almost reproduces the inventory. If it was '
                "mapped from the landslides, the accuracy is an illusion: leave it out and rerun."
            )
        if (
            result.folds_asked
            and (count := checked.folds.count if checked else 1) < result.folds_asked
        ):
            yield (
                f"The inventory lies in so few separate places that only {count} of "
                f"{result.folds_asked} folds could be made. The model may have learnt those places "
                "rather than what makes slopes fail: map landslides over a wider area."
            )
        if checked and checked.folds.block_size < checked.folds.advised_size / 3:
            yield (
                f"The blocks are much smaller than the {checked.folds.advised_size:,.0f} m that "
                "the data call for, so the accuracy may be too high."
            )
        if checked and checked.auc < 0.7:
            yield "The accuracy is too low for planning. Add factors or landslides."
        if result.later and (count := result.later.later) < FEW_LANDSLIDES:
            yield f"Only {count} landslides came after the date, so the AUC on them is uncertain."
        if result.later and result.later.scores.auc < 0.7:
            yield (
                "The earlier landslides predicted the later ones "
                f"{quality(result.later.scores.auc)}. Another trigger or way of mapping may lie "
                "behind them, and behind future ones."
            )
        if checked and not model.surveyed_grades and not checked.grades.rises:
            yield (
                "On unseen ground, landslide density does not rise with every grade. Do not rely "
                "on the difference between neighbouring grades; fewer grades may suit these data."
            )
        if (count := result.sample.landslide_count) < FEW_LANDSLIDES:
            yield f"Only {count} inventory features trained the model: every figure is uncertain."
        doubts = [doubt is not None for doubt in result.review.doubts]
        if model.cluster_levels is not None and any(doubts):
            yield (
                f"{sum(doubts)} of {model.cluster_count} clusters "
                f"({percent(float(areas[doubts].sum() / areas.sum()))} of the map) are tied or "
                "unsurveyed. Their grades are provisional until an expert reviews them."
            )

    def remarks(self) -> Iterator[str]:
        """What became of the inputs."""
        model, sample = self.assessment.model, self.assessment.sample
        if constant := [model.factors[number].label for number in model.selection.constant]:
            yield f"Constant in the mapped area, and so not used: {', '.join(constant)}."
        for later, earlier in model.selection.repeated:
            yield (
                f'"{model.factors[later].label}" repeats "{model.factors[earlier].label}", so only '
                "the latter is used."
            )
        for number in model.selection.categories:
            factor, seen = model.factors[number], np.unique(sample.values[number, sample.surveyed])
            if unseen := [name for n, name in enumerate(factor.class_labels) if n not in seen]:
                yield (
                    f'Classes of "{factor.label}" that no training {self.ITEM} has, and whose '
                    f"grades rest on the other factors: {', '.join(unseen[:10])}"
                    + (", …" if len(unseen) > 10 else ".")
                )
        areas = zip(model.grades, self.summary.areas[0], strict=True)
        if empty := [grade.title for grade, area in areas if not area]:
            yield f"No {self.ITEM} falls in these grades: {', '.join(empty)}."
        if 0 < len(self.assessment.rivals) < len(Method):
            yield "The forest and boosting are not in the comparison: scikit-learn is missing."
        if rain := self.rainfall():
            yield rain

    def rainfall(self) -> str:
        """What the data say about rainfall; nothing if there was none."""
        model, estimator = self.assessment.model, self.assessment.estimator
        if not any(factor.role in RAIN for factor in model.factors):
            return ""
        if not model.selection.rain or not estimator.existence:
            why = "it is the same everywhere" if estimator.existence else "EXISTENCE is 0"
            return f"No rainfall effect can be learnt, since {why}. It does not change the map."
        score = f"{model.rain_score:.1f} standard errors, where {CONVINCING:g} are required"
        if model.rain_effect:
            found = (
                f"Hazard rises with rainfall ({score}). The effect was learnt from differences "
                "between places, not between storms."
            )
        else:
            found = (
                "The data show no rainfall effect: wetter places are not convincingly more "
                "hazardous" + (f" ({score})." if model.rain_score <= CONVINCING else ".")
            )
        if not model.scorer.uses_rain:
            return f"{found} Rainfall does not change this map."
        if estimator.method is Method.JOINT:
            return f"{found} More rain never lowers the hazard."
        return f"{found} This method uses rainfall as it comes: more rain may lower a grade."
