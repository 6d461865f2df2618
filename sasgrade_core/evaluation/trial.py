"""One evaluation: which answers are trained on and which tested, and the figures that come of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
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
from sasgrade_core.grading import review
from sasgrade_core.grading.classes import GradingOptions
from sasgrade_core.grading.grade import Grade
from sasgrade_core.grading.model import GRADER, Model
from sasgrade_core.grading.parts import aligner, annotation
from sasgrade_core.grading.parts.grader import GraderSettings
from sasgrade_core.grading.rubrics.classes import grade_by_key_points
from sasgrade_core.grading.rubrics.matcher import Matchers
from sasgrade_core.paraphrase.training import trained_on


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
        by_row = _by_rubric(model, design, options) | _refitted_grades(model, design, report, options)
        grades = [by_row[row] for row in design.tested]
        grades = grades if options.review_share is None else review.with_share(grades, options.review_share)
    else:
        grades = [grade for grade, _ in model.grades(design.answers, options=options)]
    answers = design.tested_answers
    return Trial(answers, np.array([grade.score for grade in grades]), certainty(answers, grades), grades)


def _by_rubric(model: Model, design: Design, options: GradingOptions) -> dict[int, Grade]:
    """Key points are learnt anew from each split's training answers, and not from what the model has stored."""
    rubrics = {row: answer.question.rubric for row, answer in enumerate(design.answers) if answer.question.rubric}
    with_points = [row for row, rubric in rubrics.items() if rubric.key_points]
    with_levels = [row for row, rubric in rubrics.items() if rubric.levels]
    matchers = Matchers(model.toolkit, remembers=True) if with_points else None
    grades: dict[int, Grade] = {}
    for split in design.splits:
        for rows in (with_points, with_levels):
            seen, unseen = (np.intersect1d(side, rows).astype(int).tolist() for side in split)
            training, tested = [design.answers[row] for row in seen], [design.answers[row] for row in unseen]
            if not tested:
                continue
            if matchers and rows is with_points:
                of_split = grade_by_key_points(matchers, tested, training, final={}, stored={})
            else:
                of_split = model.grades(tested, training, options)
            grades |= {row: grade for row, (grade, _) in zip(unseen, of_split, strict=True)}
    return grades


def _refitted_grades(
    model: Model, design: Design, report: Callable[[str], None], options: GradingOptions
) -> dict[int, Grade]:
    """Of the answers that have no rubric."""
    plain = np.array([not answer.question.rubric for answer in design.answers])
    splits = [(seen, unseen[plain[unseen]]) for seen, unseen in design.splits if plain[unseen].any()]
    if not splits:
        return {}
    saved = model.bundle.part(GRADER).settings if GRADER in model.manifest.parts else {}
    settings = GraderSettings(**{name: saved[name] for name in GraderSettings.model_fields if name in saved})
    same_course = options.same_course or len(design.splits) > 1  # Folds are cut from one set of answers.
    grade_of_row: dict[int, Grade] = {}
    for refit in refits(model.toolkit, settings, design.answers, splits, report):
        of_fold = refit.grader.grade(
            refit.features, refit.is_graded, alone=options.alone, marking=options.marking, same_course=same_course
        )
        grade_of_row |= zip(refit.rows[~refit.is_graded].tolist(), of_fold, strict=True)
    return grade_of_row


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
