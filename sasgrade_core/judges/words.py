"""The judge that needs no model: lengths, and shared stems, letters, pairs of words and phrases."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sasgrade_core.arrays import offsets_of
from sasgrade_core.judges.protocol import Findings, Judge, columns
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.overlap import ALIGNMENT, alignment_features
from sasgrade_core.parts import annotation
from sasgrade_core.parts.toolkit import Toolkit

_HASHED_COLUMNS = 1 << 16
_BRIEF = 6
"""A claim of so many words has a ``brevity`` of a half."""


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    alignment = alignment_features(readings, toolkit.get(annotation.PART).relations)
    views = {
        "words": _hashed(reading.text.stems - reading.given for reading in readings),
        "letters": _hashed(reading.text.letter_grams for reading in readings),
    }
    details = dict(zip(ALIGNMENT, alignment.T, strict=True)) | columns(list(map(_values, readings)))
    return Findings.of("words", details=details, views=views)


def _values(reading: Reading) -> dict[str, float]:
    answer, reference, question = reading.text, reading.reference, reading.question
    answer_length, reference_length = np.log1p(answer.word_count), np.log1p(reference.word_count)
    return {
        "answer_length": answer_length,
        "reference_length": reference_length,
        "brevity": 1 / (1 + (reference.word_count / _BRIEF) ** 2),
        "length_ratio": answer_length - reference_length,
        "new_words": np.log1p(len(answer.stems - reading.given)),
        "stems_recall": _share(reference.stems, answer.stems),
        "stems_precision": _share(answer.stems, reference.stems),
        "letters_recall": _share(reference.letter_grams, answer.letter_grams),
        "letters_precision": _share(answer.letter_grams, reference.letter_grams),
        "bigram_recall": _share(reference.bigrams, answer.bigrams),
        "from_question": _share(answer.stems, question.stems),
        "question_repeated": _share(question.stems, answer.stems),
        "from_passage": _share(answer.stems, reading.passage.stems),
        "negation_differs": bool(answer.negators) != bool(reference.negators),
    }


def _share(whole: frozenset[Any], other: frozenset[Any]) -> float:
    return len(whole & other) / (len(whole) or 1)


def _hashed(sets: Iterable[frozenset[str]]) -> csr_array:
    rows = [sorted({zlib.crc32(item.encode()) % _HASHED_COLUMNS for item in items}) for items in sets]
    sizes = np.array([len(row) for row in rows])
    values = np.repeat(1 / np.sqrt(np.maximum(sizes, 1)), sizes).astype(np.float32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    return csr_array((values, columns, offsets_of(sizes).astype(np.int32)), shape=(len(rows), _HASHED_COLUMNS))


JUDGE = Judge(name="words", examine=_examine)
