"""The grade that a copy of the inference model predicts, once it has learnt from a course's graded answers."""

from collections.abc import Sequence

from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.measures.entailment import log_odds
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.parts import tuning
from sasgrade_core.parts.toolkit import Toolkit


def _examine(toolkit: Toolkit, readings: Sequence[Reading]) -> Findings:
    """The part itself answers for its training answers out of fold."""
    chances = toolkit.get(tuning.PART).similarity(list(map(pair_of, readings)))
    return Findings.of("tuned", stated=chances, details={"tuned_log_odds": log_odds(chances)})


JUDGE = Judge(name="tuned", examine=_examine, needs=("tuning",))
