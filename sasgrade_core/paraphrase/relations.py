"""How two lemmas are related, by spelling and by what else the bundle knows."""

from __future__ import annotations

import copy
import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.lsa import Lsa
from sasgrade_core.paraphrase.likeness import Likeness
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.folding import fold
from sasgrade_core.text.polarity import are_opposites
from sasgrade_core.text.vocabulary import Vocabulary
from sasgrade_core.wordnet.lexicon import CLASSES, Lexicon

_PAIRS_AT_ONCE = 1 << 13
_SENSES = 4
"""Of each word class; rarer senses relate almost anything."""


class Kind(IntEnum):
    NONE = 0
    SIMILAR = 1
    """Near in LSA, or one link apart in WordNet."""
    SPELLING = 2
    SYNONYM = 3
    LEMMA = 4
    """The same lemma or stem."""


def thesaurus_arrays(text: str) -> dict[str, Array]:
    """One set of synonyms a line, split by semicolons as in OpenThesaurus, or by commas or tabs."""
    groups = defaultdict(list)
    for number, line in enumerate(text.splitlines()):
        for entry in re.split(r"[;,\t]", re.sub(r"\([^()]*\)|#.*", "", line)):
            if len(entry.split()) == 1:
                groups[fold(entry.strip())].append(number)
    words = Vocabulary.of(groups)
    groups_of_words = [groups[word] for word in words.words()]
    numbers = np.fromiter(chain.from_iterable(groups_of_words), np.int32)
    return {
        "thesaurus": words.terms,
        "groups": numbers,
        "groups_offsets": offsets_of([len(of_word) for of_word in groups_of_words]),
    }


class Relations:
    def __init__(self, analyzer: Analyzer, annotation: Part, lsa: Lsa | None, lexicon: Lexicon | None) -> None:
        self.analyzer = analyzer
        self._annotation = annotation.arrays
        self._lsa = lsa
        self._lexicon = lexicon
        self._senses = lru_cache(1 << 16)(self._senses_of)
        self.have_opposites = lru_cache(16)(self._have_opposites)
        """All fragments of two sentences ask the same."""
        self.likeness: Likeness | None = None

    def in_context(self, likeness: Likeness) -> Relations:
        """These, and how alike two words are where they stand."""
        relations = copy.copy(self)
        relations.likeness = likeness
        return relations

    def between(self, words: Sequence[str], left: Array, right: Array) -> tuple[Array, Array]:
        """The kind and strength (0 to 1) of the relation between ``words[left[k]]`` and ``words[right[k]]``."""
        stems = [self.analyzer.stem(word) for word in words]
        stem_ids = np.unique(stems, return_inverse=True)[1]
        is_content = np.array([self.analyzer.is_content(word) for word in words], bool)
        kinds = np.where(stem_ids[left] == stem_ids[right], Kind.LEMMA, Kind.NONE)
        strengths = (kinds == Kind.LEMMA).astype(float)
        rows = np.flatnonzero(is_content[left] & is_content[right] & (kinds == Kind.NONE))
        if len(rows):
            left, right = left[rows], right[rows]
            synonymous, neighbouring = self._shared_senses(words, left, right)
            by_kind = {
                Kind.NONE: np.zeros(len(rows)),
                Kind.SIMILAR: np.maximum(self._cosines(stems, left, right), 0.1 * neighbouring),
                Kind.SPELLING: self._spelling(words, left, right),
                Kind.SYNONYM: 0.3 * synonymous,
            }
            stacked = np.array(list(by_kind.values()))
            kinds[rows], strengths[rows] = stacked.argmax(axis=0), stacked.max(axis=0)
        return kinds, strengths

    def are_in_corpus(self, words: Sequence[str]) -> Array:
        if self._lsa is None:
            return np.zeros(len(words), bool)
        return self._lsa.vocabulary.ids([self.analyzer.stem(word) for word in words]) >= 0

    def are_opposites(self, left: str, right: str) -> bool:
        if are_opposites(left, right, self.analyzer.meaning):
            return True
        return left != right and not self._senses(left)[2].isdisjoint(self._senses(right)[0])

    def _have_opposites(self, left: frozenset[str], right: frozenset[str]) -> bool:
        return any(self.are_opposites(first, second) for first in left for second in right)

    @staticmethod
    def _spelling(words: Sequence[str], left: Array, right: Array) -> Array:
        """Shared letters in order, or one word inside the other, as in a compound. Numbers must be equal."""
        texts = np.array(words, object)
        lengths = np.array([0 if any(map(str.isdigit, word)) else len(word) for word in words])
        shorter, total = np.minimum(lengths[left], lengths[right]), lengths[left] + lengths[right]
        rows = np.flatnonzero(shorter >= 3)
        strengths = np.zeros(len(left))
        if len(rows):
            common = (total[rows] - cpdist(texts[left[rows]], texts[right[rows]], scorer=Indel.distance)) / 2
            strengths[rows] = np.clip((2 * common / total[rows] - 0.6) / 0.35, 0, 1) ** 2
            for row in rows[(common == shorter[rows]) & (shorter[rows] >= 4)].tolist():
                inner, outer = sorted((words[left[row]], words[right[row]]), key=len)
                strengths[row] = max(strengths[row], 0.3 * (outer.startswith(inner) or outer.endswith(inner)))
        return strengths

    def _cosines(self, stems: Sequence[str], left: Array, right: Array) -> Array:
        if self._lsa is None:
            return np.zeros(len(left))
        vectors = self._lsa.word_vectors(stems)
        chunks = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(left), _PAIRS_AT_ONCE))
        cosines = np.concatenate([np.einsum("ij,ij->i", vectors[left[rows]], vectors[right[rows]]) for rows in chunks])
        strengths: Array = 0.2 * np.clip((cosines - 0.35) / 0.5, 0, 1) ** 2
        return strengths

    def _shared_senses(self, words: Sequence[str], left: Array, right: Array) -> tuple[Array, Array]:
        senses, near, _ = zip(*map(self._senses, words), strict=True)
        pairs = list(zip(left.tolist(), right.tolist(), strict=True))
        apart = [senses[a].isdisjoint(senses[b]) for a, b in pairs]
        far = [near[a].isdisjoint(senses[b]) and near[b].isdisjoint(senses[a]) for a, b in pairs]
        return ~np.array(apart), ~np.array(far)

    def _senses_of(self, word: str) -> tuple[frozenset[int], frozenset[int], frozenset[int]]:
        """A word's synsets and thesaurus lines (as negative numbers), their neighbours, and their antonyms."""
        senses: list[int] = []
        linked: dict[str, list[int]] = {"up": [], "across": [], "antonyms": []}
        if self._lexicon is not None:
            senses = [sense for word_class in CLASSES for sense in self._lexicon.senses(word, word_class)[:_SENSES]]
            for name, neighbours in linked.items():
                targets, offsets = self._lexicon.arrays[name], self._lexicon.arrays[f"{name}_offsets"]
                neighbours += [
                    target for sense in senses for target in targets[offsets[sense] : offsets[sense + 1]].tolist()
                ]
        if self._thesaurus is not None and (entry := self._thesaurus.ids([word])[0]) >= 0:
            offsets = self._annotation["groups_offsets"]
            senses += (-1 - self._annotation["groups"][offsets[entry] : offsets[entry + 1]]).tolist()
        antonyms = frozenset(linked["antonyms"])
        return frozenset(senses), frozenset(linked["up"] + linked["across"]) - antonyms, antonyms

    @cached_property
    def _thesaurus(self) -> Vocabulary | None:
        return Vocabulary(self._annotation["thesaurus"]) if "thesaurus" in self._annotation else None
