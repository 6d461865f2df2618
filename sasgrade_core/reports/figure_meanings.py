"""Each figure of agreement under a plain name, with what it means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sasgrade_core.records import flattened


def decimal(value: float) -> str:
    return f"{value:.2f}"


def percent(share: float) -> str:
    """A share that is nearly none or all does not pass for it."""
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def _p_value(chance: float) -> str:
    return "under 0.001" if chance < 0.001 else f"{chance:.3f}"


@dataclass(frozen=True)
class Caption:
    name: str
    text: str
    format: Callable[[float], str] = decimal


@dataclass(frozen=True)
class ExplainedFigure:
    name: str
    value: str
    interval: str
    meaning: str


AGREEMENT = {
    "pearson": Caption(
        "Correlation (Pearson's r)",
        "How closely scores rise and fall with grades: 1 is perfectly, and 0 not at all. It should reach 0.70.",
    ),
    "spearman": Caption(
        "Order (Spearman's ρ)", "Whether the scores put the answers in the order that the grades do. 1 is the best."
    ),
    "rmse": Caption(
        "Typical error (RMSE)", "How many points a score is off, with large errors counting extra. 0 is the best."
    ),
    "kappa": Caption(
        "Agreement (kappa)",
        "Quadratic kappa: how often and how nearly score and grade agree. 1 is always, and 0 as by chance. "
        "It should reach 0.70.",
    ),
    "standardised_mean_difference": Caption(
        "Leniency (SMD)",
        "Above 0 the scores are more generous than the grades, and below 0 stricter. It is in standard deviations, "
        "and should be within 0.15.",
        "{:+.2f}".format,
    ),
    "exact_agreement": Caption("Same grade", "Score and grade are equal, once rounded to whole points.", percent),
    "adjacent_agreement": Caption(
        "Within one point", "They are at most one point apart, once rounded. On a scale of 0 to 1, all are.", percent
    ),
    "pearson_per_assignment": Caption(
        "Correlation of totals", "Pearson's r between each learner's total score and total grade for an assignment."
    ),
}
VERDICTS = {
    "wrong_accepted_unflagged": Caption(
        "Wrong answers let through",
        "Of the wrong answers, those that were accepted with no request for review. Nobody would notice them.",
        percent,
    ),
    "right_rejected_unflagged": Caption(
        "Right answers failed",
        "Of the right answers, those that were rejected with no request for review. Nobody would notice them either.",
        percent,
    ),
    "accuracy": Caption("Same verdict", "The model and the person both take it for right, or both for wrong.", percent),
    "majority_baseline": Caption(
        "Without reading", "What the commoner verdict would reach if all got it. The model should beat this.", percent
    ),
    "weighted_f1": Caption(
        "Weighted F1", "Finding the right and the wrong answers without false alarms, in one figure. 1 is the best."
    ),
}
CERTAINTY = {
    "review_share": Caption("Marked for review", "The share of answers that a person is asked to read.", percent),
    "rmse_of_surest_80": Caption(
        "Error of the surest 80%",
        "The typical error, in points, without the least sure fifth. It is below that of all answers if the model "
        "knows when it is unsure.",
    ),
    "coverage": Caption(
        "Grade within the range",
        "Each score comes with a range. This is how often that held the person's grade. 90% is the usual aim.",
        percent,
    ),
    "interval_width": Caption(
        "Width of the range", "On average, as a share of the scale. A wide range is safe, but says little.", percent
    ),
    "calibrated_share": Caption(
        "Calibrated", "Scores whose range rests on grades of this course. Others may be too high or too low.", percent
    ),
}
NEW_COURSES = {
    "r": Caption("Correlation", "Pearson's r between its scores and the teachers' grades. 1 is perfect."),
    "unreviewed": Caption("Graded with no review", "It asks a person to read the others.", percent),
    "wrong_passed": Caption("Wrong, yet passed", "Of those with no review.", percent),
    "right_failed": Caption("Right, yet failed", "Of those with no review.", percent),
}
THRESHOLD = {
    "accept.threshold": Caption(
        "Best pass mark", "The score, from 0 to 1, that best parts the right answers from the wrong ones here."
    ),
    "accept.accuracy": Caption(
        "Same verdict by a pass mark", "How often such a mark, chosen on other answers, agrees with people.", percent
    ),
    "accept.majority_baseline": VERDICTS["majority_baseline"],
}
BASELINE = {
    "against.pearson": Caption("Its correlation", "Pearson's r of that measure, on the same answers."),
    "against.difference": Caption(
        "Difference in correlation", "Above 0, the scores of this page follow the grades better.", "{:+.2f}".format
    ),
    "against.p": Caption("p-value", "Under 0.05, so large a difference is unlikely to come by chance.", _p_value),
}


def explained(
    meanings: Mapping[str, Caption], figures: Mapping[str, Any], intervals: Mapping[str, Any] | None = None
) -> list[ExplainedFigure]:
    """Those of the figures that have a value. A nested one has a key such as ``accept.threshold``."""
    values, rows = flattened(figures), []
    for key, meaning in meanings.items():
        if values.get(key) is not None:
            interval = " to ".join(map(meaning.format, (intervals or {}).get(key) or ()))
            rows.append(ExplainedFigure(meaning.name, meaning.format(values[key]), interval, meaning.text))
    return rows
