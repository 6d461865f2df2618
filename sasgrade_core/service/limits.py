"""How much work a request is. It is told from the texts alone, so too much is refused before any is done.

The weights follow the times that ``benchmarks/speed/service_limits.py`` measures.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.errors import InputError
from sasgrade_core.text.sentences import MAX_SENTENCE_TOKENS

MAX_WORK = 160_000
_PER_ANSWER = 10
_PER_QUESTION = 100
_PER_KEY_POINT = 25
_WORDS_PER_POINT = 2
_RUBRIC_AS_ANSWERS = 5
"""Comparing a rubric's key points with the question and each other takes as long as so many answers do."""
_PER_DIFFERENT_WORD = 8
_USUAL_LETTERS = 8
"""The tagger's time for a new word grows with the square of its length."""
_PAIRS_PER_POINT = 30
_WORD = re.compile(r"[^\W_]{1,40}|[^ ]")
"""A sign or a line break counts as a word."""


def work_of(answers: Sequence[Answer], max_word_pairs: int, *, explain: bool) -> int:
    """In points. ``max_word_pairs`` is the model's bound on one answer."""
    different: set[str] = set()

    @cache
    def length(text: str) -> int:
        words = _WORD.findall(unicodedata.normalize("NFKC", text))
        different.update(words)
        return len(words)

    @cache
    def compared_with(question: Question) -> int:
        """The words of its references, and of one sentence of its passage."""
        return sum(map(length, question.references)) + min(length(question.text), MAX_SENTENCE_TOKENS)

    def by_rubric(question: Question, words: int) -> int:
        """The inference model reads a sentence or two for each key point. Each criterion is a question of its own."""
        if question.rubric is None:
            return 0
        texts = [text for point in question.rubric.key_points for text in point.wordings]
        texts += [levels[-1].description for levels in question.rubric.criteria.values()]
        return sum(_PER_KEY_POINT + length(text) + words // _WORDS_PER_POINT for text in texts)

    points = word_pairs = 0
    for question, count in Counter(answer.question for answer in answers).items():
        teachers_words = sum(map(length, (*question.references, question.prompt, question.text)))
        points += _PER_QUESTION + teachers_words + _RUBRIC_AS_ANSWERS * by_rubric(question, 0)
        word_pairs += count * _PER_ANSWER * teachers_words
    for answer in answers:
        points += (_PER_ANSWER + length(answer.text)) * len(answer.question.references)
        points += by_rubric(answer.question, length(answer.text))
        word_pairs += min(length(answer.text) * compared_with(answer.question), max_word_pairs)
    points += word_pairs // _PAIRS_PER_POINT
    for_tagging = sum(max(1, len(word) ** 2 // _USUAL_LETTERS**2) for word in different)
    return (2 * points if explain else points) + _PER_DIFFERENT_WORD * for_tagging


def check_work(work: int) -> None:
    if work > MAX_WORK:
        raise InputError(
            f"The request is past the limit on work: its texts come to {work:,} points, of at most {MAX_WORK:,}. "
            "Send fewer or shorter texts, leave out explain, or use 'sasgrade score'."
        )
