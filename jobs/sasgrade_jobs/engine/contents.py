"""What a plan's dump holds, and what the data gate found in it."""

from itertools import takewhile
from typing import Any, NamedTuple

from sasgrade_core.records import Record
from sasgrade_core.reports.coverage import Coverage
from sasgrade_core.storage import Location
from sasgrade_jobs.corpus.comparison import DataCheck
from sasgrade_jobs.corpus.frequencies import Frequencies
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import completed, slot_of
from sasgrade_jobs.pipeline import DATA_GATE

COVERAGE, FOR_THE_COURSE = "coverage.json", "for_the_course"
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


class CorpusReport(NamedTuple):
    name: str
    documents: int
    articles: list[tuple[Any, ...]]
    """The id and title of each, with the question for which it was chosen and the words that they share."""
    coverage: Coverage | None


def corpus_report(plan: Plan, name: str, limit: int | None) -> CorpusReport:
    """With the first of its articles, and those of its course before any others."""
    from sasgrade_jobs.tables import Table

    folder, marker = completed(plan, f"corpus:{name}")
    rows = (
        row
        for table in (FOR_THE_COURSE, "members")
        for batch in Table.at(folder / table).batches()
        for row in batch.to_pylist()
    )
    articles: dict[int, tuple[Any, ...]] = {}
    for row in takewhile(lambda _: len(articles) != limit, rows):
        articles.setdefault(row["id"], (row["id"], row["title"], row.get("question", ""), row.get("words", "")))
    coverage = Coverage.parse(folder / COVERAGE) if plan.profile.corpus(name).course else None
    return CorpusReport(name, marker.counts["documents"], list(articles.values()), coverage)


def common_terms(plan: Plan) -> dict[str, str]:
    """Of each corpus that draws on the dump, with spaces between them."""
    terms = {}
    for name in plan.profile.corpora_in_use():
        if plan.profile.corpus(name).uses_dump:
            frequencies = Frequencies.load(completed(plan, f"corpus:{name}")[0] / "frequencies")
            terms[name] = " ".join(frequencies.commonest(_COMMON_TERMS))
    return terms
