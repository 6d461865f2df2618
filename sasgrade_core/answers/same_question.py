"""Finds a question of one table in another. The two need not have the same columns, nor the very same wording."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz

from sasgrade_core.answers.answer import Question
from sasgrade_core.errors import InputError
from sasgrade_core.text.folding import fold

_NEARLY_EQUAL = 80
"""Of 100, by shared characters."""


class Questions:
    def __init__(self, questions: Iterable[Question]) -> None:
        self._all = dict.fromkeys(questions)
        self._by_id: dict[str, list[Question]] = defaultdict(list)
        self._by_references: dict[frozenset[str], list[Question]] = defaultdict(list)
        for question in self._all:
            self._by_id[_id(question)].append(question)
            self._by_references[_references(question)].append(question)

    def same_as(self, question: Question) -> Question:
        """The one among these, or else the question itself."""
        if question in self._all:
            return question
        numbered = self._by_id.get(_id(question), []) if question.id else []
        with_its_references = self._by_references.get(_references(question), [])
        fitting = [
            known
            for known in with_its_references
            if _agree(_id(known), _id(question)) and _agree(known.prompt, question.prompt)
        ]
        fitting = [known for known in fitting if known.references == question.references] or fitting
        if not fitting and len(numbered) == 1 and _is_reworded(numbered[0], question):
            return numbered[0]
        if len(fitting) > 1:
            raise InputError(
                f"{len(fitting)} questions have the reference '{question.references[0][:40]}', and the graded answers "
                "do not say which is meant. Give both tables a question_id column."
            )
        return fitting[0] if fitting else question


def _is_reworded(first: Question, second: Question) -> bool:
    """The id alone is not enough, because every quiz of a course has a question 1."""
    prompts, references = (_tidy(first.prompt), _tidy(second.prompt)), (_references(first), _references(second))
    if all(prompts) and prompts[0] == prompts[1]:
        return True
    if all(prompts) and fuzz.ratio(*prompts) < _NEARLY_EQUAL:
        return False
    return bool(references[0] & references[1]) or (
        fuzz.ratio(_tidy(first.references[0]), _tidy(second.references[0])) >= _NEARLY_EQUAL
    )


def _id(question: Question) -> str:
    """A data frame with a gap in this column saves 1 as 1.0."""
    return question.id.removesuffix(".0")


def _references(question: Question) -> frozenset[str]:
    return frozenset(map(_tidy, question.references))


def _tidy(text: str) -> str:
    return " ".join(fold(text).split()).removeprefix("'").removesuffix(".")


def _agree(first: str, second: str) -> bool:
    return not first or not second or _tidy(first) == _tidy(second)
