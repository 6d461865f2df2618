"""Grades whole classes, a few at a time, so that only their results stay in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.errors import InputError
from sasgrade_core.grading import gaps, review
from sasgrade_core.grading.examiner import Examiner
from sasgrade_core.grading.features import ANSWERS_AT_ONCE
from sasgrade_core.grading.given_grades import final_grades, report_unused, with_same_questions
from sasgrade_core.grading.grade import ALONE, PERSON, Grade
from sasgrade_core.grading.marking import AUTO, marking_by_scale
from sasgrade_core.grading.parts import grader
from sasgrade_core.grading.rubrics.classes import check_rubrics, grade_by_key_points
from sasgrade_core.grading.rubrics.given_marks import report_unused_marks
from sasgrade_core.grading.rubrics.levels import grade_by_levels
from sasgrade_core.grading.rules import GradingRules
from sasgrade_core.records import digest


@dataclass(frozen=True, kw_only=True)
class GradingOptions:
    """:meth:`Scorer.score_class` describes them."""

    alone: bool = False
    marking: str = AUTO
    same_course: bool = False
    review_share: float | None = None

    def __post_init__(self) -> None:
        review.check_share(self.review_share)

    def marking_of(self, answer: Answer) -> str:
        return marking_by_scale(answer) if self.marking == AUTO else self.marking


Way = Callable[[Examiner, Sequence[Answer], Sequence[Answer], GradingOptions], list[tuple[Grade, str]]]
"""Grades some answers, with the help of some graded ones."""


def grade_classes(
    examiner: Examiner, answers: Sequence[Answer], graded: Sequence[Answer], options: GradingOptions
) -> list[tuple[Grade, str]]:
    """Each answer's grade, with the hash of what else it depends on."""
    check_rubrics(answers)
    stored = examiner.toolkit.get(grader.PART).rubrics
    answers, graded = stored.given_to(answers), stored.given_to(graded)
    graded = _usable(graded, answers, examiner.toolkit.rules.grading)
    results: dict[int, tuple[Grade, str]] = {}
    for way in dict.fromkeys(map(_way_of, answers)):
        rows = [row for row, answer in enumerate(answers) if _way_of(answer) is way]
        of_way = way(examiner, [answers[row] for row in rows], [one for one in graded if _way_of(one) is way], options)
        results |= zip(rows, of_way, strict=True)

    grades = [
        review.with_unread_attachment(results[row][0]) if answer.attachments else results[row][0]
        for row, answer in enumerate(answers)
    ]
    if options.review_share is not None:
        grades = review.with_share(grades, options.review_share)
    return [(grade, results[row][1]) for row, grade in enumerate(grades)]


def _way_of(answer: Answer) -> Way:
    rubric = answer.question.rubric
    if rubric is None:
        return _by_reference
    return _by_key_points if rubric.key_points else _by_levels


def _by_key_points(
    examiner: Examiner, answers: Sequence[Answer], graded: Sequence[Answer], _: GradingOptions
) -> list[tuple[Grade, str]]:
    stored = examiner.toolkit.get(grader.PART).rubrics.learnt(classes_of([*answers, *graded]))
    return grade_by_key_points(examiner.matchers, answers, graded, final_grades(answers, graded), stored)


def _by_levels(
    examiner: Examiner, answers: Sequence[Answer], graded: Sequence[Answer], options: GradingOptions
) -> list[tuple[Grade, str]]:
    plain = partial(_graded, examiner, options=options)
    return grade_by_levels(examiner.toolkit, answers, graded, final_grades(answers, graded), plain)


def _by_reference(
    examiner: Examiner, answers: Sequence[Answer], graded: Sequence[Answer], options: GradingOptions
) -> list[tuple[Grade, str]]:
    rules, final = examiner.toolkit.rules.grading, final_grades(answers, graded)
    # A row that is in both tables is one member of its class. Revision 1 counts it twice, and keeps its scores.
    open_rows = [row for row in range(len(answers)) if row not in final or not rules.course]
    by_model = _graded_by_gap if rules.meaning else _graded
    of_open_rows = by_model(examiner, [answers[row] for row in open_rows], graded, options)
    results = dict(zip(open_rows, of_open_rows, strict=True))
    for row, by_person in final.items():
        share, marking = by_person.share or 0, options.marking_of(answers[row])
        results[row] = Grade(share, share, share, 0, share > rules.accept_above, False, PERSON, (), True, marking), ""
    return [results[row] for row in range(len(answers))]


def _usable(graded: Sequence[Answer], answers: Sequence[Answer], rules: GradingRules) -> list[Answer]:
    if not graded:
        return []
    joined, asked = with_same_questions(graded, answers), classes_of(answers)
    usable = [answer for answer in joined if rules.course or answer.question in asked]
    if not usable:
        raise InputError(
            "No graded answer has the reference of a question being scored, and this model learns from no others. "
            "Check both tables, or build the model again."
        )
    report_unused(joined, answers, rules)
    report_unused_marks(joined)
    return usable


def _graded_by_gap(
    examiner: Examiner, answers: Sequence[Answer], graded: Sequence[Answer], options: GradingOptions
) -> list[tuple[Grade, str]]:
    """A grade for a whole cloze answer says nothing of its gaps, so it is not learnt from."""
    cloze = {row: of_answer for row, answer in enumerate(answers) if (of_answer := gaps.by_gap(answer))}
    whole = [answer for row, answer in enumerate(answers) if row not in cloze]
    of_whole = iter(_graded(examiner, whole, [one for one in graded if not gaps.by_gap(one)], options))
    of_gaps = iter(_graded(examiner, list(chain.from_iterable(cloze.values())), [], GradingOptions(alone=True)))
    results, accept_above = [], examiner.toolkit.rules.grading.accept_above
    for row, answer in enumerate(answers):
        if row in cloze:
            grades = [next(of_gaps)[0] for _ in cloze[row]]
            results.append((gaps.of_all_gaps(grades, options.marking_of(answer), accept_above), ""))
        else:
            results.append(next(of_whole))
    return results


def _graded(
    examiner: Examiner, answers: Sequence[Answer], graded: Sequence[Answer], options: GradingOptions
) -> list[tuple[Grade, str]]:
    if not answers:
        return []
    everyone, trained = [*answers, *graded], examiner.toolkit.get(grader.PART)

    def key(row: int) -> tuple[str, float]:
        """Only the grades of ``graded`` count."""
        return everyone[row].text, -1 if row < len(answers) else everyone[row].share or 0

    course = digest(sorted((one.question.references, one.text, one.share) for one in graded))
    of_course = [course] if graded and examiner.toolkit.rules.grading.course else []
    drafts = []
    context: dict[int, str] = {}
    for classes in _batches(everyone):
        # In a fixed order, so that the same class gives the same grades however its rows are sorted.
        rows = np.array([row for members in classes for row in sorted(members, key=key)])
        for members in classes:
            context |= dict.fromkeys(members, digest([*sorted(map(key, members)), *of_course])[:16])
        of_graded = [everyone[row] for row in rows if row >= len(answers)]
        features = examiner.features([everyone[row] for row in rows], to_keep=of_graded)
        of_batch = trained.drafts(features, rows >= len(answers), alone=options.alone, marking=options.marking)
        drafts += [(rows[places], draft) for places, draft in of_batch]
    grades = trained.finish(drafts, same_course=options.same_course)
    return [(grades[row], "" if grades[row].mode == ALONE else context[row]) for row in range(len(answers))]


def _batches(answers: Sequence[Answer]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for rows in classes_of(answers).values():
        if batch and sum(map(len, batch)) + len(rows) > ANSWERS_AT_ONCE:
            yield batch
            batch = []
        batch.append(rows)
    if batch:
        yield batch
