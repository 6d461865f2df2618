"""The measures of Mohler and Mihalcea 2009, and those of any other part that learns from no grades."""

from collections.abc import Sequence

import numpy as np

from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.measures.combined import blend
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts.toolkit import Toolkit


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    """``prior`` is their blend or, in a bundle that has none, the share of the claim's letters in the answer."""
    similarities = toolkit.similarities(list(map(pair_of, readings)), toolkit.grade_free_measures)
    grams = [(reading.reference.letter_grams, reading.text.letter_grams) for reading in readings]
    letters = np.array([len(claimed & said) / (len(claimed) or 1) for claimed, said in grams])
    prior = blend(similarities or {"letters": letters}, toolkit.combined_weights)
    return Findings.of("measures", details=similarities | {"prior": prior})


JUDGE = Judge(name="measures", examine=_examine)
