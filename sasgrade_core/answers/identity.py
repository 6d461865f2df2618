"""Tells whether two answers are the same row, without keeping either."""

from collections.abc import Iterable
from functools import cache

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.resaved import bare
from sasgrade_core.records import digest
from sasgrade_core.text.analyzer import WORD
from sasgrade_core.text.folding import fold

_TELLING_WORDS = 5


def identities(answers: Iterable[Answer]) -> list[int]:
    """A 60-bit hash of each answer's words and its first reference's, whatever layout they were read from."""
    return [int(digest([_words(answer.text), _words(answer.question.references[0])])[:15], 16) for answer in answers]


def _words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def question_identities(answers: Iterable[Answer]) -> list[int]:
    """The same kind of hash for each answer's question."""
    return list(map(cache(_question_identity), (answer.question for answer in answers)))


def _question_identity(question: Question) -> int:
    """A reference as short as "true" serves many questions, so there the prompt counts too."""
    reference = _words(question.references[0])
    prompt = _words(question.prompt) if len(reference) < _TELLING_WORDS else []
    return int(digest([reference, prompt])[:15], 16)


def wording(answer: Answer) -> str:
    return bare(answer.text)
