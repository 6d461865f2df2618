"""What graded answers say about their whole course: its level, its strictness, and how far the grader errs on it.

A straight line on the grader's score is added to each question's Gaussian process, and all are solved together by the
Woodbury identity, in time that is linear in the questions. The intervals are conformal, from each graded answer's error
when it is left out (Rasmussen and Williams 2006, section 5.4.2).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from sasgrade_core.arrays import Array
from sasgrade_core.grading.checks import Check
from sasgrade_core.grading.neighbours import Correction, line_terms
from sasgrade_core.grading.rules import CourseRules

_SHARE_OF_DRAWS = 0.75


@dataclass(frozen=True)
class Lesson:
    """One question's distinct graded answers, without their features. The middle three are from ``Neighbours``."""

    scores: Array
    shares: Array
    precisions: Array
    solved_errors: Array
    solved_line: Array
    checks: list[Check]
    counts: Array
    """Whether each says anything of the grader's errors. A blank does not, nor one that it was trained on."""


def are_varied(shares: Sequence[float] | Array, rules: CourseRules) -> bool:
    """Grades that are nearly all equal cannot show where a course draws its lines."""
    differing = len(shares) - max(Counter(np.round(shares, 2).tolist()).values(), default=0)
    return differing > rules.varied_share * len(shares) or differing >= rules.varied_count


def grades_wanted(given: int, rules: CourseRules) -> int:
    """So many more are asked for while a course is not calibrated."""
    return max(rules.advised_grades - given, rules.varied_count)


def conformal_rank(count: int, coverage: float) -> int:
    """Of the error that sets the width. A user has one draw of grades, so the coverage must hold for most draws."""
    chances_to_hold = scipy.special.bdtr(np.arange(count), count, coverage)
    return min(int(np.searchsorted(chances_to_hold, _SHARE_OF_DRAWS)) + 1, count)


class Course:
    def __init__(self, lessons: Sequence[Lesson], coverage: float, rules: CourseRules) -> None:
        lessons = [lesson for lesson in lessons if lesson.counts.any()]
        shares = [share for lesson in lessons for share in lesson.shares[lesson.counts]]
        self.has_a_line = are_varied(shares, rules)
        self.is_calibrated = self.has_a_line and len(shares) >= rules.least_grades
        self.grades_wanted = grades_wanted(len(shares), rules)

        precision, evidence = np.diag([1 / rules.level_variance, 1 / rules.slope_variance]), np.zeros(2)
        for lesson in lessons:
            precision += line_terms(lesson.scores).T @ lesson.solved_line
            evidence += line_terms(lesson.scores).T @ lesson.solved_errors
        self._covariance = np.linalg.inv(precision)
        self._line = self._covariance @ evidence

        left_out = [row for lesson in lessons for row in self._left_out(lesson)]
        self.held_out_scores, self.held_out_deviations, errors = np.array(left_out).reshape(-1, 3).T
        ratios = np.sort(errors / self.held_out_deviations)
        self.width = float(ratios[conformal_rank(len(ratios), coverage) - 1]) if len(ratios) else 0.0
        """An interval reaches so many deviations to either side."""

    def shifts(self, correction: Correction) -> Array:
        return np.asarray(correction.leverage @ self._line)

    def deviations(self, correction: Correction) -> Array:
        return np.asarray(np.sqrt(correction.variances + self._variances_along(correction.leverage)))

    def _variances_along(self, directions: Array) -> Array:
        return np.asarray(((directions @ self._covariance) * directions).sum(axis=1))

    def _left_out(self, lesson: Lesson) -> list[tuple[float, float, float]]:
        """Each answer's score, deviation and error, as if all grades but its own were known.

        Where a check overrules the estimate, the interval spans both. So a course that is more lenient than the checks
        widens the intervals of the flagged answers, and not of all.
        """
        precisions = lesson.precisions - self._variances_along(lesson.solved_line)
        estimated = lesson.shares - (lesson.solved_errors - lesson.solved_line @ self._line) / precisions
        rows = []
        for row in np.flatnonzero(lesson.counts):
            score = lesson.checks[row].bounded(estimated[row])
            low, high = sorted((score, min(max(estimated[row], 0), 1)))
            rows.append((score, precisions[row] ** -0.5, max(low - lesson.shares[row], lesson.shares[row] - high, 0)))
        return rows
