"""Abbreviations and spelling variants. A source must link the two phrases, and they must look the part as well.

Redirects and synsets also link things that a teacher would keep apart, so the link alone is not enough.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.bundles.part import Part
from sasgrade_core.text.folding import fold
from sasgrade_core.text.vocabulary import MAX_TERM_BYTES, Vocabulary

LONGEST_PHRASE = 5
_LONGEST_ABBREVIATION = 6
_SHORTEST_VARIANT = 4


@lru_cache(maxsize=1 << 12)
def phrase_key(phrase: str) -> str:
    """Without case, spaces, hyphens and dots."""
    return "".join(filter(str.isalnum, fold(phrase)))


def look_like_variants(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    if short == long or len(short) < 2 or not (short + long).isalpha():
        return False
    if len(short) >= _SHORTEST_VARIANT and Levenshtein.distance(short, long) <= 2:
        return True
    letters = iter(long)
    is_shortened = short[0] == long[0] and all(letter in letters for letter in short)
    return is_shortened and len(short) <= min(_LONGEST_ABBREVIATION, len(long) // 2)


def variant_arrays(linked: Iterable[tuple[str, str]]) -> dict[str, Array]:
    """From pairs of phrases that a source links."""
    partners = defaultdict(set)
    for phrases in linked:
        first, second = map(phrase_key, phrases)
        if look_like_variants(first, second) and max(len(first.encode()), len(second.encode())) <= MAX_TERM_BYTES:
            partners[first].add(second)
            partners[second].add(first)
    keys = Vocabulary.of(partners)
    rows = [np.sort(keys.ids(sorted(partners[key]))) for key in keys.words()]
    flat = np.concatenate([np.zeros(0), *rows]).astype(np.int32)
    return {"phrases": keys.terms, "partners": flat, "partners_offsets": offsets_of([len(row) for row in rows])}


class Variants:
    def __init__(self, part: Part) -> None:
        self._arrays = part.arrays
        self._phrases = Vocabulary(part.arrays["phrases"])

    def of(self, keys: list[str]) -> dict[str, list[str]]:
        """The partners of those keys that have any."""
        offsets, partners = self._arrays["partners_offsets"], {}
        for key, row in zip(keys, self._phrases.ids(keys).tolist(), strict=True):
            if row >= 0:
                phrases = self._arrays["phrases"][self._arrays["partners"][offsets[row] : offsets[row + 1]]]
                partners[key] = [phrase.decode() for phrase in phrases.tolist()]
        return partners
