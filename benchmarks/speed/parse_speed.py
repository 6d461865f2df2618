"""Parsing English part 1 beside wikiextractor, on one core and on two, and on hostile markup."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.data import english_parts, new_folder
from benchmarks.tables import write_costs
from benchmarks.timing import RUNS, Cost, apart, measure, median_cost, median_of, run
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_jobs.config import Spark
from sasgrade_jobs.spark.counting import count_terms
from sasgrade_jobs.spark.parsing import parse
from sasgrade_jobs.spark.session import session
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table
from sasgrade_jobs.wikipedia.markup.render import render
from sasgrade_jobs.wikipedia.site import Site

OPENINGS = ["{{", "{{{", "{{nowrap|", "[[", "[[File:a|", "[", "[http://a ", "<ref>", "<ref ", "<!--", "<b ", "<code>"]
OPENINGS += ["<nowiki>", "\n{|", "\n|", "''", "(", " ", "&", "__A", "{{quote|[[a|", "\n=", "[[a|[b]", "{{a\n\n"]
CLOSINGS = ["", "}}", "]]", "]", "</ref>"]


def steepest_growth() -> tuple[float, str]:
    """The largest ratio of times for a page eight times as long. Linear is 8, quadratic 64."""

    def seconds(opening: str, closing: str, size: int) -> float:
        started = time.process_time()
        render(opening * size + "x" + closing * size, Site())
        return time.process_time() - started

    def best(opening: str, closing: str, size: int) -> float:
        return min(seconds(opening, closing, size) for _ in range(2))

    return max((best(a, b, 32_000) / best(a, b, 4000), f"{a!r} {b!r}") for a in OPENINGS for b in CLOSINGS)


def workers_in(scratch: str) -> Workers:
    return Workers(session(Spark(), None, None), Location.of(new_folder(scratch)))


def parse_part(scratch: str) -> Table:
    return parse(workers_in(scratch), [Location.of(english_parts()[0])], Location.of(new_folder(scratch)))


def parse_and_count(scratch: str) -> None:
    articles = parse_part(scratch).of_kind("article")
    count_terms(workers_in(scratch), articles, Analyzer.of(), Location.of(new_folder(scratch)))


def warm(work: Callable[[str], object], scratch: str) -> Cost:
    work(scratch)
    return median_cost(partial(work, scratch), 2 * RUNS - 1)


def in_turns(scratch: str) -> dict[str, Cost]:
    """A shared machine's speed drifts from minute to minute, so the two take turns."""

    def extract() -> None:
        run("wikiextractor", english_parts()[0], "--no-templates", "--processes", 2, "-q", "-o", new_folder(scratch))

    without_spark = measure(extract, own_memory=False).peak_bytes
    parse_part(scratch)
    turns = [(measure(extract), measure(partial(parse_part, scratch))) for _ in range(2 * RUNS - 1)]
    peer, ours = (median_of(list(costs)) for costs in zip(*turns, strict=True))
    return {
        "`wikiextractor --no-templates`": replace(peer, peak_bytes=without_spark),
        "sasgrade, to Parquet, in a warm session": ours,
    }


def main() -> None:
    with TemporaryDirectory() as scratch:
        write_costs("parse", apart(partial(in_turns, scratch)))
        both = partial(warm, parse_and_count, scratch)
        write_costs("cores", {"One core": apart(both, cores=1), "Two cores": apart(both, cores=2)})
    print("Steepest growth at 8 times the size: {:.1f} for {}".format(*steepest_growth()))


if __name__ == "__main__":
    main()
