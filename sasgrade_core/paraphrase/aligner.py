"""The trained word aligner: saved counts, and the links that they give new pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np

from sasgrade_core.arrays import Array, positions, take
from sasgrade_core.bundles.part import Part
from sasgrade_core.paraphrase import em
from sasgrade_core.paraphrase.bitext import Batch, Bitext, SentencePair
from sasgrade_core.paraphrase.decoding import SURE_LINK, decode, decode_in_context
from sasgrade_core.paraphrase.em import Counts, Parameters
from sasgrade_core.paraphrase.likeness import of_batch
from sasgrade_core.paraphrase.relations import Kind, Relations
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.text.vocabulary import Vocabulary

Links: TypeAlias = list[tuple[int, int]]
Distribute: TypeAlias = Callable[[list[Batch]], Callable[[Parameters], Counts]]
"""Turns batches into an E-step."""

MAX_TRAINING_TOKENS = 150
MAX_ALIGNED_TOKENS = 1000
# One function word often stands for another: "in" for "of", "a" for "the".
_SMALL_WORDS = 0.005
_MIN_SAVED_COUNT = 0.01


def in_this_process(batches: list[Batch]) -> Callable[[Parameters], Counts]:
    return partial(em.expect, batches)


def is_trainable(pair: SentencePair) -> bool:
    return pair.weight > 0 and all(0 < len(side) <= MAX_TRAINING_TOKENS for side in pair[:2])


class Aligner:
    def __init__(self, part: Part, relations: Relations) -> None:
        self.part = part
        self.settings = AlignerSettings.model_validate(part.settings)
        self._relations = relations
        self._vocabulary = Vocabulary(part.arrays["terms"])

    @classmethod
    def untrained(cls, settings: AlignerSettings, relations: Relations) -> Aligner:
        empty = Bitext.of([])
        return cls(_saved(empty, Counts.none(empty), settings), relations)

    def fit(
        self, pairs: Sequence[SentencePair], distribute: Distribute = in_this_process, cosines: Sequence[Array] = ()
    ) -> tuple[Aligner, list[Links]]:
        """Train on these pairs, on top of this one's counts. Returns an aligner for their words, and their links."""
        bitext = Bitext.of([pair if is_trainable(pair) else SentencePair((), ()) for pair in pairs])
        prior, earlier = self._prior(bitext), self._counts(bitext)
        # Word order belongs to the kind of text, so it is learnt anew.
        start = replace(earlier, jumps=np.zeros_like(earlier.jumps))
        counts = em.train(bitext, prior, self.settings, start, distribute(bitext.batches))
        fitted = Aligner(_saved(bitext, counts, self.settings), self._relations)
        links = self._links(len(pairs), bitext, counts, prior, cosines, keeps_doubtful=False)
        others = [row for row, pair in enumerate(pairs) if not is_trainable(pair)]
        for row, links_of_pair in zip(others, fitted.align([pairs[row] for row in others]), strict=True):
            links[row] = links_of_pair
        return fitted, links

    def align(
        self, pairs: Sequence[SentencePair], cosines: Sequence[Array] = (), *, keeps_doubtful: bool = False
    ) -> list[Links]:
        """For each pair, the linked (source, target) positions. ``cosines`` are those of :meth:`cosines`.

        Fragments are cut out by a filter of their own, and gain from the links that the encoder finds doubtful.
        """
        bitext = Bitext.of([SentencePair(e[:MAX_ALIGNED_TOKENS], f[:MAX_ALIGNED_TOKENS]) for e, f, _ in pairs])
        return self._links(len(pairs), bitext, self._counts(bitext), self._prior(bitext), cosines, keeps_doubtful)

    def cosines(self, typed: Iterable[tuple[Sequence[str], Sequence[str]]]) -> list[Array]:
        """The likeness of the words of each pair. There is none without an encoder, or for the plain model."""
        likeness = self._relations.likeness
        if likeness is None or self.settings.model == "plain":
            return []
        return likeness.cosines([(tuple(e[:MAX_ALIGNED_TOKENS]), tuple(f[:MAX_ALIGNED_TOKENS])) for e, f in typed])

    def _links(
        self, count: int, bitext: Bitext, counts: Counts, prior: Array, cosines: Sequence[Array], keeps_doubtful: bool
    ) -> list[Links]:
        settings = self.settings
        parameters = em.maximize(bitext, counts, prior, settings, with_jumps=settings.hmm_iterations > 0)
        links: list[Links] = [[] for _ in range(count)]
        is_mark = np.array([word in (".", "!", "?") for word in bitext.words], bool)
        is_content = np.array([self._relations.analyzer.is_content(word) for word in bitext.words if cosines], bool)
        for batch in bitext.batches:
            alike = of_batch(cosines, batch) if cosines else None
            forward, backward = (posterior.links for posterior in em.posteriors(batch, parameters, alike))
            if settings.model == "plain":
                is_linked = (forward > SURE_LINK) & (backward > SURE_LINK)
            else:
                agreement = np.sqrt(forward * backward)
                is_linked = decode(agreement, batch, is_mark, settings.link_threshold)
                if alike is not None:
                    in_context = decode_in_context(agreement, alike, batch, is_mark, is_content)
                    is_linked = is_linked | in_context if keeps_doubtful else in_context
            rows = batch.rows.tolist()
            for pair, i, j in np.argwhere(is_linked).tolist():
                links[rows[pair]].append((i, j))
        return links

    def _prior(self, bitext: Bitext) -> Array:
        """A pair of single words can align only one way, so identity and synonym pairs enter as fixed counts.

        These also cover words that training never saw.
        """
        settings, (source, target) = self.settings, bitext.word_pairs
        prior: Array = settings.identity_weight * (source == target)
        if len(prior) and (settings.model == "priors" or settings.synonym_weight):
            kinds, strengths = self._relations.between(bitext.words, source, target)
            prior = prior + settings.synonym_weight * (kinds == Kind.SYNONYM)
            is_small = np.array(
                [word[:1].isalpha() and not self._relations.analyzer.is_content(word) for word in bitext.words]
            )
            strengths = np.maximum(strengths, _SMALL_WORDS * (is_small[source] & is_small[target]))
            if settings.model == "priors":
                prior += settings.prior_weight * strengths * (source != target)
        return prior

    def _counts(self, bitext: Bitext) -> Counts:
        """The saved counts, in the order of another bitext's words."""
        saved = self.part.arrays
        ids = self._vocabulary.ids(bitext.words)
        keys = _keys(ids, bitext, len(self._vocabulary))
        links = take(saved["links"], positions(saved["word_pairs"], keys))
        totals, nulls = take(saved["totals"], ids), take(saved["nulls"], ids)
        return Counts(links.T.astype(float), totals.T, nulls.T, saved["null_total"], saved["jumps"])


def _keys(ids: Array, bitext: Bitext, size: int) -> Array:
    source, target = (ids[side] for side in bitext.word_pairs)
    return np.where((source < 0) | (target < 0), -1, source * size + target)


def _saved(bitext: Bitext, counts: Counts, settings: AlignerSettings) -> Part:
    vocabulary = Vocabulary.of(bitext.words)
    ids = vocabulary.ids(bitext.words)
    keys = _keys(ids, bitext, len(vocabulary))
    kept = (keys >= 0) & (counts.links.max(axis=0) >= _MIN_SAVED_COUNT)
    arrays = {
        "terms": vocabulary.terms,
        "word_pairs": keys[kept],
        "links": counts.links.T[kept].astype(np.float32),
        "totals": counts.totals.T[ids >= 0],
        "nulls": counts.nulls.T[ids >= 0],
        "null_total": counts.null_total,
        "jumps": counts.jumps,
    }
    return Part(settings.model_dump(), arrays)
