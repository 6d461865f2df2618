"""Finds words in scripts that a regular expression alone gets wrong.

Python takes a vowel sign, as in Hindi or Thai, for no letter. And some scripts put no space between words, which ICU's
dictionaries then tell apart.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]

_THAI_AND_LAO = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u0edc-\u0edf"
_MYANMAR_AND_KHMER = "\u1000-\u103f\u1050-\u108f\u1780-\u17d3"
_KANA = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED = re.compile(f"[{_THAI_AND_LAO}{_MYANMAR_AND_KHMER}{_KANA}{_HAN}]+")
SPACE_ENDS_A_SENTENCE = re.compile(f"[{_THAI_AND_LAO}] +[{_THAI_AND_LAO}]")
FULL_STOPS = frozenset("。｡।॥؟۔։።፧။។")
"""Each ends a sentence, whether a space follows or not."""
PUNCTUATION = "".join(sorted(FULL_STOPS)) + "«»„‚‹›¿¡、「」『』【】《》〈〉・،؛፣၊"

_BEYOND_LATIN = re.compile("[\u0370-\u1cff\u200c\u200d\u3000-\ufdff\uff00-\U0001efff\U00020000-\U000323af]")
_JOINERS = "\u200c\u200d"
# NFKC takes these two vowels apart, and the dictionaries have them whole.
_WHOLE_VOWELS = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}


def spans_of(pattern: re.Pattern[str], text: str) -> list[Span]:
    """Where a pattern for words matches, if marks count as letters and each unspaced word stands alone."""
    if text.isascii() or not _BEYOND_LATIN.search(text):
        return [match.span() for match in pattern.finditer(text)]
    lettered = _BEYOND_LATIN.sub(_as_letter, text)
    spans: list[Span] = []
    done = 0
    for run in UNSPACED.finditer(text):
        spans += [match.span() for match in pattern.finditer(lettered, done, run.start())]
        spans += _dictionary_words(run[0], run.start())
        done = run.end()
    return [*spans, *(match.span() for match in pattern.finditer(lettered, done))]


def count_words(text: str) -> int:
    """The pieces between white space, and the words of unspaced scripts."""
    unspaced = sum(1 for run in UNSPACED.findall(text) for _ in _dictionary_words(run, 0))
    return unspaced + len(UNSPACED.sub(" ", text).split())


def without_joiners(word: str) -> str:
    """They only shape letters, and are often not typed. Nor is the dot that folding leaves of a Turkish capital İ."""
    return word if word.isascii() else re.sub(f"[{_JOINERS}]|(?<=i)\u0307", "", word)


def is_of_letters(word: str) -> bool:
    """As ``str.isalpha``, but with marks."""
    return word.isalpha() or (word[:1].isalpha() and all(char.isalpha() or _is_mark(char) for char in word))


@cache
def _is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc")


def _as_letter(match: re.Match[str]) -> str:
    joins_letters = match[0] in _JOINERS and is_of_letters(f"x{match.string[match.start() - 1 : match.start()]}")
    return "x" if _is_mark(match[0]) or (joins_letters and match.start()) else match[0]


def _dictionary_words(run: str, start: int) -> Iterator[Span]:
    from icu4py.breakers import WordBreaker

    whole = run
    for apart, vowel in _WHOLE_VOWELS.items():
        whole = whole.replace(apart, vowel)
    at = 0
    for word in WordBreaker(whole, "en"):
        first = at
        for character in word:
            at += 1 if run[at] == character else 2
        yield start + first, start + at
