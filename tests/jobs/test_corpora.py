"""Subsets, folders, ESA's concepts and ``extract``, on a small linked wiki."""

import json
import re

import pyarrow.parquet as pq
import pytest

from mirrors import add_dated, serving
from sasgrade_core import Scorer
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.text.language import languages
from sasgrade_jobs.spark.concepts import date_title_pattern
from support import Project, multistream, page, sasgrade, topic_dump

WIKI = [
    page(1, "Stack", "A computer stack pops. Computer memory. [[Queue]] [[Category:Structures]]"),
    page(2, "Queue", "Waiting line of a computer. [[pile|heap of plates]] [[Category:Lists]]"),
    page(3, "Oak", "Computers and computerübung grow nowhere. [[Stack]] [[Category:Trees]]"),
    page(4, "Pile", "#REDIRECT [[Stack]]", redirect="Stack"),
    page(5, "Category:Lists", "[[Category:Structures]]", namespace=14),
    page(6, "Category:Structures", "[[Category:Lists]]", namespace=14),
    page(7, "Mercury", "Planet or metal. [[Stack]] {{disambiguation}}"),
    page(8, "1802", "A year with events. [[Stack]]"),
    page(9, "Talk:Oak", "Hello", namespace=1),
    page(10, "Huge", "x" * 4_000_001),
]
ESA = "[esa]\nmin_terms = 2\nmin_df = 1\nmin_links_in = 1\nmin_links_out = 1\n"


@pytest.fixture(scope="module")
def wiki(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    (folder / "dump.xml.bz2").write_bytes(multistream(WIKI))
    (folder / "titles.txt").write_bytes("oak\r\n\r\nElm\r\n".encode("utf-8-sig"))
    (folder / "profile.toml").write_text(f'name = "w"\npromote = true\ndump.files = ["dump.xml.bz2"]\n{ESA}')
    return Project(folder)


def subset(wiki, *settings):
    overrides = [part for setting in settings for part in ("--set", f"corpora.x.{setting}")]
    places = ("--profile", wiki.folder / "profile.toml", "--workspace", wiki.folder / "workspace")
    ran = sasgrade("subset", "x", *places, *overrides)
    return [line.split("\t")[1] for line in ran.ok().splitlines()], ran.err


@pytest.mark.parametrize(
    ("settings", "titles", "note"),
    [
        (['keywords=["computer"]'], ["Queue", "Stack"], "x: 2 of 5 articles"),
        (['keywords=["computer"]', "min_hits=2"], ["Stack"], ""),
        (['categories=["Category:structures"]', "depth=0"], ["Stack"], ""),
        (['categories=["Structures", "Fish"]', "depth=2"], ["Queue", "Stack"], "not in the dump: Fish"),
        (['titles=["Pile"]', "titles_file=titles.txt"], ["Oak", "Stack"], "not in the dump: Elm"),
    ],
)
def test_subsets(wiki, settings, titles, note):
    selected, notes = subset(wiki, *settings)
    assert selected == titles
    assert note in notes


def test_samples_are_seeded_and_nested(wiki):
    two, four = subset(wiki, "size=2")[0], subset(wiki, "size=4")[0]
    assert (len(two), len(four)) == (2, 4)
    assert set(two) < set(four)
    assert subset(wiki, "share=0.5", "seed=1")[0] != subset(wiki, "share=0.5", "seed=2")[0]


def test_concepts_need_links_and_gain_titles_redirects_and_anchors(wiki):
    wiki.build().ok()
    bundle = open_bundle("w", wiki.registry)
    counts = bundle.manifest.lineage.counts["esa"]
    assert [counts[key] for key in ("concepts", "disambiguation", "date or number", "too few links")] == [2, 1, 1, 1]
    # "pile" is only the title of a redirect to Stack, and "pops" only in Stack's text.
    assert Scorer.load("w", wiki.registry).score("pile", "pops", measure="esa").score == 1
    terms = bundle.part("esa").arrays["terms"].tolist()
    assert bundle.part("esa").arrays["idf"][terms.index(b"plate")] == 0  # In Queue's text, and an anchor to Stack.


@pytest.mark.parametrize("title", ["1802", "44 BC", "1990s", "April 23", "23. April", "7 (number)", "1999 in music"])
def test_date_pages(title):
    pattern = date_title_pattern(languages()["de" if title == "23. April" else "en"])
    assert re.match(pattern, title)
    assert not re.match(pattern, f"{title[:4]} Space Odyssey")


def test_a_folder_is_a_corpus_alone_or_added(project):
    notes = project.folder / "notes"
    notes.mkdir()
    (notes / "a.txt").write_bytes("café heap".encode("cp1252"))
    (notes / "b.MD").write_text("# Café\n[tree](http://example.org)")
    (notes / "c.jsonl").write_text('{"title": "T", "text": "heap tree"}\n{"text": " "}\n')
    (notes / "slides.pdf").write_bytes(b"%PDF")
    project.build("corpora.notes.folder=notes", "tfidf.corpus=notes", "corpora.cs.folder=notes", "lsa.corpus=cs").ok()
    bundle = open_bundle("tiny", project.registry)
    counts = bundle.manifest.lineage.counts
    assert counts["documents:notes"] == {"documents": 3, "blank": 1, "damaged": 1}
    assert (counts["corpus:notes"]["documents"], counts["corpus:cs"]["documents"]) == (3, 23)
    assert bundle.part("tfidf").arrays["terms"].tolist() == ["café".encode(), b"heap", b"tree"]


def test_a_build_downloads_from_a_mirror(project, tmp_path):
    add_dated(tmp_path / "mirror", "20260101", [topic_dump(30)])
    with serving(tmp_path / "mirror") as server:
        dump = f'dump={{mirror="{server.url}", wiki="testwiki", contact="ops@example.org"}}'
        assert "articles 30" in project.build(dump, flags=["--until", "parse"]).ok()


def test_extract_counts_every_page_and_names_an_oversized_one(wiki, tmp_path):
    ran = sasgrade("extract", wiki.folder / "dump.xml.bz2", "--out", tmp_path / "j", "--format", "jsonl")
    assert "pages 10, articles 5, categories 2, other namespace 1, redirects 1, too large 1" in ran.ok()
    assert "left out: Huge" in ran.err
    records = [json.loads(line) for file in tmp_path.glob("j/*.jsonl") for line in file.read_text().splitlines()]
    queue = next(record for record in records if record["id"] == 2)
    assert (queue["links"], queue["anchors"], queue["categories"]) == (["Pile"], ["heap of plates"], ["Lists"])
    sasgrade("extract", wiki.folder / "dump.xml.bz2", "--out", tmp_path / "p").ok()
    assert pq.read_table(tmp_path / "p").to_pylist() == records
    sasgrade("extract", wiki.folder / "dump.xml.bz2", "--out", tmp_path / "p").refused("is not empty")


def test_extract_leaves_nothing_of_a_bad_dump(spark, tmp_path):
    for name, content in (("a.xml.bz2", topic_dump()), ("b.xml.bz2", topic_dump()), ("c.bz2", topic_dump()[:-60])):
        (tmp_path / name).write_bytes(content)
    sasgrade("extract", tmp_path, "--out", tmp_path / "out").refused("occurs 2 times")
    sasgrade("extract", tmp_path / "c.bz2", "--out", tmp_path / "out").refused("c.bz2 is cut off")
    assert not list(tmp_path.glob("out/*"))
