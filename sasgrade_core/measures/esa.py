"""Explicit semantic analysis (Gabrilovich and Markovitch 2007): each article is a dimension."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from sasgrade_core.arrays import Array, offsets_of, ranges, ratio, take
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.bags import Bags
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.vocabulary import Vocabulary


def titles_of(arrays: Mapping[str, Array], concepts: Iterable[int]) -> list[str]:
    offsets, titles = arrays["title_offsets"], arrays["titles"]
    return [titles[offsets[row] : offsets[row + 1]].tobytes().decode() for row in concepts]


class Esa:
    """An inverted index. Term ``t`` has the postings ``offsets[t]:offsets[t + 1]``, heaviest first."""

    def __init__(self, part: Part, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._arrays = part.arrays
        self._vocabulary = Vocabulary(part.arrays["terms"])
        self._idf_power = part.settings["idf_power"]
        self._unseen_idf = float(part.arrays["idf"].mean())

    def similarity(self, pairs: Sequence[Pair]) -> Array:
        bags = Bags.of(pairs, self._analyzer)
        ids = self._vocabulary.ids(bags.terms)
        return bags.cosines(self._weights(ids), self._postings(ids)[0], known=ids >= 0)

    def concepts(self, text: str, count: int = 5) -> list[str]:
        """The titles of the articles that a text is most about."""
        ids = self._vocabulary.ids(self._analyzer.terms(text))
        vectors, concepts = self._postings(ids)
        return titles_of(self._arrays, concepts[np.argsort(-(self._weights(ids) @ vectors), kind="stable")[:count]])

    def _weights(self, ids: Array) -> Array:
        weights: Array = take(self._arrays["idf"], ids, self._unseen_idf) ** self._idf_power
        return weights

    def _postings(self, ids: Array) -> tuple[csr_array, Array]:
        """A unit vector for each term, and the concept of each column.

        Only these terms' concepts get one, because a sparse product's time and memory grow with its columns.
        """
        offsets = self._arrays["offsets"]
        starts = take(offsets, ids)
        lengths = take(offsets[1:], ids) - starts
        entries = ranges(starts, lengths)
        concepts, columns = np.unique(self._arrays["concepts"][entries], return_inverse=True)
        weights = self._arrays["weights"][entries]
        rows = np.repeat(np.arange(len(ids)), lengths)
        weights = ratio(weights, np.sqrt(np.bincount(rows, weights**2))[rows])
        vectors = (weights, columns.astype(np.int32), offsets_of(lengths).astype(np.int32))
        return csr_array(vectors, shape=(len(ids), len(concepts))), concepts
