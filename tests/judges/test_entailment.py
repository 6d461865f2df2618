"""The checks and the parts round the networks, with networks whose output is known."""

import json
import shutil
from contextlib import nullcontext

import numpy as np
import pytest

from sasgrade_core import Answer, InputError, Question, Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.bundles.bundle import Bundle
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.model import Model
from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.measures.protocol import Pair
from sasgrade_core.measures.sentences import sentences_of
from sasgrade_core.parts import encoder, entailment
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer
from small_networks import WORDS, write_encoder, write_inference_model
from support import SAMPLES, Project, delimited

REFERENCE = "The crew drops the heavy anchor in the harbour."
FILLER = " ".join(f"On day {day} we talked about what to have for lunch." for day in range(200))


@pytest.fixture(scope="module")
def built(tiny, tmp_path_factory):
    project = Project(shutil.copytree(tiny.folder, tmp_path_factory.mktemp("entailment") / "project"))
    write_inference_model(project.folder / "inference")
    write_encoder(project.folder / "encoder")
    settings = [f"entailment.folder={project.folder / 'inference'}", f"encoder.folder={project.folder / 'encoder'}"]
    assert project.build(*settings).steps("ran")[:3] == ["encoder", "entailment", "grader"]
    return project


@pytest.fixture(scope="module")
def scorer(built):
    return Scorer.load("tiny", built.registry)


def test_the_measure_reads_the_models_own_order_of_labels(scorer):
    scores = [scorer.score(text, REFERENCE, measure="entailment").score for text in ("indeed", "nonsense", "ship", "")]
    assert scores == pytest.approx([1, 0, 0, 0], abs=0.01)


def test_a_long_answer_is_read_to_its_end(scorer):
    assert scorer.score(f"{FILLER} Indeed an anchor holds it.", REFERENCE, measure="entailment").score > 0.99
    with_anchor, without = (scorer.score(FILLER + end, "anchor", measure="encoder").score for end in (" anchor", ""))
    assert with_anchor > without + 0.1


def test_each_claim_is_judged_by_the_passages_nearest_to_it(scorer):
    answer = f"The crew, indeed, drops an anchor. {FILLER} That sails are lowered is nonsense."
    result = scorer.score(answer, f"{REFERENCE} Then all the sails are lowered.", explain=True)
    assert [claim.verdict for claim in result.explanation.claims] == ["supported", "contradicted"]
    assert result.explanation.claims[1].evidence.endswith("is nonsense.")


@pytest.fixture
def read(monkeypatch):
    """The premises that the inference model is given."""
    premises, infer_all = [], Entailment.infer_all

    def noting(self, pairs):
        pairs = list(pairs)
        premises.extend(premise for premise, _ in pairs if premise not in premises)
        return infer_all(self, pairs)

    monkeypatch.setattr(Entailment, "infer_all", noting)
    return premises


def test_the_network_is_spared_answers_that_are_settled_but_not_one_that_only_looks_right(scorer, read):
    question = Question((REFERENCE,))
    texts = ["I don't know", REFERENCE.lower(), f"Nonsense: {REFERENCE}"]
    results = scorer.score_class([Answer(text, question) for text in texts])
    assert set(read) == {REFERENCE, texts[2]}
    assert [result.points for result in results] == [0, 1, 0]


@pytest.mark.parametrize(("settings", "count"), [({"thorough": False}, 1), ({"thorough": True}, 3), ({}, 3)])
def test_one_passage_is_read_unless_the_bundle_is_thorough_or_from_before_that_choice(built, read, settings, count):
    part = open_bundle("tiny", built.registry).part("entailment")
    labels = {name: part.settings[name] for name in ("entailment", "contradiction")}
    Entailment(Part(labels | settings, part.arrays), Analyzer.of()).judge([Pair(FILLER, REFERENCE)])
    assert len(read) == count


@pytest.mark.parametrize(("subject", "is_given"), [("The anchor", False), ("It", True)])
def test_the_question_goes_before_a_passage_that_does_not_name_its_subject(scorer, read, subject, is_given):
    answer = f"{subject} digs into the mud and so keeps the ship still."
    scorer.score(answer, "An anchor holds the ship.", question="What is an anchor for?", measure="entailment")
    assert read == ["What is an anchor for? " * is_given + answer]


@pytest.mark.parametrize(("eight_bits", "is_whole"), [(True, True), (False, False)])
def test_a_probe_may_move_a_little_only_in_eight_bits(built, monkeypatch, eight_bits, is_whole):
    model = Model(open_bundle("tiny", built.registry))
    part, similarity = model.bundle.part("entailment"), Entailment.similarity
    model.toolkit.get(entailment.PART)
    monkeypatch.setattr(Bundle, "part", lambda *_: Part({"eight_bits": eight_bits}, part.arrays))
    monkeypatch.setattr(Entailment, "similarity", lambda *arguments: similarity(*arguments) + 0.05)
    with nullcontext() if is_whole else pytest.raises(InputError, match="scores a probe"):
        model.check_probes(["entailment"])


def test_the_work_on_one_answer_is_bounded():
    claims = sentences_of(Pair(FILLER, FILLER), Analyzer.of())
    assert sum(len(claim.passages) for claim in claims) <= 13 * 3
    assert (claims[0].span[0], claims[-1].span[1]) == (0, len(FILLER))


@pytest.mark.parametrize("max_grade", [1, 5])
def test_a_contradiction_is_rejected_and_flagged_however_like_the_reference_it_is(scorer, max_grade):
    result = scorer.score(f"Nonsense: {REFERENCE}", REFERENCE, max_grade=max_grade)
    assert (result.accept, result.flags) == (False, ("contradiction",))
    assert result.low <= result.points <= result.high


def test_an_explanation_names_the_value_that_differs(scorer, built, tmp_path):
    answer, reference = "It sinks 40 m", "It sinks 14 m"
    [difference] = scorer.score(answer, reference, explain=True).explanation.differences
    assert (difference.kind, reference[slice(*difference.reference)]) == ("value differs", "14 m")
    (tmp_path / "a.csv").write_text(f"reference,answer\n{reference},{answer}")
    built.run("score", tmp_path / "a.csv", "--model", "tiny", "--report", tmp_path / "r.html").ok()
    assert "“40 m” for “14 m”" in (tmp_path / "r.html").read_text()


def test_values_are_checked_without_an_inference_model(tiny):
    scorer = Scorer.load("tiny", tiny.registry)
    same, other, denied = (
        scorer.score(*pair) for pair in ((".5", "0.5"), ("i > n", "i < n"), ("never use == here", "=="))
    )
    assert (same.points, same.needs_review) == (1, False)
    assert (other.accept, other.flags) == (False, ("value differs",))
    assert denied.needs_review or not denied.accept
    assert scorer.score("never use == here", "==", measure="tfidf").score == 0


@pytest.mark.parametrize(
    ("answer", "reference", "flag"),
    [
        ("rope and sail", "rope, sail and anchor", "incomplete"),
        ("zzq wwk harbour", "A heavy anchor holds the ship in its place.", "gibberish"),
    ],
)
def test_what_an_answer_lacks_is_flagged(scorer, answer, reference, flag):
    result = scorer.score(answer, reference, max_grade=5)
    assert flag in result.flags
    assert result.needs_review or not result.accept


def test_an_explanation_in_the_words_of_a_long_question_is_not_taken_for_a_bare_term(scorer):
    question = "A ship lies still in the harbour, though the wind blows. Its crew has an anchor. Why does it stay?"
    result = scorer.score("Iron grips mud", "The heavy anchor holds the ship in the harbour.", question=question)
    assert "term differs" not in result.flags


def test_an_encoder_is_used_with_its_own_pooling_and_prefix(project):
    folder = project.folder / "encoder"
    write_encoder(folder)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_max_tokens": true, "pooling_mode_cls_token": false}')
    prompts = {"prompts": {"query": "bread "}, "default_prompt_name": "query"}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    project.build(f"encoder.folder={folder}").ok()
    encoding = Model(open_bundle("tiny", project.registry)).toolkit.get(encoder.PART).encode(["ship"])["ship"]
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 8))
    pooled = vectors[[WORDS.index(word) for word in ("[CLS]", "bread", "ship", "[SEP]")]].max(axis=0)
    np.testing.assert_allclose(encoding.sentence, pooled / np.linalg.norm(pooled), atol=1e-5)
    assert encoding.ids.tolist() == [WORDS.index("ship")]


def test_a_model_that_does_not_infer_is_refused(project):
    write_encoder(project.folder / "encoder")
    project.build(f"entailment.folder={project.folder / 'encoder'}").refused("id2label")


def test_a_grader_that_learnt_points_gives_all_or_nothing_on_a_scale_of_one(tiny):
    scorer = Scorer.load("tiny", tiny.registry)
    result = scorer.score("The crew drops it", REFERENCE, max_grade=1)
    assert (result.marking, result.points in (0, 1), 0 < result.score < 1) == ("right-or-wrong", True, True)
    with pytest.raises(InputError, match="Did you mean 'partial'"):
        scorer.score("a ship", REFERENCE, marking="partail")


def test_the_marking_can_be_chosen_apart_from_the_scale(project):
    answers = read_answers(Location.of(SAMPLES / "training"))
    rows = [
        (one.question.references[0], one.text, *grade)
        for one in answers
        for grade in ((max(one.grade, 4), 5), (int(one.grade == 5), 1))
    ]
    (project.folder / "both.csv").write_text(delimited([("reference", "answer", "grade", "max_grade"), *rows]))
    project.build(f"answers.0.path={project.folder / 'both.csv'}", "data_gate.enabled=false").ok()
    scorer = Scorer.load("tiny", project.registry)
    strict, lenient = (scorer.score("By the wind", REFERENCE, max_grade=scale) for scale in (1, 5))
    assert (strict.marking, lenient.marking, strict.score < lenient.score) == ("right-or-wrong", "partial", True)
    chosen = scorer.score("By the wind", REFERENCE, max_grade=5, marking="right-or-wrong")
    assert (chosen.marking, chosen.score) == ("right-or-wrong", strict.score)


@pytest.mark.parametrize(
    ("text", "grade"), [("Indeed they do.", 0), ("Indeed they do.", 2), ("Nonsense.", 5), ("Ship", 3)]
)
def test_an_explanation_never_speaks_against_the_grade(scorer, text, grade):
    answer = Answer(text, Question((REFERENCE,)), grade=grade, max_grade=5)
    [result] = scorer.score_class([answer], graded=[answer], explain=True)
    expected = {0: "missing", 2: "partly supported", 3: "partly supported", 5: "supported"}
    assert [claim.verdict for claim in result.explanation.claims] == [expected[grade]]
