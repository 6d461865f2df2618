"""One question's graded answers, and how well any strengths of their key points agree with people.

A mark says in which band a strength lies, and a total in which range the points earned lie. Both have the likelihood
of a normal variable that is known only to lie in an interval, as in ordinal probit regression.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
import scipy

from sasgrade_core.answers.rubric import CREDIT, MET, PARTLY_MET, Rubric
from sasgrade_core.arrays import Array, ratio
from sasgrade_core.grading.rubrics.matches import Matches
from sasgrade_core.grading.rubrics.weights import Priors

_USUAL_WORDS = 30
_MOST_STEPS = 2000
_LEAST_TOTALS_TO_TELL = 10


class Habits(NamedTuple):
    """How a question is marked, as far as its totals tell."""

    is_learnt: bool = False
    in_whole_points: bool = False
    offset: float = 0
    stretch: float = 1
    """A straight line that gives the expected points the mean and the spread of people's."""


@dataclass(frozen=True)
class Evidence:
    """The matches of some answers to one question. Each array has a row for each answer."""

    strengths: Array
    """A column for each key point."""
    settled: Array
    """Likewise: the credit of a verdict that no strength changes, or NaN."""
    is_in_reach: Array
    of_answers: Array
    """1, the logarithm of the answer's length, and its vector."""
    of_points: Array
    """For each key point, 1 and the vector of its evidence."""

    @classmethod
    def of(cls, answers: Sequence[Matches]) -> Evidence:
        return cls(
            np.array([[point.strength for point in one.points] for one in answers]),
            np.array([[CREDIT.get(point.settled, np.nan) for point in one.points] for one in answers]),
            np.array([[point.is_in_reach for point in one.points] for one in answers]),
            np.array([np.append([1, np.log((1 + one.words) / _USUAL_WORDS)], one.vector) for one in answers]),
            np.array([[np.append(1, point.vector) for point in one.points] for one in answers], np.float32),
        )

    @property
    def vectors(self) -> Array:
        return self.of_answers[:, 2:]

    def __getitem__(self, rows: Array) -> Evidence:
        return Evidence(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True)
class Lesson:
    rubric: Rubric
    met_above: float
    evidence: Evidence
    marks: Array
    """For each answer and key point, the credit that a person gave, or NaN."""
    totals: Array
    """Each answer's grade, or NaN."""
    max_grades: Array
    earned_between: Array
    """The least and the most points that would give each total."""
    in_whole_points: bool
    """No grade here needs a point that is partly met."""

    @classmethod
    def of(
        cls, rubric: Rubric, met_above: float, evidence: Evidence, marks: Array, totals: Array, max_grades: Array
    ) -> Lesson:
        unit, given = smallest_worth(rubric), totals[~np.isnan(totals)]
        in_units = np.append(given, rubric.worths) / unit
        is_whole = len(given) >= _LEAST_TOTALS_TO_TELL and np.allclose(in_units, in_units.round())
        is_whole = is_whole and not np.any(marks == CREDIT[PARTLY_MET])
        step = unit if is_whole else unit / 2
        between = [_earned_between(rubric, total, most, step) for total, most in zip(totals, max_grades, strict=True)]
        return cls(rubric, met_above, evidence, marks, totals, max_grades, np.array(between), bool(is_whole))

    def __getitem__(self, rows: Array) -> Lesson:
        by_row = {
            name: getattr(self, name)[rows] for name in ("evidence", "marks", "totals", "max_grades", "earned_between")
        }
        return replace(self, **by_row)

    def habits(self, strengths: Array, largest_stretch: float) -> Habits:
        """``strengths`` are from fits that have not seen their own answer."""
        has_total = ~np.isnan(self.totals)
        if has_total.sum() < _LEAST_TOTALS_TO_TELL:
            return Habits()
        settled = self.evidence.settled
        credits = np.where(np.isnan(settled), expected_credits(strengths, self.met_above), settled)
        low, high = self.earned_between[has_total].T
        # The points behind each total: the middle of its range or, at an open end, the nearest that fit.
        low = np.where(np.isinf(low), -self.step / 2, low)
        given = (low + np.where(np.isinf(high), low + self.step, high)) / 2
        expected = self.rubric.earned(credits[has_total]).clip(0, given.max())
        stretch = float(np.clip(ratio(given.std(), expected.std()), 1, largest_stretch))
        return Habits(True, self.in_whole_points, float(given.mean() - stretch * expected.mean()), stretch)

    @property
    def step(self) -> float:
        return smallest_worth(self.rubric) / (1 if self.in_whole_points else 2)

    def loss(self, strengths: Array, priors: Priors) -> tuple[float, Array]:
        """The negative log likelihood, and its derivative by each strength."""
        of_marks, by_marks = self._loss_of_marks(strengths)
        of_totals, by_totals = self._loss_of_totals(strengths, priors)
        return of_marks + of_totals, by_marks + by_totals

    def _loss_of_marks(self, strengths: Array) -> tuple[float, Array]:
        counts = ~np.isnan(self.marks) & np.isnan(self.evidence.settled)
        cuts = np.array([-np.inf, 0, self.met_above, np.inf])
        band = (2 * np.nan_to_num(self.marks)).astype(int)
        losses, by_mean, _ = _between(cuts[band] - strengths, cuts[band + 1] - strengths)
        return float(losses[counts].sum()), by_mean * counts

    def _loss_of_totals(self, strengths: Array, priors: Priors) -> tuple[float, Array]:
        """The points earned vary as much as the verdicts are in doubt, and a little more."""
        credits = np.where(np.isnan(self.marks), self.evidence.settled, self.marks)
        is_free = np.isnan(credits)
        credits = np.where(is_free, expected_credits(strengths, self.met_above), credits)
        squares = is_free * self.rubric.worths**2
        least = (priors.noise * np.abs(self.rubric.worths).mean()) ** 2
        spread = np.sqrt(least + (squares * credits * (1 - credits)).sum(axis=1))
        losses, by_mean, by_spread = _between(*(self.earned_between.T - self.rubric.earned(credits)) / spread)
        by_credits = (by_mean / spread)[:, None] * self._worths_that_count(credits)
        by_credits += (by_spread / spread**2)[:, None] * squares * (0.5 - credits)
        credits_by_strengths = is_free * (_density(strengths) + _density(strengths - self.met_above)) / 2
        return float(losses.sum()), by_credits * credits_by_strengths

    def _worths_that_count(self, credits: Array) -> Array:
        """A group that is at its limit gains nothing from one more point."""
        worths = np.tile(self.rubric.worths, (len(credits), 1))
        for is_member, most in self.rubric.groups:
            worths[np.ix_(credits @ (self.rubric.worths * is_member) > most, is_member)] = 0
        return worths


def expected_credits(strengths: Array, met_above: float) -> Array:
    at_least_partly, met = scipy.special.ndtr(strengths), scipy.special.ndtr(strengths - met_above)
    return np.asarray(CREDIT[MET] * met + CREDIT[PARTLY_MET] * (at_least_partly - met))


def smallest_worth(rubric: Rubric) -> float:
    return float(np.abs(rubric.worths[rubric.worths != 0]).min())


def _earned_between(rubric: Rubric, total: float, max_grade: float, step: float) -> tuple[float, float]:
    """The best and the worst grade leave their outer end open, and so does no grade at all."""
    if np.isnan(total):
        return -np.inf, np.inf
    most = rubric.worths.clip(min=0).sum()
    step = max(step, most / _MOST_STEPS)
    earned = np.arange(0, most + step, step).clip(max=float(rubric.earned((rubric.worths > 0).astype(float))))
    misses = np.abs(rubric.grades(earned, max_grade) - total)
    fitting = np.flatnonzero(np.isclose(misses, misses.min()))
    low = -np.inf if fitting[0] == 0 else earned[fitting[0]] - step / 2
    return low, np.inf if fitting[-1] == len(earned) - 1 else earned[fitting[-1]] + step / 2


def _between(low: Array, high: Array) -> tuple[Array, Array, Array]:
    """-log P(low < X < high) for a standard normal X, and its derivatives by X's mean and deviation."""
    is_above = low > -high  # Mirrored, the logarithms stay exact far in the tail.
    near, far = (
        scipy.special.log_ndtr(np.where(is_above, -low, high)),
        scipy.special.log_ndtr(np.where(is_above, -high, low)),
    )
    log_chance = near + np.log1p(-np.exp(far - near))
    at_low, at_high = np.exp(_log_density(low) - log_chance), np.exp(_log_density(high) - log_chance)
    return -log_chance, at_high - at_low, at_high * np.nan_to_num(high) - at_low * np.nan_to_num(low)


def _log_density(values: Array) -> Array:
    return np.asarray(-(values**2 + np.log(2 * np.pi)) / 2)


def _density(values: Array) -> Array:
    return np.asarray(np.exp(_log_density(values)))
