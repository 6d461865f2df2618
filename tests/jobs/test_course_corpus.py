"""A corpus that is chosen for a course, and the ways to look inside a model."""

import json
from collections import Counter

import numpy as np
import pytest

from sasgrade_core.grading.model import Model
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.parts import tfidf
from sasgrade_core.registry.cache import open_bundle
from support import delimited, sasgrade

QUESTIONS = [
    ["Question", "Reference", "Answer"],
    *(
        [f"What does the {who} do?", "Sails the ship to the harbour.", "A computer"]
        for who in ("crew", "captain", "deck")
    ),
    ["Why do loaves rise?", "Yeast in the dough ferments maltose.", "A compiler"],
]


@pytest.fixture
def course(project):
    (project.folder / "questions.csv").write_text(delimited(QUESTIONS, ";"))
    profile = project.folder / "profile.toml"
    profile.write_text(profile.read_text().replace('keywords = ["computer"]', 'course = "questions.csv"\nsize = 12'))
    return project


def test_every_question_gets_its_share_and_no_answer_counts(course):
    places = "--profile", course.folder / "profile.toml", "--workspace", course.folder / "workspace"
    ran = sasgrade("subset", "cs", *places)
    rows = [line.split("\t") for line in ran.ok().splitlines()]
    assert Counter(title.split()[0] for _, title, *_ in rows) == {"Sailing": 9, "Baking": 3}
    for _, title, question, words in rows:
        assert ("loaves" in question) == title.startswith("Baking")
        assert set(words.split(", ")) <= {"crew", "captain", "deck", "sails", "ship", "harbour", "yeast", "dough"}
    assert "Poorly covered: Why do loaves rise?" in ran.err
    assert "maltose" in ran.err.partition("It lacks")[2]
    assert (
        sasgrade("subset", "cs", *places, "--set", "spark.partitions=5", "--workspace", course.folder / "other").ok()
        == ran.out
    )

    built = course.build("lsa.corpus=cs")
    assert "corpus:cs" in built.steps("skipped")
    (report,) = (
        text for file in course.folder.glob("workspace/runs/*/report.html") if "Corpus cs" in (text := file.read_text())
    )
    assert all(words in report for words in ("12 documents", "maltose", rows[0][1]))


def test_a_model_shows_words_concepts_and_what_it_lacks(tiny, tmp_path):
    (tmp_path / "questions.csv").write_text(delimited(QUESTIONS))
    flags = "--term", "Stacks", "--text", "yeast and dough", "--course", tmp_path / "questions.csv", "--top", 11
    found = json.loads(tiny.run("inspect", "tiny", *flags, "--json").ok())
    assert {"memory", "computer", "machine"} <= found["nearest"].keys()
    assert "stack" not in found["nearest"]
    assert all(title.startswith("Baking") for title in found["concepts"][:5])
    assert {"ship", "yeast"} <= set(found["coverage"]["known"])
    assert set(found["coverage"]["lacking"]) == {"loaves", "rise", "ferments", "maltose"}
    assert "It knows 8 of the course's 12 words" in tiny.run("inspect", "tiny", *flags).ok()
    tiny.run("inspect", "tiny", "--term", "maltose").refused("does not have 'maltose'")


def test_gensim_and_scikit_learn_load_the_exports(tiny, tmp_path):
    from gensim.corpora import Dictionary
    from gensim.matutils import Sparse2Corpus
    from scipy.sparse import load_npz
    from sklearn.feature_extraction.text import TfidfVectorizer

    for part, name in (("tfidf", "tfidf.npz"), ("tfidf", "tfidf.txt"), ("esa", "esa.npz")):
        tiny.run("export", "tiny", "--part", part, "--out", tmp_path / name).ok()
    tiny.run("export", "tiny", "--part", "esa", "--out", tmp_path / "esa.kv").refused(".npz")
    model, texts = Model(open_bundle("tiny", tiny.registry)), ("ship ship anchor bread", "anchor mast")
    stored = np.load(tmp_path / "tfidf.npz")
    vectorizer = TfidfVectorizer(vocabulary=stored["terms"].tolist(), analyzer=model.analyzer.terms, sublinear_tf=True)
    vectorizer.idf_ = stored["idf"]
    first, second = vectorizer.transform(texts).toarray()
    assert first @ second == pytest.approx(model.toolkit.get(tfidf.PART).similarity([Pair(*texts)])[0])
    dictionary = Dictionary.load_from_text(str(tmp_path / "tfidf.txt"))
    assert (dictionary.num_docs, dictionary.dfs[dictionary.token2id["comput"]]) == (60, 20)

    matrix, names = load_npz(tmp_path / "esa.npz"), np.load(tmp_path / "esa.npz")
    assert names["titles"][matrix[names["terms"].tolist().index("yeast")].argmax()].startswith("Baking")
    assert len(Sparse2Corpus(matrix)) == len(names["titles"])
