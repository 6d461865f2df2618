"""A verdict on each key point or criterion of a rubric, such that they add up to the answer's points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import expit, logit

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.marks import marks_by_place
from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT, MET, MISSING, PARTLY_MET
from sasgrade_core.arrays import Array
from sasgrade_core.grading import feedback
from sasgrade_core.grading.chances import Chances
from sasgrade_core.grading.claims import KeyPoints, Levels
from sasgrade_core.grading.result import LevelResult, PointResult, RubricResult
from sasgrade_core.judges import attempt
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.sentences import sentences_of
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.any_language import language_or_english
from sasgrade_core.text.scripts import Span

MISCONCEPTION = "misconception"
OVERRULED = "a person gave"
_VERDICTS = {CREDIT[verdict]: verdict for verdict in (MET, PARTLY_MET, MISSING)}
_CONTRADICTED_ABOVE = 0.3
"""Of ``Estimate.contradicted``."""


@dataclass(frozen=True)
class PointEvidence:
    span: Span
    borne_out: float
    """How far the passage itself states the point. No more can be claimed for it, whatever else speaks for it."""
    contradicted: float
    is_repeat: bool
    """Its passage has gone to another key point that says the same."""


def on_key_points(
    scheme: KeyPoints,
    answer: Answer,
    chances: Array,
    evidence: Sequence[PointEvidence],
    analyzer: Analyzer,
    *,
    aim: float,
    caution: float,
) -> tuple[float, RubricResult]:
    """With their sum, which is as near to ``aim`` as can be. ``chances`` has those of the person's marks too.

    ``caution`` takes so many log-odds off each confidence, for a course whose strictness is not known.
    """
    rubric, marks = scheme.rubric, marks_by_place(answer, scheme.rubric)
    credits, points = _credits(scheme, chances, list(marks), aim), []
    for place, (point, credit, found) in enumerate(zip(rubric.key_points, credits, evidence, strict=True)):
        is_denied = credit == 0 and found.contradicted > _CONTRADICTED_ABOVE and not point.is_misconception
        verdict = str(marks.get(place) or (CONTRADICTED if is_denied else _VERDICTS[credit]))
        span = found.span if verdict != MISSING and found.span[1] else None
        chance = chances[place]
        confidence = {
            MET: 1 if chance == 1 else min(expit(logit(chance) - caution), found.borne_out),
            MISSING: expit(-logit(chance) - caution),
            PARTLY_MET: 2 * chance * (1 - chance),
        }
        points.append(
            PointResult(
                name=point.name,
                key_point=point.wordings[0],
                verdict=verdict,
                confidence=1.0 if place in marks else round(float(confidence.get(verdict, found.contradicted)), 2),
                worth=point.points,
                earned=float(point.points * credit) + 0,
                evidence=answer.text[slice(*span)] if span else "",
                span=span,
                by_person=place in marks,
            )
        )
    total = float(rubric.grades(rubric.earned(credits), scheme.max_grade))
    # A point whose group is full, or whose passage has earned another, is not worth asking for.
    would_add = rubric.earned(np.maximum(credits, np.eye(len(credits)))) > rubric.earned(credits)
    is_short = (total if answer.grade is None else answer.grade) < scheme.max_grade
    wanting = [bool(adds and is_short and not found.is_repeat) for adds, found in zip(would_add, evidence, strict=True)]
    told = _told(answer, total, points)
    return total, RubricResult(
        _beside_typed_grade(feedback.arithmetic(rubric, points, scheme.max_grade), told, answer),
        feedback.feedback(rubric, points, wanting, told, language_or_english(analyzer.language).feedback),
        key_points=tuple(points),
    )


def _credits(scheme: KeyPoints, chances: Array, marked: list[int], aim: float) -> Array:
    """Three points that are each nearly met are likelier to be worth one than none, so the likeliest give way first.

    People seldom call a point partly met, so only the one at the border can be.
    """
    likeliest = np.where(np.isin(range(len(chances)), marked), chances, chances > 0.5)
    is_open = (scheme.rubric.worths > 0) & (chances > 0) & (chances < 1)
    is_open[marked] = False
    order = np.flatnonzero(is_open)[np.argsort(-chances[is_open], kind="stable")]
    choices = np.tile(likeliest, (2 * len(order) + 1, 1))
    choices[:, order] = (np.arange(len(choices))[:, None] / 2 - np.arange(len(order))).clip(0, 1)
    misses = np.abs(scheme.rubric.grades(scheme.rubric.earned(choices), scheme.max_grade) - aim).round(6)
    return np.asarray(choices[np.lexsort((np.abs(choices - chances).sum(axis=1), misses))[0]])


def on_levels(
    scheme: Levels, answer: Answer, credits: Array, dispersion: float, analyzer: Analyzer
) -> tuple[float, RubricResult]:
    """With their sum. Under a single criterion, a person's grade is a level too."""
    rubric, marks, reached = scheme.rubric, marks_by_place(answer, scheme.rubric), []
    if answer.grade is not None and len(credits) == 1:
        marks.setdefault(0, scheme.credit_of(answer.grade) * scheme.worths[0])
    for place, (levels, claim) in enumerate(zip(rubric.criteria.values(), scheme.claims, strict=True)):
        grades = np.array([level.points for level in levels], float)
        chances = Chances.around(credits[place], dispersion, grades, grades[-1])
        at = int(np.abs(grades - float(marks.get(place, chances.median))).argmin())
        sentences = sentences_of(Pair(answer.text, claim.references[0], claim.prompt), analyzer)
        span = sentences[0].passages[0] if at and sentences and sentences[0].passages else None
        reached.append(
            LevelResult(
                criterion=levels[at].criterion,
                level=levels[at].points,
                top_level=levels[-1].points,
                name=levels[at].name,
                reason=levels[at].description,
                confidence=1.0 if place in marks else round(chances.of_grade(grades[at]), 2),
                evidence=answer.text[slice(*span)] if span else "",
                span=span,
                by_person=place in marks,
            )
        )
    cap = rubric.cap(scheme.max_grade)
    total = min(sum(level.level for level in reached), cap)
    told = _told(answer, total, reached)
    return total, RubricResult(
        _beside_typed_grade(feedback.arithmetic_of_levels(reached, cap), told, answer),
        feedback.feedback_on_levels(rubric, compress(reached, told), language_or_english(analyzer.language).feedback),
        levels=tuple(reached),
    )


def _told(answer: Answer, total: float, verdicts: Sequence[PointResult | LevelResult]) -> list[bool]:
    """Whether the learner hears of each. Beside a person's total, that is only the marks that bear it out."""
    if answer.grade is None:
        return [True] * len(verdicts)
    return [verdict.by_person and bool(np.isclose(answer.grade, total)) for verdict in verdicts]


def _beside_typed_grade(arithmetic: str, told: Sequence[bool], answer: Answer) -> str:
    return arithmetic if all(told) else f"{arithmetic}; {OVERRULED} {answer.grade:g}"


def telling_flags(by_point: Sequence[tuple[str, ...]], points: Sequence[PointResult]) -> list[tuple[str, ...]]:
    """A doubt about a key point that is simply missing explains nothing, unless it is about the whole answer."""
    flags = [tuple(flag for flag in by_point[0] if flag in attempt.FLAGS)]
    for of_point, point in zip(by_point, points, strict=True):
        if point.verdict != MISSING and not point.by_person:
            flags.append((*of_point, MISCONCEPTION) if point.worth < 0 else of_point)
    return flags
