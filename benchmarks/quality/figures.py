"""How some grades compare with people's. All are shares of the scale."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sasgrade_core import Answer, Result
from sasgrade_core.answers.answer import CORRECT_ABOVE
from sasgrade_core.arrays import Array
from sasgrade_core.evaluation.metrics import agreement, correlation
from sasgrade_core.evaluation.refits import certainty
from sasgrade_core.grading.result import Grade

GIVEN = (0, 30)
_DRAWS = 5

Outcome = tuple[Answer, Grade]
Grading = Callable[[Array], Sequence[Result]]
"""The results for the answers that a mask leaves out, given the grades of those that it marks."""


class Figures(NamedTuple):
    r: float
    rmse: float
    cover: float
    width: float
    unreviewed: float
    wrong_passed: float
    right_failed: float
    """These two are shares of the answers that are graded with no review."""

    @classmethod
    def of(cls, answers: Sequence[Answer], results: Sequence[Result]) -> "Figures":
        shares, scales = np.array([(answer.share, answer.max_grade) for answer in answers], float).T
        scores, low, high, accept, review = np.array(
            [(result.score, result.low, result.high, result.accept, result.needs_review) for result in results], float
        ).T
        low, high, is_right, is_alone = low / scales, high / scales, shares > CORRECT_ABOVE, review == 0
        return cls(
            r=correlation(scores, shares) or 0,
            rmse=np.sqrt(np.mean((scores - shares) ** 2)),
            cover=np.mean((low - 1e-4 <= shares) & (shares <= high + 1e-4)),
            width=np.mean(high - low),
            unreviewed=is_alone.mean(),
            wrong_passed=np.sum(is_alone & (accept > is_right)) / max(is_alone.sum(), 1),
            right_failed=np.sum(is_alone & (accept < is_right)) / max(is_alone.sum(), 1),
        )


def with_grades(answers: Sequence[Answer], grading: Grading, count: int) -> Figures:
    """On the other answers, as the mean over several random draws of so many grades."""
    draws = []
    for seed in range(_DRAWS if count else 1):
        is_given = np.random.default_rng(seed).permutation(len(answers)) < count
        draws.append(Figures.of([answers[row] for row in np.flatnonzero(~is_given).tolist()], grading(is_given)))
    return Figures(*np.mean(draws, axis=0).round(4).tolist())


def agreement_of(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """As ``evaluate`` gives it."""
    asked, grades = zip(*outcomes, strict=True)
    return agreement(asked, np.array([grade.score for grade in grades])) | certainty(asked, grades)
