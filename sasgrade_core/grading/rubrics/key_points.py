"""Grades the answers to one question by its key points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT, MET, MISSING, Rubric
from sasgrade_core.arrays import Array
from sasgrade_core.grading import gaming, review
from sasgrade_core.grading.grade import PERSON, Grade
from sasgrade_core.grading.marking import PARTIAL
from sasgrade_core.grading.rubrics import wording
from sasgrade_core.grading.rubrics.course import Precedents
from sasgrade_core.grading.rubrics.given_marks import marks_by_place
from sasgrade_core.grading.rubrics.learning import Shifts
from sasgrade_core.grading.rubrics.lesson import Evidence
from sasgrade_core.grading.rubrics.matches import Match, Matches, overlap
from sasgrade_core.grading.rubrics.results import PointResult, RubricResult
from sasgrade_core.grading.rubrics.verdicts import Judge, verdict_of
from sasgrade_core.grading.rubrics.weights import RubricRules
from sasgrade_core.measures.exact.differences import OPTIONS
from sasgrade_core.text.language import FeedbackWords
from sasgrade_core.text.scripts import Span

NOT_IN_RUBRIC = "not in rubric"
MISCONCEPTION = "misconception"
_OF_A_RULE = 0.9
"""The confidence in a verdict that a rule has settled."""
_OF_A_CONTRADICTION = 0.6


@dataclass(frozen=True)
class KeyPointGrader:
    judge: Judge
    shifts: tuple[Shifts, ...]
    """Applied one after the other."""
    mode: str
    reach: float
    is_calibrated: bool
    accept_above: float
    least_expected_error: float
    words: FeedbackWords
    precedents: Precedents | None

    @property
    def rubric(self) -> Rubric:
        return self.judge.rubric

    @property
    def rules(self) -> RubricRules:
        return self.judge.rules

    def grade(self, answer: Answer, matches: Matches, by_person: Answer | None) -> Grade:
        """``by_person`` is the same row among the graded answers."""
        evidence = Evidence.of([matches])
        for shifts in self.shifts:
            evidence = replace(evidence, strengths=shifts.applied(evidence))
        strengths, settled, marks = evidence.strengths[0], evidence.settled[0], marks_by_place(by_person, self.rubric)
        settled[list(marks)] = [CREDIT[str(verdict)] for verdict in marks.values()]
        credits = self.judge.credits(strengths, settled, evidence.is_in_reach[0])
        confidences = self.judge.confidences(strengths, credits)
        points = tuple(
            self._point(answer, place, match, credits[place], confidences[place], str(marks.get(place, "")))
            for place, match in enumerate(matches.points)
        )
        grade = self._grade_of(credits, answer)
        sums = wording.arithmetic(self.rubric, points, answer.max_grade)
        typed = by_person.share if by_person else None
        score = grade / answer.max_grade if typed is None else typed
        if not np.isclose(score * answer.max_grade, grade):
            sums = wording.overruled(sums, score * answer.max_grade)
        wanting = self._wanting(credits) & (score < 1) & ~np.array([match.is_repeat for match in matches.points])
        result = RubricResult(sums, wording.feedback(self.rubric, points, wanting.tolist(), self.words), points)
        accept = score > self.accept_above
        if typed is not None or len(marks) == len(points):
            return Grade(score, score, score, 0, accept, False, PERSON, (), True, PARTIAL, rubric=result)
        if matches.makes_no_attempt:
            return Grade(0, 0, 0, 0, False, False, self.mode, matches.flags, self.is_calibrated, PARTIAL, rubric=result)

        leniency = 0 if self.is_calibrated else math.hypot(self.rules.priors.course_level, self.rules.priors.level)
        likely = self.judge.likely_grades(strengths, settled, answer.max_grade, leniency) / answer.max_grade
        error = max(float(np.abs(likely - score).mean()), self.least_expected_error)
        flags = self._flags(matches, points, score)
        priority = review.priority(score, error, self.accept_above, is_flagged=bool(flags))
        return Grade(
            score,
            low=max(score - self.reach, 0),
            high=min(score + self.reach, 1),
            expected_error=error,
            accept=accept,
            needs_review=bool(flags) or priority > self.rules.doubtful_priority,
            mode=self.mode,
            flags=flags,
            calibrated=self.is_calibrated,
            marking=PARTIAL,
            priority=round(priority, 4),
            rubric=result,
        )

    def _grade_of(self, credits: Array, answer: Answer) -> float:
        return float(self.rubric.grades(self.rubric.earned(credits), answer.max_grade))

    def _wanting(self, credits: Array) -> Array:
        """Whether each key point would add to the points earned. One whose group is full would not."""
        with_each = np.maximum(credits, np.eye(len(credits)))
        return np.asarray(self.rubric.earned(with_each) > self.rubric.earned(credits))

    def _point(self, answer: Answer, place: int, match: Match, credit: float, chance: float, mark: str) -> PointResult:
        point, verdict = self.rubric.key_points[place], mark or match.settled or verdict_of(credit)
        if mark or not match.features:
            chance = 1
        elif match.settled:
            chance = _OF_A_CONTRADICTION if verdict == CONTRADICTED else _OF_A_RULE
        span = match.evidence if verdict != MISSING and match.features else None
        return PointResult(
            name=point.name,
            key_point=point.wordings[0],
            verdict=verdict,
            confidence=round(float(chance), 2),
            worth=point.points,
            earned=float(point.points * credit) + 0,
            evidence=answer.text[slice(*span)] if span else "",
            span=span,
            by_person=bool(mark),
        )

    def _flags(self, matches: Matches, points: tuple[PointResult, ...], score: float) -> tuple[str, ...]:
        """A doubt about a point that was not given anyway needs nobody's time."""
        flags = [flag for flag in matches.flags if score > 0 or flag == gaming.COPIED]
        for match, point in zip(matches.points, points, strict=True):
            if point.verdict != MISSING and not point.by_person:
                flags += match.flags
            if point.worth < 0 and point.verdict == MET and not point.by_person:
                flags.append(MISCONCEPTION)
        if flags.count(OPTIONS) > 1:  # The entries of that list make several points, so it is no list of guesses.
            flags = [flag for flag in flags if flag != OPTIONS]
        if score <= self.accept_above and _says_more(matches, points) and not self._has_precedent(matches):
            flags.append(NOT_IN_RUBRIC)
        return tuple(dict.fromkeys(flags))

    def _has_precedent(self, matches: Matches) -> bool:
        """The graded answer that is most like this one is much like it, and a person did not accept that either."""
        if self.precedents is None:
            return False
        cosine, share = self.precedents.nearest(matches.vector)
        return cosine >= self.rules.precedent_likeness and share <= self.accept_above


def _says_more(matches: Matches, points: tuple[PointResult, ...]) -> bool:
    """Most of what the answer says on the topic is evidence for no key point."""
    spans = [point.span for point in points if point.span]
    unexplained = [remark for remark in matches.remarks if not any(overlap(remark, span) for span in spans)]
    return 2 * _characters(unexplained) > _characters(matches.remarks)


def _characters(spans: Sequence[Span]) -> int:
    return sum(end - start for start, end in spans)
