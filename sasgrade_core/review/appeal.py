"""The record for an appeal: how one student's grades came about. It holds no word of anyone else's."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.answers.marks import SAME_POINTS
from sasgrade_core.answers.resaved import key_of
from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.answers.students import rows_by_student
from sasgrade_core.errors import InputError, some_of
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import PERSON, Grade
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_core.reports.labels import question_heading, who_wrote
from sasgrade_core.reports.page import render
from sasgrade_core.reports.scored_rows import is_edited, question_key
from sasgrade_core.review.given import Given


@dataclass(frozen=True)
class AppealCase:
    """One answer under appeal."""

    answer: Answer
    scored: Row
    repeated: Grade
    by_person: Given | None
    classmates: int
    drawn_on: int
    """How many other answers to its question have a grade."""

    @property
    def handed_out(self) -> float | None:
        return parse_number(self.scored["points"])

    @property
    def is_edited(self) -> bool:
        return is_edited(self.scored)

    @property
    def repeats(self) -> bool:
        points = parse_number(self.scored["points_as_scored"] or self.scored["points"])
        return points is not None and abs(points - self.repeated.points) < SAME_POINTS

    @property
    def shows_verdicts(self) -> bool:
        """Beside a total that a person has typed, they would only be the model's guesses."""
        return self.repeated.mode != PERSON or (self.by_person is not None and self.by_person.is_sum_of_marks)


def under_appeal(scored: Sequence[Row], student: str | None, question: str | None, id_: str | None) -> list[Row]:
    if not (student or id_):
        raise InputError("Say whose grade is under appeal, with --student or --id.")
    students = rows_by_student((row, question_key(row)) for row in scored)
    owner = {row.number: name for name, rows in students.items() for row in rows}
    chosen = _having(scored, "student", student, lambda row: owner[row.number])
    chosen = _having(chosen, "id", id_, lambda row: row["id"])
    return _having(chosen, "question_id", question, lambda row: row["question_id"])


def _having(rows: Sequence[Row], column: str, wanted: str | None, value_of: Callable[[Row], str]) -> list[Row]:
    """Letter case and leading zeros count only where they tell two values apart."""
    if wanted is None:
        return list(rows)
    present = list(dict.fromkeys(filter(None, map(value_of, rows))))
    spellings = [wanted] if wanted in present else [name for name in present if key_of(name) == key_of(wanted)]
    if len(spellings) != 1:
        raise InputError(f"No such answer has the {column} '{wanted}'. There are: {some_of(present) or 'none'}")
    return [row for row in rows if value_of(row) == spellings[0]]


def cases_of(
    grader: Grader, answers: Sequence[Answer], given: GivenGrades, appealed: Mapping[int, Row], options: GradingOptions
) -> list[AppealCase]:
    """``appealed`` goes by row of the answers. Their questions are graded again, and all that have grades."""
    graded = Counter(answers[row].question for row in given.final) + Counter(lent.question for lent in given.lent)
    questions = {*graded, *(answers[row].question for row in appealed)}
    rows = [row for row, answer in enumerate(answers) if answer.question in questions]
    grades = dict(zip(rows, grader.grade_with([answers[row] for row in rows], given.among(rows), options), strict=True))
    by_person, sizes = Given.by_row(given), Counter(answer.question for answer in answers)
    return [
        AppealCase(
            answers[row],
            scored,
            repeated=grades[row],
            by_person=by_person.get(row),
            classmates=sizes[answers[row].question] - 1,
            drawn_on=graded[answers[row].question] - (row in given.final),
        )
        for row, scored in appealed.items()
    ]


def record_page(cases: Sequence[AppealCase], graded_count: int) -> str:
    return render(
        "appeal.html",
        cases=cases,
        graded_count=graded_count,
        flag_meanings=FLAG_MEANINGS,
        question_heading=question_heading,
        who_wrote=who_wrote,
    )
