"""A whole study: from factors and an inventory to a validated model and its map."""

from collections.abc import Callable
from dataclasses import dataclass

from ..errors import InputError
from ..grid import TILE_SIZE
from ..progress import SILENT, Progress
from .estimator import LandslideHazard
from .explanation import Response, explain, find_leaks
from .factors import Factor
from .inventory import Inventory
from .mapping import MapSummary, MapTile, draw_map
from .model import LandslideModel
from .review import ClusterReview
from .sample import Sample
from .sampling import draw_sample
from .stack import FactorStack
from .validation import MOST_FOLDS, Folds, Validation, cross_validate


@dataclass(frozen=True, eq=False)
class StudyResult:
    """Everything but the map itself. ``responses`` is empty unless they were asked for."""

    estimator: LandslideHazard
    stack: FactorStack
    inventory: Inventory
    sample: Sample
    validation: Validation | None
    summary: MapSummary
    review: ClusterReview
    responses: list[Response]
    leaks: list[Factor]

    @property
    def model(self) -> LandslideModel:
        """The model fitted to the whole mapped area."""
        return self.estimator.model_


@dataclass
class HazardStudy:
    """Sample, fit, validate, explain and map.

    Parameters
    ----------
    folds
        Spatial folds; 0 skips validation.
    block_size
        Side of the validation blocks in metres; 0 takes it from the data.
    with_clusters, with_responses
        Whether to find every cell's cluster, and to describe every factor. Both take time.
    threads
        0 uses every core. Neither this nor ``tile_size`` changes the result.
    """

    estimator: LandslideHazard
    folds: int = 5
    block_size: float = 0.0
    with_clusters: bool = False
    with_responses: bool = False
    tile_size: int = TILE_SIZE
    threads: int = 0

    def __post_init__(self) -> None:
        if self.folds not in (0, *range(2, MOST_FOLDS + 1)):
            raise InputError(f"FOLDS must be from 2 to {MOST_FOLDS}, or 0 to skip validation.")

    def run(
        self,
        stack: FactorStack,
        inventory: Inventory,
        write: Callable[[MapTile], None],
        progress: Progress = SILENT,
    ) -> StudyResult:
        """Do the study, handing each tile of the map to ``write``."""
        seed, tiling = self.estimator.seed, (self.tile_size, self.threads)
        size = stack.grid.cell_count / 3e6  # the time that mapping takes, in fits
        stage = progress.stages(size / 3, 1, self.folds * 0.7, self.with_responses, size)

        sample = draw_sample(stack, inventory, seed, stage("Sampling the factors"), *tiling)
        folds = Folds.of(sample, self.folds, self.block_size, seed) if self.folds else None
        model = self.estimator.fit(sample, stage("Fitting"), stack.grid.cell_metres).model_
        validation, responses = None, []
        part = stage("Validating on spatial blocks" if folds else "")
        if folds:
            validation = cross_validate(self.estimator, sample, folds, part, self.threads)
        part = stage("Weighing the factors" if self.with_responses else "")
        if self.with_responses:
            responses = explain(model, sample, validation, seed, part, self.threads)
        part = stage("Drawing the map")
        summary = draw_map(model, stack, write, inventory, self.with_clusters, part, *tiling)
        review, leaks = ClusterReview.of(model, sample), find_leaks(sample)
        return StudyResult(
            self.estimator, stack, inventory, sample, validation, summary, review, responses, leaks
        )
