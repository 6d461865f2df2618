"""Finds the passage of an answer that is the evidence for each key point. The judges then read just that."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.arrays import Array, unit_rows
from sasgrade_core.grading.claims import KeyPoints
from sasgrade_core.measures.encoder import above, best_cosines
from sasgrade_core.measures.sentences import in_context
from sasgrade_core.parts import annotation, encoder, entailment
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.text.annotated import Text
from sasgrade_core.text.scripts import Span

Unit = TypeVar("Unit", bound=Hashable)

_SHORTEST_CLAUSE = 2
"""In content words. A shorter stretch stands alone only as an entry of a list."""
_LONGEST_PAIR = 60
"""Of two sentences, in tokens."""
_MOST_PASSAGES = 400
_BREAKS = frozenset(",;:•")
_LEAST_LIKENESS = 0.3
_NEARLY_AS_LIKE = 0.05
_LARGEST_LEAD, _LARGEST_LEAD_IN_WORDS = 0.2, 0.5
_LEAST_LIKENESS_OF_REPEATS = 0.6
_STEM_BUCKETS = 512


class Passage(NamedTuple):
    """Both are ranges of token positions."""

    words: range
    """A clause, a sentence, or two short sentences."""
    sentences: range
    """Those that hold the words. A clause alone may be denied by what stands before it."""


class Excerpt(NamedTuple):
    """The evidence for one key point."""

    to_judge: Answer
    """The passage's sentences, as an answer to the wording that fits best. It is empty if nothing is like the point."""
    span: Span
    details: dict[str, float]
    vector: Array
    """What the passage is about, and then what the whole answer is about."""


class _Likeness(NamedTuple):
    """Each has a row for each wording, and a column for each passage. Without an encoder, the last two are 0."""

    overall: Array
    words: Array
    recall: Array
    precision: Array


class PassageFinder:
    """For one question. A word counts less the more key points have it, and half if the question gives it away."""

    def __init__(self, toolkit: Toolkit, scheme: KeyPoints) -> None:
        annotate = toolkit.get(annotation.PART).annotator.annotate_cached
        self._encoder, self._inference = toolkit.find(encoder.PART), toolkit.find(entailment.PART)
        self._worths, self._question = scheme.rubric.worths, annotate(scheme.question.prompt)
        self._wordings = [annotate(wording) for claim in scheme.claims for wording in claim.references]
        self._points = np.array([place for place, claim in enumerate(scheme.claims) for _ in claim.references])
        self._ideas = self._ideas_of([annotate(claim.references[0]) for claim in scheme.claims])
        ideas = self._ideas[self._points].tolist()
        self._stems = _weighted([sorted(text.stems) for text in self._wordings], ideas, self._question.stems)
        self._given_away = [self._support("", text) if self._question.source else 0 for text in self._wordings]
        if self._encoder:
            encoded = self._encoder.encode(text.clean for text in (*self._wordings, self._question))
            self._encodings = [encoded[text.clean] for text in self._wordings]
            ids = [encoding.ids.tolist() for encoding in self._encodings]
            weighted = _weighted(ids, ideas, set(encoded[self._question.clean].ids.tolist()))
            self._token_weights = [np.array([*map(by_id.get, row)]) for by_id, row in zip(weighted, ids, strict=True)]

    def find(self, answer: Text) -> list[Excerpt]:
        whole = range(len(answer.tokens))
        passages = passages_of(answer) or [Passage(whole, whole)]
        likeness, topic = self._likeness(answer, passages), self._topic(answer, whole)
        found = [self._evidence(answer, passages, likeness, place, topic) for place in range(len(self._worths))]
        return self._without_repeats(found)

    def _evidence(
        self, answer: Text, passages: list[Passage], likeness: _Likeness, place: int, topic: Array
    ) -> Excerpt:
        own = np.flatnonzero(self._points == place)
        best, column = np.unravel_index(likeness.overall[own].argmax(), (len(own), len(passages)))
        row, passage, is_rival = own[best], passages[column], self._ideas[self._points] != self._ideas[place]

        def lead(values: Array, most: float) -> float:
            """Over the other key point that is most like this passage."""
            return float(min(values[row, column] - values[is_rival, column].max(initial=0), most))

        telling = {stem: weight for stem, weight in self._stems[row].items() if weight == 1}
        details = {
            "point_words": likeness.words[row].max(),
            "point_own_words": _share(telling or self._stems[row], _stems_in(answer, passage.words)),
            "point_lead_in_words": lead(likeness.words, _LARGEST_LEAD_IN_WORDS),
            "point_recall": likeness.recall[row].max(),
            "point_precision": likeness.precision[row, column],
            "point_lead": lead(likeness.overall, _LARGEST_LEAD),
            "point_given_away": self._given_away[row],
            "whole_length": np.log1p(answer.word_count),
        }
        # The passage has some of its words, but only those that it shares with a point that fits better.
        has_only_shared_words = details["point_words"] > 0 and details["point_own_words"] == 0
        details["borrowed"] = has_only_shared_words and details["point_lead_in_words"] < 0
        is_alike = likeness.overall[row, column] >= _LEAST_LIKENESS or self._encoder is None
        text = answer.quote(passage.sentences) if is_alike and passage.words else ""
        span = answer.characters(_narrowed(passage, passages, likeness.overall[row])) if passage.words else (0, 0)
        claim = Question((self._wordings[row].source,), self._question.source)
        return Excerpt(Answer(text, claim), span, details, np.append(self._topic(answer, passage.words), topic))

    def _likeness(self, answer: Text, passages: Sequence[Passage]) -> _Likeness:
        said = [_stems_in(answer, passage.words) for passage in passages]
        words = np.array([[_share(weights, stems) for stems in said] for weights in self._stems])
        # A passage that only repeats the question is no evidence, unless the key point is among those words.
        is_an_echo = (words == 0) & [stems <= self._question.stems for stems in said]
        sentence, recall, precision = np.zeros((3, *words.shape))
        if self._encoder is None:
            brevity = 0.001 * np.log1p([len(passage.words) for passage in passages])
            return _Likeness(words - brevity - is_an_echo, words, recall, precision)
        texts = [answer.clean_quote(passage.words) if passage.words else "" for passage in passages]
        encoded, baseline = self._encoder.encode(texts), self._encoder.baseline
        for row, (wording, weights) in enumerate(zip(self._encodings, self._token_weights, strict=True)):
            for column, text in enumerate(texts):
                of_wording, of_passage = best_cosines(wording.tokens, encoded[text].tokens)
                sentence[row, column] = wording.sentence @ encoded[text].sentence
                recall[row, column] = of_wording @ weights / weights.sum()
                precision[row, column] = of_passage.mean()
        overall = np.where(is_an_echo, 0, (sentence + recall) / 2)
        return _Likeness(overall, words, above(baseline.recall, recall), above(baseline.precision, precision))

    def _topic(self, answer: Text, span: range) -> Array:
        """Its stems, hashed, and the encoder's vector."""
        stems = np.zeros((1, _STEM_BUCKETS), np.float32)
        stems[0, [zlib.crc32(stem.encode()) % _STEM_BUCKETS for stem in _stems_in(answer, span)]] = 1
        if self._encoder is None:
            return np.asarray(unit_rows(stems)[0])
        text = answer.clean_quote(span) if span else ""
        return np.concatenate([unit_rows(stems)[0], self._encoder.encode([text])[text].sentence])

    def _ideas_of(self, points: Sequence[Text]) -> Array:
        """For each key point, the first that says the same."""
        ideas = np.arange(len(points))
        for first, second in combinations(range(len(points)), 2):
            is_of_a_kind = (self._worths[first] < 0) == (self._worths[second] < 0)
            if is_of_a_kind and ideas[second] == second and self._say_the_same(points[first], points[second]):
                ideas[second] = ideas[first]
        return ideas

    def _say_the_same(self, first: Text, second: Text) -> bool:
        if self._inference is None:
            return first.stems == second.stems
        nearness = len(first.stems & second.stems) / (min(len(first.stems), len(second.stems)) or 1)
        if self._encoder:
            encoded = self._encoder.encode([first.clean, second.clean])
            nearness = float(encoded[first.clean].sentence @ encoded[second.clean].sentence)
        if nearness < _LEAST_LIKENESS_OF_REPEATS:
            return False
        return min(self._support(first.clean, second), self._support(second.clean, first)) >= 0.5

    def _support(self, premise: str, wording: Text) -> float:
        if self._inference is None:
            return 0
        return self._inference.infer(in_context(premise, self._question.clean), " ".join(wording.clean.split())).support

    def _without_repeats(self, found: list[Excerpt]) -> list[Excerpt]:
        """One phrase earns only one of the key points that say the same: the one that is worth most."""
        taken: list[tuple[int, Span]] = []
        for place in np.argsort(-np.abs(self._worths), kind="stable"):
            idea, (start, end) = self._ideas[place], found[place].span
            is_repeat = any(other == idea and span[0] < end and start < span[1] for other, span in taken)
            found[place].details["repeat"] = is_repeat
            if not is_repeat:
                taken.append((idea, (start, end)))
        return found


def passages_of(answer: Text) -> list[Passage]:
    """Of a very long answer, only the sentences."""
    sentences = [sentence for sentence in answer.sentences if _stems_in(answer, sentence)]
    whole, others = [], []
    for number, sentence in enumerate(sentences):
        whole.append(Passage(sentence, sentence))
        others += [Passage(clause, sentence) for clause in _clauses(answer, sentence) if clause != sentence]
        pair = range(sentences[number - 1].start, sentence.stop)
        if number > 0 and len(pair) <= _LONGEST_PAIR:
            others.append(Passage(pair, pair))
    return whole if len(whole) + len(others) > _MOST_PASSAGES else whole + others


def _clauses(answer: Text, sentence: range) -> list[range]:
    joiners = answer.analyzer.values.joiners
    clauses, start, content = [], sentence.start, 0
    for at in sentence:
        form = answer.tokens[at].form
        if (form in _BREAKS and content) or (form in joiners and content >= _SHORTEST_CLAUSE):
            clauses.append(range(start, at))
            start, content = at + 1, 0
        else:
            content += at in answer.content_set
    return [*clauses, range(start, sentence.stop)] if content else clauses


def _narrowed(best: Passage, passages: Sequence[Passage], likeness: Array) -> range:
    """The shortest part of the best passage that is nearly as much like the key point."""
    parts = [
        part.words
        for part, value in zip(passages, likeness, strict=True)
        if part.words[0] in best.words and part.words[-1] in best.words and value >= likeness.max() - _NEARLY_AS_LIKE
    ]
    return min(parts, key=len, default=best.words)


def _stems_in(text: Text, span: range) -> set[str]:
    return {text.tokens[at].stem for at in span if at in text.content_set}


def _weighted(
    wordings: Sequence[Sequence[Unit]], ideas: Sequence[int], given: Collection[Unit]
) -> list[dict[Unit, float]]:
    used = {(unit, idea) for units, idea in zip(wordings, ideas, strict=True) for unit in units}
    ideas_with = Counter(unit for unit, _ in used)
    return [{unit: (0.5 if unit in given else 1) / ideas_with[unit] for unit in units} for units in wordings]


def _share(weights: dict[str, float], said: set[str]) -> float:
    return sum(weight for stem, weight in weights.items() if stem in said) / (sum(weights.values()) or 1)
