"""The trained grader on answers that it has not seen: aligner, grader and calibration are fitted anew per split."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.evaluation.metrics import Graded
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.result import Grade
from sasgrade_core.paraphrase.training import trained_on
from sasgrade_core.parts import aligner, annotation, grader
from sasgrade_core.parts.grader import GraderSettings

_LEAST_SURE = 0.2


@dataclass(frozen=True)
class Refit:
    grader: Grader
    rows: Array
    tested: list[Answer]
    graded: list[Answer]
    """The training answers to the questions that are tested."""


def refits(
    model: Model,
    answers: Sequence[Answer],
    splits: Sequence[tuple[Array, Array]],
    report: Callable[[str], None] = lambda _: None,
) -> Iterator[Refit]:
    """Nothing that the model has learnt from grades is used."""
    from sasgrade_core.grading.training.trainer import TrainingSet, cases_to_learn, train

    toolkit = model.toolkit.without(lambda kind: not kind.is_refitted)
    stored = model.toolkit.find(grader.PART)
    settings = GraderSettings(coverage=stored.settings["coverage"]) if stored else GraderSettings()
    ever_seen = np.unique(np.concatenate([seen for seen, _ in splits])).tolist()
    cases = [(row, case) for row in ever_seen for case in cases_to_learn(answers[row])]
    everything = TrainingSet.of(toolkit, [case for _, case in cases]) if cases else None
    # With an id of its own, no test answer is taken for a training answer that has the same words.
    answers = [replace(answer, id=str(row), student="") for row, answer in enumerate(answers)]
    for number, (seen, unseen) in enumerate(splits, 1):
        report(f"fold {number} of {len(splits)}")
        part, refitted = Part(settings.model_dump(), {}), toolkit
        if everything:
            training = everything[np.flatnonzero(np.isin([row for row, _ in cases], seen))]
            aligning, relations = toolkit.get(aligner.PART).settings, toolkit.get(annotation.PART).relations
            part = train(training, toolkit, settings)
            refitted = toolkit.replacing(aligner.PART, trained_on(training.readings, aligning, relations, gold=False))
        asked = {answers[row].question for row in unseen}
        graded = [answers[row] for row in seen if answers[row].question in asked]
        yield Refit(Grader(refitted, part, model.manifest.label), unseen, [answers[row] for row in unseen], graded)


def certainty(answers: Sequence[Answer], grades: Sequence[Grade]) -> dict[str, Any]:
    """Whether the grader knows when it is unsure, and how good its verdicts are."""
    graded = Graded.of(answers, np.array([grade.score for grade in grades]))
    low, high, chance_of_error, accept, review = np.array(
        [(grade.low, grade.high, grade.review_priority, grade.accept, grade.needs_review) for grade in grades], float
    ).T
    scales = np.array([answer.max_grade for answer in answers])
    given = np.round(graded.shares * scales, 4)
    surest = np.argsort(chance_of_error, kind="stable")[: max(round(len(grades) * (1 - _LEAST_SURE)), 1)]
    correct = graded.shares > CORRECT_ABOVE
    f1 = [
        2 * np.sum((correct == label) & (accept == label)) / max(np.sum(correct == label) + np.sum(accept == label), 1)
        for label in (False, True)
    ]
    return {
        "modes": dict(Counter(grade.mode for grade in grades)),
        "coverage": float(np.mean((low <= given) & (given <= high))),
        "interval_width": float(np.mean((high - low) / scales)),
        "calibrated_share": float(np.mean([grade.calibrated for grade in grades])),
        "review_share": float(review.mean()),
        "wrong_accepted_unflagged": float(np.mean((accept > review)[~correct])) if not correct.all() else None,
        "right_rejected_unflagged": float(np.mean((accept + review == 0)[correct])) if correct.any() else None,
        "rmse_of_surest_80": graded[surest].rmse(),
        "accuracy": float(np.mean(accept == correct)),
        "weighted_f1": float(np.average(f1, weights=[np.sum(~correct), np.sum(correct)])),
    }
