"""What a plan's dump holds, and what the data gate found in it."""

from sasgrade_core.records import Record
from sasgrade_core.storage import Location
from sasgrade_jobs.corpus.comparison import DataCheck
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import completed, slot_of
from sasgrade_jobs.pipeline import DATA_GATE

_COMMON_TERMS = 500


class DataVerdict(Record):
    compared_with: str
    comparisons: list[DataCheck]

    @property
    def failures(self) -> list[str]:
        return [str(comparison) for comparison in self.comparisons if not comparison.passes]


def verdict_file(plan: Plan) -> Location:
    return slot_of(plan, DATA_GATE).folder / "verdict.json"


def data_verdict(plan: Plan) -> DataVerdict | None:
    is_there = DATA_GATE in plan.steps and verdict_file(plan).is_file()
    return DataVerdict.parse(verdict_file(plan)) if is_there else None


def common_terms(plan: Plan) -> dict[str, str]:
    """Of each corpus that draws on the dump, with spaces between them."""
    terms = {}
    for name in plan.profile.corpora_in_use():
        if plan.profile.corpus(name).uses_dump:
            frequencies = Frequencies.load(completed(plan, f"corpus:{name}")[0] / "frequencies")
            terms[name] = " ".join(frequencies.commonest(_COMMON_TERMS))
    return terms
