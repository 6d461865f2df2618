"""Whether an answer supports or contradicts the reference, by a pretrained model of natural language inference."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from threading import Lock
from typing import NamedTuple, TypeAlias

import numpy as np
from cachetools import LRUCache

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.networks import Network, Tokens
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.sentences import in_context, sentences_of
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.scripts import Span, count_words

MAX_TOKENS = 500
ADAPTER = "adapter"
"""The array that names the adapter, if there is one. It is tuned for grading, and gives the network's last output."""
_REMEMBERED_PAIRS = 1 << 15
_LONGEST_BARE_REFERENCE = 3
_LONGEST_BARE_ANSWER = 8

SentencePair: TypeAlias = tuple[str, str]
"""A premise and a hypothesis."""


class Inference(NamedTuple):
    """That a premise entails a hypothesis, and that it contradicts it."""

    support: float = 0
    contradiction: float = 0
    earned: float = 0
    """The adapter's chance that a teacher would accept the one for the other. Without one, it is the support."""


class JudgedSentence(NamedTuple):
    reference: Span
    answer: Span
    """The passage that supports it best or, if none does, the one that is nearest to it."""
    support: float
    contradiction: float
    earned: float = 0


def sentence_pair(pair: Pair, sentence: Span, passage: Span) -> SentencePair:
    """A bare reference such as "Oslo" is a statement only beside its question."""
    hypothesis = " ".join(pair.reference[slice(*sentence)].split())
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
        self._has_an_adapter, self._analyzer = ADAPTER in part.arrays, analyzer
        self._is_thorough: bool = part.settings.get("thorough", True)
        self._known: LRUCache[SentencePair, Inference] = LRUCache(_REMEMBERED_PAIRS)
        self._lock = Lock()

    def similarity(self, pairs: Sequence[Pair]) -> Array:
        """The mean support of the reference's sentences."""
        return np.array([fmean([sentence.support for sentence in sentences] or [0]) for sentences in self.judge(pairs)])

    def judge(self, pairs: Sequence[Pair]) -> list[list[JudgedSentence]]:
        asked = {pair: self._to_ask(pair) for pair in dict.fromkeys(pairs)}
        chances = self.infer_all(
            texts for of_pair in asked.values() for of_sentence in of_pair.values() for texts in of_sentence.values()
        )
        return [[_judged(sentence, passages, chances) for sentence, passages in asked[pair].items()] for pair in pairs]

    def _to_ask(self, pair: Pair) -> dict[Span, dict[Span, SentencePair]]:
        """For each sentence of the reference, what the network reads for each passage, the nearest first."""
        read = sentence_pair if self._is_thorough else self._shortest_pair
        return {
            span: {passage: read(pair, span, passage) for passage in (passages if self._is_thorough else passages[:1])}
            for span, passages in sentences_of(pair, self._analyzer)
        }

    def _shortest_pair(self, pair: Pair, sentence: Span, passage: Span) -> SentencePair:
        """A passage that itself names the subject, as question and sentence do, can do without the question."""
        said, claimed = pair.answer[slice(*passage)], pair.reference[slice(*sentence)]
        in_question, in_claim, in_passage = (set(self._analyzer.terms(text)) for text in (pair.given, claimed, said))
        is_bare = count_words(said) <= _LONGEST_BARE_ANSWER or count_words(claimed) <= _LONGEST_BARE_REFERENCE
        subject = in_question & in_claim
        stands_alone = not is_bare and subject and subject <= in_passage
        return sentence_pair(pair._replace(given="") if stands_alone else pair, sentence, passage)

    def infer(self, premise: str, hypothesis: str) -> Inference:
        return self.infer_all([(premise, hypothesis)])[premise, hypothesis]

    def infer_all(self, sentence_pairs: Iterable[SentencePair]) -> dict[SentencePair, Inference]:
        with self._lock:
            known = {pair: self._known.get(pair) for pair in sentence_pairs}
        new = {pair: self._tokens(pair) for pair, chances in known.items() if chances is None}
        logits = self._logits(set(new.values()))
        fresh = {pair: self._chances(logits[tokens]) for pair, tokens in new.items()}
        with self._lock:
            self._known.update(fresh)
        return {pair: chances or fresh[pair] for pair, chances in known.items()}

    def _tokens(self, pair: SentencePair) -> Tokens:
        encoded = self._network.tokenizer.encode(*pair)
        return Tokens(tuple(encoded.ids), tuple(encoded.type_ids))

    def _logits(self, texts: set[Tokens]) -> dict[Tokens, Array]:
        logits = {text: kept for text in texts if (kept := self._kept.find(text)) is not None}
        for text, output in self._network.outputs(texts - logits.keys()):
            self._kept.keep(text, output)
            logits[text] = output.astype(float)
        return logits

    def _chances(self, logits: Array) -> Inference:
        support, contradiction = _softmax(logits[:-1] if self._has_an_adapter else logits)[self._labels].tolist()
        return Inference(support, contradiction, 1 / (1 + math.exp(-logits[-1])) if self._has_an_adapter else support)


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum())


def _judged(
    sentence: Span, passages: Mapping[Span, SentencePair], inferred: Mapping[SentencePair, Inference]
) -> JudgedSentence:
    """Such models take unrelated text for a contradiction, so only the nearest passage can contradict."""
    if not passages:
        return JudgedSentence(sentence, (0, 0), 0, 0)
    chances = {passage: inferred[texts] for passage, texts in passages.items()}
    nearest, best = next(iter(chances)), max(chances, key=lambda passage: chances[passage].support)
    support, contradiction = chances[best].support, chances[nearest].contradiction
    evidence = best if support > max(contradiction, 0.5) else nearest
    return JudgedSentence(sentence, evidence, support, contradiction, chances[evidence].earned)


def log_odds(chances: Sequence[float] | Array) -> Array:
    """The network's chances crowd near 0 and 1. On this scale they are spread evenly."""
    clipped = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(clipped / (1 - clipped)))
