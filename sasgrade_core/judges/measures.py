"""The measures of Mohler and Mihalcea 2009, and those of any other part that learns from no grades."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.measures.combined import blend
from sasgrade_core.measures.encoder import above
from sasgrade_core.measures.protocol import Measure, Pair
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.text.vocabulary import Vocabulary

_CORPUS_MODELS = ("tfidf", "lsa", "esa")
_RANDOM_PAIRS, _RANDOM_TERMS = 64, 8
_CORPORA: WeakKeyDictionary[Measure, tuple[Vocabulary, float]] = WeakKeyDictionary()
"""Of each loaded corpus model, its terms and its likeness by chance. So its files are opened only once."""


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    """``prior`` is their blend or, in a bundle that has none, the share of the claim's letters in the answer.

    A corpus model also gives ``likeness_NAME``, on one scale for all corpora, and how much of the claim it knows.
    """
    similarities = toolkit.similarities(list(map(pair_of, readings)), toolkit.grade_free_measures)
    grams = [(reading.reference.letter_grams, reading.text.letter_grams) for reading in readings]
    letters = np.array([len(claimed & said) / (len(claimed) or 1) for claimed, said in grams])
    details = {"prior": blend(similarities or {"letters": letters}, toolkit.combined_weights)}
    for kind in (kind for kind in toolkit.kinds if kind.name in _CORPUS_MODELS):
        measure = toolkit.get(kind)
        if measure not in _CORPORA:
            arrays = toolkit.stored(kind.name).arrays
            _CORPORA[measure] = Vocabulary(arrays["terms"]), _by_chance(measure, arrays["terms"], arrays["idf"])
        vocabulary, by_chance = _CORPORA[measure]
        ids = [vocabulary.ids(list(reading.reference.stems)) for reading in readings]
        details[f"known_{kind.name}"] = np.array([np.sum(of_claim >= 0) / (len(of_claim) or 1) for of_claim in ids])
        details[f"likeness_{kind.name}"] = above(by_chance, similarities[kind.name])
    return Findings.of("measures", details=similarities | details)


def _by_chance(measure: Measure, terms: Array, idf: Array) -> float:
    """The likeness of texts that are drawn from the corpus's own terms, each as often as documents have it."""
    frequencies = np.exp(-np.asarray(idf, float))
    drawn = np.random.default_rng(0).choice(terms, (_RANDOM_PAIRS, 2, _RANDOM_TERMS), p=frequencies / frequencies.sum())
    return float(measure.similarity([Pair(*(b" ".join(text).decode() for text in pair)) for pair in drawn]).mean())


JUDGE = Judge(name="measures", examine=_examine, is_slow=True)
