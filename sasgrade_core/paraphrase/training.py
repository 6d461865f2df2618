"""Paraphrase features for training and test answers, such that no answer's features rest on its own grade."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from sasgrade_core.answers.answer import Question
from sasgrade_core.answers.resaved import key_of
from sasgrade_core.bundles.part import Part
from sasgrade_core.paraphrase.aligner import Distribute, in_this_process
from sasgrade_core.paraphrase.bitext import SentencePair
from sasgrade_core.paraphrase.contrast import contrast_arrays
from sasgrade_core.paraphrase.corpus import Reading, training_pairs
from sasgrade_core.paraphrase.features import Evidence
from sasgrade_core.paraphrase.paraphraser import Paraphraser
from sasgrade_core.paraphrase.relations import Relations
from sasgrade_core.paraphrase.settings import AlignerSettings

INNER_FOLDS = 3


def rare_words(readings: Sequence[Reading], min_learners: int, relations: Relations) -> set[str]:
    """Those that fewer learners typed, and that neither the teacher's texts nor the corpus have.

    Without student ids, one learner may have signed every answer. So only those to one question count as several.
    """
    students: dict[str, set[str]] = defaultdict(set)
    unnamed: dict[str, Counter[Question]] = defaultdict(Counter)
    for reading in readings:
        for word in {token.key for text in reading.transcripts for token in text.tokens}:
            if reading.answer.student:
                students[word].add(key_of(reading.answer.student))
            else:
                unnamed[word][reading.answer.question] += 1
    teachers_texts = {text for read in readings for text in (*read.references, read.question, read.passage)}
    words = {*students, *unnamed} - {token.key for text in teachers_texts for token in text.tokens}
    few = [word for word in words if max([len(students[word]), *unnamed[word].values()]) < min_learners]
    return set(compress(few, ~relations.are_in_corpus(few)))


def trained_on(
    readings: Sequence[Reading],
    settings: AlignerSettings,
    relations: Relations,
    gold: bool,
    distribute: Distribute = in_this_process,
) -> Paraphraser:
    rare = rare_words(readings, settings.min_learners, relations)
    pairs = training_pairs(readings, settings, gold=gold)
    if rare:
        pairs = [SentencePair(e, tuple("_" if word in rare else word for word in f), weight) for e, f, weight in pairs]
    part = Paraphraser.train(pairs, settings, relations, distribute).part
    return Paraphraser(Part(part.settings, {**part.arrays, **contrast_arrays(readings, rare)}), relations)


def out_of_fold(
    readings: Sequence[Reading], folds: Sequence[int], settings: AlignerSettings, relations: Relations, gold: bool
) -> list[Evidence]:
    """Each answer is aligned by an aligner trained on the other folds, as a new answer would be."""
    evidence: dict[int, Evidence] = {}
    for fold in np.unique(folds):
        held_out_rows = [row for row, its in enumerate(folds) if its == fold]
        others = [reading for reading, its in zip(readings, folds, strict=True) if its != fold]
        paraphraser = trained_on(others, settings, relations, gold)
        evidence |= zip(
            held_out_rows,
            Evidence.gather([readings[row] for row in held_out_rows], paraphraser, gold=gold),
            strict=True,
        )
    return [evidence[row] for row in range(len(readings))]
