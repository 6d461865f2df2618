"""Ties the rubrics of a file to the questions of the answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.formats.rubric_table import read_rubrics
from sasgrade_core.answers.rubric import Rubric, name_key
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.storage import Location


class RubricSet:
    def __init__(self, rubrics: Mapping[str, Rubric], source: str = "the rubric") -> None:
        self._ids = list(rubrics)
        self._rubrics = {name_key(question_id): rubric for question_id, rubric in rubrics.items()}
        self._source = source

    @classmethod
    def read(cls, file: str | Location | None, encoding: str | None = None) -> RubricSet:
        """An empty one without a file."""
        return cls(read_rubrics(file, encoding), str(file)) if file else cls({})

    def __bool__(self) -> bool:
        return bool(self._rubrics)

    def of(self, question_id: str) -> Rubric | None:
        """A lone rubric needs no id, and nor does a lone question."""
        if len(self._rubrics) == 1 and (not question_id or "" in self._rubrics):
            return next(iter(self._rubrics.values()))
        return self._rubrics.get(name_key(question_id))

    def given_to(self, answers: Sequence[Answer]) -> list[Answer]:
        with_rubric = {question: replace(question, rubric=self.of(question.id)) for question in classes_of(answers)}
        return [replace(answer, question=with_rubric[answer.question]) for answer in answers]

    def check_fit(self, answers: Sequence[Answer]) -> None:
        """Each rubric must be for one question, and what is left over on either side is reported."""
        if not self:
            return
        questions = list(classes_of(answers))
        served = [question for question in questions if question.rubric]
        if not served:
            asked = some_of(question.id or "no question_id" for question in questions)
            raise InputError(
                f"{self._source} is for the questions {some_of(self._ids)}, but the answers are to: {asked}. "
                "Give both tables the same question_id."
            )
        if len(self._rubrics) == 1 and len({question.id or question.prompt or question for question in served}) > 1:
            raise InputError(
                f"{self._source} has one rubric, and the answers are to {len(served):,} questions. "
                "Give both tables a question_id column."
            )
        if without := [question.label for question in questions if not question.rubric]:
            warn(f"These questions have no rubric, and are graded by their reference: {some_of(without)}")
        asked_ids = {name_key(question.id) for question in served}
        if len(self._ids) > 1 and (unused := [name for name in self._ids if name_key(name) not in asked_ids]):
            warn(f"No answer is to these questions of {self._source}: {some_of(unused)}")
