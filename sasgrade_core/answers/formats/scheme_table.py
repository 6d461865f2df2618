"""A course's questions, without its answers: to draft a rubric for them, or to choose a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from sasgrade_core.answers.answer import classes_of
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rows import read_rows
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import LIST_SEPARATOR, SUFFIXES
from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location


class ExamTask(NamedTuple):
    """What is known of one question."""

    id: str = ""
    prompt: str = ""
    reference: str = ""
    scheme: str = ""
    max_grade: float | None = None
    further_references: tuple[str, ...] = ()


def read_tasks(source: Location, columns: Columns) -> list[ExamTask]:
    """From a table of questions or of answers, or from any folder or file of answers."""
    if source.is_file() and source.suffix in SUFFIXES:
        return _of_table(source, columns)
    answers = read_answers(source, columns, lenient=True)
    scales = {question: answers[rows[0]].max_grade for question, rows in classes_of(answers).items()}
    return [
        ExamTask(
            asked.id or asked.label, asked.prompt, asked.references[0], asked.criteria, scale, asked.references[1:]
        )
        for asked, scale in scales.items()
    ]


def _of_table(file: Location, columns: Columns) -> list[ExamTask]:
    tasks: dict[str, ExamTask] = {}
    for row in read_rows(file, (), columns, is_header=_is_header):
        reference, *further = row["reference"].split(LIST_SEPARATOR)
        task = ExamTask(row["question_id"], row["question"], reference, row["criteria"], row.number_in("max_grade"))
        if task.reference or task.scheme:
            first = tasks.setdefault(key := task.id or task.prompt or task.reference or task.scheme, task)
            others = dict.fromkeys(
                text for text in (*first.further_references, reference, *further) if text != first.reference
            )
            tasks[key] = first._replace(further_references=tuple(others))
    if not tasks:
        raise InputError(f"{file} has no reference and no marking scheme. Add a column reference or criteria.")
    return list(tasks.values())


def _is_header(cells: Sequence[str]) -> bool:
    wanted = {*sheet_words("headers")["reference"], *sheet_words("remarks")["criteria"]}
    return not wanted.isdisjoint(map(bare, cells))
