"""The entry point for services."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.rubric import Rubric
from sasgrade_core.errors import InputError
from sasgrade_core.grading.explanation import Outcome
from sasgrade_core.grading.explanation import explain as explanations_of
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import MAX_ERROR, GradingOptions, Marking
from sasgrade_core.grading.result import GRADER, Result
from sasgrade_core.parts import aligner
from sasgrade_core.registry.cache import open_bundle

if TYPE_CHECKING:
    from sasgrade_core.judges.language_model.server import LanguageModel


class Scorer:
    """Scores answers with one version of a model. Make one with :meth:`load`."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @classmethod
    def load(cls, ref: str | os.PathLike[str], registry: str | os.PathLike[str] | None = None) -> Scorer:
        """Open and verify ``NAME``, ``NAME@ALIAS``, ``NAME@VERSION`` or the folder of a pulled bundle."""
        return cls(Model.checked(open_bundle(ref, registry)))

    @property
    def model(self) -> str:
        """``NAME@VERSION``"""
        return self._model.manifest.label

    @property
    def language(self) -> str:
        """An ISO 639-1 code, such as ``en``."""
        return self._model.analyzer.language

    @property
    def measures(self) -> list[str]:
        """The measures that this model can score with."""
        return self._model.measures

    def score(
        self,
        answer: str,
        reference: str | Sequence[str] = (),
        *,
        question: str | None = None,
        text: str | None = None,
        measure: str | None = None,
        max_grade: float | None = None,
        explain: bool = False,
        marking: Marking = "auto",
        same_course: bool = False,
        rubric: Rubric | None = None,
        criteria: str = "",
        step: float | None = None,
        max_error: float = MAX_ERROR,
        judge: LanguageModel | None = None,
    ) -> Result:
        """Score one answer against the nearest of its references, or by a rubric. ``text`` is the reading passage.

        ``max_grade`` is by default the most that the rubric gives, or else 1. ``criteria`` is for a ``judge``.
        """
        references = (reference,) if isinstance(reference, str) else tuple(reference)
        asked = Answer(answer, Question(references, question or "", text or "", rubric=rubric, criteria=criteria))
        if max_grade is not None:
            asked = replace(asked, max_grade=max_grade)
        return self.score_class(
            [asked],
            measure=measure,
            explain=explain,
            marking=marking,
            step=step,
            same_course=same_course,
            max_error=max_error,
            judge=judge,
        )[0]

    def score_class(
        self,
        answers: Iterable[Answer],
        *,
        measure: str | None = None,
        feedback: int = 0,
        graded: Iterable[Answer] = (),
        alone: bool = False,
        explain: bool = False,
        marking: Marking = "auto",
        same_course: bool = False,
        review_share: float | None = None,
        step: float | None = None,
        max_error: float = MAX_ERROR,
        judge: LanguageModel | None = None,
    ) -> list[Result]:
        """Score many answers, to any number of questions, in order. Their own grades are never read.

        The grader draws on the other answers to each question, unless ``alone``, and on the ``graded`` ones, which may
        come from anywhere in the course. An answer that is among those gets just that grade.
        The ``marking`` "auto" is right-or-wrong where ``max_grade`` is 1 and nothing speaks of parts of a point, and
        else partial. Partial ``points`` are a multiple of ``step``, which by default follows the grades or the scale.
        ``same_course`` says that new questions belong to the course that the grader was trained on.
        ``max_error`` is the share of errors to expect, at most, among the answers that need no review.
        ``review_share``, from 0 to 1, instead marks just that share for review, the most worth reading.
        A ``judge`` is sent the answers, and its verdicts count in their grades.
        With a ``measure``, ``feedback`` adds the words of so many best answers to the reference.
        """
        model, answers, graded = self._model, list(answers), list(graded)
        name = measure or model.default_measure
        if name != GRADER and any(answer.question.rubric for answer in answers):
            remedy = "Leave the measure out." if measure else "Use a model that has one, such as ready."
            raise InputError(f"Only a grader follows a rubric, and the measure '{name}' does not. {remedy}")
        if name == GRADER and feedback:
            raise InputError("feedback is for a measure, and the trained grader has its own. Name a measure.")
        if graded and (name != GRADER or alone):
            raise InputError("Graded answers help only a trained grader that scores a class. Leave them out.")
        options = GradingOptions(
            alone=alone,
            marking=marking,
            step=step,
            same_course=same_course,
            review_share=review_share,
            max_error=max_error,
            judge=judge,
        )
        if name != GRADER:
            options.check_fit_a_measure()
        if explain and not model.toolkit.has(aligner.PART):
            raise InputError(f"Explanations need an aligner, which {self.model} lacks. Build it with [aligner].")
        if name == GRADER and GRADER in model.scorers:
            results: list[Result] = [*model.grader.grade(answers, graded, options)]
        else:
            results = [Result(score, self.model, name) for score in model.similarity(answers, name, feedback).tolist()]
        if not explain:
            return results
        scored = zip(results, answers, strict=True)
        outcomes = [Outcome((result.points or 0) / answer.max_grade, result.flags) for result, answer in scored]
        explanations = explanations_of(model.toolkit, answers, outcomes if name == GRADER else None)
        return [replace(result, explanation=why) for result, why in zip(results, explanations, strict=True)]
