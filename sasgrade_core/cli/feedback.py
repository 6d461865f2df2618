"""``feedback``."""

from typing import Annotated

from typer import Argument, Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.cli.gradebook import Rounding
from sasgrade_core.cli.options import ColumnNames, Encoding, Verdicts
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.reports.feedback import feedback_page, file_name
from sasgrade_core.reports.scored_rows import CENT, read_students
from sasgrade_core.storage import Location


def feedback(
    scored: Annotated[str, Argument(help="What score --out wrote, with a column student.")],
    out: Annotated[str, Option(metavar="FOLDER", help="Where the pages go.")],
    reference: Annotated[bool, Option("--reference", help="Also show the reference answers.")] = False,
    judge_reasons: Annotated[
        bool, Option("--judge-reasons", help="Also show the judge's reasons. Read them first: they may quote others.")
    ] = False,
    step: Rounding = CENT,
    verdicts: Verdicts = False,
    column: ColumnNames = None,
    encoding: Encoding = None,
) -> None:
    """Write a page for each student, with their answers, points and feedback."""
    folder = Location.of(out)
    if folder.is_file():
        raise InputError(f"--out {out} is a file. Name a folder.")
    students = read_students(Location.of(scored), Columns.parse(column, encoding), by_verdict=verdicts)
    pages = {folder / file_name(student): student for student in students}
    for file in pages:
        check_outputs({"--out": file.url}, [scored])
    for file, student in pages.items():
        page = feedback_page(student, step, shows_references=reference, shows_reasons=judge_reasons)
        file.write(page.encode(), is_private=True)

    if others := [file.name for file in folder.files(".html") if file.parent == folder and file not in pages]:
        warn(f"{out} also holds pages that are not from these scores: {some_of(others)}")
    if repeating := [student.id for student in students if student.has_several_attempts]:
        warn(f"These students have several attempts, and their pages show all with no total: {some_of(repeating)}")
    answers = [answer for student in students for answer in student.answers]
    if ungraded := [answer.row for answer in answers if answer.points is None]:
        warn(f"These rows have no points, and are shown as not graded: {some_of(ungraded)}")
    say(f"{sum(answer.awaits_review for answer in answers):,} of {len(answers):,} answers still wait for review.")
    say(f"Wrote {len(pages):,} pages to {out}")
