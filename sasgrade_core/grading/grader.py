"""The grader: features to a grade, an interval, and whether a person should look."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from sasgrade_core.answers.answer import classes_of
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError, choices
from sasgrade_core.grading import review
from sasgrade_core.grading.course import Course
from sasgrade_core.grading.drafts import Draft, Drafter
from sasgrade_core.grading.features import Features
from sasgrade_core.grading.gaming import OTHER_LANGUAGE
from sasgrade_core.grading.grade import CLASS, COURSE, GRADED, Grade
from sasgrade_core.grading.marking import AUTO, PARTIAL, RIGHT_OR_WRONG, Marking
from sasgrade_core.grading.ready_weights import COVERAGES
from sasgrade_core.grading.rubrics.stored import StoredRubrics
from sasgrade_core.grading.rules import GradingRules
from sasgrade_core.grading.surface import PARTIAL_CREDIT

_MEAN_ERROR_PER_REACH = 0.5
"""About what holds for a normal distribution and a 90% interval."""


class _Interval(NamedTuple):
    centre: float
    reach: float
    expected_error: float
    review_above: float
    is_calibrated: bool


class Grader:
    def __init__(self, part: Part, rules: GradingRules) -> None:
        self.part = part
        self._rules = rules
        self._drafter = Drafter(part, rules)
        self.rubrics = StoredRubrics(part)

    def grade(
        self,
        features: Features,
        is_graded: Array | None = None,
        *,
        alone: bool = False,
        marking: str = AUTO,
        same_course: bool = False,
    ) -> list[Grade]:
        """A grade for each answer that ``is_graded`` does not mark. The grades of the marked ones are drawn on."""
        if is_graded is None:
            is_graded = np.zeros(len(features), bool)
        drafts = self.drafts(features, is_graded, alone=alone, marking=marking)
        grades = self.finish(drafts, same_course=same_course)
        return [grades[row] for row in sorted(grades)]

    def drafts(self, features: Features, is_graded: Array, *, alone: bool, marking: str) -> list[tuple[Array, Draft]]:
        """One for each class, with the rows of its answers that have no grade."""
        if marking != AUTO:
            self._check_marking(marking)
            features = features.adding({PARTIAL_CREDIT: np.full(len(features), float(marking == PARTIAL))})
        classes = [list(range(len(features)))] if alone else list(classes_of(features.answers).values())
        return [
            (rows[~is_graded[rows]], self._drafter.draft(features[rows], is_graded[rows], alone=alone))
            for rows in map(np.array, classes)
        ]

    def finish(self, drafts: Sequence[tuple[Array, Draft]], *, same_course: bool) -> dict[int, Grade]:
        """The grades by row, once all classes have told what they know of the course."""
        course = None
        if self._rules.course:
            lessons = [draft.lesson for _, draft in drafts if draft.lesson]
            course = Course(lessons, self.part.settings["coverage"], self._rules.course)
        grades: dict[int, Grade] = {}
        for rows, draft in drafts:
            if course is None or same_course:
                draft = replace(draft, is_known=np.ones(len(rows), bool))
            grades |= zip(rows.tolist(), self._grade_class(draft, course), strict=True)
        return grades

    def _check_marking(self, marking: str) -> None:
        if marking not in (RIGHT_OR_WRONG, PARTIAL):
            raise InputError(f"There is no marking '{marking}'. {choices(marking, get_args(Marking))}")
        if self._drafter.only_marking not in (None, marking):
            raise InputError(
                f"This grader has learnt only one marking ({self._drafter.only_marking}). "
                "Leave the marking out, or train it on answers with a max_grade of 1 and on answers with points."
            )

    def _grade_class(self, draft: Draft, course: Course | None) -> list[Grade]:
        estimates, mode = draft.first_scores + draft.correction.shifts, draft.mode
        is_trained = draft.trained_errors is not None and draft.is_known.all()
        # On its own course the grader has the level right, and a few grades would only disturb it.
        if course and course.has_a_line and (course.is_calibrated or not is_trained):
            estimates, mode = estimates + course.shifts(draft.correction), GRADED if mode == GRADED else COURSE
        estimates = np.clip(estimates, 0, 1)

        if course and course.is_calibrated:
            intervals = self._intervals_of_course(draft, estimates, course)
        else:
            is_class = draft.mode == CLASS or (draft.mode == GRADED and len(estimates) >= self._rules.min_class)
            intervals = [self._interval(draft, row, estimates[row], is_class) for row in range(len(estimates))]
        grades = [
            self._grade_one(draft, row, float(estimates[row]), intervals[row], mode) for row in range(len(estimates))
        ]

        if course is None or self._rules.course is None or all(grade.calibrated for grade in grades):
            return grades
        if any(np.isinf(interval.review_above) for interval in intervals):
            # Long texts draw many flags. One that changed no score, on an answer that is rejected anyway, can wait.
            may_go = [
                not one.accept and not one.calibrated and check.ceiling == 1 and OTHER_LANGUAGE not in check.flags
                for one, check in zip(grades, draft.checks, strict=True)
            ]
            grades = review.filled_up(grades, self._rules.course.review_share, self._rules.course.least_priority)
            grades = review.thinned(grades, self._rules.course.review_share, may_go)
        return [one if one.calibrated else replace(one, grades_wanted=course.grades_wanted) for one in grades]

    def _intervals_of_course(self, draft: Draft, estimates: Array, course: Course) -> list[_Interval]:
        """As many are for review as the profile's share of the graded answers would be."""
        reaches = np.maximum(course.width * course.deviations(draft.correction), self._rules.least_expected_error)
        held_out = zip(course.held_out_scores, course.width * course.held_out_deviations, strict=True)
        priorities = [
            review.priority(score, self._expected_error(score, reach), self._rules.accept_above)
            for score, reach in held_out
        ]
        share = self.part.settings["review_share"]
        review_above = float(np.quantile(priorities, 1 - share)) if share else np.inf
        intervals = []
        for check, estimated, reach in zip(draft.checks, estimates.tolist(), reaches.tolist(), strict=True):
            score = check.bounded(estimated)
            centre, half_gap = (score + estimated) / 2, abs(score - estimated) / 2
            error = self._expected_error(score, reach)
            intervals.append(_Interval(centre, reach + half_gap, error, review_above, is_calibrated=True))
        return intervals

    def _interval(self, draft: Draft, row: int, estimated: float, is_class: bool) -> _Interval:
        """Where the given grades do not calibrate the course."""
        if draft.trained_errors is not None and draft.is_known[row]:
            cuts = self.part.settings["calibration"][draft.mode]
            error = max(float(draft.trained_errors[row]), self._rules.least_expected_error)
            return _Interval(estimated, error * cuts["width"], error, cuts["review_above"], is_calibrated=True)
        ready, rules = self._drafter.ready, self._rules.course
        has_too_few_grades = self._drafter.fitted is not None and draft.trained_errors is None
        if ready is None or rules is None or has_too_few_grades:
            return _Interval(estimated, 1, 1, 0, is_calibrated=False)
        score = draft.checks[row].bounded(estimated)
        reach = float(np.interp(self.part.settings["coverage"], COVERAGES, ready.reach[draft.markings[row]]))
        review_above = np.inf if is_class else rules.doubtful_priority
        return _Interval(score, reach, self._expected_error(score, reach), review_above, is_calibrated=False)

    def _expected_error(self, score: float, reach: float) -> float:
        """A score near either end of the scale errs less than one in the middle."""
        narrowing = np.sqrt(0.2 + 0.8 * 4 * score * (1 - score))
        return max(float(_MEAN_ERROR_PER_REACH * reach * narrowing), self._rules.least_expected_error)

    def _grade_one(self, draft: Draft, row: int, estimated: float, interval: _Interval, mode: str) -> Grade:
        check, marking, above = draft.checks[row], draft.markings[row], self._rules.accept_above
        score, is_revision_1 = check.bounded(estimated), self._rules.course is None
        accept = score > above
        if check.is_certain:
            is_calibrated = interval.is_calibrated or is_revision_1
            return Grade(score, score, score, 0, accept, False, mode, check.flags, is_calibrated, marking)
        is_flagged = bool(check.flags) or accept != (estimated > above)
        error = interval.expected_error
        priority = review.priority(score, error, above, is_flagged=is_flagged, is_supported=check.floor > above)
        return Grade(
            score,
            low=max(min(interval.centre - interval.reach, score), 0),
            high=min(max(interval.centre + interval.reach, score), 1),
            expected_error=error,
            accept=accept,
            needs_review=is_flagged or bool((error if is_revision_1 else priority) > interval.review_above),
            mode=mode,
            flags=check.flags,
            calibrated=interval.is_calibrated,
            marking=marking,
            priority=round(priority, 4),
        )
