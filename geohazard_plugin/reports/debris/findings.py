"""What a debris-flow study found, in plain words."""

from collections.abc import Iterator

import numpy as np

from ....algorithms.debris.flags import row_list
from ....algorithms.debris.study import StudyResult

_FEW = 5
WHEN_MEASURED = "when measured: "


def verdict(result: StudyResult) -> str:
    """How far the grades can be trusted."""
    checked = result.validation
    if checked is None:
        return "The model was not validated, so its accuracy is unknown."
    (low, high), count = checked.intervals["accuracy"], len(checked.observed)
    unseen = "gullies" if checked.groups is None else "gullies of groups"
    return (
        f"Tested on {unseen} that it had not seen, the method gave {checked.confusion.trace():,.0f}"
        f" of {count:,} their surveyed grade: {checked.accuracy:.0%} (95% interval {low:.0%} to "
        f"{high:.0%}; Kappa {checked.kappa:.2f}). Always giving the commonest grade scores "
        f"{checked.baseline:.0%}."
    )


def cautions(result: StudyResult) -> Iterator[str]:
    """What a reader must know before relying on the grades."""
    table, checked = result.table, result.validation
    values, levels, groups = table.training_set()
    if checked and checked.intervals["accuracy"][0] <= checked.baseline:
        yield (
            "The validation does not show that the model beats always giving the commonest "
            "grade. Do not rely on these grades alone: add graded gullies or better indicators."
        )
    if checked and checked.recalls[-1] < 0.5:
        yield (
            f"Only {checked.recalls[-1]:.0%} of the gullies of the highest grade were recognised. "
            "Use the precautionary grade where a miss would be costly."
        )
    flagged, new = result.grading.flags.rows, (table.levels < 0) & (result.grading.levels >= 0)
    if beyond := int((new & flagged.get("outside the training range", False)).sum()):
        yield (
            f"{beyond:,} of the {new.sum():,} predicted gullies lie outside the training range. "
            "The accuracy does not hold for them."
        )
    if doubted := [rows for reason, rows in flagged.items() if reason.startswith(WHEN_MEASURED)]:
        rows = np.any(doubted, axis=0)
        yield (
            f"{rows.sum():,} gullies were flagged when they were measured ({row_list(rows)}). "
            "Check their catchments."
        )
    for grade, count in zip(table.grades, np.bincount(levels), strict=True):
        if count == 1:
            yield (
                f'Grade "{grade.label}" has one example. It trains the model, but validation '
                "must count it as missed, and the model will seldom give that grade."
            )
        elif count < _FEW:
            yield f'Grade "{grade.label}" has only {count} examples, so little is known about it.'
    if checked and groups is not None and (known := len(np.unique(groups))) < _FEW:
        yield f"With only {known} groups, the accuracy is less certain than its interval says."
    repeats = len(values) - len(np.unique(values, axis=0))
    if checked and groups is None and repeats:
        yield (
            f"Graded rows that repeat the indicators of another: {repeats:,}. If they are the same "
            "gully the accuracy is too high: remove them, or give the gully as GROUP_FIELD."
        )
    for name, column in zip(table.indicators, values.T, strict=True):
        pairs = np.unique(np.column_stack([column, levels]), axis=0)
        runs = np.count_nonzero(np.diff(pairs[:, 1])) + 1
        if len(pairs) == len(np.unique(column)) and runs == len(table.grades):
            yield f'"{name}" repeats the grade. Unless it is known before grading, leave it out.'


def remarks(result: StudyResult) -> Iterator[str]:
    """What was done with the input."""
    table, model = result.table, result.model
    yield f"Grades, from the lowest hazard up: {', '.join(g.label for g in table.grades)}."
    if (left_out := (table.levels >= 0) & ~table.training).any():
        yield (
            f"Graded gullies left out of training, because an indicator is empty: "
            f"{left_out.sum():,} ({row_list(left_out)})."
        )
    for name, low, high in zip(model.indicators, model.lowest, model.highest, strict=True):
        if low == high:
            yield f'"{name}" is constant among the graded gullies, so it has no effect.'
