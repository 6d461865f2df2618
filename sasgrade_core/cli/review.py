"""``review``."""

import secrets
import sys
import warnings
import webbrowser
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Annotated

from typer import Option

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.language_check import warn_of_other_languages
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.cli.grading import flags_for, grading_flags
from sasgrade_core.cli.listening import listen
from sasgrade_core.cli.options import (
    Answers,
    ColumnNames,
    Encoding,
    ModelRef,
    RegistryUrl,
    RubricFile,
)
from sasgrade_core.cli.outputs import check_outputs
from sasgrade_core.cli.terminal import progress, say
from sasgrade_core.errors import InputError
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import GRADER
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.review.grade_file import GradeFile, reserved
from sasgrade_core.review.ledger import Ledger
from sasgrade_core.review.review import MAX_ANSWERS, Review
from sasgrade_core.review.scores import rows_of_review
from sasgrade_core.storage import Location

_HOST = "127.0.0.1"
_TURN_SECONDS = 0.0005


@flags_for("options", grading_flags, without=("alone", "review_share"))
def review(
    answers: Answers,
    model: ModelRef,
    options: GradingOptions,
    graded: Annotated[
        str, Option(metavar="FILE", help="Your grades are saved here, as CSV or JSON Lines, and resumed from here.")
    ],
    rubric: RubricFile = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page, if this is a terminal.")] = True,
    column: ColumnNames = None,
    encoding: Encoding = None,
    registry: RegistryUrl = None,
) -> None:
    """Grade in your browser what the model is unsure of, while it learns from each grade."""
    import uvicorn

    from sasgrade_core.service.review.app import create_app

    check_outputs({"--graded": graded}, [answers, rubric], model=model, registry=registry)
    bundle = open_bundle(model, registry)
    columns, rubrics = Columns.parse(column, encoding), RubricSet.read(rubric, encoding)
    read = read_answers(Location.of(answers), columns, lenient=True, rubrics=rubrics)
    if len(read) > MAX_ANSWERS:
        raise InputError(f"{answers} has {len(read):,} answers, and a review takes {MAX_ANSWERS:,}. Split it.")
    rubrics.check_fit(read)
    loaded = Model.checked(bundle)
    label = loaded.manifest.label
    if GRADER not in loaded.scorers:
        raise InputError(f"{label} has no grader, so it cannot learn from your grades. Use a model such as ready.")
    warn_of_other_languages(read, loaded.analyzer.language, label)
    read = list(loaded.grader.rubrics.given_to(read))

    with reserved(graded) as path, listen(_HOST, port) as listener:
        file = GradeFile(path, read, columns, rubrics)
        columns.check_all_seen()
        file.grades.report()
        ledger = Ledger(file.given, file.save)
        with progress("Scoring the first question"):
            under_review = Review(loaded.grader, read, ledger, options, file.grades.lent)
            under_review.rescorer.step()
        warnings.simplefilter("ignore")  # Each rescoring would repeat those of the first.
        _rescore_in_background(under_review)

        key = secrets.token_urlsafe(16)
        app = create_app(under_review, key, path.name, partial(rows_of_review, under_review))
        address = f"http://{_HOST}:{listener.getsockname()[1]}/{key}/"
        if file.grades.uses:
            say(file.grades.summary)
        say(f"{len(file.grades.final):,} of {len(read):,} answers have a grade in {graded}. Ctrl-C ends the review.")
        print(address, flush=True)
        if browser and sys.stdout.isatty():
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning", ws="none")).run([listener])
    count = sum(given.grade is not None for given in ledger.given.values())
    say(f"{count:,} of {len(read):,} answers have a grade in {graded}.")
    check, flow = under_review.standing()
    if flow.stage == "done":
        say(check.statement(len(read), label))


def _rescore_in_background(under_review: Review) -> None:
    """A request gives up the interpreter at every read and write, and then waits for that thread's turn to end."""
    sys.setswitchinterval(_TURN_SECONDS)
    Thread(target=under_review.rescorer.follow, daemon=True).start()
