"""Step 3 of grading: from the judges' findings to the credit to expect for each claim.

The estimate is one sum of log-odds. Its first term is the shipped formula or, as far as it is trusted, the trained
model. The second is the checks, which take it towards what a wrong answer earns. No finding caps or floors it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from sasgrade_core.arrays import Array
from sasgrade_core.grading.claims import Gaps, KeyPoints, Scheme
from sasgrade_core.grading.examiner import CERTAIN, by_claim
from sasgrade_core.grading.result import ALONE, CLASS
from sasgrade_core.grading.standing import likeness_to_the_best, standing
from sasgrade_core.grading.stored_rubrics import Shifts
from sasgrade_core.grading.trained import Trained
from sasgrade_core.grading.weights import PARTIAL_CREDIT, Regression, Weights
from sasgrade_core.judges.attempt import UNREAD
from sasgrade_core.judges.protocol import Findings

MIN_CLASS = 8
"""With fewer answers to a question, each is graded alone."""
_FLAGGED_BELOW = -0.3
"""A finding that takes a quarter off the odds is worth a flag."""
_SURELY_DENIED = 0.9
_SUREST = 0.02, 0.98
"""Of the first term, so that the checks can still outweigh it."""


@dataclass(frozen=True)
class Estimate:
    """Each has a row for each answer, and a column for each claim."""

    credits: Array
    flags: list[list[tuple[str, ...]]]
    contradicted: Array
    """How much credit the checks have taken away, or how surely a judge finds the opposite."""
    mode: str


@dataclass(frozen=True)
class Estimator:
    weights: Weights
    trained: Trained | None = None

    def estimate(
        self, scheme: Scheme, findings: Findings, *, is_partial: bool, alone: bool, shifts: Shifts | None = None
    ) -> Estimate:
        """``shifts`` are what the bundle has learnt about these key points."""
        claims, wrong_credit = len(scheme.claims), 0.0
        has_a_class = len(findings) >= MIN_CLASS * claims and not alone and not isinstance(scheme, KeyPoints | Gaps)
        mode = CLASS if has_a_class and (self.trained is None or CLASS in self.trained.inputs) else ALONE
        if isinstance(scheme, KeyPoints):
            first, checks = self.of_key_points(scheme, findings, shifts), self.weights.key_point_checks
        else:
            is_lenient = is_partial and not isinstance(scheme, Gaps)  # A gap is right or wrong.
            terms = [self.first_term(of_claim, is_lenient, mode) for of_claim in by_claim(findings, scheme)]
            first, checks = np.column_stack(terms).ravel(), self.weights.checks
            wrong_credit = self.trained.wrong_credit * is_lenient if self.trained else 0

        certain, estimated = findings.values[CERTAIN], checked(first, checks, findings.values, wrong_credit)
        credits = np.where(np.isnan(certain), estimated.clip(1e-5, 1 - 1e-5), certain)
        flags = _flags(checks, findings)
        return Estimate(
            credits.reshape(-1, claims),
            [flags[start : start + claims] for start in range(0, len(flags), claims)],
            np.where(np.isnan(certain), np.maximum(expit(first) - credits, _denial(findings)), 0).reshape(-1, claims),
            mode,
        )

    def first_term(self, members: Findings, is_partial: bool, mode: str) -> Array:
        """For one claim and the answers of one class."""
        values = members.values | {PARTIAL_CREDIT: np.full(len(members), float(is_partial))}
        if self.trained:
            values |= standing(members) if mode == CLASS else {}
            return self.blended(self.trained.predict(mode, values), self.trained.trust, values)
        first = self.weights.alone.log_odds(values)
        if mode == CLASS:
            first = self.weights.in_class.log_odds(values | likeness_to_the_best(members, expit(first)))
        return np.asarray(first + self.weights.parts_term(values))

    def blended(self, learnt: Array, trust: float, values: Mapping[str, Array]) -> Array:
        """A model that has seen few grades leans on the shipped formula."""
        shipped = expit(self.weights.alone.log_odds(values) + self.weights.parts_term(values))
        return np.asarray(logit(np.clip(trust * learnt + (1 - trust) * shipped, *_SUREST)))

    def of_key_points(self, scheme: KeyPoints, findings: Findings, shifts: Shifts | None = None) -> Array:
        """A misconception costs points, so it must also pass as a whole answer would. Likeness is not enough.

        Where full marks need only some of the points, answers make each so much less often.
        """
        by_point = self.weights.key_point.log_odds(findings.values)
        as_an_answer = self.weights.alone.log_odds(findings.values | {PARTIAL_CREDIT: np.zeros(len(findings))})
        is_misconception = np.resize(scheme.rubric.worths < 0, len(findings))
        first = np.where(is_misconception, np.minimum(by_point, as_an_answer), by_point + np.log(scheme.needed))
        return shifts.applied(scheme, first, findings) if shifts else first


def checked(first: Array, checks: Regression, values: Mapping[str, Array], wrong_credit: Array | float) -> Array:
    """The credit to expect. As far as the checks speak against an attempt, it earns what a wrong one does."""
    before, after = expit(first), expit(first + checks.log_odds(values))
    return np.asarray(after + np.minimum(wrong_credit * is_an_attempt(values), before) * (1 - after / before).clip(0))


def is_an_attempt(values: Mapping[str, Array]) -> Array:
    return np.asarray(values["says_nothing"] + values["copied"] + values["gibberish"] == 0)


def _denial(findings: Findings) -> Array:
    """Only where the texts are close. Judges often take a passage on something else for a contradiction."""
    chances = np.max([column for name, column in findings.values.items() if name.endswith("_contradicted")], axis=0)
    return np.where((chances > _SURELY_DENIED) & (findings.values["close"] > 0), chances, 0)


def _flags(checks: Regression, findings: Findings) -> list[tuple[str, ...]]:
    """For each row, those that explain a doubt. A term counts for the finding that it names first."""
    effects = defaultdict(lambda: np.zeros(len(findings)), {UNREAD: np.full(len(findings), -np.inf)})
    for name, column in checks.terms(findings.values).items():
        effects[name.partition("*")[0]] += column
    return [
        tuple(dict.fromkeys(remark.flag for remark in made if effects[remark.finding][row] < _FLAGGED_BELOW))
        for row, made in enumerate(findings.remarks)
    ]
