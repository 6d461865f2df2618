"""The way of every answer: claims, judges, estimate, course and review. ``docs/grader.md`` describes the steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.answers.identity import wording
from sasgrade_core.arrays import Array, ratio
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.grading import verdicts
from sasgrade_core.grading.chances import Chances, dispersion_of
from sasgrade_core.grading.check import Check, places_in_the_draw
from sasgrade_core.grading.claims import KeyPoints, Levels
from sasgrade_core.grading.classes import Class, classes_to_grade
from sasgrade_core.grading.course import Course, QuestionFit
from sasgrade_core.grading.estimate import Estimate, Estimator
from sasgrade_core.grading.examiner import EVIDENCE, Examiner, by_claim
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import ALONE, COURSE, GRADED, GRADER, PERSON, Grade, RubricResult
from sasgrade_core.grading.review import marked_for_review
from sasgrade_core.grading.second_opinion import Opinions, SecondOpinion, opinions_of
from sasgrade_core.grading.stored_rubrics import StoredRubrics
from sasgrade_core.grading.trained import Trained
from sasgrade_core.grading.verdicts import PointEvidence
from sasgrade_core.grading.weights import KEY_POINTS, shipped_for
from sasgrade_core.judges.attempt import UNREAD
from sasgrade_core.judges.panel import READINGS_AT_ONCE, judges_of
from sasgrade_core.judges.protocol import Findings
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.progress import counting
from sasgrade_core.workloads import batches

ATTACHMENT = "attachment"
_AS_USUAL = GradingOptions()
_BEARING_OUT = ("adapter", "entailment", "point_words")
"""What can say that a passage states a key point, the best first."""


@dataclass(frozen=True)
class _Draft:
    """A class before the whole course is known. It holds no findings, so many fit in memory."""

    class_: Class
    estimate: Estimate
    second: SecondOpinion
    fit: QuestionFit
    clarity: Array
    """Each answer's variance, as a share of a single claim's. A sum of clear claims varies little."""
    is_unread: Array
    evidence: list[list[PointEvidence]]
    shipped_dispersion: Array
    """An answer to a brief claim is mostly all right or all wrong, so a doubt about it is not settled by part marks."""
    trained_dispersion: float | None
    """If the bundle was trained on this course, and the estimate is its own."""

    def trusting(self, trust: float) -> _Draft:
        """With a language model's word on each claim, at this weight."""
        credits = self.estimate.credits + trust * (self.second.credits - self.estimate.credits)
        evidence = [self.second.evidence(place, found, trust) for place, found in enumerate(self.evidence)]
        return replace(self, estimate=replace(self.estimate, credits=credits), evidence=evidence)


class Grader:
    def __init__(self, toolkit: Toolkit, part: Part, model: str) -> None:
        judges = [judge.name for judge in judges_of(toolkit)]
        weights, trained = shipped_for(judges), Trained.of(part, [kind.name for kind in toolkit.kinds])
        self.toolkit, self.model, self.rubrics = toolkit, model, StoredRubrics(part)
        self.estimator = Estimator(weights, trained)
        self.examiner = Examiner(toolkit, weights.judges)
        self._coverage: float = part.settings["coverage"]

    def grade(
        self, answers: Sequence[Answer], graded: Sequence[Answer] = (), options: GradingOptions = _AS_USUAL
    ) -> list[Grade]:
        """Only the grades of ``graded`` are read. A row that is among those gets just that grade."""
        given = self.given_grades(answers, graded)
        given.report()
        return self.grade_with(answers, given, options)

    def given_grades(self, answers: Sequence[Answer], graded: Sequence[Answer]) -> GivenGrades:
        if graded and not any(answer.is_graded for answer in graded):
            raise InputError("No graded answer has a grade. Add a grade column, or name it with --column grade=HEADER.")
        return GivenGrades.of(self.rubrics.given_to(answers), self.rubrics.given_to(graded)).in_a_check_of(self.model)

    def opinions(self, answers: Sequence[Answer], given: GivenGrades, options: GradingOptions) -> Opinions:
        """Those of the language model that the options name. This is the only step that sends anything."""
        if options.judge is None:
            return {}
        rows = None
        if options.judge.unsure_only:
            local = self._estimated(answers, given, options, {})
            rows = {row for row, grade in enumerate(local) if grade.review_priority > options.max_error}
        return opinions_of(options.judge, classes_to_grade(self.rubrics.given_to(answers), given, options), rows)

    def grade_with(
        self, answers: Sequence[Answer], given: GivenGrades, options: GradingOptions, opinions: Opinions | None = None
    ) -> list[Grade]:
        """``opinions`` are for one who grades again and again, and has asked the language model once for all."""
        if opinions is None:
            opinions = self.opinions(answers, given.before_the_check, options)
        grades, check = self._estimated(answers, given.before_the_check, options, opinions), None
        if given.checked or len(given.final) == len(answers):
            check = Check.of(dict(enumerate(grades)), given, places_in_the_draw(answers), options.max_error)
            rows = list(given.checked)
            by_person = self._estimated([answers[row] for row in rows], given.among(rows), options, {}) if rows else []
            for row, grade in zip(rows, by_person, strict=True):
                grades[row] = grade
        return marked_for_review(grades, options, check)

    def _estimated(
        self, answers: Sequence[Answer], given: GivenGrades, options: GradingOptions, opinions: Opinions
    ) -> list[Grade]:
        asked = self.rubrics.given_to(answers)
        classes = classes_to_grade(asked, given, options)
        drafts = []
        few = batches(classes, lambda class_: len(class_.members), READINGS_AT_ONCE)
        for batch in counting(few, _members(classes), "answers", _members):
            findings = self.examiner.findings({class_.scheme: class_.members for class_ in batch})
            drafts += [self._draft(class_, findings[class_.scheme], options, opinions) for class_ in batch]
        grades = dict(self._in_course(drafts))
        for row, flag in given.doubts.items():
            grades[row] = replace(grades[row], flags=(*grades[row].flags, flag), review_priority=1)
        return [_scaled(grades[row], answer.max_grade / asked[row].max_grade) for row, answer in enumerate(answers)]

    def _draft(self, class_: Class, findings: Findings, options: GradingOptions, opinions: Opinions) -> _Draft:
        """The estimates, corrected by what a person has said of this question alone."""
        scheme, members, is_partial = class_.scheme, class_.members, class_.is_partial
        shifts = self.rubrics.shifts(scheme.question)
        estimate = self.estimator.estimate(scheme, findings, is_partial=is_partial, alone=options.alone, shifts=shifts)
        trained = None if isinstance(scheme, KeyPoints) else self.estimator.trained
        kind = KEY_POINTS if isinstance(scheme, KeyPoints) else class_.marking
        kernel = trained.kernel if trained else self.estimator.weights.kernels[kind]
        views = [of_claim.views for of_claim in by_claim(findings, scheme)]
        wordings = [wording(member).casefold() for member in members]

        shares = np.array([member.share for member in members], float)
        marks, credits = np.array([scheme.marks(member) for member in members]), estimate.credits.copy()
        for claim in np.flatnonzero(~np.isnan(marks).all(axis=0)) if len(views) > 1 else ():
            of_marks = QuestionFit(kernel, views[claim], credits[:, claim], marks[:, claim], wordings)
            credits[:, claim] = Course([of_marks]).corrected(of_marks)[0]
        # A mark is final. But where there is a grade to learn from, the estimate must not know any part of it.
        credits = np.where(np.isnan(marks) | ~np.isnan(shares)[:, None], credits, marks)
        scores = scheme.share(credits, is_partial=is_partial)
        whole = {name: sum(of_claim[name] for of_claim in views) / len(views) for name in views[0] if name in kernel}
        second = SecondOpinion.on(class_, opinions, credits)
        fit = QuestionFit(kernel, whole, scores, shares, wordings, second.pull)

        brevity = findings.values["brevity"] if len(views) == 1 else np.zeros(len(members))
        dispersion = shifts.dispersion if shifts else None
        if trained:
            # It errs too little on its own training answers to show anything of the course.
            was_seen = trained.knows_answers([Answer(members[row].text, scheme.claims[0]) for row in fit.rows])
            fit.is_telling &= ~was_seen & (2 * was_seen.sum() <= len(was_seen))
            if options.same_course or trained.knows_question(scheme.claims[0]):
                dispersion = trained.dispersions.get(estimate.mode)
        return _Draft(
            class_,
            estimate=replace(estimate, credits=credits),
            second=second,
            fit=fit,
            clarity=ratio(scheme.steepness(credits, is_partial=is_partial), scores * (1 - scores)),
            is_unread=findings.values[UNREAD].reshape(credits.shape).max(axis=1) > 0,
            evidence=_evidence(findings, estimate) if isinstance(scheme, KeyPoints) else [],
            shipped_dispersion=brevity + (1 - brevity) * self.estimator.weights.dispersion,
            trained_dispersion=None if second.pull.any() else dispersion,
        )

    def _in_course(self, drafts: Sequence[_Draft]) -> Iterator[tuple[int, Grade]]:
        course, no_course = Course([draft.fit for draft in drafts]), Course([])
        per_variance = _dispersion_per_variance(course, drafts) if course.is_calibrated else None
        for draft in drafts:
            # On its own course a trained model has the level right, and a few grades would only disturb it.
            heeded = course if course.is_calibrated or draft.trained_dispersion is None else no_course
            scores, variances = heeded.corrected(draft.fit)
            if per_variance is None:
                dispersions = draft.clarity * (draft.trained_dispersion or draft.shipped_dispersion)
            else:
                dispersions = draft.clarity * per_variance * variances
            is_calibrated = course.is_calibrated or draft.trained_dispersion is not None
            mode = COURSE if heeded.has_a_line else draft.estimate.mode
            if any(member.is_graded for member in draft.class_.members):
                mode = GRADED
            wanted, trusting = 0 if is_calibrated else course.grades_wanted, draft.trusting(heeded.trust)
            for place, row in enumerate(draft.class_.rows):
                if row is not None:
                    yield row, self._grade(trusting, place, float(scores[place]), dispersions[place], mode, wanted)

    def _grade(self, draft: _Draft, place: int, score: float, dispersion: float, mode: str, wanted: int) -> Grade:
        answer, most = draft.class_.members[place], draft.class_.scheme.max_grade
        caution = self.estimator.weights.level_deviation if wanted else 0
        chances = Chances.around(score, dispersion, draft.class_.grades_of(answer), most, caution)
        points, rubric = self._points(draft, place, score, dispersion, chances.median, caution)
        doubts = draft.second.doubts(place)
        if answer.attachments and points < most:  # No model reads the files, which may hold the rest.
            doubts += (ATTACHMENT,)
        flags = _flags(draft, place, rubric) + doubts
        if draft.is_unread[place] or doubts:
            chances = chances.halved_by_ignorance()
        (low, high), chance_of_error = chances.interval(self._coverage), chances.of_error(points)
        if answer.grade is not None:
            points = low = high = answer.grade
            score, chance_of_error, flags, mode, wanted = points / most, 0, (), PERSON, 0
        return Grade(
            score=round(score, 6),
            model=self.model,
            measure=GRADER,
            points=round(points, 4),
            low=round(min(low, points), 4),
            high=round(max(high, points), 4),
            accept=bool(points / most > CORRECT_ABOVE),
            mode=mode,
            calibrated=not wanted,
            flags=flags,
            context="" if mode in (ALONE, PERSON) else draft.class_.context,
            marking=draft.class_.marking,
            review_priority=round(chance_of_error, 4),
            grades_wanted=wanted,
            rubric=rubric,
            opinion=None if mode == PERSON else draft.second.opinions[place],
        )

    def _points(
        self, draft: _Draft, place: int, score: float, dispersion: float, median: float, caution: float
    ) -> tuple[float, RubricResult | None]:
        """With a rubric, they are the sum of its verdicts."""
        scheme, answer, analyzer = draft.class_.scheme, draft.class_.members[place], self.toolkit.analyzer
        if not isinstance(scheme, KeyPoints | Levels):
            return median, None
        marks = scheme.marks(answer)
        if answer.grade is not None:  # The verdicts must not speak against a person's total.
            score, median = answer.grade / scheme.max_grade, answer.grade
        credits = scheme.moved_to(score, draft.estimate.credits[place])
        credits = np.where(np.isnan(marks), credits, marks)
        if isinstance(scheme, Levels):
            return verdicts.on_levels(scheme, answer, credits, dispersion, analyzer)
        return verdicts.on_key_points(
            scheme, answer, credits, draft.evidence[place], analyzer, aim=median, caution=caution
        )


def _members(classes: Sequence[Class]) -> int:
    return sum(len(class_.members) for class_ in classes)


def _scaled(grade: Grade, factor: float) -> Grade:
    """From the scale of a rubric that the bundle holds, to the answer's own."""
    points, low, high = (round(value * factor, 4) for value in (grade.points, grade.low, grade.high))
    return grade if factor == 1 else replace(grade, points=points, low=low, high=high)


def _dispersion_per_variance(course: Course, drafts: Sequence[_Draft]) -> float:
    """From the graded answers, each left out in turn."""
    errors, expected = [], []
    for draft in drafts:
        fit = draft.fit
        if fit.is_telling.any():
            (scores, variances), rows = course.corrected(fit), fit.rows[fit.is_telling]
            errors.append(fit.shares[fit.is_telling] - scores[rows])
            expected.append((scores * (1 - scores) * draft.clarity * variances)[rows])
    return dispersion_of(np.concatenate(errors), np.concatenate(expected))


def _evidence(findings: Findings, estimate: Estimate) -> list[list[PointEvidence]]:
    spans = [next(remark.in_answer for remark in made if remark.finding == EVIDENCE) for made in findings.remarks]
    borne_out = next(findings.values[name] for name in _BEARING_OUT if name in findings.values)
    rows = zip(
        spans, borne_out.tolist(), estimate.contradicted.ravel().tolist(), findings.values["repeat"], strict=True
    )
    found = [PointEvidence(span or (0, 0), stated, lost, bool(is_repeat)) for span, stated, lost, is_repeat in rows]
    claims = estimate.credits.shape[1]
    return [found[start : start + claims] for start in range(0, len(found), claims)]


def _flags(draft: _Draft, place: int, rubric: RubricResult | None) -> tuple[str, ...]:
    flags = draft.estimate.flags[place]
    if rubric and rubric.key_points:
        flags = verdicts.telling_flags(flags, rubric.key_points)
    return tuple(dict.fromkeys(flag for of_claim in flags for flag in of_claim))
