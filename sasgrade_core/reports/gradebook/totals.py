"""Each student's total. An answer that is missing counts as 0 only on request."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.reports.scored_rows import ScoredRow, Student, rounded, total_of, written

_LABEL_CHARACTERS = 30


class Missing(StrEnum):
    stop = "stop"
    zero = "zero"
    skip = "skip"


@dataclass(frozen=True)
class Total:
    student: Student
    points: Decimal
    of_draw: Decimal | None = None
    """What this student's own questions are worth, if they were drawn and are all there."""


@dataclass(frozen=True)
class Totals:
    of_students: list[Total]
    max_points: Decimal | None
    """None if a question has no ``max_grade``."""

    def out_of(self, most: Decimal) -> Totals:
        """As the same shares of another maximum."""
        if self.max_points is None:
            raise InputError("--out-of needs a max_grade for every question. Add that column.")
        shares = [(total.student, total.points / (total.of_draw or self.max_points)) for total in self.of_students]
        return Totals([Total(student, rounded(share * most)) for student, share in shares], most)


def add_up(students: Sequence[Student], missing: Missing, step: Decimal, *, are_drawn: bool) -> Totals:
    """If questions ``are_drawn``, a student owes as many answers as any other has, and else one to each question."""
    _check_one_attempt(students)
    questions = {answer.question_key: answer for student in students for answer in student.answers}
    if len(assignments := {answer.assignment for answer in questions.values()}) > 1:
        warn(f"Each total adds up {len(assignments):,} assignments: {some_of(sorted(assignments))}")
    most = max(len(student.answers) for student in students)
    gaps = {}
    for student in students:
        lacks = _too_few(student, most) if are_drawn else _unanswered(student, questions)
        lacks += [f"no points in row {answer.row}" for answer in student.answers if answer.points is None]
        if lacks:
            gaps[student.id] = f"{student.id} ({some_of(lacks)})"
    if gaps:
        _report_gaps(list(gaps.values()), missing, are_drawn)
    counted = [student for student in students if missing is not Missing.skip or student.id not in gaps]
    if not counted:
        raise InputError("No student is left. If the questions were drawn at random, give --drawn.")
    if are_drawn:
        max_points = _max_of_draws([student for student in students if len(student.answers) == most])
    else:
        max_points = Student("", "", list(questions.values())).max_points
    of_draws = [student.max_points if are_drawn and len(student.answers) == most else None for student in counted]
    totals = [
        Total(student, total_of(student, step, of_draw or max_points), of_draw)
        for student, of_draw in zip(counted, of_draws, strict=True)
    ]
    return Totals(totals, max_points)


def _check_one_attempt(students: Sequence[Student]) -> None:
    repeating = [student for student in students if student.has_several_attempts]
    if listed := [f"{student.id} (rows {some_of(answer.row for answer in student.answers)})" for student in repeating]:
        raise InputError(
            f"These students have several attempts, or two rows for one question: {some_of(listed, '; ')}. "
            "Keep the rows of one attempt, or import with --attempt last, first or best."
        )


def _unanswered(student: Student, questions: dict[str, ScoredRow]) -> list[str]:
    answered = {answer.question_key for answer in student.answers}
    return [f"no row for question {_label(example)}" for key, example in questions.items() if key not in answered]


def _too_few(student: Student, most: int) -> list[str]:
    return [f"{len(student.answers):,} of {most:,} answers"] if len(student.answers) < most else []


def _label(answer: ScoredRow) -> str:
    return answer.question_id or f"'{(answer.question or ' '.join(answer.references))[:_LABEL_CHARACTERS]}'"


def _report_gaps(gaps: list[str], missing: Missing, are_drawn: bool) -> None:
    """Where the work goes on, every student is named, since nothing else would show who they are."""
    if missing is Missing.stop:
        raise InputError(
            f"{len(gaps):,} students lack an answer or its points: {some_of(gaps, '; ')}. Give --missing zero to count "
            "those as 0, or --missing skip to leave these students out."
            + ("" if are_drawn else " If the questions were drawn at random, give --drawn.")
        )
    consequence = "What these students lack counts as 0" if missing is Missing.zero else "These students are left out"
    warn(f"{consequence}: {'; '.join(gaps)}")


def _max_of_draws(students: Sequence[Student]) -> Decimal | None:
    if any(student.max_points is None for student in students):
        return None
    worths = sorted({student.max_points for student in students if student.max_points})
    if len(worths) > 1:
        warn(f"The draws are worth {some_of(map(written, worths))} points. Only --out-of puts them on one scale.")
    return worths[-1]
