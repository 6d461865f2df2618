"""Plain text to sentences of tokens, with their places in the text."""

import re

from sasgrade_core.text.analyzer import WORD, Analyzer
from sasgrade_core.text.scripts import FULL_STOPS, SPACE_ENDS_A_SENTENCE, UNSPACED, Span, spans_of

_TOKEN = re.compile(rf"{WORD.pattern}|\S")
# A run-on answer is cut here, which bounds the work on any one sentence.
MAX_SENTENCE_TOKENS = 120
_CLOSINGS = frozenset("\"'”’»)」』")


def split_sentences(text: str, analyzer: Analyzer) -> list[list[Span]]:
    sentences: list[list[Span]] = []
    has_other_scripts = not text.isascii()
    for start, end in spans_of(_TOKEN, text):
        if (
            not sentences
            or _ends_before(text, sentences[-1], start, analyzer.grammar.abbreviations)
            or (has_other_scripts and _ends_in_another_script(text, sentences[-1], start))
        ):
            sentences.append([])
        sentences[-1].append((start, end))
    return sentences


def _ends_in_another_script(text: str, sentence: list[Span], start: int) -> bool:
    if text[start] in _CLOSINGS or text[start] in FULL_STOPS:
        return False
    *_, before, last = ["", *(text[first:stop] for first, stop in sentence[-2:])]
    mark = before if last in _CLOSINGS else last
    if mark in FULL_STOPS or (mark in ("!", "?", "！", "？") and UNSPACED.match(text, start)):
        return True
    return bool(SPACE_ENDS_A_SENTENCE.match(text, sentence[-1][1] - 1))


def _ends_before(text: str, sentence: list[Span], start: int, abbreviations: frozenset[str]) -> bool:
    gap = text[sentence[-1][1] : start]
    if "\n" in gap or len(sentence) == MAX_SENTENCE_TOKENS:
        return True
    if not gap or text[sentence[-1][0]].isalnum():
        return False
    *_, before, last = ["", *(text[first:stop] for first, stop in sentence[-2:])]
    if last in "\"'”“’)":
        return before in (".", "!", "?") and not text[start].islower()
    # "z. B.", "Dr." and the ordinal in "am 3. Mai" end nothing.
    is_short = before.lower() in abbreviations or len(before) == 1 or (before.isdigit() and len(before) == 2)
    return last in "!?" or (last == "." and not is_short)
