"""``score``."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from typer import Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.answers.language_check import warn_of_other_languages
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.cli.grading import flags_for, grading_flags
from sasgrade_core.cli.options import (
    Answers,
    ColumnNames,
    Encoding,
    Feedback,
    MeasureName,
    ModelRef,
    OutFile,
    RegistryUrl,
    Report,
    RubricFile,
)
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.rows import RowFormat, format_for, print_missed_points, print_scores, write_rows
from sasgrade_core.cli.terminal import progress, say
from sasgrade_core.errors import InputError
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import Result
from sasgrade_core.grading.scorer import Scorer
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.registry.versions import Registry
from sasgrade_core.reports.missed_points import missed_points
from sasgrade_core.reports.scores import scores_page
from sasgrade_core.review.scores import scored_rows
from sasgrade_core.storage import Location

_IN_A_PROFILE = {
    "graded": "Train on those grades in a profile's [[answers]].",
    "judge": "Let it teach a model, in a profile's [teacher].",
}


@flags_for("options", grading_flags)
def score(
    answers: Answers,
    model: ModelRef,
    options: GradingOptions,
    measure: MeasureName = None,
    feedback: Feedback = 0,
    graded: Annotated[
        str | None, Option(metavar="ANSWERS", help="Answers that people have graded, from anywhere in the course.")
    ] = None,
    rubric: RubricFile = None,
    summary: Annotated[
        str | None, Option(metavar="FILE", help="Also write how often each key point was missed, as a table.")
    ] = None,
    report: Report = None,
    form: Annotated[RowFormat | None, Option("--format", help="Default: by --out's ending, else table.")] = None,
    out: OutFile = None,
    column: ColumnNames = None,
    encoding: Encoding = None,
    registry: RegistryUrl = None,
    master: Annotated[
        str | None, Option(metavar="URL", help="Score on this Spark master, from Parquet into the folder --out.")
    ] = None,
) -> None:
    """Score answers. Rows keep their order and columns, and gain score (0 to 1) and model."""
    settings: dict[str, Any] = vars(options) | {"measure": measure, "feedback": feedback}
    if master:
        _check_for_spark(graded=graded, summary=summary, report=report, format=form)
        _check_for_spark(review_share=options.review_share, judge=options.judge)
        rubrics = RubricSet.read(rubric, encoding)
        _score_on_spark(answers, Columns.parse(column, encoding), rubrics, out, model, registry, master, settings)
        return
    outputs = {"--out": out, "--report": report, "--summary": summary}
    check_outputs(outputs, [answers, graded, rubric], model=model, registry=registry)
    form, summary_form = format_for(form, out), format_for(None, summary, "--summary")
    bundle = open_bundle(model, registry)
    columns, rubrics = Columns.parse(column, encoding), RubricSet.read(rubric, encoding)
    read = read_answers(Location.of(answers), columns, lenient=True, rubrics=rubrics)
    known = read_answers(Location.of(graded), columns, beside=read, rubrics=rubrics) if graded else []
    columns.check_all_seen()
    rubrics.check_fit(read)
    if any(answer.grade is not None and not answer.cell("max_grade") for answer in known):
        scales = " or ".join(f"{scale:g}" for scale in sorted({answer.max_grade for answer in known}))
        say(f"Reading the grades in {graded} as out of {scales}. If they are not, add a max_grade column.")
    loaded = Model.checked(bundle)
    scorer = Scorer(loaded)
    warn_of_other_languages(read, scorer.language, scorer.model)
    with progress(f"Scoring {len(read):,} answers"):
        results = scorer.score_class(
            read, graded=known, explain=bool(report) and "paraphrase" in scorer.measures, **settings
        )
    given = loaded.grader.given_grades(read, known) if known else GivenGrades()
    if known:
        say(given.summary)
    if measure is None and results[0].mode is None:
        say(f"{scorer.model} has no trained grader, so these scores are the measure 'combined'.")
    for line in _cautions(results, has_grades=bool(known)):
        say(line)
    if report:
        Location.of(report).write(scores_page(read, results).encode(), is_private=True)
    if form is RowFormat.table:
        print_scores(read, results)
    else:
        write_rows(scored_rows(read, results, given.comments), form, out)
    missed = missed_points(read, results)
    if summary and not missed:
        say(f"No question has a rubric, so {summary} is not written.")
    elif summary:
        write_rows(missed, summary_form, summary)
    elif missed and (out or form is RowFormat.table):
        print_missed_points(missed)


def _check_for_spark(**flags: object) -> None:
    for name, value in flags.items():
        if value is not None:
            remedy = _IN_A_PROFILE.get(name, "Leave one of them out.")
            raise InputError(f"--{name.replace('_', '-')} works on one machine, and not with --master. {remedy}")


def _score_on_spark(
    answers: str,
    columns: Columns,
    rubrics: RubricSet,
    out: str | None,
    model: str,
    registry: str | None,
    master: str,
    options: Mapping[str, object],
) -> None:
    from sasgrade_jobs.engine.batch_scoring import score_table
    from sasgrade_jobs.spark.answer_table import AnswerTable

    if not out:
        raise InputError("With --master, the scores are a folder of Parquet files. Name a new one with --out.")
    check_outputs({"--out": out}, model=model, registry=registry)
    table = AnswerTable.at(Location.of(answers), columns, rubrics)
    with progress(f"Scoring {table.rows:,} answers") as report:
        counts = score_table(table, Location.of(out), model, Registry.at(registry), master, options, report)
    if counts["uncalibrated"]:
        say(f"{counts['uncalibrated']:,} scores are not calibrated for their course, so their level may be off.")
    say(f"Wrote {counts['answers']:,} rows to {out}. {counts['for_review']:,} need review.")


def _cautions(results: Sequence[Result], *, has_grades: bool) -> Iterator[str]:
    if results[0].statement:
        yield results[0].statement
    uncalibrated = [result for result in results if result.calibrated is False]
    if uncalibrated and (wanted := uncalibrated[0].grades_wanted):
        yield (
            f"{len(uncalibrated):,} of {len(results):,} scores are not calibrated for this course, so their level may "
            f"be off. To fix that, grade {wanted}{' more' if has_grades else ''} different answers, good and poor, "
            "from any of its questions, and pass them with --graded."
        )
