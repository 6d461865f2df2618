"""The data gate's figures: what a dump holds, beside what the last good one held."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sasgrade_core.records import Record
from sasgrade_jobs.config import DataGate

_PER_ARTICLE = {
    "characters": "Text per article, in characters",
    "term counts": "Distinct terms per article",
    "links": "Links per article",
}
_STRAY = "with stray markup"


class Contents(NamedTuple):
    """Of one dump. A model of an earlier release lacks some of it, which is then not compared."""

    counts: Mapping[str, Mapping[str, int]]
    """By step."""
    common_terms: Mapping[str, str]
    """By corpus."""


class DataCheck(Record):
    figure: str
    before: str
    now: str
    limit: str
    passes: bool

    def __str__(self) -> str:
        return f"{self.figure}: {self.now}, against {self.before} before ({self.limit})."


def compare(before: Contents, now: Contents, subsets: list[str], limits: DataGate) -> list[DataCheck]:
    """``now`` has the common terms of just those corpora that can be compared, and ``subsets`` are among them."""
    return [
        *_of_articles(before.counts["terms"], now.counts["terms"], limits),
        *_of_dropped_pages(before.counts["parse"], now.counts["parse"], limits),
        *_of_vocabularies(before.common_terms, now.common_terms, limits),
        *(_of_subset(name, before, now, limits) for name in subsets),
    ]


def _of_articles(before: Mapping[str, int], now: Mapping[str, int], limits: DataGate) -> Iterator[DataCheck]:
    def means(count: str) -> tuple[float, float]:
        return before[count] / before["articles"], now[count] / now["articles"]

    for count, figure in _PER_ARTICLE.items():
        if count in before:
            old, new = means(count)
            passes = abs(new - old) <= limits.max_change * max(old, 1)  # Below one an article, a ratio is noise.
            yield DataCheck(
                figure=figure,
                before=f"{old:,.1f}",
                now=f"{new:,.1f}",
                limit=_limit(limits, "max_change"),
                passes=passes,
            )
    if _STRAY in before:
        yield _of_share("Share of articles with stray markup", *means(_STRAY), limits, may_fall=True)


def _of_dropped_pages(before: Mapping[str, int], now: Mapping[str, int], limits: DataGate) -> Iterator[DataCheck]:
    for reason in sorted({*before, *now} - {"pages", "articles"}):
        old, new = (counts.get(reason, 0) / counts["pages"] for counts in (before, now))
        yield _of_share(f"Share of pages dropped as '{reason}'", old, new, limits, may_fall=False)


def _of_share(figure: str, old: float, new: float, limits: DataGate, *, may_fall: bool) -> DataCheck:
    passes = (new - old if may_fall else abs(new - old)) <= limits.max_share_change
    limit = _limit(limits, "max_share_change")
    return DataCheck(figure=figure, before=f"{old:.1%}", now=f"{new:.1%}", limit=limit, passes=passes)


def _of_vocabularies(before: Mapping[str, str], now: Mapping[str, str], limits: DataGate) -> Iterator[DataCheck]:
    for corpus in sorted(before.keys() & now.keys()):
        old = set(before[corpus].split())
        kept = len(old & set(now[corpus].split()))
        yield DataCheck(
            figure=f"Vocabulary overlap of corpus '{corpus}'",
            before=f"all {len(old):,}",
            now=f"{kept:,} of its commonest terms",
            limit=_limit(limits, "min_overlap"),
            passes=kept >= limits.min_overlap * len(old),
        )


def _of_subset(name: str, before: Contents, now: Contents, limits: DataGate) -> DataCheck:
    """Only a fall is refused, since a subset grows with its wiki."""
    old, new = (contents.counts[f"corpus:{name}"]["documents"] for contents in (before, now))
    return DataCheck(
        figure=f"Size of subset '{name}'",
        before=f"{old:,}",
        now=f"{new:,}",
        limit=_limit(limits, "max_change"),
        passes=new >= (1 - limits.max_change) * old,
    )


def _limit(limits: DataGate, name: str) -> str:
    return f"data_gate.{name} is {getattr(limits, name):g}"
