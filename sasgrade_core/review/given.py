"""A grade that a person gave, and its cells in the file of grades."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter, ValidationError

from sasgrade_core.answers.answer import Answer, places_of
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.answers.marks import FROM_MARKS, is_overruled, wordings_of
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.rows import FORMAT_COLUMN, GRADES_FORMAT
from sasgrade_core.answers.sheet_words import sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError
from sasgrade_core.records import Record


class EarlierGrade(Record):
    """One that a person has since changed."""

    grade: float | None
    marks: dict[str, str | float]
    comment: str
    graded_at: str


_EARLIER = TypeAdapter(tuple[EarlierGrade, ...])


@dataclass(frozen=True, kw_only=True)
class Given:
    grade: float | None
    marks: Mapping[str, str | float] = field(default_factory=dict)
    is_sum_of_marks: bool = False
    comment: str = ""
    doubt: str = ""
    """The flag that says why the answer waits for a person all the same."""
    graded_at: str = ""
    """In ISO 8601. Empty for a grade that was not given on the review page, as is all that follows."""
    group_size: int | None = None
    model: str = ""
    model_points: float | None = None
    """What the model would have given, when a person first graded the answer."""
    model_needs_review: bool | None = None
    check_order: int | None = None
    """Counts from 1, among the grades that were first given since a random check began."""
    earlier: tuple[EarlierGrade, ...] = ()

    @classmethod
    def by_row(cls, grades: GivenGrades) -> dict[int, Given]:
        """From a table of grades, whoever made it."""
        comments, given = grades.comments, {}
        for row in sorted({*grades.final, *grades.doubts, *comments}):
            graded = cls._of(grades.final[row]) if row in grades.final else cls(grade=None)
            given[row] = replace(graded, comment=comments.get(row, ""), doubt=grades.doubts.get(row, ""))
        return given

    @classmethod
    def _of(cls, answer: Answer) -> Given:
        try:
            earlier = _EARLIER.validate_json(answer.cell("earlier_grades") or "[]")
        except ValidationError:
            raise InputError(f"{places_of([answer])}: the earlier_grades are damaged. Empty them.") from None
        was_sum = answer.cell("grade_from").casefold() == FROM_MARKS or not answer.cell("grade")
        needed_review = answer.cell("model_needs_review").casefold()
        return cls(
            grade=answer.grade,
            marks=answer.marks,
            is_sum_of_marks=bool(answer.marks) and was_sum and not is_overruled(answer),
            graded_at=answer.cell("graded_at"),
            group_size=_count(answer.cell("group_size")),
            model=answer.cell("model"),
            model_points=parse_number(answer.cell("model_points")),
            model_needs_review=needed_review in sheet_words("cells")["right"] if needed_review else None,
            check_order=_count(answer.cell("check_order")),
            earlier=earlier,
        )

    @property
    def is_final(self) -> bool:
        return self.grade is not None and not self.doubt

    def on(self, answer: Answer) -> Answer:
        """As the grader takes it."""
        return replace(answer, grade=self.grade, marks=self.marks)

    def as_earlier(self) -> EarlierGrade:
        return EarlierGrade(grade=self.grade, marks=dict(self.marks), comment=self.comment, graded_at=self.graded_at)

    def cells(self, answer: Answer) -> OutputRow:
        """All that a grade sets in its row, the empty ones too."""
        wordings = wordings_of(self.marks, answer.question.rubric)
        return {
            "max_grade": answer.max_grade,
            "grade": self.grade,
            "point_marks": json.dumps(self.marks, ensure_ascii=False) if self.marks else "",
            "marked_points": json.dumps(wordings, ensure_ascii=False) if wordings else "",
            "grade_from": FROM_MARKS if self.is_sum_of_marks else "",
            "sum_of_marks": self.grade if self.is_sum_of_marks else None,
            "comment": self.comment,
            "graded_at": self.graded_at,
            "group_size": self.group_size,
            "model": self.model,
            "model_points": self.model_points,
            "model_needs_review": self.model_needs_review,
            "check_order": self.check_order,
            "earlier_grades": _EARLIER.dump_json(self.earlier).decode() if self.earlier else "",
            FORMAT_COLUMN: GRADES_FORMAT,
        }


def _count(cell: str) -> int | None:
    number = parse_number(cell)
    return None if number is None else int(number)
