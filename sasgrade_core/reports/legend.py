"""What the marks, flags and terms of a page of scores mean. A page explains only those that it has."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sasgrade_core.answers.rubric import CONTRADICTED, MET, MISSING, PARTLY_MET
from sasgrade_core.grading.result import PERSON, Result
from sasgrade_core.reports import marks
from sasgrade_core.reports.flags import FLAG_MEANINGS


@dataclass(frozen=True)
class Mark:
    name: str
    meaning: str


@dataclass(frozen=True)
class Legend:
    marks: dict[str, Mark]
    """By kind."""
    sections: dict[str, dict[str, str]]
    """By heading, the meaning of each term."""


_MARKS = {
    marks.COVERED: Mark("matches", "Words that the model pairs with the other text, or with a point of the rubric."),
    marks.MISSED: Mark("missed", "Words of the reference for which it found no match in the answer."),
    marks.UNSUPPORTED: Mark(
        "not in the reference",
        "Words of the answer that are not in the reference, the question or the reading text. They may well be right.",
    ),
    marks.CONFLICT: Mark("conflicts", "Words that seem to go against the reference or the rubric."),
}
_ABOUT = {"About": "The articles, of those that the model has read, whose words are most like the answer's."}
_OF_SENTENCES = {
    "supported": "The answer seems to say what the reference, or that sentence of it, says.",
    "partly supported": "It seems to say a part of it.",
    "missing": "The model did not find it in the answer.",
    "perhaps contradicted": "The answer may go against it, but right answers can look like that too.",
    "contradicted": "The answer seems to say the opposite, or to give another value or term.",
}
_OF_KEY_POINTS = {
    MET: "The answer seems to make this key point. The words that show it are quoted.",
    PARTLY_MET: "It seems to make a part of the point, and earns a part of its worth.",
    MISSING: "The model did not find the point in the answer.",
    CONTRADICTED: "The answer seems to say the opposite of the point.",
}


def legend(results: Sequence[Result], kinds_of_mark: Collection[str]) -> Legend:
    explanations = [result.explanation for result in results if result.explanation and not result.rubric]
    flags = {flag for result in results for flag in result.flags}
    flags |= {difference.kind for why in explanations for difference in why.differences}
    verdicts = {claim.verdict for why in explanations for claim in why.claims}
    sections = {
        "Terms": _terms(results) | (_ABOUT if any(why.concepts for why in explanations) else {}),
        "Flags": _only(FLAG_MEANINGS, flags),
        "Under the reference": _only(_OF_SENTENCES, verdicts),
        "Rubric": _of_rubrics(results),
    }
    return Legend({kind: mark for kind, mark in _MARKS.items() if kind in kinds_of_mark}, sections)


def _only(meanings: Mapping[str, str], present: Collection[str]) -> dict[str, str]:
    return {term.capitalize(): meaning for term, meaning in meanings.items() if term in present}


def _terms(results: Sequence[Result]) -> dict[str, str]:
    terms = {}
    if not all(result.rubric for result in results):
        terms["Reference"] = "The answer that earns full marks."
    if results[0].mode is None:
        terms["Score"] = "How like the reference the answer is, from 0 to 1. A wrong answer can be much like it."
    else:
        terms |= _of_grades(results)
    return terms


def _of_grades(results: Sequence[Result]) -> dict[str, str]:
    terms = {
        "Points": "The grade that the model proposes, of the most that the question gives.",
        "Accepted, rejected": "An answer is accepted if it gets more than half of the points.",
        "Needs review": "A person should read it, because the model is unsure. Other answers can be misjudged too.",
        "Flagged": "A check has noticed something in the answer. The flag says what.",
    }
    if any(result.low != result.high for result in results):
        terms["Range"] = "Where a person's grade is likely to lie. The wider it is, the less sure the model is."
    if any(result.calibrated is False for result in results):
        terms["Not calibrated"] = "The model has seen too few grades of this course to know how strictly it marks."
    if any(result.mode == PERSON for result in results):
        terms["Graded by a person"] = "A person has graded this very answer, and that grade stands."
    return terms


def _of_rubrics(results: Sequence[Result]) -> dict[str, str]:
    rubrics = [result.rubric for result in results if result.rubric]
    if not rubrics:
        return {}
    key_points = [point for rubric in rubrics for point in rubric.key_points]
    terms = {"Key point": "Something that the rubric asks for, or one of its criteria."}
    if key_points:  # The table above a question's answers has a column for each verdict.
        terms |= {verdict.capitalize(): meaning for verdict, meaning in _OF_KEY_POINTS.items()}
    if any(point.worth < 0 for point in key_points):
        terms["Misconception"] = "A mistake for which the rubric takes points away."
    if any(rubric.levels for rubric in rubrics):
        terms["Level"] = "The rubric's level that the answer reaches, with its description."
    return terms | {
        "% sure": "The model's own estimate of the chance that a person would say the same.",
        "Went wrong": "The share of answers that fall short of the point or the top level, or hold the misconception.",
        "Sum": "How the grade follows from the rubric.",
        "Feedback": "A draft for the learner, in the rubric's own words. Read it before you pass it on.",
    }
