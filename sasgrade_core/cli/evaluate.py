"""``evaluate`` and ``labels``."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.identity import identities
from sasgrade_core.answers.language_check import warn_of_other_languages
from sasgrade_core.answers.marks import settled
from sasgrade_core.answers.output import as_csv
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.answers.sidecars import outside_scores, with_gold_links
from sasgrade_core.cli.grading import flags_for, grading_flags
from sasgrade_core.cli.options import (
    Answers,
    AsJson,
    ColumnNames,
    Encoding,
    Feedback,
    MeasureName,
    ModelRef,
    RegistryUrl,
    Report,
    RubricFile,
)
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.terminal import print_table, progress, say
from sasgrade_core.errors import InputError
from sasgrade_core.evaluation import bootstrap
from sasgrade_core.evaluation.fragment_study import judge_sample
from sasgrade_core.evaluation.trial import Design, Trial, grader_trial, paraphrase_trial
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import GRADER
from sasgrade_core.parts.table import PARTS
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.reports.evaluation import evaluation_page
from sasgrade_core.storage import Location

_TELLING_WORDS = 20
_KOLEVA = "With --measure paraphrase, and --folds or --train"


@flags_for("options", grading_flags)
def evaluate(
    answers: Answers,
    model: ModelRef,
    options: GradingOptions,
    measure: MeasureName = None,
    feedback: Feedback = 0,
    against: Annotated[str | None, Option(metavar="NAME", help="Test the difference to this measure.")] = None,
    folds: Annotated[
        str | None, Option(metavar="assignment|question|N", help="Refit all that learns from grades, in folds.")
    ] = None,
    train: Annotated[str | None, Option(metavar="ANSWERS", help="Refit it on these answers.")] = None,
    links: Annotated[
        str | None, Option(metavar="FILE", help="Gold sentence links: id, sentence.", rich_help_panel=_KOLEVA)
    ] = None,
    outside: Annotated[
        str | None,
        Option(metavar="COLUMN|FILE", help="Another system's scores, as a feature.", rich_help_panel=_KOLEVA),
    ] = None,
    sample: Annotated[
        str | None, Option(metavar="FILE.csv", help="Write fragments to label.", rich_help_panel=_KOLEVA)
    ] = None,
    rubric: RubricFile = None,
    report: Report = None,
    column: ColumnNames = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Compare a model's scores with people's grades."""
    inputs = answers, train, links, outside, rubric
    check_outputs({"--report": report, "--sample": sample}, inputs, model=model, registry=registry)
    is_koleva = measure == "paraphrase" and bool(folds or train)
    if folds and train:
        raise InputError("Give --folds or --train, not both.")
    if (links or outside or sample) and not is_koleva:
        raise InputError("--links, --outside and --sample need --measure paraphrase, and --folds or --train.")
    never_refitted = [name for kind in PARTS.values() if not kind.is_refitted for name in kind.measures]
    if against in (GRADER, "paraphrase", *never_refitted) and (folds or train):
        raise InputError(f"--against {against} would not be refitted. Name a measure that learns from no grades.")
    if is_koleva and feedback:
        raise InputError("--feedback is for a measure's own scores. Leave out --folds and --train.")
    bundle = open_bundle(model, registry)
    columns, rubrics = Columns.parse(column, encoding), RubricSet.read(rubric, encoding)
    tested = _graded(answers, columns, rubrics, links)
    design = Design.of(tested, folds, _graded(train, columns, rubrics) if train else ())
    columns.check_all_seen()
    rubrics.check_fit(tested)
    loaded = Model.checked(bundle)
    warn_of_other_languages(design.answers, loaded.analyzer.language, loaded.manifest.label)
    name = measure or (GRADER if design.splits and "aligner" in loaded.manifest.parts else loaded.default_measure)
    if rubrics and (name != GRADER or GRADER not in loaded.scorers):
        raise InputError("Only a grader follows a rubric. Leave out --measure, and use a model such as ready.")
    if name != GRADER:
        options.check_fit_a_measure()
    if name in never_refitted and design.splits:
        raise InputError(f"The measure {name} is not refitted in folds. Evaluate it on other answers.")
    if name == GRADER and not design.splits and GRADER not in loaded.scorers:
        raise InputError(f"{loaded.manifest.label} has no grader. Name a measure, or use a model such as ready.")
    if name == GRADER and feedback:
        raise InputError("--feedback is for a measure, and the trained grader has its own. Give --measure.")
    with progress(f"Evaluating on {len(design.tested):,} answers") as show:
        if is_koleva:
            feature = np.array(outside_scores(design.answers, outside, encoding)) if outside else None
            trial, study = paraphrase_trial(loaded, design, feature, show)
            if sample:
                Location.of(sample).write(as_csv(study.sample()).encode(), is_private=True)
        elif name == GRADER:
            trial = grader_trial(loaded, design, show, options)
        else:
            trial = Trial(design.tested_answers, loaded.similarity(design.tested_answers, name, feedback))
        figures = {"model": loaded.manifest.label, "measure": name, **trial.figures()}
        if against:
            baseline = loaded.scores(trial.answers, against)
            figures["against"] = {"measure": against, **bootstrap.paired_test(trial.answers, trial.scores, baseline)}
    if seen := _seen_in_training(loaded, design, [name, against or name]):
        figures["trained_on"] = seen
        say(
            f"WARNING: {seen:,} of these {len(trial.answers):,} answers were also trained on, so these figures flatter "
            "the model. Evaluate on other answers, or refit with --folds or --train."
        )
    if report:
        Location.of(report).write(evaluation_page(trial, figures).encode(), is_private=True)
    _print_figures(figures, as_json)


def labels(
    sample: Annotated[str, Argument(help="The file that evaluate --sample wrote, with its labels filled in.")],
    as_json: AsJson = False,
) -> None:
    """Precision of labelled paraphrase fragments, and the labellers' agreement."""
    _print_figures(judge_sample(Location.of(sample)), as_json)


def _seen_in_training(model: Model, design: Design, scorers: list[str]) -> int:
    """Learners often give the same short answer, so a few equal rows are no overlap."""
    if not any(map(model.learns_from_grades, scorers)):
        return 0
    if len(design.splits) == 1:
        train, test = (identities(design.answers[row] for row in rows) for rows in design.splits[0])
        seen = np.isin(test, train)
    else:
        seen = model.trained_on([] if design.splits else design.answers)
    is_telling = [len(answer.text.split()) >= _TELLING_WORDS for answer in design.tested_answers[: len(seen)]]
    is_overlap = len(seen) > 0 and (2 * seen.sum() > len(seen) or (seen & is_telling).any())
    return int(seen.sum()) if is_overlap else 0


def _graded(source: str, columns: Columns, rubrics: RubricSet, links: str | None = None) -> list[Answer]:
    read = [settled(answer)[0] for answer in read_answers(Location.of(source), columns, rubrics=rubrics)]
    read = with_gold_links(read, Location.of(links), columns.encoding) if links else read
    graded = [answer for answer in read if answer.grade is not None]
    if not graded:
        raise InputError(f"{source} has no grades. Add a grade column, or name it with --column grade=HEADER.")
    if len(graded) < len(read):
        say(f"Left out {len(read) - len(graded):,} answers of {source} that have no grade.")
    return graded


def _print_figures(report: Mapping[str, Any], as_json: bool) -> None:
    from sasgrade_core.reports.evaluation import tables

    if as_json:
        print(json.dumps(report))
        return
    for headers, rows in tables(report):
        print_table(headers, rows)
        print()
    for sentence in report.get("verdict", ()):
        print(sentence)
