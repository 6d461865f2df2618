"""The part ``grader``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import Field

from sasgrade_core.grading.part_kind import SCORING_RULES, TEXT_LIBRARIES, Extra, PartKind, Recipe
from sasgrade_core.grading.ready_weights import CREDIT
from sasgrade_core.records import Record

if TYPE_CHECKING:
    from sasgrade_core.grading.grader import Grader
    from sasgrade_core.grading.toolkit import Toolkit


class GraderSettings(Record):
    coverage: float = Field(0.9, gt=0, lt=1)
    """The share of grades that intervals are to hold."""
    review_share: float = Field(0.2, ge=0, le=1)
    """The share of answers, the least sure, that are to be reviewed."""
    off_topic_share: float = Field(0.06, ge=0, le=1)
    """The most of the good answers that may be taken for answers to another question."""


def _load(toolkit: Toolkit) -> Grader:
    from sasgrade_core.grading.grader import Grader

    return Grader(toolkit.stored("grader"), toolkit.rules.grading)


PART = PartKind(
    name="grader",
    position=100,
    settings=GraderSettings,
    stage=Recipe(
        summary="Train and calibrate the grader, or take the ready one",
        revision=4,
        reads_all_parts=True,
        uses=("answers",),
        rules=SCORING_RULES,
        libraries=(*TEXT_LIBRARIES, "scikit-learn"),
    ),
    load=_load,
    card="Turns what the other parts see into a grade, an interval, and a request for review where it is unsure.",
    licence=lambda _: CREDIT,
    extra=Extra("train", ("sklearn",)),
    learns_from_grades=True,
    has_a_start=True,
    is_inherited=False,
    implies=("aligner",),
)
