"""A person's grade as a row of an answers table, and back."""

import json

from pydantic import TypeAdapter, ValidationError

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats.table import GRADED_AT
from sasgrade_core.answers.marks import COMMENT, FROM_MARKS
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.rows import FORMAT_COLUMN, GRADES_FORMAT
from sasgrade_core.answers.rubric import name_key
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError
from sasgrade_core.grading.given_marks import with_sum_of_marks
from sasgrade_core.review.given import EarlierGrade, Given

_EARLIER = TypeAdapter(tuple[EarlierGrade, ...])
_ALWAYS_WRITTEN = ("answer", "grade", GRADED_AT)


def answer_cells(answer: Answer) -> OutputRow:
    """Without its grade, and without the columns that are empty."""
    question = answer.question
    cells: OutputRow = {
        "id": answer.id,
        "student": answer.student,
        "assignment": answer.assignment,
        "question_id": question.id,
        "question": question.prompt,
        "text": question.text,
        "reference": list(question.references) if question.references[1:] else question.references[0],
        "answer": answer.text,
        "attachments": answer.attachments,
        "max_grade": answer.max_grade,
    }
    return _filled(cells)


def row_of(answer: Answer, given: Given) -> OutputRow:
    cells: OutputRow = {
        **answer_cells(answer),
        "grade": given.grade,
        "point_marks": json.dumps(given.marks, ensure_ascii=False) if given.marks else "",
        "grade_from": FROM_MARKS if given.is_sum_of_marks else "",
        COMMENT: given.comment,
        GRADED_AT: given.graded_at,
        "group_size": given.group_size,
        "model": given.model,
        "model_points": given.model_points,
        "model_needs_review": given.model_needs_review,
        "audit_after": given.audit_after,
        "earlier_grades": _EARLIER.dump_json(given.earlier).decode() if given.earlier else "",
        FORMAT_COLUMN: GRADES_FORMAT,
        **given.other_columns,
    }
    return _filled(cells)


def _filled(cells: OutputRow) -> OutputRow:
    return {name: cell for name, cell in cells.items() if cell not in ("", None) or name in _ALWAYS_WRITTEN}


def given_in(answer: Answer, columns: Columns) -> Given:
    """From an answer that was read from a table of grades, whoever made that."""
    cells = {header: cell for header, cell in answer.columns.items() if header != FORMAT_COLUMN}
    for header in columns.among(list(cells), needs_grades=True).values():
        del cells[header]
    if rubric := answer.question.rubric:
        cells = {header: cell for header, cell in cells.items() if name_key(header) not in rubric.places}
    try:
        earlier = _EARLIER.validate_json(cells.pop("earlier_grades", "") or "[]")
    except ValidationError:
        raise InputError(f"The earlier_grades of '{answer.id or answer.text[:40]}' are damaged. Empty them.") from None
    return Given(
        grade=with_sum_of_marks(answer).grade,
        marks=answer.marks,
        is_sum_of_marks=answer.grade is None and bool(answer.marks),
        comment=cells.pop(COMMENT, ""),
        graded_at=cells.pop(GRADED_AT, ""),
        group_size=_count(cells.pop("group_size", "")),
        model=cells.pop("model", ""),
        model_points=parse_number(cells.pop("model_points", "")),
        model_needs_review={"true": True, "false": False}.get(cells.pop("model_needs_review", "").lower()),
        audit_after=_count(cells.pop("audit_after", "")),
        earlier=earlier,
        other_columns=cells,
    )


def _count(cell: str) -> int | None:
    number = parse_number(cell)
    return None if number is None else int(number)
