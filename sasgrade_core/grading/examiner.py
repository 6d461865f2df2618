"""The slow half of grading: what the parts see in an answer. It rests on no grade, so it can be kept."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.grading.features import Features, answer_features, few_at_a_time
from sasgrade_core.grading.parts import annotation
from sasgrade_core.grading.rubrics.matcher import Matchers
from sasgrade_core.grading.toolkit import Toolkit


class Examiner:
    def __init__(self, toolkit: Toolkit) -> None:
        self.toolkit = toolkit

    @cached_property
    def matchers(self) -> Matchers:
        return Matchers(self.toolkit)

    def features(self, answers: Sequence[Answer]) -> Features:
        """Annotated texts take much memory, so only a few are held at a time."""
        read = self.toolkit.get(annotation.PART).read
        return Features.joined([answer_features(self.toolkit, read(batch)) for batch in few_at_a_time(answers)])


class RememberingExaminer(Examiner):
    """Examines no answer twice, so that the same answers can be graded again and again with new grades."""

    def __init__(self, toolkit: Toolkit) -> None:
        super().__init__(toolkit)
        self._examined: dict[Question, Features] = {}

    @cached_property
    def matchers(self) -> Matchers:
        return Matchers(self.toolkit, remembers=True)

    def features(self, answers: Sequence[Answer]) -> Features:
        by_question = groupby(answers, lambda answer: answer.question)
        return Features.joined([self._of_class(question, list(members)) for question, members in by_question])

    def _of_class(self, question: Question, answers: list[Answer]) -> Features:
        examined = self._examined.get(question)
        known = set(map(_key, examined.answers)) if examined else set()
        if new := {_key(answer): answer for answer in answers if _key(answer) not in known}:
            added = super().features(list(new.values()))
            self._examined[question] = Features.joined([examined, added]) if examined else added
        examined = self._examined[question]
        row_of = {_key(answer): row for row, answer in enumerate(examined.answers)}
        return replace(examined[[row_of[_key(answer)] for answer in answers]], answers=answers)


def _key(answer: Answer) -> tuple[str, float]:
    return answer.text, answer.max_grade
