"""The record for an appeal: how some grades came about, with the tables that repeat them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError, some_of
from sasgrade_core.grading.given_grades import final_grades, with_same_questions
from sasgrade_core.grading.result import Result
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_core.reports.labels import question_heading, who_wrote
from sasgrade_core.reports.page import render
from sasgrade_core.review.given import Given
from sasgrade_core.review.grade_rows import answer_cells, given_in, row_of

_SAME_POINTS = 0.006
"""A spreadsheet may have kept only two decimals."""


@dataclass(frozen=True)
class AppealCase:
    """One answer under appeal."""

    answer: Answer
    handed_out: float | None
    repeated: Result
    by_person: Given | None
    classmates: int
    drawn_on: list[Answer]
    """The other graded answers to its question."""

    @property
    def repeats(self) -> bool:
        return self.handed_out is not None and abs(self.handed_out - (self.repeated.points or 0)) < _SAME_POINTS


class Appeal:
    def __init__(self, scored: Sequence[Answer], appealed: Sequence[Answer], graded: Sequence[Answer]) -> None:
        """A question counts if it is under appeal, or has grades that set the course's level."""
        self.graded = with_same_questions(graded, scored)
        questions = {answer.question for answer in (*appealed, *self.graded)}
        self.answers = [answer for answer in scored if answer.question in questions]
        chosen = set(map(id, appealed))
        self._rows = [row for row, answer in enumerate(self.answers) if id(answer) in chosen]
        self._pseudonyms = {name: name for answer in appealed for name in ("", answer.id, answer.student)}

    def answer_rows(self) -> list[OutputRow]:
        return [answer_cells(self._unnamed(answer)) for answer in self.answers]

    def graded_rows(self, columns: Columns) -> list[OutputRow]:
        """Without what was written to other students, or noted about them."""
        own = {id(final) for row, final in final_grades(self.answers, self.graded).items() if row in self._rows}
        rows = []
        for answer in self.graded:
            given = replace(given_in(answer, columns), other_columns={})
            rows.append(
                row_of(self._unnamed(answer), given if id(answer) in own else replace(given, comment="", earlier=()))
            )
        return rows

    def cases(self, results: Sequence[Result], columns: Columns) -> list[AppealCase]:
        final, cases = final_grades(self.answers, self.graded), []
        for row in self._rows:
            answer, own = self.answers[row], final.get(row)
            cases.append(
                AppealCase(
                    answer,
                    handed_out=parse_number(answer.columns.get("points", "")),
                    repeated=results[row],
                    by_person=given_in(own, columns) if own else None,
                    classmates=sum(other.question == answer.question for other in self.answers) - 1,
                    drawn_on=[other for other in self.graded if other.question == answer.question and other is not own],
                )
            )
        return cases

    def _unnamed(self, answer: Answer) -> Answer:
        def pseudonym(name: str) -> str:
            return self._pseudonyms.setdefault(name, f"other~{len(self._pseudonyms)}")

        attachments = "files" if answer.attachments else ""  # Their names may be the student's.
        return replace(answer, id=pseudonym(answer.id), student=pseudonym(answer.student), attachments=attachments)


def under_appeal(scored: Sequence[Answer], student: str | None, question: str | None, id_: str | None) -> list[Answer]:
    if not (student or id_):
        raise InputError("Say whose grade is under appeal, with --student or --id.")
    chosen = _having(scored, "student", student)
    return _having(_having(chosen, "id", id_), "question.id", question)


def _having(answers: Sequence[Answer], field: str, wanted: str | None) -> list[Answer]:
    """Letter case counts only where it tells two values apart."""
    if wanted is None:
        return list(answers)
    value_of = attrgetter(field)
    present = list(dict.fromkeys(filter(None, map(value_of, answers))))
    spellings = [wanted] if wanted in present else [name for name in present if name.casefold() == wanted.casefold()]
    if len(spellings) != 1:
        column = field.replace(".", "_")
        raise InputError(f"No such answer has the {column} '{wanted}'. There are: {some_of(present) or 'none'}")
    return [answer for answer in answers if value_of(answer) == spellings[0]]


def record_page(cases: Sequence[AppealCase], graded_count: int, command: str) -> str:
    return render(
        "appeal.html",
        cases=cases,
        graded_count=graded_count,
        command=command,
        flag_meanings=FLAG_MEANINGS,
        question_heading=question_heading,
        who_wrote=who_wrote,
    )
