"""The ready grader, and what any grader says of a course that it has never seen."""

import json
import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from sasgrade_core import Answer, InputError, Question, Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.weights import shipped
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from small_networks import write_encoder, write_inference_model
from support import SAMPLES, TOPICS, Project, delimited

TRAINING = read_answers(Location.of(SAMPLES / "training"))


def course_answers(topic, count):
    """A lenient course: half marks for trying, and the rest for the words of the reference."""
    rng, words = random.Random(0), TOPICS[topic].split()
    question, answers = Question((f"It is the {' and the '.join(words[:4])}.",), id=topic), []
    for number in range(count):
        hits = number % 4
        text = f"We saw the {' with the '.join([*rng.sample(words[:4], hits), *rng.sample(words[4:], 3)])}"
        answers.append(Answer(text, question, f"{topic}{number}", 6 + hits, 10))
    return answers


GRADED = [*course_answers("Sailing", 16), *course_answers("Baking", 16)]
NEW = course_answers("Computing", 20)


def saved(path, answers):
    rows = [(one.id, one.question.references[0], one.text, one.grade, one.max_grade) for one in answers]
    path.write_text(delimited([("id", "reference", "answer", "grade", "max_grade"), *rows]))
    return path


def mean_error(results, answers):
    return np.mean([abs(result.points - answer.grade) for result, answer in zip(results, answers, strict=True)])


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    """The built-in profile with small networks, built where neither Java nor Spark can be found."""
    project = Project(tmp_path_factory.mktemp("ready"))
    write_encoder(project.folder / "encoder")
    write_inference_model(project.folder / "entailment")
    code = "import sys; sys.modules.update(pyspark=None, sklearn=None); from sasgrade_jobs.cli.main import main; main()"
    settings = ["--set", "encoder.folder=encoder", "--set", "entailment.folder=entailment", "--registry", "registry"]
    ran = subprocess.run(
        [sys.executable, "-c", code, "build", "--profile", "ready", *settings],
        cwd=project.folder,
        env=os.environ | {"PATH": "", "JAVA_HOME": ""},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return project


@pytest.fixture(scope="module", params=["ready", "tiny"])
def scorer(request):
    return Scorer.load(request.param, request.getfixturevalue(request.param).registry)


def test_the_shipped_weights_cover_every_choice_of_networks():
    choices = [{"encoder", "entailment", "adapter"}.intersection(weights.judges) for weights in shipped()]
    assert choices == [
        {"encoder", "entailment", "adapter"},
        {"encoder", "entailment"},
        {"entailment"},
        {"encoder"},
        set(),
    ]


def test_a_network_that_the_weights_were_not_fitted_with_counts_all_the_same(ready):
    scorer = Scorer.load("ready", ready.registry)
    supported, neutral = (scorer.score(f"{word} they moor it", "The crew drops it.") for word in ("Indeed", "Perhaps"))
    assert supported.score > neutral.score + 0.2


def test_without_grades_of_the_course_no_row_is_calibrated_and_the_doubtful_are_for_review(scorer):
    results = scorer.score_class(NEW)
    assert {(result.calibrated, result.grades_wanted) for result in results} == {(False, 30)}
    assert np.mean([result.high - result.low for result in results]) >= 3
    assert all(result.needs_review for result in results if result.review_priority > 0.2)
    assert sum(result.review_priority - 0.1 for result in results if not result.needs_review) <= 0
    assert any(result.needs_review for result in results)


def test_a_trained_grader_is_calibrated_on_its_own_questions_or_when_told_so(tiny):
    trained = Scorer.load("tiny", tiny.registry)
    assert trained.score_class([replace(TRAINING[0], text="It keeps things in a pile")])[0].calibrated
    assert all(result.calibrated for result in trained.score_class(NEW, same_course=True))


def test_the_ready_grader_has_no_course_of_its_own(ready):
    assert not any(one.calibrated for one in Scorer.load("ready", ready.registry).score_class(NEW, same_course=True))


def test_grades_of_other_questions_calibrate_and_set_the_level(scorer):
    before, after = scorer.score_class(NEW), scorer.score_class(NEW, graded=GRADED)
    assert {(result.calibrated, result.mode, result.grades_wanted) for result in after} == {(True, "course", 0)}
    assert mean_error(after, NEW) < mean_error(before, NEW) / 2
    assert np.mean([one.high - one.low for one in after]) < np.mean([one.high - one.low for one in before])
    assert after[0].context != before[0].context
    assert scorer.score_class(NEW, graded=GRADED[::-1]) == after


@pytest.mark.parametrize(
    "graded",
    [
        GRADED[:10],
        [replace(one, id="") for one in GRADED[:10]] * 8,
        [replace(one, grade=0 if one is GRADED[0] else 10) for one in GRADED],
        [replace(one, text="", grade=0) for one in GRADED],
    ],
    ids=["few", "repeated", "nearly all equal", "blank"],
)
def test_these_grades_calibrate_nothing(scorer, graded):
    assert not any(result.calibrated for result in scorer.score_class(NEW, graded=graded))


@pytest.mark.parametrize("changed", ["repeated", "nearly all equal"])
def test_nor_do_they_in_training(project, changed):
    answers = {
        "repeated": TRAINING[:10] * 8,
        "nearly all equal": [replace(one, grade=0 if one is TRAINING[0] else 5) for one in TRAINING],
    }[changed]
    file = saved(project.folder / "a.csv", [replace(one, id=str(row)) for row, one in enumerate(answers)])
    ran = project.build(f"answers.0.path={file}", "data_gate.enabled=false")
    assert "uncalibrated" in ran.ok() + ran.err
    assert not Scorer.load("tiny", project.registry).score_class([TRAINING[1]], same_course=True)[0].calibrated


def test_a_persons_grade_is_final_whatever_the_checks_say(scorer):
    answers = [replace(NEW[0], text="", grade=7), replace(NEW[1], text=NEW[1].question.references[0], grade=2.5)]
    results = scorer.score_class([*answers, *NEW[2:]], graded=answers, review_share=1)
    assert [(one.points, one.low, one.high, one.mode, one.needs_review) for one in results[:2]] == [
        (7, 7, 7, "person", False),
        (2.5, 2.5, 2.5, "person", False),
    ]
    assert all(result.needs_review for result in results[2:])


def test_the_command_says_how_many_grades_it_wants_and_keeps_to_a_review_share(ready, tmp_path):
    command = ("score", saved(tmp_path / "new.csv", NEW), "--model", "ready", "--format", "jsonl")
    assert "grade 30 different answers" in ready.run(*command).err
    assert "grade 20 more" in ready.run(*command, "--graded", saved(tmp_path / "few.csv", GRADED[:10])).err
    ran = ready.run(*command, "--graded", saved(tmp_path / "graded.csv", GRADED), "--review-share", 0.1)
    assert "not calibrated" not in ran.err
    assert sum(json.loads(row)["needs_review"] for row in ran.ok().splitlines()) == 2
    ready.run(*command, "--review-share", 20).refused("from 0 to 1")
    with pytest.raises(InputError, match="Only a grader"):
        Scorer.load("ready", ready.registry).score_class(NEW, measure="encoder", review_share=0.1)


@pytest.mark.parametrize("base", ["ready", "pulled"])
def test_ready_or_a_pulled_folder_is_the_base_of_a_course(ready, tmp_path, base):
    ready.run("pull", "ready", "--out", tmp_path / "pulled").ok()
    (tmp_path / "profile.toml").write_text(
        f'name = "course"\npromote = true\nbase = "{base}"\n[grader]\n[[answers]]\npath = "{SAMPLES / "training"}"'
    )
    registry = ready.registry if base == "ready" else tmp_path / "registry"
    built = Project(tmp_path)
    if base == "ready":
        built.build().refused("sasgrade build --profile ready")
        built.registry.symlink_to(registry)
    assert "encoder" not in built.build().steps("ran")
    bundle = open_bundle("course", registry)
    assert bundle.manifest.lineage.base.startswith("ready@")
    assert {"encoder", "entailment", "grader"} <= set(bundle.manifest.parts)
    assert str(tmp_path) not in bundle.manifest.model_dump_json()
    assert Scorer.load("course", registry).score_class([TRAINING[0]])[0].calibrated


def test_a_build_from_a_dump_without_answers_has_the_same_grader(project, ready):
    networks = [f"{part}.folder={ready.folder / part}" for part in ("encoder", "entailment")]
    project.build("answers=[]", *networks).ok()
    ours, theirs = open_bundle("tiny", project.registry), open_bundle("ready", ready.registry)
    assert ours.part("grader").settings == theirs.part("grader").settings
    assert Scorer.load("tiny", project.registry).score_class(NEW)[0].mode == "class"


def test_a_corpus_model_counts_without_grades_as_far_as_it_knows_the_claim(tiny):
    toolkit = Model(open_bundle("tiny", tiny.registry)).toolkit
    first, second, third = TOPICS["Sailing"].split()[:3]
    answers = [Answer(second, Question((f"{first} {third}",))), Answer("zorblax", Question(("zorblax quuxite",)))]

    def scores(*lacking):
        smaller = toolkit.without(lambda kind: kind.name in lacking)
        return [grade.score for grade in Grader(smaller, Part({"coverage": 0.9}, {}), "untrained").grade(answers)]

    (related, unknown), (unaided, as_before) = scores(), scores("lsa", "esa", "tfidf")
    assert related > unaided
    assert unknown == as_before


def test_the_card_shows_both_errors_on_unseen_courses(ready, tmp_path):
    ready.run("show", "ready", "--card", tmp_path / "card.html").ok()
    card = (tmp_path / "card.html").read_text()
    assert all(words in card for words in ("9 courses in English", "Wrong, yet passed", "Right, yet failed"))


def test_a_profile_with_the_settings_of_an_earlier_release_opens_and_names_them(project):
    ran = project.build("grader.review_share=0.3", "grader.off_topic_share=0.1", flags=["--dry-run"])
    assert ran.steps("would") == []
    assert "grader.review_share has no effect" in ran.err
