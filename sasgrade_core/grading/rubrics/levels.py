"""Rubrics that describe levels. A description says what an answer does, and is nothing that an answer would say.

So each criterion becomes a question for the plain grader, which learns from grades as usual, and its score is taken
to the nearest level.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import scipy

from sasgrade_core.answers.answer import Answer, rubric_of
from sasgrade_core.answers.rubric import Level
from sasgrade_core.grading.grade import PERSON, Grade
from sasgrade_core.grading.marking import PARTIAL
from sasgrade_core.grading.parts import grader
from sasgrade_core.grading.review import DEVIATIONS_PER_MEAN_ERROR
from sasgrade_core.grading.rubrics import wording
from sasgrade_core.grading.rubrics.given_marks import marks_by_place
from sasgrade_core.grading.rubrics.results import LevelResult, RubricResult
from sasgrade_core.grading.spread import spread_out
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.measures.claims import claims_of
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.text.any_language import language_or_english

PlainGrader = Callable[[Sequence[Answer], Sequence[Answer]], list[tuple[Grade, str]]]


def grade_by_levels(
    toolkit: Toolkit,
    answers: Sequence[Answer],
    graded: Sequence[Answer],
    final: Mapping[int, Answer],
    plain: PlainGrader,
) -> list[tuple[Grade, str]]:
    """``final`` has, by row, the graded answer that is that same row."""
    asked = [by_criterion(answer) for answer in answers]
    known = [one for answer in graded for one in by_criterion(answer) if one.grade is not None]
    results = iter(plain([one for of_answer in asked for one in of_answer], known))
    joined = []
    for row, (answer, of_answer) in enumerate(zip(answers, asked, strict=True)):
        grades, contexts = zip(*islice(results, len(of_answer)), strict=True)
        joined.append((_joined(toolkit, answer, of_answer, grades, final.get(row)), contexts[0]))
    return joined


def as_asked(answer: Answer) -> list[Answer]:
    """As the plain grader will meet it, and so must learn from it."""
    rubric = answer.question.rubric
    return by_criterion(answer) if rubric and len(rubric.criteria) > 1 else [answer]


def by_criterion(answer: Answer) -> list[Answer]:
    """Each has the level that a person marked or, failing that, the same share of its points as the total has."""
    question, rubric = answer.question, rubric_of(answer.question)
    marks, answers = marks_by_place(answer, rubric), []
    share = None if answer.grade is None else min(answer.grade / min(rubric.most, answer.max_grade), 1)
    for place, (criterion, levels) in enumerate(rubric.criteria.items()):
        top = levels[-1]
        references = question.references if len(rubric.criteria) == 1 else (f"{criterion}: {top.description}",)
        derived = replace(question, references=references, id=f"{question.id} {criterion}".strip(), rubric=None)
        grade = None if share is None else share * top.points
        if place in marks:
            grade = float(marks[place])
        answers.append(replace(answer, question=derived, grade=grade, max_grade=top.points, marks={}))
    return answers


def _joined(
    toolkit: Toolkit, answer: Answer, asked: Sequence[Answer], grades: Sequence[Grade], by_person: Answer | None
) -> Grade:
    rubric, above = rubric_of(answer.question), toolkit.rules.grading.accept_above
    marks, typed = marks_by_place(by_person, rubric), by_person.share if by_person else None
    if by_person and typed is not None and len(asked) == 1:
        marks.setdefault(0, by_criterion(by_person)[0].grade or 0)
    levels = tuple(
        _level(toolkit, asked[place], scale, grades[place], marks.get(place))
        for place, scale in enumerate(rubric.criteria.values())
    )
    cap = rubric.cap(answer.max_grade)
    score, sums = (
        min(sum(one.level for one in levels), cap) / answer.max_grade,
        wording.arithmetic_of_levels(levels, cap),
    )
    if typed is not None and not np.isclose(typed, score):
        score, sums = typed, wording.overruled(sums, typed * answer.max_grade)
    words = language_or_english(toolkit.analyzer.language).feedback
    result = RubricResult(sums, wording.feedback_on_levels(rubric, levels, words), levels=levels)
    if typed is not None or len(marks) == len(levels):
        return Grade(score, score, score, 0, score > above, False, PERSON, (), True, PARTIAL, rubric=result)

    worths = np.array([one.max_grade for one in asked]) / answer.max_grade
    low, estimate, high = (worths @ [(grade.low, grade.score, grade.high) for grade in grades]).tolist()
    return replace(
        max(grades, key=lambda grade: grade.priority),
        score=score,
        low=min(low, score),
        high=min(max(high, score), 1),
        accept=score > above,
        # Taking a score to the nearest level must not quietly make an accepted answer of a rejected one.
        needs_review=any(grade.needs_review for grade in grades) or estimate <= above < score,
        flags=tuple(dict.fromkeys(flag for grade in grades for flag in grade.flags)),
        calibrated=all(grade.calibrated for grade in grades),
        rubric=result,
    )


def _level(toolkit: Toolkit, answer: Answer, scale: list[Level], grade: Grade, mark: str | float | None) -> LevelResult:
    estimate = grade.score * answer.max_grade if mark is None else float(mark)
    borders = np.array([-np.inf, *((low.points + high.points) / 2 for low, high in pairwise(scale)), np.inf])
    of_mode = toolkit.get(grader.PART).part.settings.get("calibration", {}).get(grade.mode, {})
    is_fitted = mark is None and grade.expected_error and not grade.flags
    chosen_by = spread_out(grade.score, of_mode) * answer.max_grade if is_fitted else estimate
    at = int(np.searchsorted(borders, chosen_by)) - 1
    confidence = 1.0
    if mark is None and grade.expected_error:
        deviation = DEVIATIONS_PER_MEAN_ERROR * grade.expected_error * answer.max_grade
        confidence = float(np.diff(scipy.special.ndtr((borders - estimate) / deviation))[at])
    claims = claims_of(Pair(answer.text, answer.question.references[0], answer.question.prompt), toolkit.analyzer)
    span = claims[0].passages[0] if at and claims and claims[0].passages else None
    return LevelResult(
        criterion=scale[at].criterion,
        level=scale[at].points,
        top_level=scale[-1].points,
        name=scale[at].name,
        reason=scale[at].description,
        confidence=round(confidence, 2),
        evidence=answer.text[slice(*span)] if span else "",
        span=span,
        by_person=mark is not None,
    )
