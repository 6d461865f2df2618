"""From the strengths of one answer's key points to their verdicts."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import scipy

from sasgrade_core.answers.rubric import CREDIT, MET, MISSING, PARTLY_MET, Rubric
from sasgrade_core.arrays import Array
from sasgrade_core.grading.rubrics.lesson import Habits, expected_credits
from sasgrade_core.grading.rubrics.weights import RubricRules

_NUDGES = 41
_QUANTILES = np.array([NormalDist().inv_cdf((step + 0.5) / 25) for step in range(25)])
_VERDICTS = {CREDIT[MET]: MET, CREDIT[PARTLY_MET]: PARTLY_MET, CREDIT[MISSING]: MISSING}


@dataclass(frozen=True)
class Judge:
    rubric: Rubric
    met_above: float
    rules: RubricRules
    habits: Habits

    def credits(self, strengths: Array, settled: Array, is_in_reach: Array) -> Array:
        """``settled`` has the credits that are beyond doubt, and NaN elsewhere.

        Three points that are each nearly met are, together, likelier to be worth one than none. So all strengths are
        nudged alike, by the least that brings the sum nearest to the expected one. People seldom call a point partly
        met, so only the most doubtful one can be.
        """
        largest = self.rules.largest_learnt_nudge if self.habits.is_learnt else self.rules.largest_nudge
        steps = np.linspace(0, largest, _NUDGES)
        nudges = np.column_stack([-steps, steps]).reshape(-1, 1)
        is_wanted = self.rubric.worths > 0
        from_middle = strengths - self.met_above / 2
        choices = np.where(np.isnan(settled), from_middle + nudges * is_in_reach > 0, settled)
        distances = np.where(np.isnan(settled) & self._has_halves, np.abs(from_middle), np.inf)
        if distances.min() <= self.met_above:
            with_a_half = choices.copy()
            with_a_half[:, distances.argmin()] = CREDIT[PARTLY_MET]
            choices = np.stack([choices, with_a_half], axis=1).reshape(-1, len(strengths))
        expected = np.where(np.isnan(settled) & is_wanted, expected_credits(strengths, self.met_above), choices[0])
        aim = self.habits.offset + self.habits.stretch * self.rubric.earned(expected)
        return np.asarray(choices[np.abs(self.rubric.earned(choices) - aim).argmin()])

    def confidences(self, strengths: Array, credits: Array) -> Array:
        """The chance that a person would give each credit."""
        lower = np.where(self._has_halves, 0, self.met_above / 2)
        at_least_partly, met = (
            scipy.special.ndtr(strengths - lower),
            scipy.special.ndtr(strengths - (self.met_above - lower)),
        )
        return np.choose((2 * credits).astype(int), [1 - at_least_partly, at_least_partly - met, met])

    def likely_grades(self, strengths: Array, settled: Array, max_grade: float, leniency: float) -> Array:
        """Evenly spaced quantiles of the grade that a person would give. All strengths may be off by ``leniency``."""
        shifted = strengths + leniency * np.array([[-1], [0], [1]])
        strict, expected, lenient = np.where(np.isnan(settled), expected_credits(shifted, self.met_above), settled)
        variance = (np.isnan(settled) * expected * (1 - expected)) @ self.rubric.worths**2
        variance += ((self.rubric.earned(lenient) - self.rubric.earned(strict)) / 2) ** 2
        return self.rubric.grades(self.rubric.earned(expected) + np.sqrt(variance) * _QUANTILES, max_grade)

    @property
    def _has_halves(self) -> Array:
        """A misconception is held or not."""
        return np.asarray((self.rubric.worths >= 0) & (not self.habits.in_whole_points))


def verdict_of(credit: float) -> str:
    return _VERDICTS[credit]
