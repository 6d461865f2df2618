"""What an evaluation comes to, in plain words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from sasgrade_core.reports.figure_meanings import percent
from sasgrade_core.reports.page import counted, points
from sasgrade_core.reports.worst_errors import Case

_FEW_ANSWERS = 100
_NOTICEABLE = 0.02
"""Of the scale."""


@dataclass(frozen=True)
class Conclusion:
    headline: str
    is_good: bool
    findings: list[str]
    cautions: list[str]


def verdict(cases: Sequence[Case], figures: Mapping[str, Any]) -> Conclusion:
    is_good = False
    if figures.get("trained_on"):
        headline = "These figures flatter the model, because it was trained on answers among these."
    elif figures["pearson"] is None:
        headline = "Agreement cannot be told, because the grades or the scores are all equal."
    elif not figures["bounds_met"]:
        headline = "The scores do not agree closely enough with people's grades to be used unchecked."
    elif len(cases) < _FEW_ANSWERS:
        headline = "The scores agree well with people's grades, but on too few answers to be sure."
    else:
        headline, is_good = "On these answers, the scores agree well with people's grades.", True
    findings = [_distance(cases), *_of_verdicts(cases, figures)]
    return Conclusion(headline, is_good, findings, list(_cautions(cases, figures)))


def _distance(cases: Sequence[Case]) -> str:
    scales = {case.answer.max_grade for case in cases}

    def amount(share: float) -> str:
        if len(scales) > 1 or scales == {1}:
            return f"{percent(share)} of the scale"
        return f"{points(share * max(scales))} of {max(scales):g} points"

    sentence = f"On average, a score is {amount(fmean(case.gap for case in cases))} away from the person's grade."
    bias = fmean(case.score - (case.answer.share or 0) for case in cases)
    if abs(bias) < _NOTICEABLE:
        return sentence
    side = "more generous" if bias > 0 else "stricter"
    return f"{sentence} Overall, the scores are {side} than people, by {amount(abs(bias))}."


def _of_verdicts(cases: Sequence[Case], figures: Mapping[str, Any]) -> Iterator[str]:
    if "grid" in figures:
        yield (
            f"The paraphrase classifier gives the person's verdict on {percent(figures['accuracy'])} of the answers. "
            f"Giving all the same verdict would reach {percent(figures['majority_baseline'])}."
        )
        return
    if cases[0].grade is None:
        yield "A bare measure says how like the reference an answer is. It gives no grade, and asks for no review."
        return
    if wrong := [case for case in cases if not case.is_right]:
        count = sum(case.is_accepted and not case.is_for_review for case in wrong)
        yield f"Of {counted(len(wrong), 'wrong answer')}, it accepted {count or 'none'} without asking for a review."
    else:
        yield "People took none of these answers for wrong, so nothing shows whether it would catch a wrong one."
    if right := [case for case in cases if case.is_right]:
        count = sum(not case.is_accepted and not case.is_for_review for case in right)
        yield f"Of {counted(len(right), 'right answer')}, it rejected {count or 'none'} without asking for a review."
    yield f"It asks a person to review {percent(fmean(case.is_for_review for case in cases))} of the answers."


def _cautions(cases: Sequence[Case], figures: Mapping[str, Any]) -> Iterator[str]:
    if seen := figures.get("trained_on"):
        yield (
            f"It was trained on {seen:,} of these {counted(len(cases), 'answer')}. "
            "Evaluate it on others, or refit it with --folds or --train."
        )
    if len(cases) < _FEW_ANSWERS:
        yield f"With only {counted(len(cases), 'answer')}, every figure here may be far off."
    calibrated = figures.get("calibrated_share", 1)
    if calibrated < 1:
        scores = f"{percent(1 - calibrated)} of the scores" if calibrated else "The scores"
        yield (
            f"{scores} are not calibrated: the model has seen too few grades of this course to know how strictly "
            "it marks."
        )
