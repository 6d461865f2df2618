"""What scoring returns."""

from __future__ import annotations

from dataclasses import dataclass

from sasgrade_core.grading.explanation import Explanation
from sasgrade_core.judges.language_model.reply import Opinion
from sasgrade_core.version import SASGRADE_VERSION

GRADER = "grader"
ALONE, CLASS, COURSE, GRADED, PERSON = "alone", "class", "course", "graded", "person"
SURE = 0.8
"""A verdict with less confidence is shown with a "perhaps"."""
_GRADER_COLUMNS = ("points", "low", "high", "accept", "needs_review", "mode", "calibrated", "context")


@dataclass(frozen=True)
class PointResult:
    """The verdict on one key point."""

    name: str
    """Its ``point_id``, or else its wording."""
    key_point: str
    """Its first wording."""
    verdict: str
    """"met", "partly met", "missing" or "contradicted". A misconception is "met" if the answer holds it."""
    confidence: float
    """From 0 to 1. It is 1 for a person's mark."""
    worth: float
    earned: float
    """Before any group's limit."""
    evidence: str = ""
    """The words of the answer that show it. Empty for a missing point."""
    span: tuple[int, int] | None = None
    """Where they start and end in the answer."""
    by_person: bool = False

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE


@dataclass(frozen=True)
class LevelResult:
    """The level that an answer reaches, as a whole or under one criterion."""

    criterion: str
    level: float
    top_level: float
    name: str
    reason: str
    """The rubric's description of this level."""
    confidence: float
    evidence: str = ""
    """The sentence of the answer that is nearest to what is asked for. Empty at the lowest level."""
    span: tuple[int, int] | None = None
    by_person: bool = False


@dataclass(frozen=True)
class RubricResult:
    arithmetic: str
    """How the grade follows from the verdicts, as in "1 + 0 + 0.5 = 1.5"."""
    feedback: str
    """For the learner."""
    key_points: tuple[PointResult, ...] = ()
    levels: tuple[LevelResult, ...] = ()

    def columns(self) -> dict[str, object]:
        added: dict[str, object] = {}
        if self.key_points:
            shown = ("key_point", "verdict", "confidence", "earned", "evidence")
            added["key_points"] = [{name: getattr(point, name) for name in shown} for point in self.key_points]
        else:
            shown = ("criterion", "level", "reason", "confidence", "evidence")
            added["levels"] = [{name: getattr(level, name) for name in shown} for level in self.levels]
        return added | {"arithmetic": self.arithmetic, "feedback": self.feedback}


@dataclass(frozen=True)
class Result:
    """One answer's score. From ``points`` to ``context``, only a grader fills the fields."""

    score: float
    """From 0 to 1. A grader's is its estimate: the share of the points to expect."""
    model: str
    """``NAME@VERSION``"""
    measure: str
    """A measure's name, or "grader"."""
    points: float | None = None
    """A grade that the teacher could have given, on the answer's own scale."""
    low: float | None = None
    high: float | None = None
    """The interval, in points."""
    accept: bool | None = None
    needs_review: bool | None = None
    mode: str | None = None
    """"alone", "class", "course", "graded" or, if a person has graded this very answer, "person"."""
    calibrated: bool | None = None
    """True only if the interval rests on grades of this course."""
    flags: tuple[str, ...] = ()
    context: str | None = None
    """A hash of the answers and grades that this grade depends on; empty if it was graded alone."""
    explanation: Explanation | None = None
    sasgrade_version: str = SASGRADE_VERSION
    """Of the sasgrade that scored the answer."""
    marking: str | None = None
    """How the grader marked: "right-or-wrong" or "partial"."""
    review_priority: float | None = None
    """The chance that a person would give a grade that disagrees with ``points``."""
    grades_wanted: int | None = None
    """So many more graded answers of this course would calibrate it. 0 if it is calibrated."""
    rubric: RubricResult | None = None
    """The verdicts, their arithmetic and the feedback, if the question has a rubric."""
    opinion: Opinion | None = None
    """What a language model has said, if one was asked about this answer."""
    statement: str = ""
    """Of a finished review: how many answers a person graded, and the bound on the errors among the rest."""

    def columns(self) -> dict[str, object]:
        """What a scored row gains."""
        added: dict[str, object] = {"score": self.score, "model": self.model}
        if self.mode is not None:
            added |= {name: getattr(self, name) for name in _GRADER_COLUMNS} | {
                "flags": ", ".join(self.flags),
                "marking": self.marking,
                "review_priority": self.review_priority,
            }
        if self.rubric:
            added |= self.rubric.columns()
        if self.opinion:
            added |= self.opinion.columns()
        if self.statement:
            added["review_statement"] = self.statement
        return added | {"sasgrade_version": self.sasgrade_version}

    def table_columns(self) -> dict[str, object]:
        """In a table that a person may edit, ``points_as_scored`` later shows which points they have changed."""
        return self.columns() | ({} if self.points is None else {"points_as_scored": self.points})


@dataclass(frozen=True, kw_only=True)
class Grade(Result):
    """A grader's result, in which every field is filled."""

    points: float
    low: float
    high: float
    accept: bool
    needs_review: bool = False
    mode: str
    calibrated: bool
    context: str
    marking: str
    review_priority: float
    grades_wanted: int
