"""The grades that a teacher could give, and the chance of each. ``points`` and the interval both come from these.

A grade follows a beta distribution around the estimate m, taken to the nearest possible grade. Its variance is the
*dispersion* times m (1 - m), so a clear answer has a narrow interval. At a dispersion of 1 it is all or nothing.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import betainc, expit, logit

from sasgrade_core.answers.answer import CORRECT_ABOVE
from sasgrade_core.arrays import Array
from sasgrade_core.errors import InputError

TOLERANCE = 0.2
"""Of the scale. Two grades that are no further apart, and on the same side of half marks, agree."""
MAX_STEPS = 10_000
_USUAL_STEPS = (1, 0.5, 0.25, 0.1, 0.05, 0.01)
_DISPERSIONS = 0.01, 0.9


def usual_step(numbers: Iterable[float]) -> float:
    """The coarsest of which all these are multiples."""
    values = np.array([0, *numbers])
    fits = (step for step in _USUAL_STEPS if np.allclose(values / step, np.round(values / step), rtol=0, atol=1e-3))
    return next(fits, _USUAL_STEPS[-1])


@lru_cache(256)
def grades_in_steps(max_grade: float, step: float) -> Array:
    if max_grade / step > MAX_STEPS:
        raise InputError(f"A step of {step:g} cuts {max_grade:g} points into over {MAX_STEPS:,}. Give a larger one.")
    return np.append(np.arange(0, max_grade * (1 - 1e-9), step).round(9), max_grade)


def disagree(first: Array | float, second: Array | float) -> Array:
    """Whether one grade is an error, if the other is a person's. Both are shares of the scale."""
    is_far = np.round(np.abs(np.subtract(first, second)), 6) > TOLERANCE
    return np.asarray(is_far | (np.greater(first, CORRECT_ABOVE) != np.greater(second, CORRECT_ABOVE)))


def dispersion_of(errors: Array, steepness: Array) -> float:
    """From held-out errors, and m (1 - m) or what ``Scheme.steepness`` gives in its place.

    It is taken a standard error higher, since a user has only one draw of grades.
    """
    squares = errors**2
    return float((squares.mean() + squares.std() / np.sqrt(len(squares))) / max(steepness.mean(), 1e-6))


@dataclass(frozen=True)
class Chances:
    grades: Array
    """In points, the lowest first."""
    of_each: Array
    max_grade: float

    @classmethod
    def around(cls, share: float, dispersion: float, grades: Array, max_grade: float, caution: float = 0) -> Chances:
        """Between two grades there is no spread to widen. There ``caution`` takes so many log-odds off the surer."""
        bottom, reach = grades[0], grades[-1] - grades[0] or 1
        mean = min(max((share * max_grade - bottom) / reach, 0), 1)
        if len(grades) == 2 or mean in (0, 1):
            log_odds = logit(mean)
            below = np.full(len(grades) - 1, expit(-np.sign(log_odds) * max(abs(log_odds) - caution, 1e-6)))
        else:
            size = 1 / np.clip(dispersion, *_DISPERSIONS) - 1
            below = betainc(mean * size, (1 - mean) * size, ((grades[:-1] + grades[1:]) / 2 - bottom) / reach)
        return cls(grades, np.diff(below, prepend=0, append=1), max_grade)

    def halved_by_ignorance(self) -> Chances:
        """For an answer that was read only in part. It may as well deserve nothing or everything."""
        ends = np.zeros(len(self.grades))
        np.add.at(ends, [0, -1], 0.5)
        return Chances(self.grades, (self.of_each + ends) / 2, self.max_grade)

    @property
    def median(self) -> float:
        """It errs least, and unlike the mean it reaches both ends of the scale."""
        return float(self.grades[np.searchsorted(self.of_each.cumsum(), 0.5 - 1e-9)])

    def of_grade(self, grade: float) -> float:
        return float(self.of_each[np.isclose(self.grades, grade)].sum())

    def of_error(self, grade: float) -> float:
        return float(self.of_each[disagree(grade / self.max_grade, self.grades / self.max_grade)].sum())

    def interval(self, coverage: float) -> tuple[float, float]:
        """The narrowest that holds this share of the chances. Of equally narrow ones, that which holds most."""
        up_to = self.of_each.cumsum()
        highs = np.searchsorted(up_to, up_to - self.of_each + coverage - 1e-9)
        lows = np.flatnonzero(highs < len(up_to))
        held = up_to[highs[lows]] - up_to[lows] + self.of_each[lows]
        best = lows[np.lexsort((-held, np.round(self.grades[highs[lows]] - self.grades[lows], 9)))[0]]
        return float(self.grades[best]), float(self.grades[highs[best]])
