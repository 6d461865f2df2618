"""Trains the grader. Whatever rests on grades is learnt, and calibrated, from predictions made out of fold."""

from typing import Any

import numpy as np

from sasgrade_core.answers.folds import answer_folds, question_folds
from sasgrade_core.answers.identity import identities, question_identities, wording
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.grading import spread
from sasgrade_core.grading.class_features import class_features
from sasgrade_core.grading.course import are_varied
from sasgrade_core.grading.drafts import TRAINING_QUESTIONS, TRAINING_ROWS
from sasgrade_core.grading.features import Features, answer_features
from sasgrade_core.grading.fitted import TOPIC, Estimate, clue_names, error_model_name, estimate
from sasgrade_core.grading.grade import ALONE, CLASS, GRADED
from sasgrade_core.grading.marking import PARTIAL, RIGHT_OR_WRONG
from sasgrade_core.grading.parts import aligner, annotation
from sasgrade_core.grading.parts.grader import GraderSettings
from sasgrade_core.grading.ready import READY, weights_for
from sasgrade_core.grading.regressors import nested
from sasgrade_core.grading.surface import PARTIAL_CREDIT
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.grading.training import calibration
from sasgrade_core.grading.training.estimators import fit_ensemble
from sasgrade_core.grading.training.off_topic import fit_topic_model
from sasgrade_core.grading.training.rehearsal import HeldOut, rehearse
from sasgrade_core.grading.training.training_set import MIN_GRADES, TrainingSet
from sasgrade_core.paraphrase.training import INNER_FOLDS, out_of_fold

MIN_CALIBRATED = 50
_FOLDS = 4
_GRADES_FOR_HALF_TRUST = 15


def train(training: TrainingSet, toolkit: Toolkit, settings: GraderSettings, weights: Array | None = None) -> Part:
    if len(training.shares) < MIN_GRADES or not np.ptp(training.shares):
        raise InputError(f"A grader needs at least {MIN_GRADES} graded answers, not all with one grade. Add grades.")
    return _Trainer(training, toolkit, settings, np.ones(len(training.shares)) if weights is None else weights).train()


class _Trainer:
    """Each step adds its arrays and settings to the part that is being made."""

    def __init__(self, training: TrainingSet, toolkit: Toolkit, settings: GraderSettings, weights: Array) -> None:
        self._training = training
        self._toolkit = toolkit
        self._settings = settings
        self._weights = weights
        self._folds = self._deal(_FOLDS)
        self._trust = len(weights) / (len(weights) + _GRADES_FOR_HALF_TRUST)
        answers = training.features.answers
        self._arrays: dict[str, Array] = {
            TRAINING_ROWS: np.unique(identities(answers)),
            TRAINING_QUESTIONS: np.unique(question_identities(answers)),
        }
        self._recorded: dict[str, Any] = {"features": {}, "trust": self._trust, "calibration": {}}
        self._ready = weights_for(toolkit) if toolkit.rules.grading.ready else None
        if self._ready:
            self._recorded[READY] = self._ready.model_dump()

    def train(self) -> Part:
        features = self._out_of_fold_features()
        best = self._fit_mode(ALONE, features, np.arange(len(features)))
        in_classes = self._rows_in_classes()
        if len(in_classes) >= MIN_CALIBRATED:
            best = self._fit_mode(CLASS, features.adding(class_features(features)), in_classes)
        self._fit_graded_mode(best)
        self._fit_topic()
        calibrated = ALONE in self._recorded["calibration"]
        return Part(self._recorded | self._settings.model_dump() | {"calibrated": calibrated}, self._arrays)

    def _deal(self, count: int) -> Array:
        """New questions are the harder case, so they are what calibration rehearses if there are enough."""
        deal = question_folds if len(self._training.classes) >= 2 * _FOLDS else answer_folds
        return deal(self._training.features.answers, count)

    def _out_of_fold_features(self) -> Features:
        toolkit, readings = self._toolkit, self._training.readings
        aligning, relations = toolkit.get(aligner.PART).settings, toolkit.get(annotation.PART).relations
        evidence = out_of_fold(readings, self._deal(INNER_FOLDS).tolist(), aligning, relations, gold=False)
        features = answer_features(toolkit, readings, evidence, self._training.features)
        if not np.ptp(features.values[PARTIAL_CREDIT]):
            self._recorded["marking"] = PARTIAL if features.values[PARTIAL_CREDIT][0] else RIGHT_OR_WRONG
        return features

    def _rows_in_classes(self) -> Array:
        """Those whose class is large enough to be graded as one."""
        least = self._toolkit.rules.grading.min_class
        return np.array(sorted(row for rows in self._training.classes if len(rows) >= least for row in rows), int)

    def _fit_mode(self, mode: str, features: Features, rows: Array) -> Estimate:
        """Fit and calibrate a mode's model on these rows. Returns a held-out estimate for every row."""
        names, folds = list(features.values), self._folds
        if "marking" in self._recorded:  # With one kind of scale, that feature says nothing.
            names.remove(PARTIAL_CREDIT)
        matrix = features.matrix(names)

        def fit(seen: Array) -> dict[str, Array]:
            return fit_ensemble(matrix[seen], self._training.shares[seen], self._weights[seen])

        self._recorded["features"][mode] = names
        self._arrays |= nested(**{mode: fit(rows)})
        held_out = Estimate(np.zeros(len(folds)), np.zeros((len(folds), 2 + len(clue_names(names)))))
        for fold in np.unique(folds):
            seen, unseen = rows[folds[rows] != fold], np.flatnonzero(folds == fold)
            if not len(seen):
                seen = np.flatnonzero(folds != fold)
            of_fold = estimate(fit(seen), names, self._trust, features[unseen], self._ready)
            held_out.scores[unseen], held_out.clues[unseen] = of_fold.scores, of_fold.clues
        self._calibrate(mode, HeldOut(rows, held_out[rows]))
        if mode in self._recorded["calibration"]:
            self._recorded["calibration"][mode] |= spread.fit(held_out.scores[rows], self._training.shares[rows])
        return held_out

    def _fit_graded_mode(self, first: Estimate) -> None:
        self._arrays["neighbours"], held_out = rehearse(self._training, first)
        if held_out:
            self._calibrate(GRADED, held_out)

    def _calibrate(self, mode: str, held_out: HeldOut) -> None:
        """Blanks and excuses get their zero by a rule, so they say nothing about the model's errors."""
        checks = self._training.features.checks
        judged = np.array([checks[row].ceiling > 0 for row in held_out.rows])
        rows = held_out.rows[judged]
        if self._can_calibrate(rows):
            shares, rules = self._training.shares[rows], self._toolkit.rules.grading
            trees, cuts = calibration.fit(held_out.estimate[judged], shares, self._folds[rows], self._settings, rules)
            self._arrays |= nested(**{error_model_name(mode): trees})
            self._recorded["calibration"][mode] = cuts

    def _can_calibrate(self, rows: Array) -> bool:
        """Repeated answers count once, and grades that are nearly all equal not at all."""
        rules, answers = self._toolkit.rules.grading.course, self._training.features.answers
        if rules is None:
            return len(rows) >= MIN_CALIBRATED
        distinct = {(answers[row].question, wording(answers[row]).casefold()): row for row in rows}
        return len(distinct) >= MIN_CALIBRATED and are_varied(self._training.shares[list(distinct.values())], rules)

    def _fit_topic(self) -> None:
        if model := fit_topic_model(self._training, self._folds, self._settings.off_topic_share):
            self._arrays |= nested(**{TOPIC: model.arrays})
            self._recorded["features"][TOPIC] = model.names
            self._recorded["off_topic_above"] = model.cut
