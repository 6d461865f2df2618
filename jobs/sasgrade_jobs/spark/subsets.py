"""Selects the articles of a corpus."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text
from sasgrade_core.text.language import languages
from sasgrade_core.text.scripts import UNSPACED
from sasgrade_jobs.config import Corpus
from sasgrade_jobs.corpus import bags
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table

_NAMED = 10


def select(workers: Workers, pages: Table, corpus: Corpus, of_course: Table | None = None) -> DataFrame:
    """The id and title of each article in the corpus. ``of_course`` has those that were chosen for its course."""
    articles = pages.of_kind("article")
    picks = [workers.read(of_course, "id", "title")] if of_course else []
    if corpus.keywords:
        picks.append(_with_keywords(workers, articles, corpus.keywords, corpus.min_hits))
    if corpus.categories:
        picks.append(_in_categories(workers, pages, corpus.categories, corpus.depth))
    if corpus.titles or corpus.titles_file:
        picks.append(_with_titles(workers, pages, _titles(corpus)))
    chosen = workers.read(articles, "id", "title")
    if picks:
        chosen = reduce(lambda left, right: left.union(right), picks).distinct()
    # A hash, unlike a generator, gives the same sample at any partitioning, and a larger one holds a smaller.
    draw = F.pmod(F.xxhash64("id", F.lit(corpus.seed)), F.lit(1 << 40)) / (1 << 40)
    if corpus.share:
        return chosen.where(draw < corpus.share)
    return chosen.orderBy(draw, "id").limit(corpus.size) if corpus.size and not of_course else chosen


def copy_bags(workers: Workers, sources: list[Table], members: Table, folder: Location) -> int:
    """Those of the members, and of a folder's documents, whose ids are negative. Returns their number."""

    def kept(share: Table) -> Iterator[pa.RecordBatch]:
        ids = pa.chunked_array([batch["id"] for batch in members.batches("id")], pa.int32())
        for batch in share.batches():
            yield batch.filter(pc.or_(pc.is_in(batch["id"], ids), pc.less(batch["id"], 0)))

    shares = [share for source in sources for share in workers.shares(source)]
    return workers.write_each(kept, shares, folder, bags.SCHEMA)


def unmatched(workers: Workers, pages: Table, corpus: Corpus) -> list[str]:
    """A note for the titles, and one for the categories, that the dump does not have."""
    notes = []
    for kind, names, known in (
        ("titles", _titles(corpus), workers.read(pages, "title").select(_key(F.col("title")).alias("key"))),
        ("categories", _bare(corpus.categories), _memberships(workers, pages).select("key")),
    ):
        if names and (missing := _keyed(workers, names).join(known, "key", "anti").orderBy("name").collect()):
            notes.append(
                f"{len(missing):,} {kind} are not in the dump: {'; '.join(row.name for row in missing[:_NAMED])}"
            )
    return notes


def _with_keywords(workers: Workers, articles: Table, keywords: list[str], min_hits: int) -> DataFrame:
    longest_first = sorted(keywords, key=len, reverse=True)
    any_keyword = "|".join(r"\s+".join(map(re.escape, keyword.split())) for keyword in longest_first)
    unspaced = "|".join(re.escape(keyword) for keyword in longest_first if UNSPACED.search(keyword)) or "(?!)"
    whole_word = re.compile(rf"(?<!\w)(?:{any_keyword})(?!\w)|{unspaced}", re.IGNORECASE)

    def matching(share: Table) -> Iterator[pa.RecordBatch]:
        for batch in share.batches("id", "title", "text"):
            # Arrow's engine is many times faster, but knows word boundaries only in ASCII.
            likely = batch.filter(pc.match_substring_regex(batch["text"], any_keyword, ignore_case=True))
            hits = (islice(whole_word.finditer(text), min_hits - 1, None) for text in likely["text"].to_pylist())
            yield likely.select(["id", "title"]).filter(pa.array(map(any, hits), pa.bool_()))

    return workers.frame(matching, workers.shares(articles), articles.schema("id", "title"))


def _in_categories(workers: Workers, pages: Table, roots: list[str], depth: int) -> DataFrame:
    tree = _memberships(workers, pages.of_kind("category"))
    reached = _keyed(workers, _bare(roots)).select("key")
    for _ in range(depth):
        children = tree.join(reached, "key", "semi").select(_key(F.regexp_replace("title", "^[^:]*:", "")).alias("key"))
        reached = reached.union(children).distinct().localCheckpoint()
    return _memberships(workers, pages.of_kind("article")).join(reached, "key", "semi").select("id", "title")


def _with_titles(workers: Workers, pages: Table, titles: list[str]) -> DataFrame:
    """A redirect's title stands for its target."""
    named = workers.read(pages, "title", "redirect").withColumn("key", _key(F.col("title")))
    meant = named.join(_keyed(workers, titles), "key", "semi").select(F.coalesce("redirect", "title").alias("title"))
    return workers.read(pages.of_kind("article"), "id", "title").join(meant, "title", "semi").select("id", "title")


def _titles(corpus: Corpus) -> list[str]:
    lines = read_text(Location(corpus.titles_file)).splitlines() if corpus.titles_file else []
    return [*corpus.titles, *filter(str.strip, lines)]


def _bare(categories: list[str]) -> list[str]:
    """Without the name of their namespace, in any language."""
    namespaces = "|".join(filter(None, (language.wikipedia.category for language in languages().values())))
    return [re.sub(rf"(?i)^\s*({namespaces}):", "", name) for name in categories]


def _memberships(workers: Workers, pages: Table) -> DataFrame:
    listed = workers.read(pages, "id", "title", "categories")
    exploded = listed.select("id", "title", F.explode("categories").alias("category"))
    return exploded.withColumn("key", _key(F.col("category")))


def _keyed(workers: Workers, names: list[str]) -> DataFrame:
    frame = workers.spark.createDataFrame([(name,) for name in names], "name string")
    return frame.withColumn("key", _key(F.col("name")))


def _key(title: Column) -> Column:
    """Titles match whatever their case, and with underscores for spaces."""
    return F.lower(F.trim(F.regexp_replace(title, r"[\s_]+", " ")))
