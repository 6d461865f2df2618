"""The part ``grader``."""

from __future__ import annotations

from typing import Any

from pydantic import Field, model_validator

from sasgrade_core.errors import warn
from sasgrade_core.parts.kind import SCORING_RULES, TEXT_LIBRARIES, Extra, PartKind, Recipe
from sasgrade_core.records import Record

_CREDIT = (
    "The grader's shipped weights and adapters: fitted on SemEval-2013 Task 7 (Dzikovska, Nielsen and others; "
    "CC BY-SA), SAF (Filighera and others; MIT), EVOUNA (Wang and others; Apache-2.0) and DigiKlausur's ASAG-Dataset "
    "(MPL-2.0)"
)
_RETIRED = ("review_share", "off_topic_share")


class GraderSettings(Record):
    coverage: float = Field(0.9, gt=0, lt=1)
    """The share of grades that intervals are to hold."""

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for name in given.keys() & _RETIRED:
            warn(f"grader.{name} has no effect: an answer is for review by its chance of an error. Delete it.")
        return {name: value for name, value in given.items() if name not in _RETIRED}


PART = PartKind(
    name="grader",
    position=100,
    settings=GraderSettings,
    stage=Recipe(
        summary="Train and calibrate the grader, or take the shipped weights",
        revision=7,
        reads_all_parts=True,
        uses=("answers",),
        rules=SCORING_RULES,
        libraries=(*TEXT_LIBRARIES, "scikit-learn"),
    ),
    load=lambda toolkit: toolkit.stored("grader"),
    card="Turns what the judges find into a grade, an interval, and a request for review where it is unsure.",
    licence=lambda _: _CREDIT,
    extra=Extra("train", ("sklearn",)),
    learns_from_grades=True,
    has_a_start=True,
    is_inherited=False,
    implies=("aligner",),
)
