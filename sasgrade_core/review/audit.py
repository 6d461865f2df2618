"""How often a person disagrees with the grades that the model would give alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.grading.chances import disagree
from sasgrade_core.review.given import Given

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Audit:
    checked: int
    disagreed: int
    wrongly_accepted: int
    low: float
    high: float
    """The interval of the share of disagreements (Clopper and Pearson 1934)."""


def drawn(rows: Sequence[int], seed: Sequence[int]) -> int | None:
    """Each row has the same chance. The draw stands while other rows come and go, so it cannot be tried again."""
    if not rows:
        return None
    random_keys = np.random.default_rng(seed).random(max(rows) + 1)
    return rows[int(random_keys[rows].argmin())]


def audit_of(graded: Iterable[tuple[Answer, Given]], grades_now: int) -> Audit:
    """A draw no longer counts once the grades have doubled, because it tested a model that knew much less."""
    shares = [
        (given.model_points / answer.max_grade, given.grade / answer.max_grade)
        for answer, given in graded
        if given.audit_after is not None and 2 * (given.audit_after + 1) > grades_now
        if given.model_points is not None and given.grade is not None
    ]
    disagreed = sum(bool(disagree(*pair)) for pair in shares)
    agreed, tail = len(shares) - disagreed, (1 - CONFIDENCE) / 2
    return Audit(
        checked=len(shares),
        disagreed=disagreed,
        wrongly_accepted=sum(by_model > CORRECT_ABOVE >= by_person for by_model, by_person in shares),
        low=float(betaincinv(disagreed, agreed + 1, tail)) if disagreed else 0.0,
        high=float(betaincinv(disagreed + 1, agreed, 1 - tail)) if agreed else 1.0,
    )
