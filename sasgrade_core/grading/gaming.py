"""Answers that would fool a measure of similarity."""

from collections.abc import Callable

from sasgrade_core.grading.rules import GamingRules
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.text.annotated import Text
from sasgrade_core.text.language import Meaning
from sasgrade_core.text.polarity import is_negator

BLANK = "blank"
NO_ATTEMPT = "no attempt"
COPIED = "question copied"
HEAP = "keyword heap"
NEGATED = "reference negated"
OFF_TOPIC = "off topic"
GIBBERISH = "gibberish"
OTHER_LANGUAGE = "other language"


_PUNCTUATION = frozenset(".,?!-–—")


def flags(reading: Reading, meaning: Meaning, rules: GamingRules) -> tuple[str, ...]:
    """Those that ask for a review, and leave the score as it is."""
    if not reading.text.word_count:
        return ()
    checks = {
        COPIED: _copies_the_question(reading, rules),
        HEAP: _is_a_heap(reading, rules),
        NEGATED: _negates_the_reference(reading, meaning, rules),
    }
    return tuple(flag for flag, applies in checks.items() if applies)


def is_blank(reading: Reading) -> bool:
    """A sign such as "∞" or "*" is an answer, and so is "-" if the reference is no more than that."""
    signs = {token.form for token in reading.text.tokens}
    return not signs or (signs <= _PUNCTUATION and reading.reference.word_count > 0)


def is_excuse(reading: Reading, meaning: Meaning, longest: int) -> bool:
    """The learner briefly denies something of themselves, where the reference does neither."""
    answer, reference = reading.text, reading.reference
    return (
        is_evasive(reading, meaning, longest)
        and any(token.form in meaning.first_person for token in answer.tokens[:-1])
        and not any(token.form in meaning.first_person for token in reference.tokens)
    )


def is_evasive(reading: Reading, meaning: Meaning, longest: int) -> bool:
    """A brief denial that has no word of the reference or the question. It may still be a right answer."""
    answer, reference = reading.text, reading.reference
    return (
        answer.word_count <= longest
        and is_negated(answer, meaning)
        and not is_negated(reference, meaning)
        and answer.stems.isdisjoint(reference.stems | reading.question.stems)
    )


def is_gibberish(reading: Reading, is_word: Callable[[str], bool]) -> bool:
    """Most of it is strings of letters that are no words, and none of it is in the reference."""
    answer = reading.text
    words = [token.form for token in answer.tokens if token.is_word]
    unknown = sum(len(word) > 2 and word.isalpha() and not is_word(word) for word in words)
    return 2 * unknown > len(words) and answer.stems.isdisjoint(reading.reference.stems)


def _copies_the_question(reading: Reading, rules: GamingRules) -> bool:
    answer, question = reading.text.stems, reading.question.stems
    return (
        bool(question)
        and len(answer & question) >= rules.copied_of_question * len(question)
        and len(answer - question) <= rules.copied_new * len(answer)
        and answer != reading.reference.stems
    )


def _is_a_heap(reading: Reading, rules: GamingRules) -> bool:
    answer = reading.text
    return (
        len(answer.stems) >= rules.heap_stems
        and sum(token.is_content for token in answer.tokens) > rules.heap_content * answer.word_count
        and len(answer.stems & reading.reference.stems) < rules.heap_in_reference * len(answer.stems)
    )


def _negates_the_reference(reading: Reading, meaning: Meaning, rules: GamingRules) -> bool:
    answer, reference = reading.text, reading.reference
    shared = len(answer.stems & reference.stems)
    return (
        shared >= rules.negated_of_reference * len(reference.stems)
        and shared >= rules.negated_of_answer * len(answer.stems)
        and _negators(answer, meaning) != _negators(reference, meaning)
    )


def is_negated(text: Text, meaning: Meaning) -> bool:
    return _negators(text, meaning) > 0


def _negators(text: Text, meaning: Meaning) -> int:
    return sum(is_negator(token.form, meaning) for token in text.tokens)
