"""Paraphrase features for training and test answers, such that no answer's features rest on its own grade."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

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


def rare_words(readings: Sequence[Reading], min_learners: int) -> set[str]:
    """Without student ids, each answer counts as another learner's."""
    users: dict[str, set[str | int]] = defaultdict(set)
    for row, reading in enumerate(readings if min_learners > 1 else ()):
        for token in (token for text in reading.transcripts for token in text.tokens):
            users[token.key].add(reading.answer.student or row)
    teachers_texts = (
        {text for read in readings for text in (*read.references, read.question, read.passage)} if users else set()
    )
    public = {token.key for text in teachers_texts for token in text.tokens}
    return {word for word, learners in users.items() if len(learners) < min_learners} - public


def trained_on(
    readings: Sequence[Reading],
    settings: AlignerSettings,
    relations: Relations,
    gold: bool,
    distribute: Distribute = in_this_process,
) -> Paraphraser:
    rare = rare_words(readings, settings.min_learners)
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
