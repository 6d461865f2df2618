"""Annotated answers, and the comparable corpus that they make (Koleva et al. 2014, section 3.2)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer, Question
from sasgrade_core.errors import InputError
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.paraphrase.bitext import SentencePair
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.text.analyzer import given_terms
from sasgrade_core.text.annotated import Text
from sasgrade_core.text.annotation import Annotator

SUBCORPORA = ("target-correct", "target-incorrect", "text-target", "text-correct", "text-incorrect")
_TOKENS_PER_SENTENCE = 2
"""What a sentence costs besides its tokens."""
_SENTENCES_PER_STEM = 20
_UNGRADED = Answer("", Question(("-",)))


class TextPair(NamedTuple):
    """Some of the source's sentences with all of the target's."""

    source: Text
    sentences: range
    target: Text

    @property
    def word_pairs(self) -> int:
        """A measure of the work of comparing them."""
        whole = range(len(self.target.sentences))
        return _size(self.source, self.sentences) * _size(self.target, whole)

    @property
    def is_too_long(self) -> bool:
        return self.word_pairs > self.source.analyzer.max_word_pairs

    def combinations(self) -> Iterator[tuple[int, int]]:
        """Each sentence with each or, if that is too much work, each of the target's with one that shares most."""
        if self.is_too_long:
            return self._nearest_sentences()
        return product(self.sentences, range(len(self.target.sentences)))

    def _nearest_sentences(self) -> Iterator[tuple[int, int]]:
        sentences_with = defaultdict(list)
        for i in self.sentences:
            for stem in self.source.sentence_stems[i]:
                sentences_with[stem].append(i)
        for j, stems in enumerate(self.target.sentence_stems):
            shared = Counter(i for stem in sorted(stems) for i in sentences_with[stem][:_SENTENCES_PER_STEM])
            if shared:
                yield shared.most_common(1)[0][0], j


def _size(text: Text, sentences: range) -> int:
    if not sentences:
        return 0
    tokens = text.sentences[sentences[-1]].stop - text.sentences[sentences[0]].start
    return tokens + _TOKENS_PER_SENTENCE * len(sentences)


@dataclass(frozen=True)
class Reading:
    """An answer and all that it is compared with, annotated."""

    transcripts: list[Text]
    references: list[Text]
    """The one that shares most with the answer comes first."""
    question: Text
    passage: Text
    answer: Answer = _UNGRADED

    @classmethod
    def of(cls, answer: Answer, annotator: Annotator) -> Reading:
        asked, transcripts = answer.question, (answer.text, *answer.other_transcripts)
        return replace(
            cls.annotating(annotator, transcripts, asked.references, asked.prompt, asked.text), answer=answer
        )

    @classmethod
    def annotating(
        cls, annotator: Annotator, transcripts: Sequence[str], references: Sequence[str], prompt: str, passage: str = ""
    ) -> Reading:
        *targets, question, text = teachers_texts = [
            annotator.annotate_cached(wording) for wording in (*references, prompt, passage)
        ]
        annotated = [annotator.annotate(transcript, teachers_texts) for transcript in transcripts]
        targets.sort(key=lambda target: -len(target.stems & annotated[0].stems) / (len(target.stems) or 1))
        return cls(annotated, targets, question, text)

    @property
    def text(self) -> Text:
        return self.transcripts[0]

    @property
    def reference(self) -> Text:
        return self.references[0]

    @property
    def given(self) -> frozenset[str]:
        """The question's stems, unless the reference only picks among them."""
        return given_terms(self.question.stems, self.reference.stems)

    def direct(self) -> TextPair:
        return _whole(self.reference, self.text)

    def with_passage(self, text: Text, *, gold: bool) -> TextPair:
        """A reference or transcript with the sentence of the reading text that it comes from."""
        of_answer, of_reference = self.answer.gold_links if gold else ("", "")
        link = of_reference if text in self.references else of_answer
        sentences = self.passage.sentence_stems
        if link.isdecimal():
            if not 1 <= int(link) <= len(sentences):
                raise InputError(
                    f"Answer {self.answer.id} is linked to sentence {link} of a text with {len(sentences)}."
                )
            return TextPair(self.passage, range(int(link) - 1, int(link)), text)
        if link:
            likeness = [fuzz.ratio(link, self.passage.quote(sentence)) for sentence in self.passage.sentences]
        else:  # Words of the question weigh half, and of equal sentences the shorter wins.
            new = text.stems - self.question.stems
            likeness = [
                (len(sentence_stems & text.stems) + len(sentence_stems & new))
                * (1 + 1 / (1 + len(sentence_stems)) / 99)
                for sentence_stems in sentences
            ]
        if not any(likeness):
            return TextPair(self.passage, range(0), text)
        best = likeness.index(max(likeness))
        return TextPair(self.passage, range(best, best + 1), text)


def pair_of(reading: Reading) -> Pair:
    """As the grader hands it to the measures."""
    return Pair(reading.text.clean, reading.reference.clean, reading.question.clean)


def _whole(source: Text, target: Text) -> TextPair:
    return TextPair(source, range(len(source.sentences)), target)


def subcorpora(readings: Iterable[Reading], *, gold: bool) -> Iterator[tuple[str, TextPair]]:
    """The five sub-corpora. An answer is correct with over half marks; one without a grade counts as incorrect."""
    linked: set[Text] = set()
    for reading in readings:
        verdict = "correct" if (reading.answer.share or 0) > CORRECT_ABOVE else "incorrect"
        closest = [target for target in reading.references if target.source == reading.answer.closest_reference]
        for transcript in reading.transcripts:
            yield f"target-{verdict}", _whole((closest or reading.references)[0], transcript)
            yield f"text-{verdict}", reading.with_passage(transcript, gold=gold)
        for reference in reading.references:
            if reference not in linked:
                linked.add(reference)
                yield "text-target", reading.with_passage(reference, gold=gold)


def training_pairs(readings: Sequence[Reading], settings: AlignerSettings, *, gold: bool) -> list[SentencePair]:
    """The sub-corpora and each sentence of a reading text with itself, with the paper's boosting as weights."""
    weights: dict[tuple[tuple[str, ...], tuple[str, ...]], float] = defaultdict(float)
    for name, pair in subcorpora(readings, gold=gold):
        weight = settings.incorrect_weight if name.endswith("incorrect") else settings.correct_weight
        for i, j in pair.combinations():
            weights[pair.source.keys[i], pair.target.keys[j]] += weight
    for passage in {reading.passage.source: reading.passage for reading in readings}.values():
        for keys in passage.keys:
            weights[keys, keys] += settings.sentence_identity_weight
    return [SentencePair(*keys, weight) for keys, weight in weights.items()]
