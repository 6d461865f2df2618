"""``appeal``."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Annotated

from typer import Argument, Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import files_read, read_answers
from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.cli.grading import flags_for, grading_flags
from sasgrade_core.cli.options import (
    ColumnNames,
    Encoding,
    RegistryUrl,
    RubricFile,
)
from sasgrade_core.cli.terminal import progress, say
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import AUTO, MAX_ERROR, GradingOptions
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.reports.scored_rows import read_scored
from sasgrade_core.review.appeal import cases_of, record_page, under_appeal
from sasgrade_core.storage import Location
from sasgrade_core.version import SASGRADE_VERSION

_RECORD, _NOTICE, _PROMPT = "record.html", "NOT-FOR-THE-STUDENT.txt", "prompt.jinja"


@flags_for("options", grading_flags)
def appeal(
    scored: Annotated[str, Argument(help="What score --out wrote, or the review page's download.")],
    out: Annotated[str, Option(metavar="FOLDER", help="A new folder for the record, which the student may see.")],
    options: GradingOptions,
    student: Annotated[str | None, Option(metavar="ID", help="Whose grades are under appeal.")] = None,
    question: Annotated[str | None, Option(metavar="ID", help="Only the answer to this question.")] = None,
    answer_id: Annotated[str | None, Option("--id", metavar="ID", help="The answer that has this id.")] = None,
    graded: Annotated[str | None, Option(metavar="ANSWERS", help="The grades that were given to score.")] = None,
    rubric: RubricFile = None,
    staff: Annotated[
        str | None,
        Option(metavar="FOLDER", help="Also keep what repeats the grades. It has the whole class's answers."),
    ] = None,
    model: Annotated[str | None, Option(metavar="REF", help="Default: the version that the scores name.")] = None,
    column: ColumnNames = None,
    encoding: Encoding = None,
    registry: RegistryUrl = None,
) -> None:
    """Write a record of how a student's grades came about, with nothing of any other student."""
    folder = _new_folder("--out", out)
    if staff and f"{_new_folder('--staff', staff)}/".startswith(f"{folder}/"):
        raise InputError("--staff holds other students' answers, and must not lie in --out. Name another folder.")
    columns, rubrics = Columns.parse(column, encoding), RubricSet.read(rubric, encoding)
    read = read_answers(Location.of(scored), columns, lenient=True, rubrics=rubrics)
    known = read_answers(Location.of(graded), columns, beside=read, rubrics=rubrics) if graded else []
    columns.check_all_seen()
    rubrics.check_fit(read)
    appealed = under_appeal(read_scored(Location.of(scored), columns), student, question, answer_id)
    label = _model_of(appealed, scored)
    loaded = Model.checked(open_bundle(model or label, registry))
    if loaded.manifest.label != label:
        raise InputError(f"These scores are from {label}, and --model {model} is {loaded.manifest.label}.")
    given = loaded.grader.given_grades(read, known)
    row_of = {answer.source.number: row for row, answer in enumerate(read) if answer.source}
    with progress("Repeating the grades"):
        cases = cases_of(loaded.grader, read, given, {row_of[row.number]: row for row in appealed}, options)
    (folder / _RECORD).write(record_page(cases, len(given.final) + len(given.lent)).encode(), is_private=True)
    if staff:
        flags = ["--model", label, *_flags(options), *(["--encoding", encoding] if encoding else [])]
        flags += [word for pair in column or () for word in ("--column", pair)]
        _keep_for_staff(Location.of(staff), {"scored": scored, "graded": graded, "rubric": rubric}, flags)
        if options.judge:
            (Location.of(staff) / _PROMPT).write(options.judge.prompt.encode())
    if differing := [case.answer.question.label for case in cases if not case.repeats]:
        warn(
            f"These questions now get other points than in {scored}, and the record says so: {some_of(differing)}. "
            "Give the --graded, --rubric, --judge and other flags that were given to score."
        )
    say(f"{len(cases) - len(differing):,} of {len(cases):,} grades repeat. The record is {folder / _RECORD}")


def _new_folder(flag: str, name: str) -> Location:
    folder = Location.of(name)
    if folder.is_file() or any(folder.files()):
        raise InputError(f"{flag} {name} is in use, and a record never replaces another. Name a new folder.")
    return folder


def _model_of(appealed: Sequence[Row], scored: str) -> str:
    labels = {row["model"] for row in appealed}
    if "" in labels:
        raise InputError(f"{scored} lacks the model. Give a file that a grader's score --out wrote.")
    if len(labels) > 1:
        raise InputError(f"Several models scored these answers: {some_of(sorted(labels))}. Name one --question.")
    return labels.pop()


def _keep_for_staff(folder: Location, inputs: Mapping[str, str | None], flags: Sequence[str]) -> None:
    """Copies of the files as they are today, with the command that scores them again."""
    command = ["sasgrade", "score"]
    for role, name in inputs.items():
        if name:
            source = Location.of(name)
            copy = folder / (role + source.suffix if source.is_file() else role)
            for file in files_read(source):
                (copy if source.is_file() else copy / file.relative_to(source)).write(file.read(), is_private=True)
            command += [copy.name] if role == "scored" else [f"--{role}", copy.name]
    notice = (
        "This folder is not for the student. It holds the answers, names and grades of the whole class.\n"
        f"To repeat the grades, run this here with sasgrade {SASGRADE_VERSION}:\n\n{shlex.join([*command, *flags])}\n"
    )
    (folder / _NOTICE).write(notice.encode())
    say(f"{folder} repeats the grades. It is not for the student, since it holds the whole class's answers.")


def _flags(options: GradingOptions) -> list[str]:
    flags = [] if options.marking == AUTO else ["--marking", options.marking]
    if options.step:
        flags += ["--step", f"{options.step:g}"]
    if options.alone:
        flags.append("--alone")
    if options.same_course:
        flags.append("--same-course")
    if options.max_error != MAX_ERROR:
        flags += ["--max-error", f"{options.max_error:g}"]
    if judge := options.judge:
        flags += ["--judge", judge.url, "--judge-model", judge.model, "--judge-prompt", _PROMPT]
        flags += ["--judge-unsure"] * judge.unsure_only
    return flags
