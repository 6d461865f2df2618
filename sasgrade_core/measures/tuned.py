"""An inference model that has learnt from graded answers. Its chance of entailment stands for the grade."""

from collections.abc import Sequence

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.sentences import in_context, sentences_of
from sasgrade_core.records import digest
from sasgrade_core.text.analyzer import Analyzer


def tuning_pair(pair: Pair, analyzer: Analyzer) -> tuple[str, str]:
    """The premise and the hypothesis. Of a long answer, the premise has the passage nearest to each sentence."""
    nearest = sorted({sentence.passages[0] for sentence in sentences_of(pair, analyzer) if sentence.passages})
    premise = in_context(" ".join(pair.answer[start:end] for start, end in nearest), pair.given)
    return premise, " ".join(pair.reference.split())


def pair_key(pair: Pair) -> int:
    """A 60-bit hash, so that a bundle can recognise a training answer without holding it."""
    return int(digest(pair)[:15], 16)


class Tuned:
    def __init__(self, part: Part, analyzer: Analyzer) -> None:
        self._entailment = Entailment(part, analyzer)
        self._analyzer = analyzer
        self._held_out = dict(zip(part.arrays["training_rows"].tolist(), part.arrays["held_out"].tolist(), strict=True))

    def similarity(self, pairs: Sequence[Pair]) -> Array:
        """A pair that it has learnt from gets the score of a network that saw no grade of that pair's fold."""
        scores = {pair: self._held_out.get(pair_key(pair)) if pair.answer.strip() else 0 for pair in pairs}
        new = {pair: tuning_pair(pair, self._analyzer) for pair, score in scores.items() if score is None}
        chances = self._entailment.infer_all(new.values())
        scores |= {pair: chances[sentences].support for pair, sentences in new.items()}
        return np.array([scores[pair] for pair in pairs], float)
