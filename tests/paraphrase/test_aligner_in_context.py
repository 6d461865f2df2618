"""The aligner with an encoder's likeness. Here each word has a vector of its own, unless it is in ``ALIKE``."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.paraphrase.aligner import Aligner
from sasgrade_core.paraphrase.bitext import SentencePair
from sasgrade_core.paraphrase.likeness import Likeness
from sasgrade_core.paraphrase.settings import AlignerSettings
from toolkits import annotating

ALIKE = {"vessel": "ship", "sank": "foundered", "swiftly": "foundered"}
PLACES = {}


def word_vectors(sentences):
    return [
        np.eye(99)[[PLACES.setdefault(ALIKE.get(word, word), len(PLACES)) for word in words]] for words in sentences
    ]


def links(source, target, model="priors", vectors=word_vectors, **options):
    relations = annotating().relations
    aligner = Aligner.untrained(
        AlignerSettings(model=model), relations.in_context(Likeness(vectors)) if vectors else relations
    )
    pair = SentencePair(tuple(source.split()), tuple(target.split()))
    return aligner.align([pair], aligner.cosines([pair[:2]]), **options)[0]


def test_words_that_only_the_encoder_knows_are_linked():
    pair = "storm hit ship", "vessel met storm"
    assert (2, 0) in links(*pair)
    assert (2, 0) not in links(*pair, vectors=None)


def test_a_word_is_linked_with_a_phrase():
    def less_alike(sentences):
        """The second word of the phrase has a cosine of .6 with the other side's."""
        vectors = word_vectors(sentences)
        for words, of_sentence in zip(sentences, vectors, strict=True):
            if "swiftly" in words:
                of_sentence[words.index("swiftly"), -1] = 4 / 3
        return vectors

    found = links("old red ship foundered", "old red ship sank swiftly", vectors=less_alike)
    assert found == [(0, 0), (1, 1), (2, 2), (3, 3), (3, 4)]


def test_the_plain_model_takes_no_likeness():
    assert links("storm hit ship", "vessel met storm", "plain") == links(
        "storm hit ship", "vessel met storm", "plain", None
    )


SENTENCES = st.lists(st.sampled_from(["the", "ship", "vessel", "sank", "storm", "."]), max_size=9).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_links_stay_inside_their_sentences_and_doubtful_ones_only_add(source, target):
    sure, all_links = links(source, target), links(source, target, keeps_doubtful=True)
    assert set(sure) <= set(all_links)
    assert all(i < len(source.split()) and j < len(target.split()) for i, j in all_links)
