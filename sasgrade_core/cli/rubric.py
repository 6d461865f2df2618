"""``rubric``."""

from typing import Annotated

from typer import Argument, Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.formats.rubric_table import rubric_rows
from sasgrade_core.answers.formats.scheme_table import read_tasks
from sasgrade_core.cli.options import ColumnNames, Encoding, OutFile
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.rows import RowFormat, format_for, write_rows
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError
from sasgrade_core.grading.drafting.drafts import draft
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.language import ENGLISH


def rubric(
    questions: Annotated[str, Argument(help="A table with reference or criteria, or any answers that score takes.")],
    from_reference: Annotated[
        bool, Option("--from-reference", help="Pass over the marking scheme, where there is one.")
    ] = False,
    language: Annotated[str, Option(metavar="CODE", help="Of the questions.")] = ENGLISH,
    column: ColumnNames = None,
    encoding: Encoding = None,
    out: OutFile = None,
) -> None:
    """Draft a rubric from references, or from a marking scheme in prose, for a teacher to edit."""
    check_outputs({"--out": out}, [questions])
    analyzer = Analyzer.of(language.lower())
    if out and Location.of(out).is_file():
        raise InputError(f"{out} exists, and may hold a rubric that someone has edited. Name another file.")
    form, columns = format_for(None, out) if out else RowFormat.csv, Columns.parse(column, encoding)
    tasks = read_tasks(Location.of(questions), columns)
    columns.check_all_seen()
    if len(tasks) > 1 and not all(task.id for task in tasks):
        raise InputError(f"{questions} has several questions, and not all have a question_id. A rubric goes by that.")
    rubrics = {}
    for task in tasks:
        try:
            drafted = draft(task._replace(scheme="") if from_reference else task, analyzer)
        except InputError as error:
            raise InputError(f"{questions}, question '{task.id}': {error}") from None
        rubrics[task.id] = drafted.rubric
        if drafted.advice:
            say(f"Question {task.id}: {drafted.advice}" if task.id else drafted.advice)
    write_rows(rubric_rows(rubrics), form, out)
    say("This is a draft. Make each key point one statement that a right answer would make, and check its points.")
