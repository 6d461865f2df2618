"""Tells whether an answer was trained on, also with a word more or less, from hashes alone."""

from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import blake2b

import numpy as np

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.arrays import Array
from sasgrade_core.text.analyzer import words_in
from sasgrade_core.text.folding import fold

TELLING_WORDS = 5
"""Many questions get the same shorter answer, so there the question must be a near copy too."""
_WORDS_AT_AN_END = 20
_MOST_ADDED = 3


def sketch_of(answers: Sequence[Answer]) -> Array:
    """Sorted hashes of each answer and question, whole and with a word left out."""
    texts = {("answer", answer.text) for answer in answers}
    texts |= {("question", text) for answer in answers for text in _texts_of(answer.question)}
    hashes = [_hash(kind, *form) for kind, text in texts for form in _forms(text)]
    return np.unique(np.array(hashes, np.int64))


def are_near_copies(answers: Sequence[Answer], sketch: Array) -> list[bool]:
    known = set(sketch.tolist())

    @cache
    def is_known(kind: str, text: str) -> bool:
        """Two texts that differ in a word may be two students', but not if the one only adds to the other."""
        roles = {"whole": ("whole", "part"), "part": ("whole",), "end": ("end",)}
        return any(_hash(kind, theirs, words) in known for ours, words in _forms(text) for theirs in roles[ours])

    return [
        is_known("answer", answer.text)
        and (
            len(answer.text.split()) >= TELLING_WORDS
            or any(is_known("question", text) for text in _texts_of(answer.question))
        )
        for answer in answers
    ]


def _texts_of(question: Question) -> list[str]:
    return [*question.references, *filter(None, [question.prompt])]


def _forms(text: str) -> Iterator[tuple[str, Sequence[str]]]:
    """A long text is known by either of its ends."""
    words = words_in(fold(text))
    yield "whole", words
    if len(words) >= _WORDS_AT_AN_END:
        yield from (("end", end) for end in (words[:_WORDS_AT_AN_END], words[-_WORDS_AT_AN_END:]))
    if 1 < len(words) <= 2 * _WORDS_AT_AN_END:
        yield from (("part", words[:at] + words[at + 1 :]) for at in range(len(words)))
        for added in range(2, min(_MOST_ADDED, len(words) - _MOST_ADDED) + 1):
            yield from (("part", words[added:]), ("part", words[:-added]))


def _hash(kind: str, role: str, words: Sequence[str]) -> int:
    return int.from_bytes(blake2b(" ".join((kind, role, *words)).encode(), digest_size=7).digest())
