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

import numpy as np

from benchmarks.data import HERE, model, ready
from benchmarks.quality import adapter
from sasgrade_core.answers.answer import Answer
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.estimate import Estimator
from sasgrade_core.grading.examiner import Examiner
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.weights import Weights
from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.parts import entailment
from sasgrade_core.records import digest
from sasgrade_core.registry.cache import cache_root
from sasgrade_jobs.networks.deberta import as_onnx
from sasgrade_jobs.networks.pytorch import weights_of

NETWORKS = ("encoder", "entailment", "adapter")
WITHOUT_NETWORKS = ("attempt", "exact", "words")
_SHAPING = (
    *("judges/**/*", "measures/**/*", "paraphrase/*", "text/**/*"),
    *("grading/alternatives.py", "grading/examiner.py", "grading/passages.py"),
)
_model = cache(model)


@cache
def _entailment_without(course: str) -> Entailment:
    """The English inference model, with an adapter that has not seen this course."""
    trainer = adapter.trainer("en")
    config, weights = trainer.network.config.to_dict(), weights_of(trainer.network)
    network = np.frombuffer(as_onnx(config, weights, adapter.without(course), eight_bits=True), np.uint8)
    return Entailment(Part(trainer.part.settings, {**trainer.part.arrays, "model": network}), ready().analyzer)


@cache
def examiner(name: str = "ready", networks: tuple[str, ...] = NETWORKS, left_out: str = "") -> Examiner:
    toolkit = _model(name).toolkit.without(lambda kind: kind.name in NETWORKS and kind.name not in networks)
    is_adapted = left_out in adapter.LEARNT and "adapter" in networks
    if is_adapted:
        toolkit = toolkit.replacing(entailment.PART, _entailment_without(left_out))
    core = HERE.parent / "sasgrade_core"
    files = sorted(file for pattern in _SHAPING for file in core.glob(pattern) if file.suffix in (".py", ".toml"))
    identity = [_model(name).manifest.label, networks, left_out * is_adapted, [file.read_text() for file in files]]
    file = cache_root() / "benchmarks" / digest(identity)
    kept: dict[Any, Any] = pickle.loads(file.read()) if file.is_file() else {}
    atexit.register(lambda: file.write(pickle.dumps(kept)))
    keeping = Examiner(toolkit, (*WITHOUT_NETWORKS, *networks))
    keeping.keep_all(kept)
    return keeping


def grader_with(weights: Weights | None, name: str = "ready", left_out: str = "") -> Grader:
    """That of a model without graded answers, with these weights in place of the shipped."""
    grader = copy.copy(_model(name).grader)
    weights = weights or grader.estimator.weights
    networks = tuple(network for network in NETWORKS if network in weights.judges)
    grader.examiner = examiner(name, networks, left_out if left_out in adapter.LEARNT else "")
    grader.estimator = Estimator(weights)
    return grader


def split(answers: Sequence[Answer], is_given: Array) -> tuple[list[Answer], list[Answer]]:
    """Those to grade, and those whose grades are given. With an id of its own, none is taken for another."""
    numbered = [replace(answer, id=str(row), student="") for row, answer in enumerate(answers)]
    return [*compress(numbered, map(not_, is_given))], [*compress(numbered, is_given)]
