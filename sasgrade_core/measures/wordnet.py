"""Text similarity from word similarity in WordNet (Mohler and Mihalcea 2009, section 5)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sasgrade_core.arrays import Array, offsets_of, ranges, ratio
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.text.analyzer import Analyzer, given_terms
from sasgrade_core.text.folding import fold
from sasgrade_core.text.sentences import split_sentences
from sasgrade_core.text.tagger import TagGroups, tagger
from sasgrade_core.wordnet import relatedness
from sasgrade_core.wordnet.lexicon import Lexicon
from sasgrade_core.wordnet.taxonomy import Taxonomy
from sasgrade_core.workloads import WORD_PAIRS_AT_ONCE, batches, remembered

_SYNSET_PAIRS_AT_ONCE = 400_000
_COST_OF_A_PAIR = 8
"""Of distinct content words, with all their senses, in pairs of words of running text."""


class Word(NamedTuple):
    form: str
    stem: str
    word_class: str


@remembered
def words_of(text: str, analyzer: Analyzer) -> tuple[Word, ...]:
    """Every word of a text, with its class."""
    grammar = analyzer.grammar
    tagging, word_classes = tagger(grammar.tagger), TagGroups(grammar.word_classes, "")
    words = []
    for spans in split_sentences(text, analyzer):
        tokens = [text[start:end] for start, end in spans]
        for token, tag in zip(tokens, tagging.tags(tokens), strict=True):
            if token[0].isalnum():
                form = fold(token)
                words.append(Word(form, analyzer.stem(form), word_classes.of(tag)))
    return tuple(words)


class WordNetMeasures:
    """Each open-class word takes its best match of the same class. Equal stems always match in full."""

    def __init__(self, lexicon: Lexicon, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._normalization = lexicon.settings["normalization"]
        self.lexicon = lexicon

    def similarities(self, pairs: Sequence[Pair], names: Sequence[str]) -> dict[str, Array]:
        """Several measures at once cost little more than one."""
        sides = batches(map(self.open_class_words, pairs), lambda both: len(both[0]) * len(both[1]), WORD_PAIRS_AT_ONCE)
        return dict(zip(names, np.hstack([self._similarities(batch, names) for batch in sides]), strict=True))

    def _similarities(self, sides: Sequence[tuple[list[Word], list[Word]]], names: Sequence[str]) -> Array:
        answers, references = zip(*sides, strict=True)
        lengths = [np.array([len(words) for words in side]) for side in (references, answers)]
        covered = self._summed_maxsim(references, answers, names)
        if self._normalization == "reference":
            scores = ratio(covered, lengths[0])
        elif self._normalization == "mean":
            scores = (
                ratio(covered, lengths[0]) + ratio(self._summed_maxsim(answers, references, names), lengths[1])
            ) / 2
        else:
            scores = ratio(covered + self._summed_maxsim(answers, references, names), lengths[0] + lengths[1])
        return scores

    def open_class_words(self, pair: Pair) -> tuple[list[Word], list[Word]]:
        """Those of the answer and of the reference, each once."""
        analyzer = self._analyzer
        answer, reference = (words_of(text, analyzer) for text in pair[:2])
        keep_all = not any(analyzer.is_content(word.form) for word in reference)
        sides = [[word for word in side if keep_all or analyzer.is_content(word.form)] for side in (answer, reference)]
        given = given_terms(analyzer.terms(pair.given), (word.stem for word in sides[1]))
        kept = [list(dict.fromkeys(word for word in side if word.stem not in given)) for side in sides]
        return kept[0], kept[1]

    def _summed_maxsim(
        self, wanted: Sequence[list[Word]], offered: Sequence[list[Word]], names: Sequence[str]
    ) -> Array:
        word_pairs: dict[tuple[Word, Word], int] = {}
        totals = np.zeros((len(wanted), len(names)))
        rows, lengths, candidates = [], [], []
        for row, (words, others) in enumerate(zip(wanted, offered, strict=True)):
            stems = {other.stem for other in others}
            if _COST_OF_A_PAIR * len(words) * len(others) > self._analyzer.max_word_pairs:
                others = []
            for word in words:
                if word.stem in stems:
                    totals[row] += 1
                elif same_class := [other for other in others if other.word_class == word.word_class]:
                    rows.append(row)
                    lengths.append(len(same_class))
                    candidates += [word_pairs.setdefault((word, other), len(word_pairs)) for other in same_class]
        if rows:
            similarities = self._word_similarity(list(word_pairs), names)[candidates]
            np.add.at(totals, rows, np.maximum.reduceat(similarities, offsets_of(lengths)[:-1]))
        return totals.T

    def _word_similarity(self, pairs: Sequence[tuple[Word, Word]], names: Sequence[str]) -> Array:
        """The best score over all senses of each pair of words; 0 if WordNet lacks one of them."""
        pool: list[int] = []

        @cache
        def run_of(word: Word) -> tuple[int, int]:
            senses = self.lexicon.senses(word.form, word.word_class)
            pool.extend(senses)
            return len(pool) - len(senses), len(senses)

        left_start, left_count, right_start, right_count = np.array([run_of(a) + run_of(b) for a, b in pairs]).T
        senses, sizes = np.array(pool, np.int64), left_count * right_count
        best = np.zeros((len(pairs), len(names)))
        chunk_of = np.cumsum(sizes) // _SYNSET_PAIRS_AT_ONCE
        for chunk in np.unique(chunk_of[sizes > 0]):
            in_chunk = np.flatnonzero((chunk_of == chunk) & (sizes > 0))
            pair = np.repeat(in_chunk, sizes[in_chunk])
            i, j = np.divmod(ranges(np.zeros_like(in_chunk), sizes[in_chunk]), right_count[pair])
            left, right = senses[left_start[pair] + i], senses[right_start[pair] + j]
            taxonomy = cache(partial(Taxonomy, self.lexicon, left, right))
            for column, name in enumerate(names):
                by_synset_pair = (
                    relatedness.scaled(self.lexicon, left, right, name)
                    if name in ("lesk", "hso")
                    else taxonomy().scaled(name)
                )
                best[in_chunk, column] = np.maximum.reduceat(by_synset_pair, offsets_of(sizes[in_chunk])[:-1])
        return best
