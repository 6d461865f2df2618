"""Reads back what ``score --out`` wrote, perhaps after a teacher has edited it in a spreadsheet."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import floor

from sasgrade_core.answers.answer import CORRECT_ABOVE
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.given_grades import RUBRIC_CHANGED
from sasgrade_core.answers.marks import SAME_POINTS
from sasgrade_core.answers.platform import is_ungraded
from sasgrade_core.answers.rows import Row, read_rows
from sasgrade_core.answers.sheets import LIST_SEPARATOR, check_suffix, is_summary, parse_number, report_passed_over
from sasgrade_core.answers.students import name_in, rows_by_student, student_in
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.grading.options import RIGHT_OR_WRONG
from sasgrade_core.grading.result import PERSON
from sasgrade_core.grading.second_opinion import ADDRESSED, JUDGES_DISAGREE, NO_VERDICT
from sasgrade_core.grading.verdicts import OVERRULED
from sasgrade_core.storage import Location

CENT = Decimal("0.01")
_LAST_DIGIT = Decimal("0.0001")
"""Of the points that scoring writes, so full marks can lie this far above their scale."""
_IMPORTED_ID = re.compile(r"row(\d+)-q")
"""The row of the export is the attempt."""


@dataclass(frozen=True, kw_only=True)
class ScoredRow:
    row: int
    attempt: str
    """Empty unless the table was imported."""
    assignment: str
    question_key: str
    """What tells its question from the others."""
    question_id: str
    question: str
    references: tuple[str, ...]
    text: str
    attachments: str
    points: Decimal | None
    max_grade: Decimal | None
    by_person: bool
    awaits_review: bool
    is_a_chance: bool
    """It is marked right or wrong, and sasgrade 0.2 gave it the chance that it is right as its points."""
    feedback: str
    comment: str
    statement: str
    judge_reason: str
    """Empty where a person has the last word, or the judge's did not count."""


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    answers: list[ScoredRow]

    @property
    def has_several_attempts(self) -> bool:
        """Two attempts at drawn questions need not share a question."""
        questions = Counter(answer.question_key for answer in self.answers)
        attempts = {(answer.assignment, answer.attempt) for answer in self.answers if answer.attempt}
        return max(questions.values()) > 1 or len(attempts) > len({assignment for assignment, _ in attempts})

    @property
    def points(self) -> Decimal:
        """Of the answers that have any."""
        return sum((answer.points for answer in self.answers if answer.points), Decimal(0))

    @property
    def max_points(self) -> Decimal | None:
        scales = [answer.max_grade for answer in self.answers if answer.max_grade]
        return sum(scales, Decimal(0)) if len(scales) == len(self.answers) else None


def rounded(points: Decimal, step: Decimal = CENT) -> Decimal:
    """To the nearest multiple of the step. Halves go up."""
    return floor(Fraction(points) / Fraction(step) + Fraction(1, 2)) * step


def total_of(student: Student, step: Decimal, max_points: Decimal | None) -> Decimal:
    """For the upload and the student's page alike. Rounding never lifts it above full marks."""
    points = rounded(student.points, step)
    return points if max_points is None else min(points, max_points)


def written(points: Decimal) -> str:
    """With no exponent, and no zeros after the last decimal."""
    return f"{points.normalize():f}"


def read_students(file: Location, columns: Columns, *, by_verdict: bool = False) -> list[Student]:
    """In the order of their first rows. ``by_verdict`` turns each chance into no points or full marks."""
    rows = read_scored(file, columns)
    if not rows[0].headers.keys() & {"student", "login"}:
        raise InputError(f"{file} has no column student. Name one with --column student=HEADER.")
    if nameless := [row.number for row in rows if not student_in(row)]:
        raise InputError(f"{file}: these rows have no student. Fill one in, or remove them: {some_of(nameless)}")
    if "needs_review" not in rows[0].headers:
        warn(f"{file} has no column needs_review, so it does not show which answers wait for review.")
    if overruled := [row.number for row in rows if _has_another_grade(row)]:
        warn(
            f"{len(overruled):,} rows have a grade that differs from their points, and the points count. To keep the "
            f"grades, score with --graded. Rows: {some_of(overruled)}"
        )
    if edited := [row.number for row in rows if is_edited(row)]:
        warn(
            f"The points of {len(edited):,} rows were changed in the table, and count as a person's. Students do not "
            f"see the feedback there, which explains the old points, but do see a comment. Rows: {some_of(edited)}"
        )
    scales = {question_key(row): scale for row in rows if (scale := _decimal(row, "max_grade"))}
    students = []
    for student, its_rows in rows_by_student((row, question_key(row)) for row in rows).items():
        answers, name = [_answer(row, scales) for row in its_rows], next(filter(None, map(name_in, its_rows)), "")
        students.append(Student(student, name, list(map(_as_verdict, answers)) if by_verdict else answers))
    return students


def _as_verdict(answer: ScoredRow) -> ScoredRow:
    if not answer.is_a_chance or answer.points is None or answer.max_grade is None:
        return answer
    is_right = answer.points / answer.max_grade > Decimal(CORRECT_ABOVE)
    return replace(answer, points=answer.max_grade if is_right else Decimal(0), is_a_chance=False)


def read_scored(file: Location, columns: Columns) -> list[Row]:
    """With the columns of an answers table, and those that scoring adds."""
    check_suffix(file)
    added = Columns(table="scored")
    rows = read_rows(file, (), columns, is_header=lambda cells: "points" in added.among(cells) and any(cells[1:]))
    totals = []
    while rows and is_summary(rows[-1].cells.values()) and not (student_in(rows[-1]) and rows[-1]["answer"]):
        totals.append(rows.pop().number)
    report_passed_over(file, totals[::-1], "hold a total or an average")
    if not rows:
        raise InputError(f"{file} has no rows under a column points. Give a file that sasgrade score --out wrote.")
    columns.check_all_seen()
    headers = added.among(list(rows[0].cells)) | rows[0].headers
    if "answer" not in headers:
        raise InputError(f"{file} has no column answer. Name one with --column answer=HEADER.")
    if not headers.keys() & {"question_id", "question", "reference"}:
        raise InputError(f"{file} does not tell its questions apart. Name a column with --column question_id=HEADER.")
    return [replace(row, headers=headers) for row in rows]


def question_key(row: Row) -> str:
    return "\n".join((row["assignment"], row["question_id"] or f"{row['question']}\n{row['reference']}"))


def is_edited(row: Row) -> bool:
    """Whether someone has changed its points since they were scored. Before 0.3 they were the score on its scale."""
    points, scored = parse_number(row["points"]), parse_number(row["points_as_scored"])
    score, scale, slack = parse_number(row["score"]), parse_number(row["max_grade"]), SAME_POINTS
    if scored is None and score is not None and scale and row["sasgrade_version"].startswith(("0.1.", "0.2.")):
        scored, slack = score * scale, SAME_POINTS * (1 + scale)
    return points is not None and scored is not None and abs(points - scored) > slack


def _is_by_person(row: Row) -> bool:
    return row["mode"].casefold() == PERSON or is_edited(row)


def _awaits_review(row: Row) -> bool:
    is_stale = RUBRIC_CHANGED in row["flags"] and not is_edited(row)
    return _needs_review(row) and (is_stale or not _is_by_person(row))


def _feedback(row: Row) -> str:
    """None where it explains other points than the student gets, as it may in a table of sasgrade 0.2."""
    is_overruled = OVERRULED in row["arithmetic"] and not row["points_as_scored"]
    return "" if is_edited(row) or is_overruled else row["feedback"]


def _rests_on_the_judge(row: Row) -> bool:
    is_in_doubt = any(flag in row["flags"] for flag in (NO_VERDICT, ADDRESSED, JUDGES_DISAGREE))
    return not is_in_doubt and not _is_by_person(row)


def _needs_review(row: Row) -> bool:
    try:
        return bool(row.number_in("needs_review"))
    except InputError:
        raise row.error("needs_review", "It is not true or false. Correct it.") from None


def _has_another_grade(row: Row) -> bool:
    grade, points = parse_number(row["grade"]), parse_number(row["points"])
    return grade is not None and points is not None and abs(grade - points) > CENT and not _is_by_person(row)


def _decimal(row: Row, column: str) -> Decimal | None:
    """As it was written: the shortest text that gives a float is the one that it was read from."""
    number = None if is_ungraded(row[column]) else row.number_in(column)
    return None if number is None else Decimal(repr(number))


def _answer(row: Row, scales: dict[str, Decimal]) -> ScoredRow:
    points, scale = _decimal(row, "points"), _decimal(row, "max_grade") or scales.get(question_key(row))
    if points is not None and points < 0:
        raise row.error("points", f"{row['points']} is below 0. Correct it.")
    if points is not None and scale is not None and points > scale + _LAST_DIGIT:
        raise row.error("points", f"{row['points']} is above the max_grade of {written(scale)}. Correct one of them.")
    imported = _IMPORTED_ID.match(row["id"])
    return ScoredRow(
        row=row.number,
        attempt=imported[1] if imported else "",
        assignment=row["assignment"],
        question_key=question_key(row),
        question_id=row["question_id"],
        question=row["question"],
        references=tuple(filter(None, row["reference"].split(LIST_SEPARATOR))),
        text=row["answer"],
        attachments=row["attachments"],
        points=points,
        max_grade=scale,
        by_person=_is_by_person(row),
        awaits_review=_awaits_review(row),
        is_a_chance=row["marking"] == RIGHT_OR_WRONG and not _is_by_person(row) and points not in (None, 0, scale),
        feedback=_feedback(row),
        comment=row["comment"],
        statement=row["review_statement"],
        judge_reason=row["judge_reason"] if _rests_on_the_judge(row) else "",
    )
