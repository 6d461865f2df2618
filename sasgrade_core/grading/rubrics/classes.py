"""Grades the answers whose question has key points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sasgrade_core.answers.answer import Answer, Question, classes_of, rubric_of
from sasgrade_core.errors import some_of, warn
from sasgrade_core.grading.grade import ALONE, COURSE, GRADED, Grade
from sasgrade_core.grading.marking import PARTIAL
from sasgrade_core.grading.parts import grader
from sasgrade_core.grading.ready import weights_for
from sasgrade_core.grading.ready_weights import COVERAGES
from sasgrade_core.grading.rubrics.course import RubricCourse, learn
from sasgrade_core.grading.rubrics.key_points import KeyPointGrader
from sasgrade_core.grading.rubrics.learning import Shifts
from sasgrade_core.grading.rubrics.lesson import Habits
from sasgrade_core.grading.rubrics.matcher import Matchers
from sasgrade_core.grading.rubrics.stored import Learnt
from sasgrade_core.grading.rubrics.verdicts import Judge
from sasgrade_core.records import digest
from sasgrade_core.text.any_language import language_or_english


def grade_by_key_points(
    matchers: Matchers,
    answers: Sequence[Answer],
    graded: Sequence[Answer],
    final: Mapping[int, Answer],
    stored: Mapping[Question, Learnt],
) -> list[tuple[Grade, str]]:
    """``final`` has, by row, the graded answer that is that same row. No answer draws on its ungraded classmates."""
    course = learn(matchers, graded, stored, matchers.toolkit.get(grader.PART).part.settings["coverage"])
    given = sorted(digest([one.question.references, one.text, one.share, sorted(one.marks.items())]) for one in graded)
    context = digest(given)[:16] if graded else ""
    grades: dict[int, Grade] = {}
    for question, rows in classes_of(answers).items():
        of_question = _grader(matchers, question, course, stored.get(question, Learnt()))
        for row in rows:
            grade = of_question.grade(answers[row], matchers.match(answers[row]), final.get(row))
            grades[row] = grade if grade.calibrated else replace(grade, grades_wanted=course.grades_wanted)
    return [(grades[row], context) for row in range(len(answers))]


def learnt_from(matchers: Matchers, answers: Sequence[Answer], coverage: float) -> dict[Question, Learnt]:
    """For a model to store, about every question that has a rubric."""
    with_rubric = _with_their_scale([answer for answer in answers if answer.question.rubric])
    graded = [one for one in with_rubric if rubric_of(one.question).key_points and (one.grade is not None or one.marks)]
    course = learn(matchers, graded, {}, coverage)
    return {
        question: Learnt(
            course.shifts.get(question, Shifts(course.line)), course.habits.get(question, Habits()), course.reach
        )
        for question in classes_of(with_rubric)
    }


def _with_their_scale(answers: Sequence[Answer]) -> list[Answer]:
    """The rubric takes on the answers' ``max_grade``, since "any three of these" rests on it."""
    scaled = {}
    for question, rows in classes_of(answers).items():
        rubric = rubric_of(question)
        scaled[question] = replace(question, rubric=replace(rubric, max_grade=rubric.cap(answers[rows[0]].max_grade)))
    return [replace(answer, question=scaled[answer.question]) for answer in answers]


def check_rubrics(answers: Sequence[Answer]) -> None:
    """Warns of a rubric and a ``max_grade`` that are unlikely to be meant for each other."""
    short, loose = [], []
    for question, scale in dict.fromkeys((answer.question, answer.max_grade) for answer in answers):
        rubric = question.rubric
        if rubric and rubric.most < scale and not np.isclose(rubric.most, scale):
            short.append(f"{question.label} ({rubric.most:g} of {scale:g})")
        elif rubric and scale == 1 and rubric.most > 1:
            loose.append(question.label)
    if short:
        warn(f"These rubrics cannot give the max_grade of their answers: {some_of(short)}. Check their points.")
    if loose:
        warn(f"These questions have a max_grade of 1, so one point of their rubric earns full marks: {some_of(loose)}")


def _grader(matchers: Matchers, question: Question, course: RubricCourse, stored: Learnt) -> KeyPointGrader:
    toolkit, rules = matchers.toolkit, matchers.rules
    reach = stored.reach if course.reach is None else course.reach
    coverage = toolkit.get(grader.PART).part.settings["coverage"]
    between_courses = float(np.interp(coverage, COVERAGES, weights_for(toolkit).reach[PARTIAL]))
    habits = course.habits.get(question, Habits())
    if not habits.is_learnt:
        habits = stored.habits
    mode = COURSE if course.shifts else ALONE
    return KeyPointGrader(
        judge=Judge(rubric_of(question), matchers.weights.met_above, rules, habits),
        shifts=(stored.shifts, course.shifts.get(question, Shifts(course.line))),
        mode=GRADED if question in course.shifts else mode,
        reach=between_courses if reach is None else reach,
        is_calibrated=reach is not None,
        accept_above=toolkit.rules.grading.accept_above,
        least_expected_error=toolkit.rules.grading.least_expected_error,
        precedents=course.precedents.get(question),
        words=language_or_english(toolkit.analyzer.language).feedback,
    )
