"""The alignment model's features (Meurers et al. 2011). They use no grades and no trained aligner."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.relations import Kind, Relations
from sasgrade_core.text.annotated import Text, Token
from sasgrade_core.workloads import WORD_PAIRS_AT_ONCE, batches

_MATCHES = ("identical", "lemma", "synonym", "similar", "type")
"""Best first."""
ALIGNMENT = (
    "keywords",
    *(f"{side}_{unit}" for unit in ("tokens", "chunks", "triples") for side in ("reference", "answer")),
    *(f"{match}_links" for match in _MATCHES),
    "variety",
)
_BY_KIND = {Kind.LEMMA: "lemma", Kind.SYNONYM: "synonym", Kind.SPELLING: "similar", Kind.SIMILAR: "similar"}
_WEAKEST = 0.05


def alignment_features(readings: Sequence[Reading], relations: Relations) -> Array:
    few_at_a_time = batches(readings, lambda reading: reading.direct().word_pairs, WORD_PAIRS_AT_ONCE)
    rows = [row for batch in few_at_a_time for row in _rows(batch, relations)]
    return np.array(rows).reshape(-1, len(ALIGNMENT))


def _rows(readings: Sequence[Reading], relations: Relations) -> list[list[float]]:
    words: dict[str, int] = defaultdict(lambda: len(words))
    sides = [[_new_words(text, reading) for text in (reading.reference, reading.text)] for reading in readings]
    pairs = {
        (words[of_reference], words[of_answer])
        for reading, (left, right) in zip(readings, sides, strict=True)
        if not reading.direct().is_too_long
        for of_reference in {reading.reference.tokens[at].lemma for at in left}
        for of_answer in {reading.text.tokens[at].lemma for at in right}
    }
    related: dict[tuple[str, str], tuple[str, float]] = {}
    if pairs:
        lemmas, (left, right) = list(words), np.array(list(pairs)).T
        kinds, strengths = relations.between(lemmas, left, right)
        for row in np.flatnonzero(strengths >= _WEAKEST).tolist():
            related[lemmas[left[row]], lemmas[right[row]]] = _BY_KIND[kinds[row]], strengths[row]
    return [
        _features(reading, new_words[0], new_words[1], related)
        for reading, new_words in zip(readings, sides, strict=True)
    ]


def _candidates(reading: Reading, left: list[int], right: list[int]) -> Iterator[tuple[int, int]]:
    """Each word with each or, if that is too much work, the first use of a stem with its first use, and so on."""
    if not reading.direct().is_too_long:
        yield from product(left, right)
        return
    waiting = defaultdict(list)
    for j in reversed(right):
        waiting[reading.text.tokens[j].stem].append(j)
    for i in left:
        if same_stem := waiting[reading.reference.tokens[i].stem]:
            yield i, same_stem.pop()


def _new_words(text: Text, reading: Reading) -> list[int]:
    given = reading.given
    return [at for at in text.content if text.tokens[at].stem not in given]


def _features(
    reading: Reading, left: list[int], right: list[int], related: dict[tuple[str, str], tuple[str, float]]
) -> list[float]:
    reference, answer = reading.reference, reading.text
    candidates = []
    for i, j in _candidates(reading, left, right):
        if match := _match(reference.tokens[i], answer.tokens[j], related):
            candidates.append((_MATCHES.index(match[0]), -match[1], i, j))
    forward: dict[int, int] = {}
    backward: dict[int, int] = {}
    kinds: Counter[int] = Counter()
    for kind, _, i, j in sorted(candidates):
        if i not in forward and j not in backward:
            forward[i], backward[j] = j, i
            kinds[kind] += 1
    sides = ((reference, left, forward, answer), (answer, right, backward, reference))
    return [
        _mean([at in forward for at in left if reference.tokens[at].word_class in ("n", "number")]),
        *(_mean([at in linked for at in places]) for _, places, linked, _ in sides),
        *(_chunk_overlap(text, set(places), linked) for text, places, linked, _ in sides),
        *(_triple_overlap(text, set(places), linked, other) for text, places, linked, other in sides),
        *(kinds[kind] / (len(forward) or 1) for kind in range(len(_MATCHES))),
        len(kinds),
    ]


def _match(first: Token, second: Token, related: dict[tuple[str, str], tuple[str, float]]) -> tuple[str, float] | None:
    if first.stem == second.stem:
        return "identical" if first.form == second.form else "lemma", 1
    if relation := related.get((first.lemma, second.lemma)):
        return relation
    return ("type", 0) if first.entity and first.entity == second.entity else None


def _chunk_overlap(text: Text, new: set[int], linked: dict[int, int]) -> float:
    return _mean([not linked.keys().isdisjoint(chunk) for chunk in text.chunks if not new.isdisjoint(chunk)])


def _triple_overlap(text: Text, new: set[int], linked: dict[int, int], other: Text) -> float:
    theirs = set(other.triples)
    new_triples = [(head, relation, child) for head, relation, child in text.triples if head in new and child in new]
    return _mean([(linked.get(head), relation, linked.get(child)) in theirs for head, relation, child in new_triples])


def _mean(values: list[bool]) -> float:
    return sum(values) / (len(values) or 1)
