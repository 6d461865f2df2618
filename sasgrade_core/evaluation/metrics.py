"""Agreement between scores and grades."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sasgrade_core.answers.answer import Answer
from sasgrade_core.arrays import Array, ranks


@dataclass(frozen=True)
class Graded:
    """Scores from 0 to 1, beside the grades that people gave."""

    scores: Array
    grades: Array
    scales: Array

    @classmethod
    def of(cls, answers: Sequence[Answer], scores: Array) -> Graded:
        grades = np.array([answer.grade for answer in answers], dtype=float)
        return cls(scores, grades, np.array([answer.max_grade for answer in answers], dtype=float))

    def __getitem__(self, rows: Array) -> Graded:
        return Graded(self.scores[rows], self.grades[rows], self.scales[rows])

    @property
    def shares(self) -> Array:
        shares: Array = self.grades / self.scales
        return shares

    @property
    def points(self) -> Array:
        points: Array = self.scores * self.scales
        return points

    def pearson(self) -> float | None:
        return correlation(self.scores, self.shares)

    def spearman(self) -> float | None:
        return correlation(ranks(self.scores), ranks(self.shares))

    def rmse(self) -> float:
        """In points."""
        return float(np.sqrt(np.mean((self.points - self.grades) ** 2)))

    def standardised_mean_difference(self) -> float | None:
        """In pooled standard deviations. Above 0, the scores are more lenient than the grades."""
        if not np.ptp(self.scores) and not np.ptp(self.shares):
            return None
        pooled = np.sqrt((self.scores.var(ddof=1) + self.shares.var(ddof=1)) / 2)
        return float((self.scores.mean() - self.shares.mean()) / pooled)

    def share_within(self, points: int) -> float:
        """Of the scores at most so far from their grade, with both rounded to whole points. A half goes down."""
        given, wanted = (np.ceil(values.round(6) - 0.5) for values in (self.points, self.grades))
        return float(np.mean(np.abs(given - wanted) <= points))

    def kappa(self) -> float | None:
        """Quadratic weighted kappa, with each score moved to the nearest grade that occurs."""
        levels = np.unique(self.grades)
        given = levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, self.points)]
        by_chance = given.var() + self.grades.var() + (given.mean() - self.grades.mean()) ** 2
        return float(1 - np.mean((given - self.grades) ** 2) / by_chance) if len(levels) > 1 else None


METRICS: dict[str, Callable[[Graded], float | None]] = {
    "pearson": Graded.pearson,
    "spearman": Graded.spearman,
    "rmse": Graded.rmse,
    "kappa": Graded.kappa,
}


def correlation(left: Array, right: Array) -> float | None:
    """Pearson's r. None where it is undefined: for fewer than two values, or constant ones."""
    if len(left) < 2 or not np.ptp(left) or not np.ptp(right):
        return None
    return float(np.corrcoef(left, right)[0, 1])


def agreement(answers: Sequence[Answer], scores: Array) -> dict[str, float | None]:
    """All metrics. Per assignment, each student's points are totalled, which needs the students' ids."""
    graded = Graded.of(answers, scores)
    figures = {"n": len(answers), **{name: metric(graded) for name, metric in METRICS.items()}}
    figures["pearson_per_assignment"] = None
    if all(answer.student for answer in answers):
        sheets = np.unique([f"{answer.assignment}\n{answer.student}" for answer in answers], return_inverse=True)[1]
        # As shares of what each could have earned, or answering more questions would alone make the two agree.
        totals = (
            np.bincount(sheets, points) / np.bincount(sheets, graded.scales)
            for points in (graded.points, graded.grades)
        )
        figures["pearson_per_assignment"] = correlation(*totals)
    return figures
