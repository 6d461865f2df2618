"""How alike two words are where they stand, by a pretrained encoder."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from cachetools import LRUCache

from sasgrade_core.arrays import Array, unit_rows
from sasgrade_core.paraphrase.bitext import Batch

Words: TypeAlias = tuple[str, ...]

_REMEMBERED_WORDS = 200_000
_NEUTRAL = 0.75
"""A cosine below this makes a link less likely, and one above it more."""
_STEEPNESS = 10.0
_OF_UNKNOWN_PAIRS = 0.1
"""The probability that the encoder alone gives to two words with a cosine of 1."""


class Likeness:
    def __init__(self, word_vectors: Callable[[Sequence[Words]], list[Array]]) -> None:
        self._word_vectors = word_vectors
        self._known: LRUCache[Words, Array] = LRUCache(_REMEMBERED_WORDS, len)

    def cosines(self, pairs: Sequence[tuple[Words, Words]]) -> list[Array]:
        """For each pair of sentences as they were typed, a table [source position, target position]."""
        sentences = {sentence for pair in pairs for sentence in pair}
        vectors = {sentence: self._known[sentence] for sentence in sentences if sentence in self._known}
        new = sorted(sentences - vectors.keys())
        vectors |= zip(new, map(unit_rows, self._word_vectors(new)), strict=True)
        self._known.update(vectors)
        return [vectors[source] @ vectors[target].T for source, target in pairs]


def of_batch(cosines: Sequence[Array], batch: Batch) -> Array:
    """[pair, i, j], with 0 in padding."""
    padded = np.zeros(batch.cells.shape)
    for place, row in enumerate(batch.rows.tolist()):
        height, width = cosines[row].shape
        padded[place, :height, :width] = cosines[row]
    return padded


def with_prior(emissions: Array, cosines: Array) -> Array:
    """Likeness chooses among the places of a known word, and brings together words that were never seen together."""
    weighted = emissions * np.exp(_STEEPNESS * (cosines - _NEUTRAL))
    return np.where(emissions > 0, weighted + _OF_UNKNOWN_PAIRS * np.exp(_STEEPNESS * (cosines - 1)), 0)


def strength_of(cosine: float) -> float:
    """Of a link, on the scale of the other relations between words."""
    return max(float(cosine), 0) ** 2
