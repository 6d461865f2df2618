"""Learns from grades how far to shift the strengths of key points: first for the course, then for each question."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from sasgrade_core.arrays import Array
from sasgrade_core.grading.rubrics.lesson import Evidence, Lesson
from sasgrade_core.grading.rubrics.weights import Priors

_MOST_ITERATIONS = 200


class Line(NamedTuple):
    """The shift is ``level + slope * strength``."""

    level: float = 0
    slope: float = 0


@dataclass(frozen=True)
class Shifts:
    """A linear model for one question. Without its arrays, it is the course's line alone."""

    line: Line
    of_answers: Array | None = None
    of_points: Array | None = None
    """A row for each key point."""

    def applied(self, evidence: Evidence) -> Array:
        """The shifted strengths. What all key points share moves only those that are in reach."""
        shared = self.line.level + self.line.slope * evidence.strengths
        if self.of_answers is None or self.of_points is None:
            return np.asarray(evidence.strengths + shared * evidence.is_in_reach)
        shared = shared + (evidence.of_answers @ self.of_answers)[:, None]
        own = np.einsum("apd,pd->ap", evidence.of_points, self.of_points)
        return np.asarray(evidence.strengths + shared * evidence.is_in_reach + own)


def fit_course(lessons: Sequence[Lesson], priors: Priors) -> Line:
    def loss(weights: Array) -> tuple[float, Array]:
        total, gradient = 0.0, np.zeros(2)
        for lesson in lessons:
            value, slopes = lesson.loss(Shifts(Line(*weights)).applied(lesson.evidence), priors)
            total, gradient = total + value, gradient + _by_line(lesson, slopes)
        return total, gradient

    return Line(*_most_probable(loss, np.array([priors.course_level, priors.course_slope])).tolist())


def fit_question(lesson: Lesson, course: Line, priors: Priors) -> Shifts:
    evidence = lesson.evidence
    _, points, width = evidence.of_points.shape
    of_answers = [priors.level, priors.length, *[priors.answer] * (width - 1)]
    of_points = [priors.point, *[priors.evidence] * (width - 1)] * points

    def shifts(weights: Array) -> Shifts:
        line = Line(course.level, course.slope + float(weights[0]))
        return Shifts(line, weights[1 : 1 + len(of_answers)], weights[1 + len(of_answers) :].reshape(points, width))

    def loss(weights: Array) -> tuple[float, Array]:
        value, slopes = lesson.loss(shifts(weights).applied(evidence), priors)
        by_answers = (slopes * evidence.is_in_reach).sum(axis=1) @ evidence.of_answers
        by_points = np.einsum("ap,apd->pd", slopes, evidence.of_points)
        return value, np.concatenate([_by_line(lesson, slopes)[1:], by_answers, by_points.ravel()])

    return shifts(_most_probable(loss, np.array([priors.slope, *of_answers, *of_points])))


def _by_line(lesson: Lesson, slopes: Array) -> Array:
    shared = slopes * lesson.evidence.is_in_reach
    return np.array([shared.sum(), (shared * lesson.evidence.strengths).sum()])


def _most_probable(loss: Callable[[Array], tuple[float, Array]], deviations: Array) -> Array:
    """The weights, under a normal prior with these deviations."""

    def with_prior(scaled: Array) -> tuple[float, Array]:
        value, gradient = loss(scaled * deviations)
        return value + float(scaled @ scaled) / 2, gradient * deviations + scaled

    start = np.zeros(len(deviations))
    best = scipy.optimize.minimize(
        with_prior, start, jac=True, method="L-BFGS-B", options={"maxiter": _MOST_ITERATIONS}
    )
    return np.asarray(best.x * deviations)
