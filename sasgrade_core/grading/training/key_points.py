"""Learns how a question's teacher gives its key points, from totals and from marks, for a bundle to store."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from sasgrade_core.answers.answer import Answer, Question, classes_of, rubric_of
from sasgrade_core.answers.identity import wording
from sasgrade_core.answers.marks import settled
from sasgrade_core.arrays import Array
from sasgrade_core.grading.chances import dispersion_of
from sasgrade_core.grading.claims import KeyPoints
from sasgrade_core.grading.course import MAX_GRADED, MIN_GRADES, are_varied
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.stored_rubrics import Shifts, shift_inputs
from sasgrade_core.grading.training.logistic import fit_logistic

_ROUNDS = 4
_FOLDS = 4
_DEVIATIONS = {"slope": 0.2, "level": 0.85, "length": 0.7, "answer": 1.2, "point": 0.85, "passage": 1.7}
"""How far grades may move the log-odds of a key point, by each kind of weight."""


def learn_key_points(grader: Grader, answers: Sequence[Answer]) -> dict[Question, Shifts | None]:
    """For every question that has a rubric. That takes on the answers' scale, as "any three of these" rests on it."""
    learnt = {}
    with_rubric = [settled(answer)[0] for answer in answers if answer.question.rubric]
    for question, rows in classes_of(with_rubric).items():
        rubric, max_grade = rubric_of(question), with_rubric[rows[0]].max_grade
        scaled = replace(question, rubric=replace(rubric, max_grade=rubric.cap(max_grade)))
        distinct = {wording(with_rubric[row]): with_rubric[row] for row in rows if with_rubric[row].is_graded}
        graded = [distinct[text] for text in sorted(distinct)][:MAX_GRADED]
        learnt[scaled] = _shifts(grader, KeyPoints(scaled, max_grade), graded) if graded and rubric.key_points else None
    return learnt


def _shifts(grader: Grader, scheme: KeyPoints, graded: Sequence[Answer]) -> Shifts:
    findings, points = grader.examiner.findings({scheme: graded})[scheme], len(scheme.claims)
    shipped = logit(grader.estimator.estimate(scheme, findings, is_partial=True, alone=True).credits)
    inputs = shift_inputs(scheme, grader.estimator.of_key_points(scheme, findings), findings)
    shares, marks = np.array([answer.share for answer in graded], float), np.array(list(map(scheme.marks, graded)))
    width = (inputs.shape[1] - 2) // (points + 1)
    kinds = ["slope", "level", "length", *["answer"] * (width - 1), *["point", *["passage"] * (width - 1)] * points]
    deviations = np.array([_DEVIATIONS[kind] for kind in kinds])

    def credits_by(weights: Array) -> Array:
        return np.asarray(expit(shipped + (inputs @ weights).reshape(-1, points)))

    def fit(is_seen: Array) -> Array:
        """A total does not say which points earned it, so that is guessed anew from each round's fit."""
        weights = np.zeros(len(deviations))
        for _ in range(_ROUNDS):
            targets = np.where(np.isnan(marks), credits_by(weights), marks)
            for row in np.flatnonzero(is_seen & ~np.isnan(shares) & np.isnan(marks).any(axis=1)):
                targets[row] = scheme.moved_to(shares[row], targets[row])
            is_known = (~np.isnan(marks) | ~np.isnan(shares)[:, None]) & np.isfinite(shipped) & is_seen[:, None]
            rows = np.flatnonzero(is_known)
            weights = fit_logistic(inputs[rows], targets.flat[rows], deviations=deviations, offsets=shipped.flat[rows])
        return weights

    weights, dispersion = fit(np.ones(len(graded), bool)), None
    is_by_person = np.array([not answer.is_model_labelled for answer in graded])
    is_telling = ~np.isnan(shares) & np.isfinite(shipped).any(axis=1) & is_by_person
    if is_telling.sum() >= MIN_GRADES and are_varied(shares[is_telling]):
        held_out, folds = np.zeros(shipped.shape), np.arange(len(graded)) % _FOLDS
        for fold in range(_FOLDS):
            held_out[folds == fold] = credits_by(fit(folds != fold))[folds == fold]
        errors, steepness = shares - scheme.share(held_out), scheme.steepness(held_out, is_partial=True)
        dispersion = dispersion_of(errors[is_telling], steepness[is_telling])
    return Shifts(float(weights[0]), weights[1 : width + 2], weights[width + 2 :].reshape(points, width), dispersion)
