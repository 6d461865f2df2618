"""The checks of bundles whose rules have revision 1. They keep their scores only while this file stays as it is."""

from functools import lru_cache

from sasgrade_core.grading import gaming
from sasgrade_core.grading.checks import Check
from sasgrade_core.grading.rules import GamingRules
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.text.analyzer import WORD, plain
from sasgrade_core.text.folding import fold
from sasgrade_core.text.language import Meaning

_AROUND = "\"'“”‘`."


def check(reading: Reading, meaning: Meaning, rules: GamingRules) -> Check:
    if any(is_same_signs(reading.answer.text, reference) for reference in reading.answer.question.references):
        return Check(floor=1)
    if gaming.is_blank(reading):
        return Check((gaming.BLANK,), ceiling=0)
    if _is_excuse(reading, meaning):
        return Check((gaming.NO_ATTEMPT,), ceiling=0)
    return Check(gaming.flags(reading, meaning, rules))


def _is_excuse(reading: Reading, meaning: Meaning) -> bool:
    answer = reading.text
    content = {token.form for token in answer.tokens if token.is_content}
    if not content or not content <= meaning.excuses or answer.stems <= meaning.excuses_like_answers:
        return False
    if (answer.stems & reading.reference.stems) - reading.question.stems - meaning.excuses_like_answers:
        return False
    return gaming.is_negated(answer, meaning) or any(token.form in meaning.admissions for token in answer.tokens)


def is_same_signs(answer: str, reference: str) -> bool:
    """The reference has no word, and the answer has just its signs, alone or in a sentence."""
    return _has_no_word(reference) and _signs(answer) == _signs(reference)


@lru_cache(maxsize=1024)
def _has_no_word(reference: str) -> bool:
    return not WORD.search(plain(reference)) and bool(_signs(reference))


def _signs(text: str) -> str:
    signs = "".join(WORD.sub("", fold(plain(text))).replace("\ufe0f", "").split())
    return signs.strip(_AROUND) or signs
