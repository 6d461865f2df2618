"""``appeal``."""

import shlex
import warnings
from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.output import as_json_lines
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.cli.options import (
    Alone,
    ColumnNames,
    Encoding,
    MarkingName,
    RegistryUrl,
    RubricFile,
    SameCourse,
    Step,
)
from sasgrade_core.cli.terminal import progress, say
from sasgrade_core.errors import InputError, InputWarning, some_of, warn
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import AUTO, GradingOptions
from sasgrade_core.grading.result import Result
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.review.appeal import Appeal, record_page, under_appeal
from sasgrade_core.storage import Location

_ANSWERS, _GRADED, _RECORD = "answers.jsonl", "graded.jsonl", "record.html"


def appeal(
    scored: Annotated[str, Argument(help="What score --out wrote, or the review page's download.")],
    out: Annotated[str, Option(metavar="FOLDER", help="A new folder for the record.")],
    student: Annotated[str | None, Option(metavar="ID", help="Whose grades are under appeal.")] = None,
    question: Annotated[str | None, Option(metavar="ID", help="Only the answer to this question.")] = None,
    answer_id: Annotated[str | None, Option("--id", metavar="ID", help="The answer that has this id.")] = None,
    graded: Annotated[str | None, Option(metavar="ANSWERS", help="The grades that were given to score.")] = None,
    rubric: RubricFile = None,
    model: Annotated[str | None, Option(metavar="REF", help="Default: the version that the scores name.")] = None,
    alone: Alone = False,
    marking: MarkingName = "auto",
    step: Step = None,
    same_course: SameCourse = False,
    column: ColumnNames = None,
    encoding: Encoding = None,
    registry: RegistryUrl = None,
) -> None:
    """Write a record of how a student's grades came about, with all that it takes to repeat them."""
    folder = Location.of(out)
    if folder.is_file() or any(folder.files()):
        raise InputError(f"--out {out} is in use, and a record never replaces another. Name a new folder.")
    columns, rubrics = Columns.parse(column, encoding), RubricSet.read(rubric, encoding)
    read = read_answers(Location.of(scored), columns, lenient=True, rubrics=rubrics)
    known = read_answers(Location.of(graded), columns, beside=read, rubrics=rubrics) if graded else []
    columns.check_all_seen()
    rubrics.check_fit(read)
    appealed = under_appeal(read, student, question, answer_id)
    label = _model_of(appealed, scored)
    loaded = Model.checked(open_bundle(model or label, registry))
    if loaded.manifest.label != label:
        raise InputError(f"These scores are from {label}, and --model {model} is {loaded.manifest.label}.")
    record = Appeal(read, appealed, known)

    command = ["sasgrade", "score", _ANSWERS, "--model", label]
    (folder / _ANSWERS).write(as_json_lines(record.answer_rows()).encode())
    if known:
        (folder / _GRADED).write(as_json_lines(record.graded_rows(columns)).encode())
        command += ["--graded", _GRADED]
    if rubric:
        copy = folder / f"rubric{Location.of(rubric).suffix}"
        copy.write(Location.of(rubric).read())
        command += ["--rubric", copy.name, *(["--encoding", encoding] if encoding else [])]
    options = GradingOptions(alone=alone, marking=marking, step=step, same_course=same_course)
    with progress("Repeating the grades"):
        cases = record.cases(_repeated(folder, loaded, rubrics, options), columns)
    (folder / _RECORD).write(record_page(cases, len(record.graded), shlex.join(command + _flags(options))).encode())

    if differing := [case.answer.question.label for case in cases if not case.repeats]:
        warn(
            f"These questions now get other points than in {scored}, and the record says so: {some_of(differing)}. "
            "Give the --graded, --rubric and other flags that were given to score."
        )
    say(f"{len(cases) - len(differing):,} of {len(cases):,} grades repeat. The record is {folder / _RECORD}")


def _model_of(appealed: Sequence[Answer], scored: str) -> str:
    labels = {answer.columns.get("model", "") for answer in appealed}
    if "" in labels or "points" not in appealed[0].columns:
        raise InputError(f"{scored} lacks the model or the points. Give a file that a grader's score --out wrote.")
    if len(labels) > 1:
        raise InputError(f"Several models scored these answers: {some_of(sorted(labels))}. Name one --question.")
    return labels.pop()


def _repeated(folder: Location, model: Model, rubrics: RubricSet, options: GradingOptions) -> Sequence[Result]:
    """From the record's own files, which shows that they are enough."""
    answers = read_answers(folder / _ANSWERS, lenient=True, rubrics=rubrics)
    graded = read_answers(folder / _GRADED, beside=answers, rubrics=rubrics) if (folder / _GRADED).is_file() else []
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        return model.grader.grade(answers, graded, options)


def _flags(options: GradingOptions) -> list[str]:
    flags = [] if options.marking == AUTO else ["--marking", options.marking]
    if options.step:
        flags += ["--step", f"{options.step:g}"]
    if options.alone:
        flags.append("--alone")
    if options.same_course:
        flags.append("--same-course")
    return flags
