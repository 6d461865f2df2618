"""Step 1 of grading: what an answer to a question must state, and how those claims add up to a grade.

A claim is a ``Question`` with no rubric, whose references are its wordings. Its credit is from 0 to 1.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

import numpy as np
from scipy.special import expit, logit

from sasgrade_core.answers.answer import Answer, Question, rubric_of
from sasgrade_core.answers.marks import marks_by_place
from sasgrade_core.answers.rubric import CREDIT, Rubric
from sasgrade_core.arrays import Array
from sasgrade_core.grading.alternatives import with_alternatives

MAX_GAPS = 50
_FIRST_GAP = re.compile(r"\s*([^\W\d]+) ?1 ?:")
_QUANTILES = np.array([NormalDist().inv_cdf((step + 0.5) / 15) for step in range(15)])
_SHIFTS = np.linspace(-8, 8, 65)


@dataclass(frozen=True)
class Scheme:
    """A question on its scale. Here its reference is the one claim, since its sentences alone grade worse."""

    question: Question
    max_grade: float

    @cached_property
    def claims(self) -> tuple[Question, ...]:
        return (with_alternatives(self.question),)

    def texts(self, answer: str) -> list[str]:
        """What each claim is held against."""
        return [answer] * len(self.claims)

    def marks(self, answer: Answer) -> Array:
        """The credit that a person has given for each claim apart from the grade, or NaN."""
        return np.full(len(self.claims), np.nan)

    def bounds(self, answer: Answer) -> tuple[float, float]:
        """The fewest and the most points, given those marks."""
        ends = [self.share(np.nan_to_num(self.marks(answer), nan=credit), is_partial=True) for credit in (0, 1)]
        return float(ends[0] * self.max_grade), float(ends[1] * self.max_grade)

    def share(self, chances: Array, *, is_partial: bool) -> Array:
        """The share of ``max_grade`` to expect, where the last axis has each claim's expected credit."""
        return np.asarray(chances.mean(axis=-1) if is_partial else chances.prod(axis=-1))

    def steepness(self, chances: Array, *, is_partial: bool) -> Array:
        """How fast the share follows the claims' log-odds. Where all the claims are clear, so is their sum."""
        lower, higher = (expit(logit(chances) + step * self._directions) for step in (-0.1, 0.1))
        return np.asarray((self.share(higher, is_partial=is_partial) - self.share(lower, is_partial=is_partial)) / 0.2)

    def moved_to(self, share: float, chances: Array) -> Array:
        """These chances, all moved by the same odds until they add up to this share. Certain ones stay."""
        steps = np.outer(_SHIFTS, self._directions)
        shares = self.share(expit(logit(chances) + steps), is_partial=True) + 1e-9 * _SHIFTS
        return np.asarray(expit(logit(chances) + np.interp(share, shares, _SHIFTS) * self._directions))

    @property
    def _directions(self) -> Array:
        return np.ones(len(self.claims))


@dataclass(frozen=True)
class Gaps(Scheme):
    """A cloze question. Moodle writes its answers as "part 1: ...; part 2: ...", with the label in any language."""

    @cached_property
    def claims(self) -> tuple[Question, ...]:
        """Without the question, since its words may be the very ones that are asked for."""
        by_gap = zip(*map(gaps_in, self.question.references), strict=True)
        return tuple(Question(wordings) for wordings in by_gap)

    def texts(self, answer: str) -> list[str]:
        return gaps_in(answer)


@dataclass(frozen=True)
class _ByRubric(Scheme):
    @property
    def rubric(self) -> Rubric:
        return rubric_of(self.question)


@dataclass(frozen=True)
class KeyPoints(_ByRubric):
    @cached_property
    def claims(self) -> tuple[Question, ...]:
        return tuple(Question(point.wordings, self.question.prompt) for point in self.rubric.key_points)

    def marks(self, answer: Answer) -> Array:
        credits = super().marks(answer)
        for place, verdict in marks_by_place(answer, self.rubric).items():
            credits[place] = CREDIT[str(verdict)]
        return credits

    def bounds(self, answer: Answer) -> tuple[float, float]:
        marks, earns = self.marks(answer), self.rubric.worths > 0
        ends = self.rubric.earned(np.where(np.isnan(marks), [~earns, earns], marks))
        lowest, highest = self.rubric.grades(ends, self.max_grade).tolist()
        return lowest, highest

    @cached_property
    def needed(self) -> float:
        """The share of its points that full marks take, as with "any three of these eight"."""
        shares = np.linspace(0.05, 1, 20)
        grades = self.rubric.grades(self.rubric.earned(np.outer(shares, self._directions)), self.max_grade)
        return float(shares[np.argmax(grades >= grades[-1] - 1e-9)])

    def share(self, chances: Array, *, is_partial: bool = True) -> Array:
        """Over the sums that are likely, because a scale or a cap bends them."""
        deviation = np.sqrt((chances * (1 - chances)) @ self.rubric.worths**2)
        likely = self.rubric.earned(chances)[..., None] + deviation[..., None] * _QUANTILES
        if self.rubric.scale:  # Sums come in whole points, so one that is nearly at a step has reached it.
            likely = likely + np.abs(self.rubric.worths[self.rubric.worths != 0]).min() / 2
        return np.asarray(self.rubric.grades(likely, self.max_grade).mean(axis=-1) / self.max_grade)

    @property
    def _directions(self) -> Array:
        """A lenient teacher gives points more easily. That says nothing of misconceptions."""
        return np.asarray(self.rubric.worths > 0, float)


@dataclass(frozen=True)
class Levels(_ByRubric):
    """A description says what an answer does, and is nothing that it would say. So a reference serves if it can."""

    @cached_property
    def claims(self) -> tuple[Question, ...]:
        criteria, question = self.rubric.criteria, replace(self.question, rubric=None)
        if len(criteria) == 1:
            return (question,)
        return tuple(replace(question, references=(f"{name}: {criteria[name][-1].description}",)) for name in criteria)

    @cached_property
    def worths(self) -> Array:
        return np.array([levels[-1].points for levels in self.rubric.criteria.values()], float)

    def marks(self, answer: Answer) -> Array:
        credits = super().marks(answer)
        for place, level in marks_by_place(answer, self.rubric).items():
            credits[place] = float(level) / self.worths[place]
        return credits

    def credit_of(self, grade: float) -> float:
        """What a total says of a criterion that has no mark: the same share of its points."""
        return min(grade / min(self.rubric.most, self.max_grade), 1)

    def share(self, chances: Array, *, is_partial: bool = True) -> Array:
        return np.asarray(np.minimum(chances @ self.worths, self.rubric.cap(self.max_grade)) / self.max_grade)


def scheme_of(answer: Answer) -> Scheme:
    question, kind = answer.question, Scheme
    if question.rubric:
        kind = KeyPoints if question.rubric.key_points else Levels
    elif given := gaps_in(answer.text):
        wanted = list(map(gaps_in, question.references))
        kind = Gaps if all(len(gaps) == len(given) and all(gaps) for gaps in wanted) else Scheme
    return kind(question, answer.max_grade)


def gaps_in(text: str) -> list[str]:
    """What stands in each, or nothing if the text has another form."""
    first = _FIRST_GAP.match(text)
    if first is None:
        return []
    pieces = re.split(rf";\s*{re.escape(first[1])} ?(\d+) ?:", text[first.end() :], maxsplit=MAX_GAPS)
    numbers, gaps = pieces[1::2], pieces[::2]
    is_numbered = numbers == [str(number) for number in range(2, len(gaps) + 1)]
    return [gap.strip() for gap in gaps] if is_numbered and len(gaps) <= MAX_GAPS else []
