"""The commands, and how failures become messages and exit codes."""

import os
import sys
import warnings
from collections.abc import Callable
from io import TextIOWrapper
from typing import Annotated, NoReturn

import typer

from sasgrade_core.cli import (
    align,
    appeal,
    evaluate,
    feedback,
    gradebook,
    grading,
    inspection,
    models,
    quiz_import,
    retention,
    review,
    rubric,
    serve,
)
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import InputError, InputWarning, SasgradeError
from sasgrade_core.parts.kind import Extra
from sasgrade_core.parts.table import PARTS
from sasgrade_core.version import SASGRADE_VERSION
from sasgrade_jobs.cli import build, courses, export, promotion, score, starter_files, wikipedia

_EXTRAS = [
    Extra(
        "pipeline",
        ("pyspark", "py4j", "gensim", "indexed_bzip2", "mwparserfromhell", "pandas", "pyarrow", "httpx", "simpleeval"),
    ),
    Extra("pipeline", ("pypdfium2", "mammoth", "pptx", "lxml")),
    Extra("parquet", ("arro3",)),
    Extra("connect", ("grpc",)),
    Extra("serve", ("fastapi", "fastapi_offline", "uvicorn", "prometheus_client")),
    Extra("mlflow", ("mlflow",)),
    Extra("torch", ("torch", "transformers")),
    *(kind.extra for kind in PARTS.values() if kind.extra),
]

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
_PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Start": (starter_files.init, starter_files.dags, quiz_import.import_, rubric.rubric, grading.prompt),
    "Build": (build.build, courses.follow, build.stage, build.clean, wikipedia.extract, wikipedia.subset),
    "Score": (score.score, review.review, evaluate.evaluate, align.align, evaluate.labels, serve.serve),
    "Hand back": (gradebook.gradebook, feedback.feedback, appeal.appeal),
    "Models": (
        models.versions,
        models.show,
        inspection.inspect,
        models.diff,
        models.pull,
        models.verify,
        export.export,
    ),
    "Registry": (courses.status, promotion.promote, promotion.rollback, retention.hold, retention.gc, promotion.purge),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sasgrade {SASGRADE_VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Build, publish and apply models that grade short answers."""


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # As in files, whatever the system.
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")
            app(prog_name="sasgrade")
    except SasgradeError as error:
        _fail(error)
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        extra = next((known.name for known in _EXTRAS if package in known.modules), None)
        if extra is None:
            raise
        _fail(InputError(f"This needs {package}. Install the '{extra}' extra: pip install '.[{extra}]'"))


def _fail(error: SasgradeError) -> NoReturn:
    if os.environ.get("SASGRADE_DEBUG"):
        raise error
    say(f"error: {error}")
    sys.exit(error.exit_code)
