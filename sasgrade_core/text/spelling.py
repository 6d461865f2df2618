"""Spelling repair as in Koleva et al. 2014, section 3.2: a dictionary only spots non-words."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from sasgrade_core.text.folding import fold

_SHORTEST = 4
_SHORTEST_WITH_TWO_EDITS = 7


def repair(word: str, teachers_texts: Sequence[Mapping[str, str]], is_known: Callable[[str], bool]) -> str:
    """A non-word's nearest neighbour in the first text that has one: target answer, question, reading text."""
    form = fold(word)
    if len(form) < _SHORTEST or not form.isalpha() or any(form in forms for forms in teachers_texts):
        return word
    edits = 2 if len(form) >= _SHORTEST_WITH_TWO_EDITS else 1
    for forms in teachers_texts:
        if nearest := extractOne(form, forms.keys(), scorer=OSA.distance, score_cutoff=edits):
            return word if is_known(word) else forms[nearest[0]]
    return word


@cache
def dictionary(language: str) -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(word.casefold() for word in SpellChecker(language=language).word_frequency.dictionary)
