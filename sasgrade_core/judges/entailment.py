"""Whether an answer supports or contradicts each sentence of a claim, by a model of natural language inference."""

from collections.abc import Sequence

import numpy as np

from sasgrade_core.judges.protocol import Findings, Judge, Remark, columns
from sasgrade_core.measures.entailment import JudgedSentence, log_odds
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts import entailment
from sasgrade_core.parts.toolkit import Toolkit

CONTRADICTS = "contradiction"
_NOTHING_SAID = JudgedSentence((0, 0), (0, 0), 0, 0)
_REMARKS = (Remark("entailment_contradicted", CONTRADICTS), Remark("entailment_denied", CONTRADICTS))
_USUAL_CONTRADICTION = float(log_odds([0.98])[0])
"""The model often takes a long paraphrase for a contradiction. ``entailment_denied`` is how much surer it is."""


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    judged = [found or [_NOTHING_SAID] for found in toolkit.get(entailment.PART).judge(list(map(pair_of, readings)))]
    contradicted = np.array([max(sentence.contradiction for sentence in sentences) for sentences in judged])
    return Findings.of(
        "entailment",
        stated=np.array([np.mean([sentence.support for sentence in sentences]) for sentences in judged]),
        contradicted=contradicted,
        details=columns(list(map(_details, judged))),
        remarks=[_REMARKS if chance > 0.5 else () for chance in contradicted],
    )


def _details(sentences: Sequence[JudgedSentence]) -> dict[str, float]:
    support = log_odds([sentence.support for sentence in sentences])
    contradiction = log_odds([sentence.contradiction for sentence in sentences])
    return {
        "entailment_mean": support.mean(),
        "entailment_weakest": support.min(),
        "entailment_strongest": support.max(),
        "entailment_contradiction": contradiction.max(),
        "entailment_denied": np.maximum(contradiction - _USUAL_CONTRADICTION, 0).mean(),
        "unsupported": 1 - min(sentence.support for sentence in sentences),
    }


JUDGE = Judge(name="entailment", examine=_examine, needs=("entailment",), is_slow=True)
