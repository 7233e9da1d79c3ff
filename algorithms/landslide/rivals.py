"""The customary methods, on the same factors and sample as ours."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..logistic import Logistic
from ..progress import Progress
from .evidence import ClassSum, class_tables
from .factors import Selection
from .methods import Method
from .sample import Sample
from .scorer import OrdinalScorer, calibrated_intercepts
from .space import Clusters
from .trees import Trees


@dataclass(frozen=True, eq=False)
class Linear:
    """Logistic regression's coefficients."""

    coefficients: Floats

    def score(self, points: Floats) -> Floats:
        """Log-odds, up to a constant, for a column of coordinates per cell."""
        return np.einsum("a,ac->c", self.coefficients, points)


@dataclass(frozen=True, eq=False)
class RivalScorer(OrdinalScorer):
    """A rival's score, scaled by ``slope`` and shifted so that it is an index like ours.

    Its clusters serve only expert review. Regression and trees read the coordinates of their
    space: z-scores and one column per common class.
    """

    ranker: ClassSum | Linear | Trees
    slope: float

    @classmethod
    def fit(
        cls,
        method: Method,
        sample: Sample,
        selection: Selection,
        clusters: Clusters,
        seed: int,
        progress: Progress,
    ) -> "RivalScorer":
        """Fit one of the rival methods."""
        known = sample.only(sample.surveyed)
        points, evidence = clusters.space.embed(known.values), known.evidence()

        def regress(rows: Floats, rising: bool = False) -> Floats:
            design = np.asarray(rows.T, np.float32)
            problem = Logistic(design, known.levels, known.splits, evidence, np.eye(len(rows)))
            return problem.solve(rising=np.full(len(rows), rising))[: len(rows)]

        ranker: ClassSum | Linear | Trees
        if method.needs_scikit_learn:
            grow = Trees.forest if method is Method.FOREST else Trees.boosted
            shares = known.levels / known.splits
            ranker, scores = grow(points, shares, evidence / evidence.mean(), seed, progress)
        elif method is Method.LOGISTIC:
            ranker = Linear(regress(points))
            scores = ranker.score(points)
        else:
            ranker = ClassSum(class_tables(known, selection), method is Method.WEIGHTS_OF_EVIDENCE)
            scores = ranker.score(known.values)
        # Sums of weights count shared evidence twice, so the slope is fitted. It stays positive, to
        # keep the method's own ranking, and may not sharpen boosting's scores of its own cells.
        slope = max(float(regress((scores - scores.mean())[None], rising=True)[0]), 0.05)
        if method is Method.BOOSTING and not known.grades:
            slope = min(slope, 1.0)
        return cls(clusters, calibrated_intercepts(slope * scores, known), ranker, slope)

    def scores(self, values: Floats) -> Floats:
        """Each cell's log-odds without the intercept."""
        inputs = values if isinstance(self.ranker, ClassSum) else self.clusters.space.embed(values)
        return (self.slope * self.ranker.score(inputs)).astype(np.float32)
