"""The slow half of grading: what the parts see in an answer. It rests on no grade, so it can be kept."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from threading import Lock
from typing import TypeAlias

from cachetools import LRUCache

from sasgrade_core.answers.answer import Answer, Question, characters_in, classes_of
from sasgrade_core.grading.explanation import Explanation, explain, explain_aligned
from sasgrade_core.grading.features import Features, answer_features, few_at_a_time
from sasgrade_core.grading.parts import aligner, annotation
from sasgrade_core.grading.rubrics.matcher import Matchers
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.features import Evidence

_Key: TypeAlias = tuple[Question, str, float]
_KEPT_BYTES = 64 << 20
_BYTES_PER_ANSWER, _BYTES_PER_CHARACTER = 5000, 16
"""Roughly: its dense vectors, and its text with the sparse ones."""


class Memory:
    """What was seen in earlier calls, for the questions that were asked last."""

    def __init__(self, toolkit: Toolkit, *, is_bounded: bool = True) -> None:
        self._toolkit, self._is_bounded, self._lock = toolkit, is_bounded, Lock()
        self._classes: LRUCache[Question, Features] = LRUCache(_KEPT_BYTES if is_bounded else inf, _size)

    @cached_property
    def matchers(self) -> Matchers:
        return Matchers(self._toolkit, remembers=not self._is_bounded)

    def recall(self, question: Question) -> Features | None:
        with self._lock:
            return self._classes.get(question)

    def keep(self, question: Question, features: Features) -> None:
        if _size(features) <= self._classes.maxsize:
            with self._lock:
                self._classes[question] = features


class Examiner:
    """Examines equal answers once. It keeps what it saw in graded ones, as they come again with each call."""

    def __init__(self, toolkit: Toolkit, memory: Memory | None = None) -> None:
        self.toolkit = toolkit
        self._memory = memory or Memory(toolkit)

    @property
    def matchers(self) -> Matchers:
        return self._memory.matchers

    def features(self, answers: Sequence[Answer], to_keep: Sequence[Answer] = ()) -> Features:
        """``to_keep`` are some of the answers."""
        recalled = {question: kept for question in classes_of(answers) if (kept := self._memory.recall(question))}
        known = {_key(answer) for kept in recalled.values() for answer in kept.answers}
        new = {_key(answer): answer for answer in answers if _key(answer) not in known}
        # Annotated texts take much memory, so only a few are held at a time.
        read = self.toolkit.get(annotation.PART).read
        fresh = [self._examine(read(batch)) for batch in few_at_a_time(new.values())]
        examined = Features.joined([*recalled.values(), *fresh])
        row_of = {_key(answer): row for row, answer in enumerate(examined.answers)}

        added = [answer for answer in to_keep if _key(answer) in new]
        for question, rows in classes_of(added).items():
            earlier = recalled[question].answers if question in recalled else []
            kept_rows = {row_of[_key(answer)] for answer in (*earlier, *(added[row] for row in rows))}
            self._memory.keep(question, examined[sorted(kept_rows)])
        return replace(examined[[row_of[_key(answer)] for answer in answers]], answers=list(answers))

    def _examine(self, readings: Sequence[Reading]) -> Features:
        return answer_features(self.toolkit, readings)


class RememberingExaminer(Examiner):
    """Examines no answer twice, so that the same answers can be graded again and again with new grades."""

    def __init__(self, toolkit: Toolkit) -> None:
        super().__init__(toolkit, Memory(toolkit, is_bounded=False))

    def features(self, answers: Sequence[Answer], to_keep: Sequence[Answer] = ()) -> Features:
        return super().features(answers, to_keep=answers)


class ExplainingExaminer(Examiner):
    """Explains some answers as it examines them, while their alignments are at hand."""

    def __init__(self, toolkit: Toolkit, memory: Memory, to_explain: Sequence[Answer]) -> None:
        super().__init__(toolkit, memory)
        self._to_explain = to_explain
        self._wanted = set(map(_key, to_explain))
        self._explained: dict[_Key, Explanation] = {}

    def explanations(self) -> list[Explanation]:
        """Of them all, including those that it has not had to examine."""
        left = {_key(answer): answer for answer in self._to_explain if _key(answer) not in self._explained}
        read = self.toolkit.get(annotation.PART).read
        for batch in few_at_a_time(left.values()):
            self._explained.update(zip(map(_key, batch), explain(self.toolkit, read(batch)), strict=True))
        return [self._explained[_key(answer)] for answer in self._to_explain]

    def _examine(self, readings: Sequence[Reading]) -> Features:
        evidence = Evidence.gather(readings, self.toolkit.get(aligner.PART))
        features = answer_features(self.toolkit, readings, evidence)
        for one in evidence:
            if (key := _key(one.reading.answer)) in self._wanted:
                self._explained[key] = explain_aligned(self.toolkit, one.reading, one.direct)
        return features


def _key(answer: Answer) -> _Key:
    return answer.question, answer.text, answer.max_grade


def _size(features: Features) -> int:
    characters = characters_in(features.answers[0].question) + sum(len(answer.text) for answer in features.answers)
    return _BYTES_PER_ANSWER * len(features) + _BYTES_PER_CHARACTER * characters
