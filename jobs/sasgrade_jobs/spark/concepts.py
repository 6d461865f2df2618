"""Which articles are ESA's concepts, and what their titles and links add (Gabrilovich and Markovitch 2009)."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from scipy.sparse import csr_array

from sasgrade_core.parts.esa import EsaSettings
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.language import Language
from sasgrade_jobs.corpus import bags
from sasgrade_jobs.corpus.bags import BagBatch
from sasgrade_jobs.spark.workers import Workers
from sasgrade_jobs.tables import Table

CONCEPT = "concepts"
_NUMBER = r"[-−]?\d[\d,.]*"
_LABELS = "array<struct<label:string,times:bigint>>"


def describe(
    workers: Workers, corpus: Table, pages: Table | None, settings: EsaSettings, language: Language
) -> DataFrame:
    """Each document's id, the ``verdict`` on it, and the ``labels`` by which other pages call it."""
    documents = workers.read(corpus, "id", "title", "size")
    too_short = F.col("size") < settings.min_terms
    if pages is None:
        verdict = F.when(too_short, "too short").otherwise(CONCEPT)
        return documents.select("id", verdict.alias("verdict"), F.lit(None).cast(_LABELS).alias("labels"))
    articles = pages.of_kind("article")
    # Each of these is used more than once, and would otherwise be read and joined each time.
    targets = _kept(workers, _targets(workers, pages), "targets")
    links = _kept(workers, _links(workers.read(articles, "id", "links", "anchors"), targets), "links")
    distinct = links.select("source", "id").distinct()
    known = (
        documents.join(workers.read(articles, "id", "disambiguation"), "id", "left")
        .join(distinct.groupBy("id").agg(F.count("*").alias("links_in")), "id", "left")
        .join(distinct.groupBy(F.col("source").alias("id")).agg(F.count("*").alias("links_out")), "id", "left")
        .fillna(0, ["links_in", "links_out"])
    )
    is_article = F.col("id") >= 0  # A folder's documents have no links, and their titles are file names.
    few_links = (F.col("links_in") < settings.min_links_in) | (F.col("links_out") < settings.min_links_out)
    verdict = (
        F.when(F.col("disambiguation"), "disambiguation")
        .when(is_article & F.col("title").rlike(date_title_pattern(language)), "date or number")
        .when(too_short, "too short")
        .when(is_article & few_links, "too few links")
        .otherwise(CONCEPT)
    )
    called = targets.where("is_redirect").select("id", F.col("name").alias("label")).union(links.select("id", "label"))
    tallied = called.where(F.lit(settings.anchors)).groupBy("id", "label").agg(F.count("*").alias("times"))
    labels = tallied.groupBy("id").agg(F.collect_list(F.struct("label", "times")).alias("labels"))
    return known.select("id", verdict.alias("verdict")).join(labels, "id", "left")


def _kept(workers: Workers, frame: DataFrame, name: str) -> DataFrame:
    return workers.read(workers.write(frame, workers.scratch / name))


def _targets(workers: Workers, pages: Table) -> DataFrame:
    """Every ``name`` that leads to an article, with that article's id."""
    articles = workers.read(pages.of_kind("article"), "id", "title")
    redirects = workers.read(pages.of_kind("redirect"), "title", "redirect").toDF("name", "title")
    article_titles = articles.select("id", F.col("title").alias("name"), F.lit(False).alias("is_redirect"))
    return article_titles.union(redirects.join(articles, "title").select("id", "name", F.lit(True)))


def _links(articles: DataFrame, targets: DataFrame) -> DataFrame:
    """(source, id, label) for each link from one article to another."""
    typed = articles.select(F.col("id").alias("source"), F.inline(F.arrays_zip("links", "anchors")))
    joined = typed.join(targets, typed.links == targets.name).where("source != id")
    return joined.select("source", "id", F.col("anchors").alias("label"))


def enrich(concepts: DataFrame, analyzer: Analyzer, title_weight: int) -> DataFrame:
    """Add each concept's title and labels to its bag."""
    title = F.array(F.struct(F.col("title").alias("label"), F.lit(title_weight).cast("long").alias("times")))
    labelled = concepts.withColumn("labels", F.concat(title, F.coalesce("labels", F.array().cast(_LABELS))))

    def add(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            texts, times = batch["labels"].flatten().flatten()
            offsets = batch["labels"].offsets.to_numpy()
            owners = csr_array((times.to_numpy(), np.arange(len(times)), offsets - offsets[0]))
            counted = BagBatch.count(texts, analyzer)
            both = BagBatch.unpack(batch["terms"], batch["counts"]) + BagBatch(counted.terms, owners @ counted.counts)
            yield both.rows(batch["id"], batch["title"])

    return labelled.mapInArrow(add, from_arrow_schema(bags.SCHEMA))


def date_title_pattern(language: Language) -> str:
    """For date and number pages. Python and Java read this regular expression alike."""
    titles = "|".join(language.wikipedia.date_titles)
    titles = titles.replace("{number}", _NUMBER).replace("{month}", f"({'|'.join(language.months)})")
    return f"^({titles})$"
