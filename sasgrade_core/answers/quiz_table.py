"""Attempts and a questions file, joined into the rows of an answers table."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sasgrade_core.answers.answer import Question
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats.table import read_questions
from sasgrade_core.answers.item_matching import ItemMatcher
from sasgrade_core.answers.platform import Attempt, Response
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.storage import Location

_LEAST_TELLING_ZEROS = 3
_GAP_LABEL = re.compile(r"^\s*part \d+:", re.IGNORECASE)


def answer_rows(attempts: Sequence[Attempt], file: Location | None, columns: Columns) -> list[dict[str, object]]:
    """One for each response to a question that has a reference. Columns that stay empty are left out."""
    questions, scales = read_questions(file, columns) if file else ({}, {})
    matcher = ItemMatcher(questions, attempts)
    responses: dict[str, list[Response]] = defaultdict(list)
    for response in (response for attempt in attempts for response in attempt.responses):
        responses[response.question_id].append(response)
    for number in sorted(responses.keys() & questions.keys() - matcher.drawn):
        _check_one_question(number, responses[number])

    rows: list[dict[str, object]] = []
    unmatched = []
    for attempt in attempts:
        for response, question in zip(attempt.responses, matcher.questions_of(attempt), strict=True):
            if question:
                rows.append(_row(attempt, response, question, scales.get(question.id)))
            else:
                unmatched.append(f"{response.question_id} {response.question[:40]}".strip())
    listed = some_of(unmatched, "; ")
    if not rows:
        where = f"is in {file}" if file else "has a right answer"
        raise InputError(
            f"No question of the export {where}. Give --questions a table with question_id and reference, and with "
            f"the same wording if it has a column question, for: {listed}"
        )
    if unmatched:
        warn(f"Left out {len(unmatched):,} answers to questions that have no reference: {listed}")
    matcher.report_doubts()
    if unused := questions.keys() - {row["question_id"] for row in rows}:
        warn(f"The export has no answers to these questions of {file}: {some_of(sorted(unused))}")
    _report_grades(rows)
    filled = [name for name in rows[0] if name == "answer" or any(row[name] not in ("", None) for row in rows)]
    return [{name: row[name] for name in filled} for row in rows]


def _report_grades(rows: Sequence[dict[str, object]]) -> None:
    if off_scale := [row["id"] for row in rows if row["awarded"] is not None]:
        warn(f"Grades off their scale are set to its end, and kept in the column 'awarded': {some_of(off_scale)}")
    if no_scale := [row["question_id"] for row in rows if row["grade"] is not None and not row["max_grade"]]:
        warn(f"The export does not say what these questions are worth. Give them a max_grade: {some_of(no_scale)}")
    grades = defaultdict(list)
    for row in rows:
        if row["answer"] and row["grade"] is not None:
            grades[row["question_id"]].append(row["grade"])
    if zeros := [number for number, given in grades.items() if len(given) >= _LEAST_TELLING_ZEROS and not any(given)]:
        warn(f"All answers to these questions have 0. If no one has marked them, clear their grade: {some_of(zeros)}")


def _check_one_question(number: str, responses: Sequence[Response]) -> None:
    """Moodle lists the right options of a choice in the order in which each student saw them."""
    right_answers = {
        frozenset(map(str.strip, response.reference.split(";"))) for response in responses if response.reference
    }
    if len(right_answers) > 1:
        raise InputError(
            f"'Right answer {number}' differs from row to row, so these are different questions, and one reference "
            "cannot serve them. Download the export with the question text, or leave out --questions."
        )


def _row(attempt: Attempt, response: Response, question: Question, scale: float | None) -> dict[str, object]:
    scale, grade = response.max_grade or scale, response.grade
    if grade is not None and scale:  # Extra credit and penalties.
        grade = min(max(grade, 0), scale)
    text, references = _with_gaps(response, question.references)
    return {
        "id": f"row{attempt.row}-q{response.question_id}",
        "student": attempt.student or attempt.name,
        "name": attempt.name,
        "submitted": attempt.time,
        "question_id": question.id,
        "question": question.prompt or response.question,
        "text": question.text,
        "reference": references if references[1:] else references[0],
        "criteria": question.criteria,
        "answer": text,
        "attachments": response.attachments,
        "grade": grade,
        "max_grade": scale,
        "awarded": None if grade == response.grade else response.grade,
    }


def _with_gaps(response: Response, references: Sequence[str]) -> tuple[str, list[str]]:
    """Labelled as in a cloze question, if each reference has as many parts between semicolons."""
    wanted = [reference.split(";") for reference in references]
    if len(response.gaps) < 2 or any(len(parts) != len(response.gaps) for parts in wanted):
        return "; ".join(response.gaps) or response.answer, list(references)
    text, *labelled = (
        "; ".join(f"part {number}: {_GAP_LABEL.sub('', part).strip()}" for number, part in enumerate(parts, 1))
        for parts in (response.gaps, *wanted)
    )
    return text, labelled
