from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.feature_extraction.text import TfidfVectorizer

from sasgrade_core import Scorer
from sasgrade_core.measures.postings import Postings
from sasgrade_core.measures.svd import randomized_svd
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.vocabulary import Vocabulary
from support import TOPICS, topic_articles


@pytest.fixture(scope="module")
def scorer(tiny):
    return Scorer.load("tiny", tiny.registry)


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("en", "The stacks aren’t POPPED", ["stack", "pop"]),
        ("en", "C++ and C# in O(n log n)", ["c++", "c#", "o", "n", "log", "n"]),
        ("en", "a[i] is 3.14<br> vector<int>", ["a[i", "3.14", "br", "vector", "int"]),
        ("de", "Die Straße, die STRASSE", ["strass", "strass"]),
        ("de", "Ha\u0308user und Häuser", ["haus", "haus"]),
    ],
)
def test_terms(language, text, terms):
    assert Analyzer.of(language).terms(text) == terms


@given(st.lists(st.text(st.characters(categories=["L"]), min_size=1, max_size=6)), st.text(max_size=9))
def test_a_vocabulary_finds_exactly_its_terms(terms, other):
    vocabulary = Vocabulary.of(terms)
    assert [vocabulary.words()[index] for index in vocabulary.ids(terms)] == terms
    assert (vocabulary.ids([other + "1"]) == -1).all()


def test_tfidf_equals_scikit_learn(scorer):
    oracle = TfidfVectorizer(analyzer=Analyzer.of().terms, sublinear_tf=True).fit(text for _, text in topic_articles())
    answer, reference = "ships sail on ships with bread and code", "the sail of a ship, and a compiler"
    vectors = oracle.transform([answer, reference]).toarray()
    assert scorer.score(answer, reference, measure="tfidf").score == pytest.approx(vectors[0] @ vectors[1], abs=1e-6)


def test_an_unseen_term_has_the_highest_idf(scorer):
    seen = 1 + log(61 / 21)
    expected = (1 + log(61)) / np.hypot(seen, 1 + log(61))
    assert scorer.score("zyx computer", "zyx", measure="tfidf").score == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("measure", ["lsa", "esa"])
def test_corpus_measures_relate_different_words(scorer, measure):
    near, far = (scorer.score(word, "ship harbour", measure=measure).score for word in ("anchor crew", "flour oven"))
    assert near > far + 0.3


texts = st.lists(st.sampled_from([*TOPICS["Sailing"].split(), "zyx", "the", "no", "3"]), min_size=1).map(" ".join)


@given(texts, texts)
def test_every_measure_is_bounded_full_on_a_copy_and_zero_on_a_blank(scorer, answer, reference):
    for measure in ("tfidf", "lsa", "esa", "combined"):
        assert 0 <= scorer.score(answer, reference, measure=measure).score <= 1
        assert scorer.score(reference, reference, measure=measure).score == pytest.approx(1, abs=1e-5)
        assert scorer.score(" ", reference, measure=measure).score == 0


def svd(matrix, rank, passes=6):
    return randomized_svd(lambda q: (matrix.T @ (matrix @ q)).astype(np.float32), matrix.shape[1], rank, passes, 0)


def test_singular_values_match_an_exact_svd():
    matrix = random_array((400, 300), density=0.1, rng=np.random.default_rng(0)).toarray() / np.arange(1, 301) ** 0.5
    _, exact, directions = np.linalg.svd(matrix)
    vectors, values = svd(matrix, 10)
    np.testing.assert_allclose(values, exact[:10], rtol=1e-4)
    np.testing.assert_allclose(np.abs(directions[:10] @ vectors), np.eye(10), atol=5e-3)


def test_the_rank_is_clamped_to_the_matrix():
    rng = np.random.default_rng(0)
    assert svd(rng.normal(size=(50, 3)) @ rng.normal(size=(3, 80)), 20)[0].shape == (80, 3)


def postings(*weights_by_term):
    rows = [(term, concept, w) for term, weights in enumerate(weights_by_term) for concept, w in enumerate(weights)]
    return Postings(*map(np.array, zip(*rows, strict=True)))


def test_pruning_cuts_after_the_first_level_window():
    # Over three postings, term 0 falls by .5, .31, .02 and .39; the limit is .05. Term 1 never levels out.
    index = postings([1, 0.8, 0.5, 0.49, 0.48, 0.1], [1, 0.7, 0.4, 0.1], [0.2, 0.2])
    assert np.bincount(index.pruned(window=3, threshold=0.05).terms).tolist() == [5, 4, 2]


@given(st.lists(st.lists(st.sampled_from([0.1, 0.2, 0.3]), min_size=1), min_size=1), st.integers(1, 4))
def test_the_heaviest_postings_do_not_depend_on_the_pieces(weights, cap):
    index = postings(*weights)
    heaviest = Postings.heaviest([index[np.arange(start, len(index), 3)] for start in (2, 0, 1)], cap)
    for term, of_term in enumerate(weights):
        expected = sorted(range(len(of_term)), key=lambda concept: (-of_term[concept], concept))[:cap]
        assert heaviest.concepts[heaviest.terms == term].tolist() == expected
