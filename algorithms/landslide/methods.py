"""The ways to turn factors into hazard."""

from enum import Enum


class Method(Enum):
    """In the order of the tools' METHOD. The last five are what reviewers ask to see as well."""

    JOINT = "Factor curves and jointly graded clusters"
    PAPER = "APPBCU cluster vote, as in the paper"
    INFORMATION_VALUE = "Information value"
    WEIGHTS_OF_EVIDENCE = "Weights of evidence"
    LOGISTIC = "Logistic regression"
    FOREST = "Random forest"
    BOOSTING = "Gradient boosting"

    @property
    def needs_scikit_learn(self) -> bool:
        """To train; no method needs it to apply a model."""
        return self in (Method.FOREST, Method.BOOSTING)
