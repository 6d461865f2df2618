"""``gradebook``."""

from decimal import Decimal
from typing import Annotated

from typer import Argument, Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.output import as_csv
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.cli.options import ColumnNames, Encoding, Verdicts
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError, some_of
from sasgrade_core.reports.gradebook.roster import filled_rows
from sasgrade_core.reports.gradebook.totals import Missing, add_up
from sasgrade_core.reports.gradebook.uploads import POINTS_POSSIBLE, Gradebook, advice, upload_rows
from sasgrade_core.reports.scored_rows import CENT, ScoredRow, read_students, rounded, written
from sasgrade_core.storage import Location

_TITLE = "Short answers"


def _points(text: str | Decimal) -> Decimal:
    number = parse_number(str(text))
    if number is None or not 0 < number < float("inf"):
        raise InputError(f"{text} is no step or maximum. Give a number above 0, such as 0.5 or 100.")
    return Decimal(repr(number))


Rounding = Annotated[
    Decimal,
    Option(
        "--round", parser=_points, metavar="STEP", help="Round totals to a multiple of this, as in 0.5. Halves go up."
    ),
]


def gradebook(
    scored: Annotated[str, Argument(help="What score --out wrote, with a column student.")],
    platform: Annotated[Gradebook, Option("--for", help="Whose upload to write.")],
    out: Annotated[str, Option(metavar="FILE.csv", help="The file to upload.")],
    title: Annotated[
        str | None, Option(metavar="TEXT", help=f"The gradebook's column. Default: the sheet's only one, or {_TITLE}.")
    ] = None,
    sheet: Annotated[
        str | None, Option(metavar="FILE", help="The downloaded gradebook, whose headers and students are used.")
    ] = None,
    step: Rounding = CENT,
    out_of: Annotated[
        Decimal | None, Option(parser=_points, metavar="POINTS", help="Rescale the totals to this maximum, as in 100.")
    ] = None,
    missing: Annotated[
        Missing, Option(help="If a student lacks a row or its points: stop, count it as zero, or skip the student.")
    ] = Missing.stop,
    drawn: Annotated[
        bool, Option("--drawn", help="Questions were drawn at random, so students need only equally many answers.")
    ] = False,
    accept_unreviewed: Annotated[
        bool, Option("--accept-unreviewed", help="Count the model's points for answers that still wait for review.")
    ] = False,
    verdicts: Verdicts = False,
    column: ColumnNames = None,
    encoding: Encoding = None,
) -> None:
    """Add up each student's points, for upload to a learning platform's gradebook."""
    check_outputs({"--out": out}, [scored, sheet])
    if Location.of(out).suffix != ".csv":
        raise InputError("A gradebook's upload is CSV. End the name of --out in .csv.")
    title = (title or "").strip() or None
    students = read_students(Location.of(scored), Columns.parse(column, encoding), by_verdict=verdicts)
    in_points = add_up(students, missing, step, are_drawn=drawn)
    totals = in_points.out_of(out_of) if out_of else in_points
    answers = [(total.student.id, answer) for total in totals.of_students for answer in total.student.answers]
    if (waiting := [answer.row for _, answer in answers if answer.awaits_review]) and not accept_unreviewed:
        raise InputError(
            f"{len(waiting):,} of {len(answers):,} answers in {scored} wait for review, in rows {some_of(waiting)}. "
            "Grade them with 'sasgrade review', or give --accept-unreviewed to count the model's points."
        )
    if sheet:
        rows = filled_rows(totals, platform, title, Location.of(sheet), encoding)
    else:
        rows = upload_rows(totals, platform, title or _TITLE)
    Location.of(out).write(as_csv(rows, quotes_all=platform is Gradebook.blackboard).encode(), is_private=True)
    _report_answers(answers)
    count = sum(POINTS_POSSIBLE not in row.values() for row in rows)
    worth = f", out of {written(totals.max_points)}," if totals.max_points else ""
    say(f"Wrote {count:,} totals{worth} to {out}")
    if any(total.points != rounded(total.student.points) for total in in_points.of_students):
        say(f"For the students' pages to show these totals, give feedback --round {written(step)} too.")
    for line in () if sheet else advice(totals, platform, title or _TITLE):
        say(line)


def _report_answers(answers: list[tuple[str, ScoredRow]]) -> None:
    for statement in {answer.statement for _, answer in answers} - {""}:
        say(statement)
    waiting = [student for student, answer in answers if answer.awaits_review]
    detail = f" Their points count as they stand, for: {some_of(waiting)}" if waiting else ""
    say(f"{len(waiting):,} of {len(answers):,} answers still wait for review.{detail}")
    if chances := sum(answer.is_a_chance for _, answer in answers):
        say(f"{chances:,} right-or-wrong answers count with part of their points. For all or nothing, give --verdicts.")
    if blank := [student for student, answer in answers if not answer.text and answer.points == 0]:
        say(f"{len(blank):,} blank answers count as 0, for: {some_of(blank)}")
