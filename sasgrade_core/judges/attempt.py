"""Whether an answer is an attempt at all, and whether the other judges can read it."""

from collections.abc import Callable, Sequence

from sasgrade_core.answers.language_check import is_in_another_language
from sasgrade_core.judges.protocol import Findings, Judge, Remark, remarked
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts import annotation
from sasgrade_core.parts.toolkit import Toolkit

BLANK = "blank"
NO_ATTEMPT = "no attempt"
COPIED = "question copied"
HEAP = "keyword heap"
GIBBERISH = "gibberish"
OTHER_LANGUAGE = "other language"
TOO_LONG = "too long"
FLAGS = (BLANK, NO_ATTEMPT, COPIED, HEAP, GIBBERISH, OTHER_LANGUAGE, TOO_LONG)
UNREAD = "unread"
"""The finding that the others say little about this answer."""

_PUNCTUATION = frozenset(".,?!-–—")
_LONGEST_EVASION = 8
_SHORTEST_HEAP = 6


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    is_word = toolkit.get(annotation.PART).annotator.is_known
    signs = [_signs(reading, is_word) for reading in readings]
    remarks = [tuple(remark for remark, is_there in of_answer.items() if is_there) for of_answer in signs]
    names = dict.fromkeys(remark.finding for remark in signs[0])
    return Findings.of("attempt", details=remarked(names, remarks), remarks=remarks)


def _signs(reading: Reading, is_word: Callable[[str], bool]) -> dict[Remark, bool]:
    is_foreign = is_in_another_language(reading.answer, reading.text.analyzer.language)
    gives_up, is_a_heap = _gives_up(reading), _is_a_heap(reading)
    return {
        Remark("says_nothing", BLANK): _is_blank(reading),
        Remark("says_nothing", NO_ATTEMPT): gives_up,
        Remark("evasive", NO_ATTEMPT): not gives_up and _is_evasive(reading),
        Remark("gibberish", GIBBERISH): not gives_up and not is_foreign and _is_gibberish(reading, is_word),
        Remark("copied", COPIED): _copies_the_question(reading),
        Remark("heap", HEAP): is_a_heap,
        # It may be a right list or a spray of guesses, and likeness cannot tell which.
        Remark(UNREAD, HEAP): is_a_heap,
        Remark(UNREAD, OTHER_LANGUAGE): is_foreign,
        Remark(UNREAD, TOO_LONG): reading.direct().is_too_long,
    }


def _is_blank(reading: Reading) -> bool:
    """A sign such as "∞" or "*" is an answer, and so is "-" where the reference may be about that sign."""
    signs, reference = {token.form for token in reading.text.tokens}, reading.reference
    is_asked_for = not reference.word_count or reading.text.source.strip() in reference.source.split()
    return not signs or (signs <= _PUNCTUATION and not is_asked_for)


def _gives_up(reading: Reading) -> bool:
    """It has no words but those of an excuse, where the reference has others."""
    answer, meaning = reading.text, reading.text.analyzer.meaning
    content = {token.form for token in answer.tokens if token.is_content} - meaning.negators
    if not content or not content <= meaning.excuses:
        return False
    is_admitted = answer.negators > 0 or not (meaning.admissions | meaning.first_person).isdisjoint(answer.forms)
    wanted = reading.reference.stems - reading.question.stems
    is_asked_for = bool(wanted) and wanted <= set(map(answer.analyzer.stem, meaning.excuses | meaning.negators))
    return is_admitted and not is_asked_for


def _is_evasive(reading: Reading) -> bool:
    """A brief denial that has no word of the reference or the question. It may still be a right answer."""
    answer = reading.text
    return (
        answer.word_count <= _LONGEST_EVASION
        and answer.negators > 0
        and answer.stems.isdisjoint(reading.reference.stems | reading.question.stems)
    )


def _is_gibberish(reading: Reading, is_word: Callable[[str], bool]) -> bool:
    """Most of it is strings of letters that are no words or abbreviations, and none of it is in the reference."""
    words = [reading.text.source[token.start : token.end] for token in reading.text.tokens if token.is_word]
    unknown = sum(len(word) > 2 and word.isalpha() and not word.isupper() and not is_word(word) for word in words)
    return 2 * unknown > len(words) and reading.text.stems.isdisjoint(reading.reference.stems)


def _copies_the_question(reading: Reading) -> bool:
    """It has four fifths of the question, and at most a tenth of it is new."""
    answer, question = reading.text.stems, reading.question.stems
    return (
        bool(question)
        and len(answer & question) >= 0.8 * len(question)
        and len(answer - question) <= 0.1 * len(answer)
        and answer != reading.reference.stems
    )


def _is_a_heap(reading: Reading) -> bool:
    """Nine tenths of it are content words, unlike in code, and most of those are not in the reference."""
    answer = reading.text
    tokens = [token for token in answer.tokens if token.form not in _PUNCTUATION and token.form != ";"]
    return (
        len(answer.stems) >= _SHORTEST_HEAP
        and sum(token.is_content for token in tokens) > 0.9 * len(tokens)
        and len(answer.stems & reading.reference.stems) < 0.4 * len(answer.stems)
    )


JUDGE = Judge(name="attempt", examine=_examine)
