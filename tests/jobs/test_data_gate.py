"""The data gate, and the tables that it guards."""

import json
import os
import re
import shutil

import pyarrow.parquet as pq
import pytest

from mirrors import add_dated
from sasgrade_core.registry.versions import Registry
from sasgrade_jobs.config import DataGate
from sasgrade_jobs.corpus.comparison import Contents, compare
from support import ROOT, Project, multistream, page, sasgrade, topic_articles

PROFILE = """
name = "wiki"
promote = true
dump = {mirror = "mirror", wiki = "testwiki"}
corpora.cs.keywords = ["computer"]
lsa = {corpus = "cs", rank = 3, passes = 1}
"""
GOOD = Contents(
    {
        "parse": {"pages": 200, "articles": 100, "redirects": 100},
        "terms": {"articles": 100, "characters": 50_000, "term counts": 4000, "links": 900, "with stray markup": 2},
        "corpus:cs": {"documents": 40},
    },
    {"cs": "a b c d e f g h i j"},
)


def failures(step="terms", terms=GOOD.common_terms, before=GOOD, **counts):
    changed = GOOD.counts | {step: GOOD.counts[step] | {key.replace("_", " "): n for key, n in counts.items()}}
    compared = compare(before, Contents(changed, terms), ["cs"], DataGate())
    return [str(one).rpartition(" (")[0] for one in compared if not one.passes]


def test_each_figure_is_refused_with_both_values():
    assert failures() == failures(characters=58_000, links=750, with_stray_markup=0) == []
    assert failures(characters=25_000) == ["Text per article, in characters: 250.0, against 500.0 before"]
    assert failures(links=2000) == ["Links per article: 20.0, against 9.0 before"]
    assert failures(with_stray_markup=9) == ["Share of articles with stray markup: 9.0%, against 2.0% before"]
    assert failures("parse", pages=900, other_namespace=650, categories=50) == []
    assert failures("parse", articles=80, too_large=20) == [
        "Share of pages dropped as 'too large': 10.0%, against 0.0% before"
    ]
    assert failures(terms={"cs": "a b c d e f w x y z"}) == [
        "Vocabulary overlap of corpus 'cs': 6 of its commonest terms, against all 10 before"
    ]
    assert failures("corpus:cs", documents=31) == ["Size of subset 'cs': 31, against 40 before"]


def test_a_model_of_an_earlier_release_is_compared_by_what_it_recorded():
    earlier = Contents(GOOD.counts | {"terms": {"articles": 100, "term counts": 4000}}, {})
    assert failures(before=earlier, characters=1, term_counts=2400) == [
        "Distinct terms per article: 24.0, against 40.0 before"
    ]


def add_dump(project, date, articles):
    pages = [page(number, *article) for number, article in enumerate(articles, 1)]
    add_dated(project.folder / "mirror", date, [multistream([*pages, page(999, "PC", "", redirect="Computing 0")])])


@pytest.fixture(scope="module")
def january(spark, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("january"))
    (project.folder / "profile.toml").write_text(PROFILE)
    add_dump(project, "20260101", topic_articles())
    project.build().ok()
    return project


@pytest.fixture
def wiki(january, tmp_path):
    return Project(shutil.copytree(january.folder, tmp_path / "wiki"))


def latest(wiki):
    return json.loads((wiki.folder / "workspace/tables/v1/latest/wiki.json").read_text())


def test_half_of_each_article_is_refused_before_lsa_starts(wiki):
    add_dump(wiki, "20260201", [(title, text[: len(text) // 2]) for title, text in topic_articles()])
    ran = wiki.build()
    ran.refused("Text per article", "data_gate.enabled=false", code=4)
    assert re.search(r"characters: 7\d\.\d, against 14\d\.\d before", ran.err), ran.err
    assert len(list(wiki.folder.glob("workspace/stages/lsa/*/complete.json"))) == 1
    assert (len(Registry.at(wiki.registry).versions("wiki")), latest(wiki)["dump_date"]) == (1, "20260101")
    assert "Text per article" in json.loads(wiki.run("status", "--json").out)[0]["reason"]
    plan = ran.err.partition("Plan: ")[2].splitlines()[0]
    sasgrade("stage", "lsa", "--plan", plan).refused("Text per article", code=4)
    assert "lsa" in wiki.build("data_gate.enabled=false").steps("ran")


def test_an_ordinary_month_passes_and_becomes_the_latest_tables(wiki):
    add_dump(wiki, "20260201", [*topic_articles()[2:], *topic_articles(65, seed=1)[60:]])
    assert wiki.build().steps("ran")[4:7] == ["data_gate", "tables", "lsa"]
    root, tables = wiki.folder / "workspace/tables/v1", latest(wiki)
    pages = pq.read_table(root / tables["pages"]["path"])
    members = pq.read_table(root / tables["subsets"]["cs"]["path"])
    assert (tables["dump_date"], len(pages)) == ("20260201", 64)
    assert sorted(members["title"].to_pylist()) == sorted(t for t in pages["title"].to_pylist() if "Computing" in t)

    assert "tables" not in wiki.build("dump.date=20260101", "promote=false").steps("ran")
    assert latest(wiki) == tables
    for file in (wiki.folder / "workspace").rglob("*"):
        os.utime(file, (0, file.stat().st_mtime - 100 * 86400))
    sasgrade("clean", "--workspace", wiki.folder / "workspace").ok()
    assert list(root.glob("pages/*")) == [root / tables["pages"]["path"]]


def test_the_columns_are_the_documented_ones(january):
    documented = re.findall(r"^\| `(\w+)` \| `([\w<>]+)` \|", (ROOT / "docs/wikipedia.md").read_text(), re.MULTILINE)
    tables = latest(january)
    columns = [*tables["pages"]["columns"], *tables["subsets"]["cs"]["columns"]]
    assert [(column["name"], column["type"]) for column in columns] == documented
