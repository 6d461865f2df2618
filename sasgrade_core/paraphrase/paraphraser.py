"""The aligner with its lexical associations: texts in, paraphrase fragments out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sasgrade_core.bundles.part import Part
from sasgrade_core.paraphrase import associations, fragments
from sasgrade_core.paraphrase.aligner import Aligner, Distribute, in_this_process, is_trainable
from sasgrade_core.paraphrase.bitext import SentencePair
from sasgrade_core.paraphrase.corpus import TextPair
from sasgrade_core.paraphrase.fragments import Fragment, Link, SentenceLinks
from sasgrade_core.paraphrase.likeness import strength_of
from sasgrade_core.paraphrase.relations import Relations
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.workloads import WORD_PAIRS_AT_ONCE, batches


@dataclass(frozen=True)
class Comparison:
    """Two texts, and the scored links of each of their sentence pairs."""

    pair: TextPair
    sentences: list[SentenceLinks]

    def fragments(self, settings: AlignerSettings) -> list[Fragment]:
        source, _, target = self.pair
        return [fragment for links in self.sentences for fragment in fragments.detect(source, target, links, settings)]


class Paraphraser:
    def __init__(self, part: Part, relations: Relations) -> None:
        self.part = part
        self.relations = relations
        self.aligner = Aligner(part, relations)
        self.settings = self.aligner.settings

    @classmethod
    def train(
        cls,
        pairs: Sequence[SentencePair],
        settings: AlignerSettings,
        relations: Relations,
        distribute: Distribute = in_this_process,
    ) -> Paraphraser:
        pairs = [pair for pair in pairs if is_trainable(pair)]
        aligner, aligned = Aligner.untrained(settings, relations).fit(pairs, distribute)
        counts: dict[tuple[str, str], float] = defaultdict(float)
        is_content = {
            word: relations.analyzer.is_content(word) for pair in pairs for word in (*pair.source, *pair.target)
        }
        for pair, links in zip(pairs, aligned, strict=True):
            for i, j in links:
                if is_content[pair.source[i]] and is_content[pair.target[j]]:
                    counts[pair.source[i], pair.target[j]] += pair.weight
        if settings.identity_weight:
            for word in filter(is_content.get, is_content):
                counts[word, word] += settings.identity_weight
        arrays = {**aligner.part.arrays, **associations.association_arrays(counts)}
        return cls(Part(aligner.part.settings, arrays), relations)

    def compare(self, pairs: Sequence[TextPair]) -> list[Comparison]:
        """Align from the saved tables. A pair that training never linked scores what its prior says."""
        comparisons: dict[TextPair, Comparison] = {}
        for batch in batches(dict.fromkeys(pairs), lambda pair: pair.word_pairs, WORD_PAIRS_AT_ONCE):
            comparisons |= self._compare(batch)
        return [comparisons[pair] for pair in pairs]

    def _compare(self, distinct: Sequence[TextPair]) -> dict[TextPair, Comparison]:
        places = [(pair, i, j) for pair in distinct for i, j in pair.combinations()]
        cosines = self.aligner.cosines((pair.source.typed[i], pair.target.typed[j]) for pair, i, j in places)
        keys = [SentencePair(pair.source.keys[i], pair.target.keys[j]) for pair, i, j in places]
        aligned = self.aligner.align(keys, cosines, keeps_doubtful=True)
        in_context: list[float] = []
        words: dict[str, int] = defaultdict(lambda: len(words))
        sentence_pairs: list[tuple[int, int, int, int, int]] = []
        for place, ((pair, i, j), links) in enumerate(zip(places, aligned, strict=True)):
            source, target = pair.source, pair.target
            for a, b in links:
                at, to = source.sentences[i][a], target.sentences[j][b]
                if at in source.content_set and to in target.content_set:
                    in_context.append(strength_of(cosines[place][a, b]) if cosines else 0)
                    sentence_pairs.append((place, at, to, words[source.tokens[at].key], words[target.tokens[to].key]))
        comparisons = {pair: Comparison(pair, []) for pair in distinct}
        if sentence_pairs:
            left, right = np.array(sentence_pairs)[:, 3:].T
            scores = associations.look_up(self.part.arrays, list(words), left, right)
            prior = (
                left == right if self.settings.model == "plain" else self.relations.between(list(words), left, right)[1]
            )
            prior = np.maximum(prior, in_context)
            scores = np.maximum(scores, np.where(prior > 0, prior, -1)[:, None])
            by_place = defaultdict(list)
            for (place, at, to, *_), (forward, backward) in zip(sentence_pairs, scores.tolist(), strict=True):
                by_place[place].append(Link(at, to, forward or -1, backward or -1))
            for place, scored in by_place.items():
                pair, i, j = places[place]
                comparisons[pair].sentences.append(
                    SentenceLinks(pair.source.sentences[i], pair.target.sentences[j], scored)
                )
        return comparisons

    def conflict(self, comparison: Comparison, fragment: Fragment) -> str:
        source, _, target = comparison.pair
        return fragments.conflict(
            source, target, fragment, self.relations.analyzer.meaning, self.relations.have_opposites
        )
