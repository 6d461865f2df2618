"""Graders that keep what their judges find between runs, for as long as the model and the judges' code stay."""

import atexit
import copy
import pickle
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from operator import not_
from typing import Any

from benchmarks.data import HERE, model
from sasgrade_core.answers.answer import Answer
from sasgrade_core.arrays import Array
from sasgrade_core.grading.estimate import Estimator
from sasgrade_core.grading.examiner import Examiner
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.weights import Weights
from sasgrade_core.records import digest
from sasgrade_core.registry.cache import cache_root

NETWORKS = ("encoder", "entailment")
WITHOUT_NETWORKS = ("attempt", "exact", "words")
_SHAPING = ("judges/**/*", "measures/**/*", "paraphrase/*", "text/**/*", "grading/examiner.py", "grading/passages.py")


@cache
def ready(language: str = "en") -> Model:
    return model("ready" if language == "en" else f"ready-{language}")


@cache
def examiner(language: str = "en", networks: tuple[str, ...] = NETWORKS) -> Examiner:
    toolkit = ready(language).toolkit.without(lambda kind: kind.name in NETWORKS and kind.name not in networks)
    judges, core = (*WITHOUT_NETWORKS, *networks), HERE.parent / "sasgrade_core"
    files = sorted(file for pattern in _SHAPING for file in core.glob(pattern) if file.suffix in (".py", ".toml"))
    code = [file.read_text() for file in files]
    file = cache_root() / "benchmarks" / digest([ready(language).manifest.label, judges, code])
    kept: dict[Any, Any] = pickle.loads(file.read()) if file.is_file() else {}
    atexit.register(lambda: file.write(pickle.dumps(kept)))
    keeping = Examiner(toolkit, judges, judges)
    keeping.keep_all(kept)
    return keeping


def grader_with(weights: Weights | None, language: str = "en") -> Grader:
    """The ready one, with these weights in place of the shipped."""
    grader = copy.copy(ready(language).grader)
    grader.examiner, grader.estimator = examiner(language), Estimator(weights or grader.estimator.weights)
    return grader


def split(answers: Sequence[Answer], is_given: Array) -> tuple[list[Answer], list[Answer]]:
    """Those to grade, and those whose grades are given. With an id of its own, none is taken for another."""
    numbered = [replace(answer, id=str(row), student="") for row, answer in enumerate(answers)]
    return [*compress(numbered, map(not_, is_given))], [*compress(numbered, is_given)]
