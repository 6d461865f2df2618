"""The data gate's figures: what a dump and the training answers hold, beside what the last good ones held."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from sasgrade_core.records import Record
from sasgrade_jobs.config import DataGate
from sasgrade_jobs.inputs.answer_sets import NEAR_A_SHARE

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
    """Among the pages of the articles' own namespace, since only one of Wikimedia's layouts has talk and user pages."""
    kinds = sorted({*before, *now} - {"pages", "categories", "other namespace"})
    for reason in (kind for kind in kinds if kind != "articles"):
        old, new = (counts.get(reason, 0) / sum(counts.get(kind, 0) for kind in kinds) for counts in (before, now))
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
    old, new = (contents.counts[f"corpus:{name}"]["documents"] for contents in (before, now))
    return _of_count(f"Size of subset '{name}'", old, new, limits)


def _of_count(figure: str, old: int, new: int, limits: DataGate) -> DataCheck:
    """Only a fall is refused, since wikis and files of grades grow."""
    passes = bool(new >= (1 - limits.max_change) * old)
    return DataCheck(
        figure=figure, before=f"{old:,}", now=f"{new:,}", limit=_limit(limits, "max_change"), passes=passes
    )


def compare_answers(before: Mapping[str, int], now: Mapping[str, int], limits: DataGate) -> Iterator[DataCheck]:
    bands = sorted(name for name in {*before, *now} if name.startswith(NEAR_A_SHARE))
    for name in (name for name in before if name not in bands):
        yield _of_count(f"The answers' {name}", before[name], now.get(name, 0), limits)
    old, new = (np.array([counts.get(band, 0) for band in bands]) for counts in (before, now))
    if old.any() and new.any():
        yield _of_count(
            "Grades that are still in their quarter of the scale", old.sum(), np.minimum(old, new).sum(), limits
        )
        overlap = np.minimum(old / old.sum(), new / new.sum()).sum()
        yield DataCheck(
            figure="Overlap of the spread of grades",
            before="100%",
            now=f"{overlap:.0%}",
            limit=_limit(limits, "min_overlap"),
            passes=bool(overlap >= limits.min_overlap),
        )


def _limit(limits: DataGate, name: str) -> str:
    return f"data_gate.{name} is {getattr(limits, name):g}"
