import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.metrics import cohen_kappa_score

from sasgrade_core import Answer, InputError, Question
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.sidecars import with_gold_links
from sasgrade_core.evaluation.fragment_study import judge_sample
from sasgrade_core.evaluation.koleva import Experiment, mcnemar
from sasgrade_core.evaluation.trial import Design
from sasgrade_core.paraphrase.associations import association_arrays, log_likelihood_ratio, look_up
from sasgrade_core.paraphrase.corpus import Reading, training_pairs
from sasgrade_core.paraphrase.features import Evidence
from sasgrade_core.paraphrase.fragments import positive_runs
from sasgrade_core.paraphrase.overlap import ALIGNMENT, alignment_features
from sasgrade_core.paraphrase.paraphraser import Paraphraser
from sasgrade_core.paraphrase.relations import Kind, thesaurus_arrays
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.paraphrase.training import trained_on
from sasgrade_core.storage import Location
from sasgrade_core.text import spacy_model
from support import SAMPLES
from toolkits import annotating

ENGLISH, GERMAN = annotating(), annotating("de")
DEFAULTS = AlignerSettings(boundaries="basic")


def reading(answer, reference, question="", text="", tools=ENGLISH, **fields):
    return Reading.of(Answer(answer, Question((reference,), question, text), **fields), tools.annotator)


def fragments(reference, answer, tools=ENGLISH, **settings):
    paraphraser = Paraphraser.train([], AlignerSettings(**{"boundaries": "basic", **settings}), tools.relations)
    one = reading(answer, reference, tools=tools)
    (compared,) = paraphraser.compare([one.direct()])
    return [
        (
            one.reference.quote(fragment.source),
            one.text.quote(fragment.target),
            paraphraser.conflict(compared, fragment),
        )
        for fragment in compared.fragments(paraphraser.settings)
    ]


def test_german_annotation():
    text = GERMAN.annotator.annotate("Am 3. Mai fuhren z. B. die Kinder nach Berlin. Sie lachten!\nScho\u0308n")
    assert [text.quote(span) for span in text.sentences][1:] == ["Sie lachten!", "Scho\u0308n"]
    assert {"fahren", "kind", "lachen", "schön"} <= {token.lemma for token in text.tokens}
    assert "nach Berlin" in map(text.quote, text.chunks)
    replaced = annotating("de", replace_entities=True).annotator.annotate("Im Mai fuhr er nach Berlin")
    assert replaced.keys == [("in", "DATE", "fahren", "er", "nach", "NAME")]


@given(
    st.lists(st.sampled_from(["ab", "É", "e\u0301", " ", ".", "<br>", "&amp;", "&x;", "😀", "\n", "'", "ß", "¨"])).map(
        "".join
    )
)
def test_tokens_lie_in_order_in_the_original_text(source):
    text = ENGLISH.annotator.annotate(source)
    places = [place for token in text.tokens for place in (token.start, token.end)]
    assert places == sorted(places)
    assert all(0 <= place <= len(source) for place in places)
    assert [at for sentence in text.sentences for at in sentence] == list(range(len(text.tokens)))


def test_only_non_words_are_repaired_and_the_target_answer_comes_first():
    one = reading("the stacj quue stick enqueu", "a stack", "Why stach or queue?", "enqueue")
    assert [token.form for token in one.text.tokens] == ["the", "stack", "queue", "stick", "enqueue"]
    assert one.text.quote(range(1, 2)) == "stacj"


def test_the_five_subcorpora_carry_the_papers_weights():
    passage = "Cats purr. Dogs bark."
    readings = [
        reading("dogs bark. Loudly", "dogs yap", text=passage, grade=1),
        reading("cats", "dogs yap", text=passage, grade=0),
    ]
    weights = {
        (" ".join(p.source), " ".join(p.target)): p.weight for p in training_pairs(readings, DEFAULTS, gold=False)
    }
    assert weights == {
        ("dog yap", "dog bark ."): 10,
        ("dog yap", "loudly"): 10,
        ("dog yap", "cat"): 1,
        ("dog bark .", "dog yap"): 10,
        ("dog bark .", "dog bark ."): 10 + 10,
        ("dog bark .", "loudly"): 10,
        ("cat purr .", "cat"): 1,
        ("cat purr .", "cat purr ."): 10,
    }


@pytest.mark.parametrize("link", ["1", "cats purr"])
def test_a_gold_link_overrides_the_automatic_one(link):
    one = reading("dogs", "dogs", text="Cats purr. Dogs bark.", gold_links=(link, ""))
    assert [one.with_passage(one.text, gold=gold).sentences[0] for gold in (True, False)] == [0, 1]


def test_g_squared_equals_scipy():
    expected = chi2_contingency([[10, 5], [2, 83]], correction=False, lambda_="log-likelihood")[0]
    assert log_likelihood_ratio(np.array([10]), np.array([15]), np.array([12]), 100) == pytest.approx([expected])


def test_positive_and_negative_associations_are_normalised_apart():
    arrays = association_arrays({("a", "x"): 9, ("a", "y"): 9, ("a", "z"): 1, ("b", "z"): 30})
    looked_up = look_up(arrays, ["a", "x", "y", "z", "new"], np.zeros(4, int), np.arange(1, 5))
    assert looked_up[:, 0] == pytest.approx([0.5, 0.5, -1, 0])
    assert looked_up[:, 1] == pytest.approx([1, 1, -1, 0])


def test_smoothing_bridges_a_gap_but_not_a_stretch():
    assert positive_runs([1, 1, -1, 1, -1, -1, -1, -1, 1], window=5, shortest=2) == [range(4)]


def test_unidirectional_bidirectional_and_chunk_fragments():
    pair = ("They knead the soft dough", "first knead the dough with it")
    assert fragments(*pair) == [("They knead the soft dough", "knead the dough", "")]
    assert fragments(*pair, direction="bidirectional")[0][1] == "knead the dough with it"
    assert fragments(pair[0], "knead the dough balls", boundaries="chunk")[0][1] == "knead the dough balls"


def test_german_chunks_reach_the_prefix_and_the_participle():
    assert fragments("Kinder lachen", "Die Kinder lachen den Jungen aus", GERMAN, boundaries="chunk")[0][1].endswith(
        "aus"
    )
    pairs = fragments("Kinder haben Preise", "Kinder haben Preise in Wien gewonnen", GERMAN, boundaries="chunk")
    assert pairs[0][1].endswith("gewonnen")


@pytest.mark.parametrize(
    ("reference", "answer", "tools", "mark"),
    [
        ("the list is sorted", "the list isn't sorted", ENGLISH, "negation"),
        ("the list is sorted", "the list is unsorted", ENGLISH, "antonym"),
        ("the list is sorted", "the list is not unsorted", ENGLISH, ""),
        ("sie wohnen in einem Neubau", "sie wohnen in einem Altbau", GERMAN, "antonym"),
    ],
)
def test_negation_and_antonyms_are_marked(reference, answer, tools, mark):
    assert [fragment[2] for fragment in fragments(reference, answer, tools)] == [mark]


def test_the_features_on_paper_and_the_question_counts_less():
    paraphraser = trained_on([], DEFAULTS, ENGLISH.relations, gold=False)

    def features(question):
        one = reading("red apples", "red apples taste sweet", question, "Pears rot. Red apples taste sweet.")
        return Evidence.gather([one], paraphraser)[0].features(DEFAULTS)

    assert features("") == pytest.approx([1, 0, 0.5, 1, 0.5, 0.5, 2, 1, 1, 0, 0])
    assert features("Why red apples?")[2] == pytest.approx(0.5 / 2.5)


def test_alignment_features_on_paper():
    tools = annotating(arrays=thesaurus_arrays("# a comment\nbig;large (formal);very big\n"))
    one = reading("large dogs bark at night", "big dog bark trees", "When at night?", tools=tools)
    features = dict(zip(ALIGNMENT, alignment_features([one], tools.relations)[0], strict=True))
    assert (features["reference_tokens"], features["answer_tokens"], features["variety"]) == (0.75, 1, 3)
    assert features["identical_links"] == features["lemma_links"] == features["synonym_links"] == pytest.approx(1 / 3)


def test_relations_by_spelling_but_not_between_numbers():
    words = ["behaviour", "behavior", "12000", "12001", "werkstatt", "fahrradwerkstatt"]
    assert ENGLISH.relations.between(words, np.array([0, 2, 4]), np.array([1, 3, 5]))[0].tolist() == [
        Kind.SPELLING,
        Kind.NONE,
        Kind.SPELLING,
    ]


@pytest.mark.stack
def test_a_spacy_model_adds_entities_and_triples(spacy_folder):
    label, arrays = spacy_model.pack(str(spacy_folder), "de")
    tools = annotating("de", arrays, replace_entities=True)
    one = reading("Kinder essen Brot in Berlin", "Kinder essen Kuchen in Hamburg", tools=tools)
    assert label.startswith("de_core_news_sm")
    assert one.text.keys[0][-1] == "LOCATION"
    features = dict(zip(ALIGNMENT, alignment_features([one], tools.relations)[0], strict=True))
    assert 0 < features["reference_triples"] < 1
    assert features["type_links"] > 0


def test_no_label_of_a_test_fold_reaches_training():
    answers = with_gold_links(
        read_answers(Location.of(SAMPLES / "uebung.xml")), Location.of(SAMPLES / "uebung-links.csv")
    )
    train, test = Design.of(answers, "4").splits[0]

    def predicted(flipped):
        changed = [replace(one, grade=1 - one.grade) if row in flipped else one for row, one in enumerate(answers)]
        readings = [Reading.of(answer, GERMAN.annotator) for answer in changed]
        grid = Experiment(readings, DEFAULTS, GERMAN.relations).predictions([(train, test)])
        return np.array([outputs[test] for row in grid.values() for outputs in row.values()])

    np.testing.assert_array_equal(predicted(test), predicted([]))
    assert not np.array_equal(predicted(train[:1]), predicted([]))


def test_mcnemar_on_paper():
    first = np.array([True] * 9)
    assert mcnemar(first, np.arange(9) >= 5) == pytest.approx(2 / 2**5)
    assert mcnemar(first, first) == 1


def test_labels_give_precision_and_kappa(tmp_path):
    labels = [("paraphrase", "Related", ""), ("invalid", "invalid", ""), ("related", "unrelated", "related")]
    labels += [("related", "invalid", ""), ("", "", "")]
    with (tmp_path / "s.csv").open("w") as file:
        csv.writer(file).writerow(["label_1", "label_2", "label_final", "boundaries", "direction"])
        csv.writer(file).writerows([*row, "basic", "unidirectional"] for row in labels)
    judged = judge_sample(Location.of(tmp_path / "s.csv"))
    assert judged["precision"] == {"basic": {"unidirectional": pytest.approx(2 / 3)}}
    expected = cohen_kappa_score([row[0] for row in labels[:4]], [row[1].lower() for row in labels[:4]])
    assert judged["kappa"]["basic"]["4 categories"] == pytest.approx(expected)
    assert (judged["unresolved"], judged["unlabelled"]) == (1, 1)
    (tmp_path / "s.csv").write_text("label_1,boundaries,direction\nrelatd,basic,unidirectional\n")
    with pytest.raises(InputError, match=r"row 2: label_1 is no label\. Did you mean 'related'"):
        judge_sample(Location.of(tmp_path / "s.csv"))
