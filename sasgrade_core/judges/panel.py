"""All the judges, and what they find together."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_

from sasgrade_core.discovery import declared_in
from sasgrade_core.judges.protocol import Findings, Judge
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_core.workloads import CHARACTERS_AT_ONCE, batches

READINGS_AT_ONCE = 256


@cache
def _declared() -> list[Judge]:
    return declared_in("sasgrade_core.judges", "JUDGE", ("language_model", "panel", "protocol"))


def judges_of(toolkit: Toolkit) -> list[Judge]:
    """Those whose parts the bundle has."""
    parts = {kind.name for kind in toolkit.kinds}
    return [judge for judge in _declared() if parts.issuperset(judge.needs) and judge.serves(toolkit)]


def examine(toolkit: Toolkit, judges: Sequence[Judge], readings: Sequence[Reading]) -> Findings:
    by_size = batches(readings, lambda reading: len(reading.text.source), CHARACTERS_AT_ONCE, READINGS_AT_ONCE)
    return Findings.joined([reduce(or_, (judge.examine(toolkit, batch) for judge in judges)) for batch in by_size])
