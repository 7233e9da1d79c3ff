"""The settings of the landslide model and its validation."""

from ....algorithms.landslide.methods import Method
from .. import parameters as p

VALIDATION_NUMBERS = {
    "AUC": "Area under the ROC curve on unseen blocks",
    "ACCURACY": "Accuracy on unseen blocks",
    "KAPPA": "Kappa on unseen blocks",
    "CLUSTER_COUNT": "Number of clusters",
}


def method_parameter() -> p.Parameter:
    """Any `Method`."""
    return p.choice(
        "METHOD",
        "Method",
        "The default is fast, and among the most accurate. The paper's gives every cluster one "
        "grade. The forest and boosting need scikit-learn to train.",
        [method.value for method in Method],
    )


def model_parameters() -> tuple[p.Parameter, ...]:
    """The advanced settings."""
    return p.advanced(
        p.integer("GRADES", "Number of grades", "Not used with surveyed grades.", 5, range(2, 11)),
        p.choice(
            "BREAK_RULE",
            "Breaks between grades",
            "By default the highest of five grades holds about half of the landslides and the "
            "lowest under 1%. Quantiles give equal areas.",
            ["Share of landslides captured", "Natural breaks", "Quantiles"],
        ),
        p.text(
            "BREAKS",
            "Your own breaks",
            "Rising index values between 0 and 1, such as 0.01, 0.05, 0.2. They replace the "
            "number of grades and the rule.",
        ),
        p.text(
            "GRADE_ORDER",
            "Surveyed grades, lowest first",
            "Such as IV, III, II, I. Not needed for rising numbers or words like low and high.",
        ),
        p.integer(
            "FOLDS",
            "Validation folds",
            "Everything is refitted without each fold of blocks, and tested on it. 0 skips this.",
            5,
            range(21),
        ),
        p.number(
            "BLOCK_SIZE",
            "Validation block size (metres)",
            "Leave it unset to take it from how far landslide density is autocorrelated.",
        ),
        p.switch(
            "COMPARE",
            "Compare all methods",
            "Validates every method on the same folds, for the report. Takes much longer.",
            False,
        ),
        p.integer(
            "CLUSTER_NUMBER",
            "Number of clusters",
            "0 lets merging stop by its own rule.",
            0,
            range(1001),
        ),
        p.number(
            "EXISTENCE",
            "Existence probability of the rainfall",
            "The paper's weight of the rainfall interval: 1 trusts it fully and 0 ignores it.",
            default=1,
            most=1,
        ),
        p.seed(),
    )
