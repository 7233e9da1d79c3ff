"""Every method on the same folds."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..optional import scikit_learn
from ..progress import SILENT, Progress
from .estimator import LandslideHazard
from .methods import Method
from .sample import Sample
from .validation import Validation, cross_validate


@dataclass(frozen=True, eq=False)
class Rival:
    """A method's held-out results, and its AUC less the chosen method's, fold by fold."""

    method: Method
    auc: float
    roc: Floats
    differences: Floats

    @property
    def margin(self) -> float:
        """Half of a 95% t interval of the mean difference; NaN with one fold.

        Folds share training data, so the variance is widened as Nadeau and Bengio propose.
        """
        from scipy.special import stdtrit

        if (count := len(self.differences)) < 2:
            return float("nan")
        variance = self.differences.var(ddof=1) * (1 / count + 1 / (count - 1))
        return float(stdtrit(count - 1, 0.975) * np.sqrt(variance))


def compare_methods(
    estimator: LandslideHazard,
    sample: Sample,
    chosen: Validation,
    progress: Progress = SILENT,
    threads: int = 0,
) -> list[Rival]:
    """Validate the other methods on the chosen one's folds; best first.

    The forest and boosting are left out if scikit-learn is missing.
    """
    methods = list(Method)
    try:
        scikit_learn("ensemble")
    except InputError:
        methods = [method for method in methods if not method.needs_scikit_learn]
    stage, rivals = progress.stages(*(1 + 4 * m.needs_scikit_learn for m in methods)), []
    for method in methods:
        part, checked = stage(""), chosen
        if method is not estimator.method:
            clusters = estimator.clusters if method in (Method.JOINT, Method.PAPER) else 1
            rival = replace(estimator, method=method, clusters=clusters)
            checked = cross_validate(rival, sample, chosen.folds, part, threads)
        roc = np.mean([scores.roc for scores in checked.scored], axis=0)
        rivals.append(Rival(method, checked.auc, roc, checked.aucs - chosen.aucs))
    return sorted(rivals, key=lambda rival: -rival.auc)
