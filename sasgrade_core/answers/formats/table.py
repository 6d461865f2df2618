"""The answers table: one file, or ``answers`` and ``questions`` joined on ``question_id``."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import NO_REFERENCE, Answer, Question
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.marks import marks_in
from sasgrade_core.answers.rows import Row, read_rows
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.answers.scales import scales_of
from sasgrade_core.answers.sheets import LIST_SEPARATOR, is_summary, parse_number, report_passed_over
from sasgrade_core.answers.students import name_in, student_in
from sasgrade_core.storage import Location

_LEAST_CLASS = 3


def read_table(
    answers: Location,
    questions: Location | None = None,
    *,
    columns: Columns,
    beside: Sequence[Answer],
    lenient: bool,
    rubrics: RubricSet,
) -> list[Answer]:
    """Grades ``beside`` the answers that they are for need no reference, and may be of several quizzes."""
    required: tuple[str, ...] = ("answer",)
    if questions:
        required += ("question_id",)
    elif not rubrics and not beside:
        required += ("reference",)
    rows = _without_summary(answers, read_rows(answers, required, columns, needs_grades=not lenient))
    rows = _with_true_ids(rows, may_repeat=bool(beside))
    joined, listed_scales = read_questions(questions, columns, rubrics) if questions else ({}, {})
    distinct: dict[Question, Question] = {}
    asked = []
    for row in rows:
        question = joined.get(row["question_id"]) if questions else _question([row], rubrics, bool(beside))
        if question is None:
            raise row.error("question_id", f"No question in {questions} has this id. Add it there.")
        if question.criteria and not distinct.get(question, question).criteria:
            del distinct[question]  # Any one row may hold them for all.
        asked.append(distinct.setdefault(question, question))
    asked = [distinct[question] for question in asked]
    grades = [parse_number(row["grade"]) if lenient else row.number_in("grade") for row in rows]
    read = list(map(_answer, rows, asked, grades, scales_of(rows, asked, grades, listed_scales, beside)))
    return read if lenient else list(map(_with_marks, read, rows))


def answer_in(row: Row, rubrics: RubricSet) -> Answer:
    """For a table that is read in pieces. No scale can be guessed from other rows there, so it must be stated."""
    question = _question([row], rubrics)
    scale = row.number_in("max_grade")
    if scale is None and ("max_grade" in row.headers or ("grade" in row.headers and not question.rubric)):
        raise row.error("max_grade", "On Spark, a table with grades or scales needs one in every row. Fill it in.")
    if scale is None:
        scale = question.rubric.full_marks if question.rubric else 1
    return _answer(row, question, parse_number(row["grade"]), scale)


def _with_marks(answer: Answer, row: Row) -> Answer:
    marks = marks_in(row, answer.question.rubric)
    return replace(answer, marks=marks) if marks else answer


def _answer(row: Row, question: Question, grade: float | None, max_grade: float) -> Answer:
    second_grade = parse_number(row["grade_2"])
    with row.locating_errors():
        return Answer(
            row["answer"],
            question,
            id=row["id"],
            grade=grade,
            max_grade=max_grade,
            student=student_in(row),
            assignment=row["assignment"],
            columns=row.cells,
            two_grades=None if grade is None or second_grade is None else (grade, second_grade),
            attachments=row["attachments"],
            name=name_in(row),
            source=row,
        )


def read_questions(
    file: Location, columns: Columns, rubrics: RubricSet | None = None
) -> tuple[dict[str, Question], dict[str, float | None]]:
    """The questions and their scales, by ``question_id``. The file has a row for each reference."""
    groups: dict[str, list[Row]] = defaultdict(list)
    asked: dict[str, Row] = {}
    for row in read_rows(file, ("question_id",) if rubrics else ("question_id", "reference"), columns):
        first = asked.setdefault(row["question_id"], row) if row["question"] else row
        if first["question"] != row["question"]:
            raise row.error(
                "question_id",
                f"'{row['question_id']}' is another question in row {first.number}. Give each its own id. "
                "A spreadsheet turns 1.10 into 1.1 unless the column is text.",
            )
        groups[row["question_id"]].append(row)
    questions = {question_id: _question(rows, rubrics) for question_id, rows in groups.items()}
    return questions, {question_id: _scale(rows) for question_id, rows in groups.items()}


def _question(rows: list[Row], rubrics: RubricSet | None, may_be_bare: bool = False) -> Question:
    references = tuple(text for row in rows for text in row["reference"].split(LIST_SEPARATOR))
    rubric = rubrics.of(rows[0]["question_id"]) if rubrics else None
    with rows[0].locating_errors():
        return Question(
            references=(NO_REFERENCE,) if may_be_bare and not rubric and not any(references) else references,
            prompt=next((row["question"] for row in rows if row["question"]), ""),
            text=next((row["text"] for row in rows if row["text"]), ""),
            id=rows[0]["question_id"],
            rubric=rubric,
            criteria=next((row["criteria"] for row in rows if row["criteria"]), ""),
        )


def _scale(rows: list[Row]) -> float | None:
    stated = [(row, scale) for row in rows if (scale := row.number_in("max_grade"))]
    for row, scale in stated:
        if scale != stated[0][1]:
            raise row.error("max_grade", f"Row {stated[0][0].number} gives this question another scale. Keep one.")
    return stated[0][1] if stated else None


def _without_summary(file: Location, rows: list[Row]) -> list[Row]:
    end = len(rows)
    while end and _is_summary(rows[end - 1]):
        end -= 1
    report_passed_over(file, [row.number for row in rows[end:]], "hold a total or an average")
    return rows[:end]


def _is_summary(row: Row) -> bool:
    is_answer = row["answer"] and (row["reference"] or row["question_id"])
    return is_summary(row.cells.values()) and not is_answer


def _with_true_ids(rows: list[Row], *, may_repeat: bool) -> list[Row]:
    """Refuses a repeated id, unless the column plainly numbers the questions, as in the usual copy of Mohler 2011."""
    first: dict[str, Row] = {}
    repeats = [row for row in rows if row["id"] and first.setdefault(row["id"], row) is not row]
    if (
        not repeats or "graded_at" in rows[0].headers
    ):  # A review's file may hold several quizzes, each with its own ids.
        return rows
    headers = dict(rows[0].headers)
    is_one_question = all(row["reference"] == first[row["id"]]["reference"] for row in repeats)
    if is_one_question and "question_id" not in headers and len(repeats) >= (_LEAST_CLASS - 1) * len(first):
        headers["question_id"] = headers.pop("id")
        return [replace(row, headers=headers) for row in rows]
    if may_repeat:
        return rows
    row, header = repeats[0], headers["id"]
    raise row.error(
        "id",
        f"This id is also in row {first[row['id']].number}. Give each answer its own id, or say what the "
        f"column holds with --column student={header} or --column question_id={header}.",
    )
