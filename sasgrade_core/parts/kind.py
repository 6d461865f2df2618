"""What a part declares about itself. ``docs/extending.md`` shows how to add one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Literal, TypeAlias, TypeVar

from sasgrade_core.arrays import Array
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.records import Record

if TYPE_CHECKING:
    from sasgrade_core.parts.toolkit import Toolkit

Settings = TypeVar("Settings", bound=Record)
Loaded = TypeVar("Loaded")
RuleGroup: TypeAlias = Literal["terms", "grammar", "meaning", "values", "grading", "wikipedia", "probes"]

SCORING_RULES: tuple[RuleGroup, ...] = ("terms", "grammar", "meaning", "values", "grading")
STEMMER = ("PyStemmer",)
TEXT_LIBRARIES = (*STEMMER, "HanTa", "pyspellchecker", "pylatexenc", "pint", "text2num")
"""A new release of one of these can turn a word into another term or value."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What a stage's result depends on. All of it but the summary goes into the stage's fingerprint."""

    summary: str
    revision: int
    """Raise it whenever the stage comes to compute something else. ``tests/stage_outputs.py`` checks that."""
    inputs: tuple[str, ...] = ()
    """Earlier stages. Those that the profile leaves out are passed over."""
    reads_all_parts: bool = False
    """Every earlier part is an input too."""
    uses: tuple[str, ...] = ()
    """Settings of the profile, outside the stage's own section, that shape its result."""
    rules: tuple[RuleGroup, ...] = ()
    """The tables of the language's file that shape its result, and "grading" for the shipped weights."""
    libraries: tuple[str, ...] = ()
    """Packages whose version shapes its result."""
    spark: bool = False


@dataclass(frozen=True)
class Extra:
    """An optional set of dependencies, by its name in ``pyproject.toml``."""

    name: str
    modules: tuple[str, ...]


NETWORKS = Extra("encoder", ("huggingface_hub", "onnx", "safetensors"))


@dataclass(frozen=True, kw_only=True)
class PartKind(Generic[Settings, Loaded]):
    name: str
    """Of its section in a profile, its stage, its module in ``sasgrade_jobs.stages`` and its folder in a bundle."""
    position: int
    """Parts are built and listed in this order, so it must lie between its inputs' and the grader's."""
    settings: type[Settings]
    stage: Recipe
    load: Callable[[Toolkit], Loaded]
    """Makes the working object. It imports what is heavy, so that the declaration stays quick to import."""
    card: str
    """What the model card says about it."""
    licence: Callable[[Settings], str] | None = None
    """The card's line on the source that it is made from."""
    extra: Extra | None = None
    packages: Callable[[Settings], tuple[str, ...]] = lambda _: ()
    """Further packages whose version shapes the stage's result, under these settings."""

    measures: tuple[str, ...] = ()
    similarities: Callable[[Toolkit, Sequence[Pair], Sequence[str]], dict[str, Array]] | None = None
    """Scores pairs with some of its measures. Without this, the loaded object is the one measure."""
    combined_weights: Mapping[str, float] = field(default_factory=dict)
    """What its measures count in ``combined``."""

    learns_from_grades: bool = False
    """Then its measures are no findings, as they would leak those grades. It needs ``[[answers]]``, unless ..."""
    has_a_start: bool = False
    """... it has priors or shipped weights to start from."""
    is_refitted: bool = True
    """Evaluation in folds can fit it again. One that cannot may know the test answers, and is left out there."""
    is_inherited: bool = True
    """A profile with a ``base`` takes it over from there. A service loads it once for all courses on that base, so
    its loaded object may rest on nothing but its own files and the analyzer."""
    implies: tuple[str, ...] = ()
    """Parts that it turns on, with their default settings."""
    languages: tuple[str, ...] | None = None
    """The only languages that it serves."""
    multilingual: str = ""
    """The name of the pretrained model that it takes outside English, unless its section names one."""
