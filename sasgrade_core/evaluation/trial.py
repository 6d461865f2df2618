"""One evaluation: which answers are trained on and which tested, and the figures that come of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.answers.folds import assign_folds
from sasgrade_core.arrays import Array
from sasgrade_core.evaluation import bootstrap, threshold
from sasgrade_core.evaluation.assessment import assessment
from sasgrade_core.evaluation.fragment_study import FragmentStudy
from sasgrade_core.evaluation.koleva import HEADLINE, Experiment, Split
from sasgrade_core.evaluation.metrics import Graded, agreement
from sasgrade_core.evaluation.refits import certainty, refits
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import Grade
from sasgrade_core.grading.review import marked_for_review
from sasgrade_core.paraphrase.training import trained_on
from sasgrade_core.parts import aligner, annotation


@dataclass(frozen=True)
class Design:
    answers: Sequence[Answer]
    splits: list[Split]
    """Empty when the model is used as it is."""

    @classmethod
    def of(cls, answers: Sequence[Answer], folds: str | None = None, train: Sequence[Answer] = ()) -> Design:
        if folds:
            fold = assign_folds(answers, folds)
            return cls(
                answers,
                [(np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out)) for held_out in np.unique(fold)],
            )
        rows = np.arange(len(train) + len(answers))
        return cls([*train, *answers], [(rows[: len(train)], rows[len(train) :])] if train else [])

    @property
    def tested(self) -> Array:
        return (
            np.sort(np.concatenate([test for _, test in self.splits])) if self.splits else np.arange(len(self.answers))
        )

    @property
    def tested_answers(self) -> list[Answer]:
        return [self.answers[row] for row in self.tested]


@dataclass(frozen=True)
class Trial:
    answers: list[Answer]
    scores: Array
    extras: dict[str, Any] = field(default_factory=dict)
    grades: Sequence[Grade] = ()

    def figures(self) -> dict[str, Any]:
        return {
            **agreement(self.answers, self.scores),
            "intervals": bootstrap.intervals(self.answers, self.scores),
            "accept": threshold.cross_validated(
                self.scores, Graded.of(self.answers, self.scores).shares > CORRECT_ABOVE
            ),
            **self.extras,
            **assessment(self.answers, self.scores),
        }


def grader_trial(model: Model, design: Design, report: Callable[[str], None], options: GradingOptions) -> Trial:
    """With splits, training answers to a tested question give their grades, as they would through ``--graded``."""
    if design.splits:
        # Folds are cut from one set of answers, so they are of one course.
        of_folds = replace(options, same_course=options.same_course or len(design.splits) > 1)
        by_row: dict[int, Grade] = {}
        for refit in refits(model, design.answers, design.splits, report):
            graded = () if options.alone else refit.graded
            by_row |= zip(refit.rows.tolist(), refit.grader.grade(refit.tested, graded, of_folds), strict=True)
        grades = marked_for_review([by_row[row] for row in design.tested], options)
    else:
        grades = model.grader.grade(design.answers, options=options)
    answers = design.tested_answers
    return Trial(answers, np.array([grade.score for grade in grades]), certainty(answers, grades), grades)


def paraphrase_trial(
    model: Model, design: Design, outside: Array | None, report: Callable[[str], None]
) -> tuple[Trial, FragmentStudy]:
    """The whole of Koleva et al. 2014. The scores are the linear classifier's, on paraphrase and alignment features."""
    settings, annotating = model.toolkit.get(aligner.PART).settings, model.toolkit.get(annotation.PART)
    readings, relations = annotating.read(design.answers), annotating.relations
    experiment = Experiment(readings, settings, relations, outside, aligner.relations_in_context(model.toolkit))
    grid = experiment.predictions(design.splits, report)
    condition = [row for row in grid if row.endswith(settings.boundaries)][-1]
    # Section 3 describes the fragments of the whole corpus. It predicts no grade, so it needs no folds.
    study = FragmentStudy(readings, trained_on(readings, settings, relations, gold=True), gold=True)
    scores = grid[condition][HEADLINE][design.tested]
    return Trial(design.tested_answers, scores, experiment.summary(grid, condition) | study.figures()), study
