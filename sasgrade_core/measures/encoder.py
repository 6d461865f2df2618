"""A pretrained sentence encoder, run by ONNX Runtime from the bundle's own copy."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, permutations
from threading import Lock
from typing import NamedTuple, TypeAlias

import numpy as np
from cachetools import LRUCache

from sasgrade_core.arrays import Array, unit_rows
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.networks import Network, Tokens
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.text.analyzer import Analyzer

MAX_TOKENS = 256
"""A longer text is encoded in pieces of this length."""
_TOKENS_AT_ONCE = 1024
_REMEMBERED_TOKENS = 100_000
_UNRELATED = (
    "The ferry leaves the northern pier every morning.",
    "Copper roofs turn green after many years.",
    "She tuned her violin before the wedding.",
    "Parliament postponed the vote on pensions.",
    "A goalkeeper may handle the ball inside the box.",
    "Simmer the lentils with garlic until soft.",
    "Most spiders spin their webs at dusk.",
    "The invoice was paid twice by mistake.",
)


Ids: TypeAlias = tuple[int, ...]

POOLINGS: dict[str, Callable[[Array], Array]] = {
    "mean": lambda vectors: vectors.mean(axis=0),
    "max": lambda vectors: vectors.max(axis=0),
    "cls": lambda vectors: vectors[0],
    "lasttoken": lambda vectors: vectors[-1],
}
"""From a text's token vectors to its own, under the names that sentence-transformers uses."""


class Encoding(NamedTuple):
    sentence: Array
    tokens: Array
    """A unit vector for each piece of a content word."""
    ids: Array


class Match(NamedTuple):
    """Each from -1 to 1."""

    sentence: float
    recall: float
    """The mean, over the reference's tokens that the question lacks, of their best cosine in the answer."""
    weakest: float
    precision: float
    question: float


class Encoder:
    def __init__(self, part: Part, analyzer: Analyzer) -> None:
        self._network = Network(part)
        self._pooling = part.settings.get("pooling", "mean")
        self._prefix = self._network.tokenizer.encode(part.settings.get("prefix", ""), add_special_tokens=False).ids
        self._reads_all = "pooling" in part.settings  # Earlier bundles read only a text's first piece.
        self._analyzer = analyzer
        self._is_content = cache(self._is_content_piece)
        self._known: LRUCache[str, Encoding] = LRUCache(_REMEMBERED_TOKENS, lambda encoding: len(encoding.ids))
        self._lock = Lock()

    def similarity(self, pairs: Sequence[Pair]) -> Array:
        return similarity_of(pairs, self.matches(pairs))

    def matches(self, pairs: Sequence[Pair]) -> list[Match]:
        encoded = self.encode(text for pair in pairs for text in pair)
        return [_match(*(encoded[text] for text in pair)) for pair in pairs]

    @cached_property
    def baseline(self) -> Match:
        """How well unrelated sentences match. That differs much between networks (Zhang et al. 2020, section 3)."""
        pairs = [Pair(answer, reference) for answer, reference in permutations(_UNRELATED, 2)]
        return Match(*np.mean(self.matches(pairs), axis=0).tolist())

    def encode(self, texts: Iterable[str]) -> dict[str, Encoding]:
        with self._lock:
            remembered = {text: self._known.get(text) for text in texts}
        new = {text: self._network.tokenizer.encode(text).ids for text in remembered if remembered[text] is None}
        pieces = {text: self._pieces(ids, whole=self._reads_all) for text, ids in new.items()}
        distinct = dict.fromkeys(chain.from_iterable(pieces.values()))
        of_piece = {piece: self._encoding(piece, vectors) for piece, vectors in self._token_vectors(distinct)}
        fresh = {text: _joined([of_piece[piece] for piece in pieces[text]]) for text in pieces}
        with self._lock:
            self._known.update((text, fresh[text]) for text in fresh if len(fresh[text].ids) <= _REMEMBERED_TOKENS)
        return {text: encoding or fresh[text] for text, encoding in remembered.items()}

    def word_vectors(self, sentences: Sequence[Sequence[str]]) -> list[Array]:
        """For each word of each sentence, the sum of its tokens' vectors."""
        encoded = [self._network.tokenizer.encode(list(words), is_pretokenized=True) for words in sentences]
        pieces = [self._pieces(tokenized.ids, whole=True) for tokenized in encoded]
        of_piece = dict(self._token_vectors(dict.fromkeys(chain.from_iterable(pieces))))
        pooled = []
        for words, tokenized, of_sentence in zip(sentences, encoded, pieces, strict=True):
            tokens = np.concatenate([of_piece[piece][1 + len(self._prefix) : -1] for piece in of_sentence])
            pooled.append(np.zeros((len(words), tokens.shape[1]), tokens.dtype))
            np.add.at(pooled[-1], np.array(tokenized.word_ids[1:-1], int), tokens)
        return pooled

    def _pieces(self, of_text: Sequence[int], *, whole: bool) -> list[Ids]:
        """Each has the model's opening token and prefix, some of the text, and the closing token."""
        opening, *ids, closing = of_text
        room = MAX_TOKENS - 2 - len(self._prefix)
        starts = range(0, len(ids), room) if whole and ids else [0]
        return [(opening, *self._prefix, *ids[start : start + room], closing) for start in starts]

    def _token_vectors(self, pieces: Collection[Ids]) -> Iterator[tuple[Ids, Array]]:
        for tokens, vectors in self._network.outputs([Tokens(piece, (0,) * len(piece)) for piece in pieces]):
            yield tokens.ids, vectors

    def _encoding(self, piece: Ids, vectors: Array) -> Encoding:
        of_text = range(1 + len(self._prefix), len(piece) - 1)
        kept = [at for at in of_text if self._is_content(piece[at])] or list(range(len(piece)))
        sentence = unit_rows(POOLINGS[self._pooling](vectors)[None])[0]
        return Encoding(sentence, unit_rows(vectors[kept]), np.array(piece)[kept])

    def _is_content_piece(self, piece_id: int) -> bool:
        piece = (self._network.tokenizer.id_to_token(piece_id) or "").lstrip("▁Ġ").lower()
        return any(map(str.isalnum, piece)) and piece not in self._analyzer.stop_words


def _joined(pieces: Sequence[Encoding]) -> Encoding:
    if len(pieces) == 1:
        return pieces[0]
    sentences, tokens, ids = zip(*pieces, strict=True)
    sentence = np.average(sentences, axis=0, weights=[len(of_piece) for of_piece in ids])
    return Encoding(unit_rows(sentence[None])[0], np.concatenate(tokens), np.concatenate(ids))


def _match(answer: Encoding, reference: Encoding, question: Encoding) -> Match:
    of_reference, of_answer = best_cosines(reference.tokens, answer.tokens)
    given = set(question.ids.tolist())
    new = [at for at, piece in enumerate(reference.ids.tolist()) if piece not in given]
    best = of_reference[new or slice(None)]
    sentences = float(answer.sentence @ reference.sentence), float(answer.sentence @ question.sentence)
    return Match(sentences[0], float(best.mean()), float(best.min()), float(of_answer.mean()), sentences[1])


def similarity_of(pairs: Sequence[Pair], matches: Sequence[Match]) -> Array:
    """The mean of sentence and token similarity."""
    scores = [(match.sentence + match.recall) / 2 for match in matches]
    return np.where([bool(pair.answer.strip()) for pair in pairs], np.clip(scores, 0, 1), 0)


def above(baseline: float, cosines: Array) -> Array:
    """On a scale from the baseline, which is 0, to 1. On it, the cosines of different networks can be compared."""
    return np.maximum((cosines - baseline) / max(1 - baseline, 0.1), -0.25)


def best_cosines(left: Array, right: Array) -> tuple[Array, Array]:
    """Of each vector with any on the other side. The whole table of two long texts would take gigabytes."""
    of_left, of_right = [], np.full(len(right), -np.inf, right.dtype)
    for start in range(0, len(left), _TOKENS_AT_ONCE):
        cosines = left[start : start + _TOKENS_AT_ONCE] @ right.T
        of_left.append(cosines.max(axis=1))
        of_right = np.maximum(of_right, cosines.max(axis=0))
    return np.concatenate(of_left), of_right
