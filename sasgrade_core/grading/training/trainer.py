"""Trains the estimate. Whatever rests on grades is learnt, and calibrated, from predictions made out of fold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer, classes_of
from sasgrade_core.answers.folds import answer_folds, question_folds
from sasgrade_core.answers.identity import identities, question_identities, wording
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.grading.alternatives import with_alternatives
from sasgrade_core.grading.chances import dispersion_of
from sasgrade_core.grading.claims import KeyPoints, Levels, scheme_of
from sasgrade_core.grading.course import are_varied, differing
from sasgrade_core.grading.estimate import MIN_CLASS, Estimator, checked, is_an_attempt
from sasgrade_core.grading.examiner import quick_judges_first
from sasgrade_core.grading.regressors import ensemble, nested
from sasgrade_core.grading.result import ALONE, CLASS
from sasgrade_core.grading.standing import by_class, standing
from sasgrade_core.grading.trained import TRAINING_QUESTIONS, TRAINING_ROWS
from sasgrade_core.grading.training.estimators import fit_ensemble
from sasgrade_core.grading.training.kernel import fit_kernel
from sasgrade_core.grading.weights import PARTIAL_CREDIT, shipped_for
from sasgrade_core.judges.aligner import findings_in
from sasgrade_core.judges.panel import judges_of
from sasgrade_core.judges.protocol import Findings
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.training import INNER_FOLDS, out_of_fold
from sasgrade_core.parts import aligner, annotation
from sasgrade_core.parts.grader import GraderSettings
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.progress import counting
from sasgrade_core.workloads import batches

MIN_GRADES = 6
MIN_CALIBRATED = 50
_FOLDS = 4
_CASES_AT_ONCE = 128
_GRADES_FOR_HALF_TRUST = 15


def cases_to_learn(answer: Answer) -> list[Answer]:
    """The answer against each claim whose credit its grade shows. Key points are learnt apart."""
    scheme = scheme_of(answer)
    if not isinstance(scheme, Levels):
        is_of_use = answer.grade is not None and not isinstance(scheme, KeyPoints)
        return [replace(answer, question=with_alternatives(answer.question))] if is_of_use else []
    share = np.nan if answer.grade is None else scheme.credit_of(answer.grade)
    credits = np.where(np.isnan(scheme.marks(answer)), share, scheme.marks(answer))
    return [
        replace(answer, question=claim, grade=credit * worth, max_grade=worth, marks={})
        for claim, credit, worth in zip(scheme.claims, credits.tolist(), scheme.worths.tolist(), strict=True)
        if not np.isnan(credit)
    ]


@dataclass(frozen=True)
class TrainingSet:
    """Graded answers with all the findings that rest on no grade, so that folds can share them."""

    readings: Sequence[Reading]
    findings: Findings

    @classmethod
    def of(cls, toolkit: Toolkit, cases: Sequence[Answer]) -> TrainingSet:
        if len(cases) < MIN_GRADES:
            raise InputError(f"A grader needs at least {MIN_GRADES} graded answers, and has {len(cases)}. Add grades.")
        judges = [judge for judge in judges_of(toolkit) if not judge.learns_from_grades]
        readings, findings = list[Reading](), []
        for batch in counting(batches(cases, lambda _: 1, _CASES_AT_ONCE), len(cases), "answers", len):
            readings += toolkit.get(annotation.PART).read(batch)
            findings.append(quick_judges_first(toolkit, judges, readings[-len(batch) :]))
        return cls(readings, Findings.joined(findings))

    def __getitem__(self, rows: Array) -> TrainingSet:
        return TrainingSet([self.readings[row] for row in rows], self.findings[rows])


def train(training: TrainingSet, toolkit: Toolkit, settings: GraderSettings, weights: Array | None = None) -> Part:
    answers = [reading.answer for reading in training.readings]
    shares = np.array([answer.share for answer in answers], float)
    if len(shares) < MIN_GRADES or not np.ptp(shares):
        raise InputError(f"A grader needs at least {MIN_GRADES} graded answers, not all with one grade. Add grades.")
    weights = np.ones(len(shares)) if weights is None else weights
    classes = [np.array(rows) for rows in classes_of(answers).values()]
    # New questions are the harder case, so they are what calibration rehearses if there are enough.
    deal = question_folds if len(classes) >= 2 * _FOLDS else answer_folds
    aligning, relations = toolkit.get(aligner.PART).settings, toolkit.get(annotation.PART).relations
    evidence = out_of_fold(training.readings, deal(answers, INNER_FOLDS).tolist(), aligning, relations, gold=False)
    findings = training.findings | findings_in(evidence, aligning)
    values = findings.values | {PARTIAL_CREDIT: _partial_credit(answers, shares, classes)}

    by_wording = {(answer.question, wording(answer).casefold()): row for row, answer in enumerate(answers)}
    distinct = np.array(list(by_wording.values()))
    telling = min(len(distinct), 10 * differing(shares[distinct]))  # Grades that are nearly all equal teach little.
    trust = telling / (telling + _GRADES_FOR_HALF_TRUST)
    estimator = Estimator(shipped_for([judge.name for judge in judges_of(toolkit)]))
    modes = {ALONE: (values, np.arange(len(shares)))}
    if len(in_classes := np.concatenate([[], *(rows for rows in classes if len(rows) >= MIN_CLASS)])) >= MIN_CALIBRATED:
        modes[CLASS] = (
            values | by_class(classes, lambda rows: standing(findings[rows])),
            np.sort(in_classes).astype(int),
        )

    by_people = np.flatnonzero([not answer.is_model_labelled for answer in answers])
    arrays = {
        TRAINING_ROWS: np.unique(np.array(identities(answers), np.int64)[by_people]),
        TRAINING_QUESTIONS: np.unique(np.array(question_identities(answers), np.int64)[by_people]),
    }
    inputs, held_out = {}, {}
    for mode, (of_mode, rows) in modes.items():
        inputs[mode] = [name for name, column in of_mode.items() if np.ptp(column)]
        matrix = np.column_stack([of_mode[name] for name in inputs[mode]])
        arrays |= nested(**{mode: fit_ensemble(matrix[rows], shares[rows], weights[rows])})
        learnt = _out_of_fold(matrix, shares, weights, rows, deal(answers, _FOLDS))
        held_out[mode] = estimator.blended(learnt, trust, values)

    is_wrong = (shares <= CORRECT_ABOVE) & is_an_attempt(values) & (values[PARTIAL_CREDIT] > 0)
    wrong_credit = trust * float(shares[is_wrong].sum()) / max(int(is_wrong.sum()), 1)
    scores = {
        mode: checked(first, estimator.weights.checks, values, wrong_credit * values[PARTIAL_CREDIT])
        for mode, first in held_out.items()
    }
    recorded: dict[str, Any] = {"features": inputs, "trust": trust, "wrong_credit": wrong_credit, "dispersions": {}}
    for mode, (_, rows) in modes.items():
        rows = np.intersect1d(rows, np.intersect1d(distinct, by_people))
        if len(rows) >= MIN_CALIBRATED and are_varied(shares[rows]):
            recorded["dispersions"][mode] = _dispersion(scores[mode], shares, rows, values[PARTIAL_CREDIT])
    final = scores.get(CLASS, scores[ALONE])
    recorded["kernel"] = fit_kernel(findings, final, shares - final, classes)
    return Part(recorded | settings.model_dump(), arrays)


def _partial_credit(answers: Sequence[Answer], shares: Array, classes: Iterable[Array]) -> Array:
    """A class is marked right or wrong if its scale is 1, and no grade lies in between."""
    is_partial = np.array([answer.max_grade != 1 for answer in answers], float)
    for rows in classes:
        is_partial[rows] = np.maximum(is_partial[rows], np.any(shares[rows] % 1 * (1 - is_partial[rows])))
    return is_partial


def _out_of_fold(matrix: Array, shares: Array, weights: Array, rows: Array, folds: Array) -> Array:
    """For every answer, the prediction of a model that is fitted on those of these rows that lie in other folds."""
    predictions = np.zeros(len(shares))
    for fold in counting(np.unique(folds), len(np.unique(folds)), "fits"):
        seen = rows[folds[rows] != fold] if np.any(folds[rows] != fold) else np.flatnonzero(folds != fold)
        model = fit_ensemble(matrix[seen], shares[seen], weights[seen])
        predictions[folds == fold] = ensemble(model, matrix[folds == fold])
    return predictions


def _dispersion(scores: Array, shares: Array, rows: Array, partial_credit: Array) -> float:
    """Only partial marks have one, so right-or-wrong ones count only where there are no others."""
    rows = rows[partial_credit[rows] > 0] if partial_credit[rows].any() else rows
    return dispersion_of((shares - scores)[rows], (scores * (1 - scores))[rows])
