"""Spots answers that are not in the model's language."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from sasgrade_core.answers.answer import Answer, places_of
from sasgrade_core.errors import warn
from sasgrade_core.text.analyzer import words_in
from sasgrade_core.text.any_language import language_or_english
from sasgrade_core.text.folding import fold
from sasgrade_core.text.scripts import UNSPACED, is_of_letters
from sasgrade_core.text.spelling import dictionary

_LEAST_WORDS = 4
_LEAST_OTHER_LETTERS = 6
_MOST_WORDS = 200
_END_OF_LATIN = "\u024f"
_CODE_SIGNS = frozenset("{}[]=<>_")
_UNKNOWN_AT_LEAST = 0.25
"""With a smaller share of words that the dictionary lacks, the identifier is not asked, nor even loaded."""
_CHANCE_AT_MOST = 0.01
_HARD_TO_TELL_APART = ({"bs", "hr", "sr"}, {"nb", "nn", "no"}, {"id", "ms"})


def warn_of_other_languages(answers: Sequence[Answer], language: str, model: str) -> None:
    if foreign := [answer for answer in answers if is_in_another_language(answer, language)]:
        message = (
            f"{len(foreign):,} of {len(answers):,} answers seem to be in another language than "
            f"{language_or_english(language).name}: {places_of(foreign)}. {model} may misjudge them. "
            "Use a model for their language."
        )
        warn(message)


def is_in_another_language(answer: Answer, language: str) -> bool:
    """Names and terms may be of any language, so one that has nothing but the teacher's words is not."""
    if not is_foreign(answer.text, language):
        return False
    teachers_text = " ".join([*answer.question.references, answer.question.prompt])
    return not set(_words(answer.text)) <= set(_words(teachers_text))


@lru_cache(maxsize=1 << 12)
def is_foreign(answer: str, language: str) -> bool:
    """Code and very short answers never are."""
    known, words = language_or_english(language), _words(answer)[:_MOST_WORDS]
    other_letters = sum(len(word) for word in words if word > _END_OF_LATIN)
    if other_letters < _LEAST_OTHER_LETTERS and (len(words) < _LEAST_WORDS or _CODE_SIGNS.intersection(answer)):
        return False
    name = known.grammar.dictionary
    if name and sum(word not in dictionary(name) for word in words) < _UNKNOWN_AT_LEAST * len(words):
        return False
    if known.code != language or not can_be_identified(language):
        return False
    chances = dict(_identifier().rank(" ".join(words)))
    return bool(sum(chances.get(code, 0) for code in _kin(language)) < _CHANCE_AT_MOST)


def can_be_identified(language: str) -> bool:
    return not _kin(language).isdisjoint(_identifier().nb_classes)


def _kin(language: str) -> set[str]:
    return next((kin for kin in _HARD_TO_TELL_APART if language in kin), {language})


def _words(text: str) -> list[str]:
    words = words_in(fold(text))
    return [word for word in words if is_of_letters(word) and (len(word) > 1 or UNSPACED.match(word))]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2])
    return identifier
