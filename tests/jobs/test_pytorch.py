"""Exporting and tuning, which need PyTorch; and the default inference model on the meaning cases."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from meaning_cases import other_cases
from sasgrade_core import KeyPoint, Rubric, Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.grading.model import Model
from sasgrade_core.judges.tuned import JUDGE
from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.parts import annotation, entailment
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_jobs.networks.packing import inference_part
from small_networks import WORDS, write_untrained_bert
from support import SAMPLES, Project, delimited

pytestmark = pytest.mark.stack
ANSWERS = read_answers(Location.of(SAMPLES / "training"))


def tuned(folder, answers, *settings):
    folder.mkdir()
    write_untrained_bert(folder / "bert")
    rows = [(one.question.prompt, one.question.references[0], one.text, one.grade, 5) for one in answers]
    (folder / "a.csv").write_text(delimited([("question", "reference", "answer", "grade", "max_grade"), *rows]))
    (folder / "profile.toml").write_text(
        'name = "t"\npromote = true\nentailment.folder = "bert"\ntuning = { learning_rate = 0.02, epochs = 3 }\n'
        'answers = [{ path = "a.csv" }]'
    )
    Project(folder).build(*settings).ok()
    return Model(open_bundle("t", folder / "registry"))


def test_an_export_gives_the_chances_that_pytorch_gives(tmp_path):
    import torch

    network = write_untrained_bert(tmp_path / "bert")
    (tmp_path / "profile.toml").write_text('name = "e"\npromote = true\nentailment.folder = "bert"')
    Project(tmp_path).build().ok()
    ours = Model(open_bundle("e", tmp_path / "registry")).toolkit.get(entailment.PART).infer("ship sail", "wind")
    ids = [[WORDS.index(word) for word in ("[CLS]", "ship", "sail", "[SEP]", "wind", "[SEP]")]]
    theirs = network(torch.tensor(ids), token_type_ids=torch.tensor([[0, 0, 0, 0, 1, 1]])).logits.softmax(1)[0].tolist()
    assert ours[:2] == pytest.approx((theirs[2], theirs[0]), abs=1e-5)


def test_a_bart_whose_weights_are_in_shards_is_exported(tmp_path):
    import torch

    layout = {"decoder_layers": 1, "decoder_attention_heads": 2, "eos_token_id": WORDS.index("[SEP]")}
    network = write_untrained_bert(tmp_path / "bart", "bart", encoder_ffn_dim=16, decoder_ffn_dim=16, **layout)
    (tmp_path / "bart/model.safetensors").unlink()
    network.save_pretrained(tmp_path / "bart", max_shard_size="50KB")
    (tmp_path / "profile.toml").write_text('name = "e"\npromote = true\nentailment.folder = "bart"')
    Project(tmp_path).build().ok()
    ours = Model(open_bundle("e", tmp_path / "registry")).toolkit.get(entailment.PART).infer("ship sail", "wind")
    ids = [[WORDS.index(word) for word in ("[CLS]", "ship", "sail", "[SEP]", "wind", "[SEP]")]]
    theirs = network(torch.tensor(ids)).logits.softmax(1)[0].tolist()
    assert ours[:2] == pytest.approx((theirs[2], theirs[0]), abs=1e-4)


@pytest.mark.parametrize("shares_keys", [True, False])
def test_a_deberta_gives_them_for_texts_of_any_length(tmp_path, shares_keys):
    """With shared keys it is exported without the work that no verdict needs, and else as it is."""
    import torch

    layout = {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["p2c", "c2p"]}
    layout |= {"position_buckets": 32, "norm_rel_ebd": "layer_norm", "pooler_hidden_size": 16}
    network = write_untrained_bert(tmp_path / "deberta", "deberta-v2", share_att_key=shares_keys, **layout)
    (tmp_path / "profile.toml").write_text('name = "e"\npromote = true\nentailment.folder = "deberta"')
    Project(tmp_path).build().ok()
    model, rng = Model(open_bundle("e", tmp_path / "registry")), np.random.default_rng(0)
    assert (b"attention_mask" in model.bundle.part("entailment").arrays["model"].tobytes()) != shares_keys
    premises = [rng.choice(WORDS[3:], length).tolist() for length in (1, 12, 12, 70, 496)]
    ours = model.toolkit.get(entailment.PART).infer_all((" ".join(premise), "wind") for premise in premises)
    for premise, chances in zip(premises, ours.values(), strict=True):
        ids = [[WORDS.index(word) for word in ("[CLS]", *premise, "[SEP]", "wind", "[SEP]")]]
        theirs = network(torch.tensor(ids)).logits.softmax(1)[0].tolist()
        assert chances[:2] == pytest.approx((theirs[2], theirs[0]), abs=1e-5)


def test_an_adapter_adds_the_output_of_the_changed_network_and_leaves_the_others(tmp_path):
    import onnxruntime
    import torch
    from safetensors.torch import save_file

    from sasgrade_jobs.networks.deberta import adapter_file, as_onnx
    from sasgrade_jobs.networks.pytorch import weights_of

    layout = {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["p2c", "c2p"]}
    layout |= {"position_buckets": 32, "norm_rel_ebd": "layer_norm", "pooler_hidden_size": 16, "share_att_key": True}
    network, ids = write_untrained_bert(tmp_path / "deberta", "deberta-v2", **layout), torch.tensor([[1, 5, 2, 6, 2]])
    assert not adapter_file(weights_of(network)).exists()
    up, down, weight, bias = torch.rand(16, 2), torch.rand(2, 16) - 0.5, torch.rand(1, 16), torch.rand(1)
    adapter = {"pooler.dense.up": up, "pooler.dense.down": down, "classifier.weight": weight, "classifier.bias": bias}
    adapter |= {
        f"layers.1.layer.attention.output.dense.{name}": array.clone() for name, array in [("up", up), ("down", down)]
    }
    save_file(adapter, tmp_path / "adapter")
    graph = as_onnx(network.config.to_dict(), weights_of(network), tmp_path / "adapter", eight_bits=False)
    [[ours]] = onnxruntime.InferenceSession(graph).run(None, {"input_ids": ids.numpy()})
    with torch.no_grad():
        own = network(ids).logits[0].tolist()
        network.pooler.dense.weight += up @ down
        network.deberta.encoder.layer[1].attention.output.dense.weight += up @ down
        adapted = network.pooler(network.deberta(ids)[0]) @ weight.T + bias
    assert ours.tolist() == pytest.approx([*own, adapted.item()], abs=1e-4)


def test_tuning_is_seeded_and_no_answers_feature_rests_on_its_own_questions_grades(spark, tmp_path):
    question = ANSWERS[0].question
    flipped = [replace(one, grade=5 - one.grade) if one.question == question else one for one in ANSWERS]

    def features(model):
        readings = model.toolkit.get(annotation.PART).read(ANSWERS)
        return JUDGE.examine(model.toolkit, readings).values["tuned"]

    first, again = features(tuned(tmp_path / "a", ANSWERS)), features(tuned(tmp_path / "b", ANSWERS))
    changed = features(tuned(tmp_path / "c", flipped))
    of_question = np.array([one.question == question for one in ANSWERS])
    np.testing.assert_array_equal(first, again)
    np.testing.assert_array_equal(first[of_question], changed[of_question])
    assert not np.allclose(first[~of_question], changed[~of_question])


def test_the_tuned_network_follows_its_grades_and_the_grader_learns_from_it(spark, tmp_path):
    new = [replace(ANSWERS[0], text="a stack of elements")]
    high = tuned(tmp_path / "a", [replace(one, grade=max(one.grade, 4)) for one in ANSWERS], "grader={}")
    low = tuned(tmp_path / "b", [replace(one, grade=min(one.grade, 1)) for one in ANSWERS])
    assert high.similarity(new, "tuned")[0] > low.similarity(new, "tuned")[0] + 0.3
    assert "tuned" in high.bundle.part("grader").settings["features"]["alone"]


@pytest.fixture(scope="module")
def with_default_model(tiny, tmp_path_factory):
    project = Project(shutil.copytree(tiny.folder, tmp_path_factory.mktemp("default") / "project"))
    ran = project.build("entailment={}")
    if "out of reach" in ran.err:
        pytest.skip("Hugging Face is out of reach")
    ran.ok()
    return Scorer.load("tiny", project.registry)


def test_the_default_model_tells_key_points_from_their_twins_and_opposites(with_default_model):
    rubric = Rubric(
        ("Warm dough rises faster", "Dough that is warm will rise more quickly", KeyPoint("Salt feeds yeast", -1))
    )
    texts = (
        "Dough rises faster when it is warm.",
        "Warm dough rises slower.",
        "Salt does not feed yeast.",
        "Yeast is fed by salt.",
    )
    right, opposite, denial, misconception = (with_default_model.score(text, rubric=rubric) for text in texts)
    assert right.points == 1
    assert "contradicted" in [point.verdict for point in opposite.rubric.key_points]
    assert [one.rubric.key_points[2].verdict for one in (denial, misconception)] == ["missing", "met"]


def test_in_eight_bits_the_default_model_reads_a_pair_alone_as_in_a_batch(with_default_model, monkeypatch):
    monkeypatch.setenv("SASGRADE_KEPT_INFERENCES", "0")
    part, analyzer = inference_part(entailment.EntailmentSettings()), Analyzer.of()
    pairs = [(f"The {thing} is heavy.", "It weighs much.") for thing in ("ship", "stone", "dog", "bag")]
    together, alone = Entailment(part, analyzer).infer_all(pairs), Entailment(part, analyzer)
    assert part.settings["eight_bits"]
    assert list(together.values()) == [alone.infer(*pair) for pair in pairs]


def test_the_default_model_lets_few_wrong_meanings_pass(with_default_model):
    answers, is_right = zip(*other_cases(), strict=True)
    results, is_right = with_default_model.score_class(answers, alone=True), np.array(is_right)
    accepted, reviewed = np.array([(result.accept, result.needs_review) for result in results]).T
    assert (~accepted)[~is_right].mean() >= 0.8
    assert (~accepted | reviewed)[~is_right].mean() >= 0.92
    assert accepted[is_right].mean() >= 0.75
    assert (accepted | reviewed)[is_right].mean() >= 0.95


def test_the_multilingual_networks_let_few_wrong_german_meanings_pass(tmp_path):
    project = Project(tmp_path)
    project.build(profile="ready", flags=["--set", "language=de"]).ok()
    answers, is_right = zip(*other_cases("meaning-de.jsonl"), strict=True)
    results, is_right = Scorer.load("ready", project.registry).score_class(answers, alone=True), np.array(is_right)
    accepted, reviewed = np.array([(result.accept, result.needs_review) for result in results]).T
    assert (~accepted | reviewed)[~is_right].mean() >= 0.92
    assert accepted[is_right].mean() >= 0.85
