"""Whether an answer supports or contradicts the reference, by a pretrained model of natural language inference."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.claims import Claim, claims_of, in_context
from sasgrade_core.measures.networks import Network
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.scripts import Span, count_words

MAX_TOKENS = 500
_REMEMBERED_PAIRS = 1 << 15
_LONGEST_BARE_REFERENCE = 3


class Chances(NamedTuple):
    """That a premise entails a hypothesis, and that it contradicts it."""

    support: float = 0
    contradiction: float = 0


class JudgedClaim(NamedTuple):
    reference: Span
    answer: Span
    """The passage that supports it best or, if none does, the one that is nearest to it."""
    support: float
    contradiction: float


def sentence_pair(pair: Pair, claim: Span, passage: Span) -> tuple[str, str]:
    """The premise and the hypothesis. A bare reference such as "Oslo" is a statement only beside its question."""
    hypothesis = " ".join(pair.reference[slice(*claim)].split())
    if count_words(pair.reference) <= _LONGEST_BARE_REFERENCE:
        hypothesis = in_context(hypothesis, pair.given)
    return in_context(pair.answer[slice(*passage)], pair.given), hypothesis


class Entailment:
    def __init__(self, part: Part, analyzer: Analyzer) -> None:
        from sasgrade_core.measures.kept_outputs import KeptOutputs
        from sasgrade_core.registry.cache import cache_root

        self._network = Network(part)
        self._kept = KeptOutputs(cache_root().path, self._network.digest())
        self._network.tokenizer.enable_truncation(MAX_TOKENS)
        self._labels = [part.settings["entailment"], part.settings["contradiction"]]
        self._analyzer = analyzer
        self.infer = lru_cache(_REMEMBERED_PAIRS)(self._infer)

    def similarity(self, pairs: Sequence[Pair]) -> Array:
        """The mean support of the reference's claims."""
        return np.array([fmean([claim.support for claim in self.judge(pair)] or [0]) for pair in pairs])

    def judge(self, pair: Pair) -> list[JudgedClaim]:
        return [self._judge(pair, claim) for claim in claims_of(pair, self._analyzer)]

    def _judge(self, pair: Pair, claim: Claim) -> JudgedClaim:
        """Such models take unrelated text for a contradiction, so only the nearest passage can contradict."""
        if not claim.passages:
            return JudgedClaim(claim.span, (0, 0), 0, 0)
        chances = {passage: self.infer(*sentence_pair(pair, claim.span, passage)) for passage in claim.passages}
        nearest, best = claim.passages[0], max(chances, key=lambda passage: chances[passage].support)
        support, contradiction = chances[best].support, chances[nearest].contradiction
        return JudgedClaim(claim.span, best if support > max(contradiction, 0.5) else nearest, support, contradiction)

    def _infer(self, premise: str, hypothesis: str) -> Chances:
        """One pair at a time is as fast on a CPU as a batch, and no score can depend on its neighbours."""
        encoded = self._network.tokenizer.encode(premise, hypothesis)
        inputs = np.array([[encoded.ids], [[1] * len(encoded.ids)], [encoded.type_ids]])
        logits = self._kept.get(inputs, lambda: self._network.run(*inputs)[0].astype(float))
        odds = np.exp(logits - logits.max())
        return Chances(*(odds / odds.sum())[self._labels].tolist())


def log_odds(chances: Sequence[float] | Array) -> Array:
    """The network's chances crowd near 0 and 1. On this scale they are spread evenly."""
    clipped = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)))
