from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.bundles.part import Part
from sasgrade_core.paraphrase import em
from sasgrade_core.paraphrase.aligner import Aligner
from sasgrade_core.paraphrase.bitext import Bitext, SentencePair
from sasgrade_core.paraphrase.posteriors import JUMPS, MAX_JUMP, hmm
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.storage import Location
from toolkits import annotating

PLAIN = AlignerSettings(model="plain", model1_iterations=5, hmm_iterations=5)
RELATIONS = annotating().relations


def trained(pairs, settings=PLAIN):
    return Aligner.untrained(settings, RELATIONS).fit(pairs)[0]


def pair(source, target, weight=1):
    return SentencePair(tuple(source.split()), tuple(target.split()), weight)


def test_model_1_counts_match_an_example_on_paper():
    # With all probabilities equal, a target word is shared evenly among its sentence's words and NULL:
    # x gives 1/3 to each of a and b in the first pair, and 1/2 to a in the second, which counts twice.
    bitext = Bitext.of([pair("a b", "x y"), pair("a", "x", weight=2)])
    even = em.Parameters(np.array([[1.0] * 4 + [0]] * 2), np.array([[1.0] * 4 + [0]] * 2), None, 0.2)
    counts = em.expect(bitext.batches, even)
    assert counts.links[0] == pytest.approx([1 / 3 + 1, 1 / 3, 1 / 3, 1 / 3])  # a-x, a-y, b-x, b-y
    assert counts.totals[0] == pytest.approx([5 / 3, 2 / 3, 0, 0])
    assert counts.nulls[0] == pytest.approx([0, 0, 4 / 3, 1 / 3])
    # t(x | a) = (4/3) / (5/3 + 1): one count is set aside for words that a has not met.
    settings = PLAIN.model_copy(update={"identity_weight": 0})
    assert em.maximize(bitext, counts, 0, settings, with_jumps=False).translations[0, 0] == pytest.approx(0.5, abs=1e-4)


def test_forward_backward_equals_the_sum_over_all_alignments():
    rng = np.random.default_rng(0)
    height, width, p_null = 3, 4, 0.3
    emissions, nulls, jumps = rng.random((height, width)), rng.random(width), rng.random(JUMPS)
    links, moves, total = np.zeros((height, width)), np.zeros(JUMPS), 0
    for start, *path in product(range(height), *[[None, *range(height)]] * width):
        probability, place, taken = 1 / height, start, []
        for j, i in enumerate(path):
            if i is None:
                probability *= p_null * nulls[j]
                continue
            weights = jumps[np.arange(height) - place + MAX_JUMP]
            probability *= (1 - p_null) * weights[i] / weights.sum() * emissions[i, j]
            taken.append((i, j, i - place + MAX_JUMP))
            place = i
        total += probability
        for i, j, jump in taken:
            links[i, j] += probability
            moves[jump] += probability

    padded = np.pad(emissions, 2)[None, 2:, 2:], np.pad(nulls, (0, 2))[None], (np.arange(5) < height)[None]
    posterior = hmm(*padded, np.ones(1), jumps, p_null)
    np.testing.assert_allclose(posterior.links[0, :height, :width], links / total)
    np.testing.assert_allclose(posterior.jumps, moves / total, atol=1e-12)
    np.testing.assert_allclose(posterior.nulls[0, :width], 1 - links.sum(axis=0) / total)


def test_a_weight_is_the_same_as_repetition():
    weighted, repeated = [pair("a b", "a c", 3), pair("b", "c d")], [*[pair("a b", "a c")] * 3, pair("b", "c d")]
    one, other = (trained(pairs).part.arrays for pairs in (weighted, repeated))
    np.testing.assert_allclose(one["links"], other["links"], rtol=1e-6)


def test_saved_tables_align_learnt_synonyms_and_unseen_words(tmp_path):
    pairs = [pair(f"the big {noun}", f"the large {noun}", 10) for noun in ("dog", "house", "tree")]
    trained(pairs).part.save(Location.of(tmp_path))
    aligner = Aligner(Part.load(Location.of(tmp_path)), RELATIONS)
    assert aligner.align([pair("one big zebra", "large zebra here")]) == [[(1, 0), (2, 1)]]


sentences = st.lists(st.sampled_from("abcdef"), max_size=9).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), max_size=6), st.sampled_from([PLAIN, AlignerSettings()]))
def test_a_pair_aligns_the_same_in_any_company(texts, settings):
    pairs = [pair(*text) for text in texts]
    aligner = trained([pair("a b c", "a b d"), *pairs], settings)
    assert aligner.align(pairs) == [aligner.align([one])[0] for one in pairs]


def test_blank_and_overlong_pairs_keep_their_rows():
    long = " ".join(f"w{number}" for number in range(1200))
    pairs = [pair("", "a"), pair(long, long), pair("a b", "a b")]
    links = Aligner.untrained(PLAIN, RELATIONS).fit(pairs)[1]
    assert [len(row) for row in links] == [0, 1000, 2]


def test_priors_link_related_words_that_training_never_saw():
    unseen = [pair("colour matters", "what matters is color")]
    assert trained([], AlignerSettings()).align(unseen) == [[(0, 3), (1, 1)]]
    assert trained([]).align(unseen) == [[(1, 1)]]
