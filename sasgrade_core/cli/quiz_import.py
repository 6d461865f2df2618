"""``import``."""

from typing import Annotated

from typer import Argument, Option

from sasgrade_core.answers.attempts import Counted, counted
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.exports import PLATFORMS, read_attempts
from sasgrade_core.answers.moodle_words import MoodleWords
from sasgrade_core.answers.quiz_table import answer_rows
from sasgrade_core.cli.options import ColumnNames, Encoding, OutFile
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.rows import RowFormat, format_for, write_rows
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError, warn
from sasgrade_core.storage import Location


def import_(
    export: Annotated[str, Argument(help=f"One of: {'; '.join(one.export for one in PLATFORMS)}.")],
    questions: Annotated[
        str | None,
        Option(metavar="FILE", help="A table with question_id and reference. Default: the export's right answers."),
    ] = None,
    attempt: Annotated[Counted, Option(help="Which of a student's finished attempts counts.")] = Counted.last,
    column: ColumnNames = None,
    encoding: Encoding = None,
    out: OutFile = None,
) -> None:
    """Turn a learning platform's quiz export into an answers table."""
    check_outputs({"--out": out}, [export, questions])
    form = format_for(None, out) if out else RowFormat.csv
    of_moodle, of_questions = MoodleWords.among(column or [])
    columns = Columns.parse(of_questions, encoding)
    attempts = read_attempts(Location.of(export), of_moodle, encoding)
    try:
        chosen = counted(attempts, attempt)
    except InputError as error:
        raise InputError(f"{export}: {error}") from None
    if not chosen:
        raise InputError(f"{export} holds no finished attempt. Download it again when the quiz has closed.")
    rows = answer_rows(chosen, Location.of(questions) if questions else None, columns)
    columns.check_all_seen()
    if unknown := sum(not (kept.student or kept.name) for kept in chosen):
        warn(f"{unknown:,} attempts do not say whose they are. If a column does, rename it to Email address.")
    unfinished = sum(not exported.is_finished for exported in attempts)
    others = len(attempts) - len(chosen) - unfinished
    say(f"Attempts: {len(chosen):,} counted, {unfinished:,} unfinished, {others:,} not their student's {attempt}.")
    if tries := sum(exported.further_rows for exported in attempts):
        say(f"{tries:,} rows are further tries within an attempt. The last try at each question counts.")
    write_rows(rows, form, out)
