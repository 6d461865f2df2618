"""Ties the answers that people have graded to those that are being scored."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import Answer, Question, classes_of
from sasgrade_core.answers.identity import wording
from sasgrade_core.answers.same_question import Questions
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.grading.course import MAX_GRADED


def with_same_questions(graded: Sequence[Answer], answers: Sequence[Answer]) -> list[Answer]:
    """Those with a grade or with marks, each in the class of its question."""
    usable = [answer for answer in graded if answer.is_graded]
    if graded and not usable:
        raise InputError("No graded answer has a grade. Add a grade column, or name it with --column grade=HEADER.")
    if len(usable) < len(graded):
        warn(f"Left out {len(graded) - len(usable):,} graded answers that have no grade.")
    asked = Questions(classes_of(answers))
    same = {question: asked.same_as(question) for question in classes_of(usable)}
    joined = [replace(answer, question=same[answer.question]) for answer in usable]
    if bare := [given.question for given in joined if given.grade is None and not given.question.rubric]:
        raise InputError(f"These questions have marks for key points, but no rubric: {_named(bare)}. Give it.")
    return joined


def report_unused(graded: Sequence[Answer], answers: Sequence[Answer]) -> None:
    """Says which grades count for less than a user may expect."""
    scales = {answer.question: answer.max_grade for answer in answers}
    if others := [answer.question for answer in graded if answer.question not in scales]:
        warn(
            f"{len(others):,} graded answers are to questions that are not being scored, and count for the course as a "
            f"whole: {_named(others)}"
        )
    if rescaled := [
        given.question for given in graded if scales.get(given.question, given.max_grade) != given.max_grade
    ]:
        warn(f"The two tables differ in max_grade, so grades count as shares of their own: {_named(rescaled)}")
    if large := [question for question, rows in classes_of(graded).items() if len(rows) > MAX_GRADED]:
        warn(f"At most {MAX_GRADED:,} different graded answers of a question are learnt from: {_named(large)}")


def _named(questions: Sequence[Question]) -> str:
    return some_of((question.label for question in questions), "; ")


def final_grades(answers: Sequence[Answer], graded: Sequence[Answer]) -> dict[int, Answer]:
    """By row, the graded answer that is that same row: its question, its text, and its id and student if both say.

    The same student's same words count under another id too, because a new download may number the rows anew.
    """
    alike = defaultdict(list)
    for given in graded:
        for key in {(given.id, given.student), (given.id, None), (None, given.student), (None, None)}:
            alike[given.question, wording(given), *key].append(given)

    rows_of_match = defaultdict(list)
    has_ids, has_students = any(given.id for given in graded), any(given.student for given in graded)
    for row, answer in enumerate(answers):
        answer_id = answer.id if has_ids and answer.id else None
        student = answer.student if has_students and answer.student else None
        if student and (answer.question, wording(answer), answer_id, student) not in alike:
            answer_id = None
        rows_of_match[answer.question, wording(answer), answer_id, student].append(row)

    final: dict[int, Answer] = {}
    for match, rows in rows_of_match.items():
        candidates = alike.get(match, [])
        if len({(given.share, *sorted(given.marks.items())) for given in candidates}) == 1:
            final |= dict.fromkeys(rows, candidates[0])
        elif len(candidates) == len(rows):  # Equal rows with different grades can be told apart only by their order.
            final |= zip(rows, candidates, strict=True)
    return final
