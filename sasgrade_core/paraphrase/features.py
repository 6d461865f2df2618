"""The five paraphrase features, in direct and indirect mode (Koleva et al. 2014, section 4.1)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.paraphrase.contrast import CONTRAST, contrast_of
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.fragments import Fragment
from sasgrade_core.paraphrase.paraphraser import Comparison, Paraphraser
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.text.annotated import Text
from sasgrade_core.text.annotation import Annotator

_SHAPE = ("token_overlap", "length_difference", "reference_covered", "answer_covered")
DIRECT = tuple(f"direct_{name}" for name in (*_SHAPE, "lexical_score"))
INDIRECT = tuple(f"indirect_{name}" for name in _SHAPE)
NAMES = (*DIRECT, *INDIRECT, *CONTRAST)


@dataclass(frozen=True)
class Evidence:
    """An answer aligned with its reference, and both with the reading text."""

    reading: Reading
    direct: Comparison
    text_to_reference: Comparison
    text_to_answer: Comparison
    contrast: list[float]

    @classmethod
    def gather(cls, readings: Sequence[Reading], paraphraser: Paraphraser, *, gold: bool = False) -> list[Evidence]:
        pairs = [
            pair
            for read in readings
            for pair in (
                read.direct(),
                read.with_passage(read.reference, gold=gold),
                read.with_passage(read.text, gold=gold),
            )
        ]
        compared = paraphraser.compare(pairs)
        by_reading = zip(readings, compared[::3], compared[1::3], compared[2::3], strict=True)
        return [cls(*comparisons, contrast_of(paraphraser.part.arrays, comparisons[0])) for comparisons in by_reading]

    def features(self, settings: AlignerSettings) -> list[float]:
        """``NAMES``. All fragments of a text count as one."""
        direct = self.direct.fragments(settings)
        in_reference, in_answer = (
            _covered(fragment.target for fragment in comparison.fragments(settings))
            for comparison in (self.text_to_reference, self.text_to_answer)
        )
        return [
            *self._shape(_covered(f.source for f in direct), _covered(f.target for f in direct), settings),
            lexical_score(self.reading.reference, direct, self.reading.given, settings),
            *self._shape(in_reference, in_answer, settings),
            *self.contrast,
        ]

    def _shape(self, in_reference: set[int], in_answer: set[int], settings: AlignerSettings) -> list[float]:
        sides = ((self.reading.reference, in_reference), (self.reading.text, in_answer))
        left, right = ({text.tokens[at].key for at in covered} for text, covered in sides)
        shares = [
            _share(text, dict.fromkeys(covered, 1.0), None, self.reading.given, settings) for text, covered in sides
        ]
        if not left or not right:
            return [0, -1, *shares]
        return [len(left & right) / len(left | right), abs(len(in_reference) - len(in_answer)), *shares]


def feature_matrix(evidence: Sequence[Evidence], settings: AlignerSettings) -> Array:
    return np.array([of_answer.features(settings) for of_answer in evidence]).reshape(-1, len(NAMES))


def named_features(evidence: Sequence[Evidence], settings: AlignerSettings) -> dict[str, Array]:
    return dict(zip(NAMES, feature_matrix(evidence, settings).T, strict=True))


def lexical_score(
    reference: Text, fragments: list[Fragment], given: frozenset[str], settings: AlignerSettings
) -> float:
    """The mean, over the reference's content words, of each one's best association inside a fragment."""
    best: dict[int, float] = {}
    for link in (link for fragment in fragments for link in fragment.links):
        best[link.source] = max(link.source_score, best.get(link.source, 0))
    return _share(reference, best, reference.content, given, settings)


def paraphrase_scores(paraphraser: Paraphraser, annotator: Annotator, pairs: Sequence[Pair]) -> Array:
    """The direct lexical score, over the fragments that differ by no negation or antonym."""
    settings = paraphraser.settings
    readings = [Reading.annotating(annotator, [pair.answer], [pair.reference], pair.given) for pair in pairs]
    scores = []
    for reading, compared in zip(readings, paraphraser.compare([read.direct() for read in readings]), strict=True):
        agreeing = [
            fragment for fragment in compared.fragments(settings) if not paraphraser.conflict(compared, fragment)
        ]
        scores.append(lexical_score(reading.reference, agreeing, reading.given, settings))
    return np.clip(scores, 0, 1)


def _covered(spans: Iterable[range]) -> set[int]:
    return {at for span in spans for at in span}


def _share(
    text: Text, values: dict[int, float], among: list[int] | None, given: frozenset[str], settings: AlignerSettings
) -> float:
    """A weighted mean over these tokens, or over all words. Those that repeat the question weigh less."""
    places = [at for at, token in enumerate(text.tokens) if token.is_word] if among is None else among
    weights = [settings.given_weight if text.tokens[at].stem in given else 1 for at in places]
    return sum(weight * values.get(at, 0) for at, weight in zip(places, weights, strict=True)) / (sum(weights) or 1)
