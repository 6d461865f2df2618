"""How near an answer's words come to a claim's, among the word vectors of latent semantic analysis."""

from collections.abc import Sequence

import numpy as np

from sasgrade_core.arrays import Array, unit_rows
from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.measures.lsa import Lsa
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts import lsa
from sasgrade_core.parts.toolkit import Toolkit


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    model, pairs = toolkit.get(lsa.PART), map(pair_of, readings)
    undemoted = [Pair(pair.answer, other) for pair in pairs for other in (pair.reference, pair.given)]
    whole, question = model.similarity(undemoted).reshape(-1, 2).T
    vectors, recall, precision = _word_by_word(model, readings)
    details = {"lsa_whole": whole, "lsa_question": question, "lsa_recall": recall, "lsa_precision": precision}
    return Findings.of("lsa", details=details, views={"lsa": vectors})


def _word_by_word(model: Lsa, readings: Sequence[Reading]) -> tuple[Array, Array, Array]:
    """Each answer's vector, and how near each word of the claim, and of the answer, comes to the other side."""
    sides = [[sorted(text.stems - reading.given) for text in (reading.reference, reading.text)] for reading in readings]
    ids = {stem: row for row, stem in enumerate({stem for both in sides for side in both for stem in side})}
    vectors = model.word_vectors(list(ids))
    sums, nearness = np.zeros((len(readings), vectors.shape[1]), np.float32), np.zeros((2, len(readings)))
    for row, (claim, answer) in enumerate(sides):
        if claim and answer:
            left, right = (np.array([ids[stem] for stem in side]) for side in (claim, answer))
            cosines = np.maximum(vectors[left] @ vectors[right].T, left[:, None] == right)
            sums[row] = vectors[right].sum(axis=0)
            nearness[:, row] = cosines.max(axis=1).mean(), cosines.max(axis=0).mean()
    return unit_rows(sums), nearness[0], nearness[1]


JUDGE = Judge(name="lsa", examine=_examine, needs=("lsa",))
