"""Whether a teacher would accept an answer for a claim, by the inference model's adapter. Both share one pass."""

from collections.abc import Sequence

import numpy as np

from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.measures.entailment import ADAPTER, log_odds
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts import entailment
from sasgrade_core.parts.toolkit import Toolkit


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    judged = toolkit.get(entailment.PART).judge(list(map(pair_of, readings)))
    chances = np.array([np.mean([sentence.earned for sentence in sentences] or [0]) for sentences in judged])
    details = {"adapter_log_odds": log_odds(chances).clip(-6, 6), "unearned": 1 - chances}
    return Findings.of("adapter", stated=chances, details=details)


def _has_an_adapter(toolkit: Toolkit) -> bool:
    return ADAPTER in toolkit.stored("entailment").arrays


JUDGE = Judge(name="adapter", examine=_examine, needs=("entailment",), serves=_has_an_adapter, is_slow=True)
