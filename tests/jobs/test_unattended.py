"""With default settings no worse model is promoted, and nothing grows without bound. The answers are model-written."""

import json
import os
import random
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import publisher
from mirrors import HubHandler, add_dated, serving
from reviews import rows_of
from sasgrade_core import Answer, InputError, Question, progress
from sasgrade_core.answers.near_copies import are_near_copies, sketch_of
from sasgrade_core.evaluation.metrics import agreement
from sasgrade_core.places import HubModel
from sasgrade_core.registry.aliases import promote, promote_build
from sasgrade_core.registry.cache import pull
from sasgrade_core.registry.versions import AliasMove, Registry
from sasgrade_jobs.inputs.hub import optional_model_file, pinned
from small_networks import write_encoder
from support import TOPICS, Project, delimited, sasgrade, topic_dump

HEADER = ("reference", "answer", "grade", "max_grade")
NO_DATA_GATE = "data_gate.enabled=false"


def graded(count, seed):
    """The more of its reference an answer has, the more it earns."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        words = [*TOPICS.values()][number % 3].split()
        grade = rng.choice([0, 2, 3, 4, 5, 5])
        text = rng.sample(words[:5], grade) + rng.sample(words[5:], 7 - grade)
        rows.append((" ".join(words[:5]), " ".join(text), grade, 5))
    return rows


TRAINING, GATE = graded(90, 0), graded(60, 1)


class Course(Project):
    def write(self, training=TRAINING, gate=GATE):
        for name, rows in (("training", training), ("gate", gate)):
            (self.folder / f"{name}.csv").write_text(delimited([HEADER, *rows]))
        return self

    def promote(self, *settings, flags=()):
        return self.build(*settings, flags=["--promote", *flags], profile=self.folder / "courses/art.toml")

    @property
    def production(self):
        return Registry.at(self.registry).target("art", "production")


@pytest.fixture(scope="module")
def first(spark, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course")).write()
    (course.folder / "profile.toml").write_text(
        'name = "wiki"\npromote = true\ndump = {mirror = "mirror", wiki = "testwiki"}\n[tfidf]'
    )
    add_dated(course.folder / "mirror", "20260101", [topic_dump(60)])
    course.build().ok()
    (course.folder / "courses").mkdir()
    (course.folder / "courses/art.toml").write_text(
        'name = "art"\nbase = "wiki"\ngrader = {}\n'
        'answers = [{path = "../training.csv"}]\ngate.answers = [{path = "../gate.csv"}]'
    )
    course.promote().ok()
    return course


@pytest.fixture
def course(first, tmp_path):
    return Course(shutil.copytree(first.folder, tmp_path / "course"))


@pytest.mark.parametrize(
    ("rows", "figure"),
    [
        (TRAINING[:30], "The answers' rows: 30, against 90"),
        ([(*row[:3], 6) for row in TRAINING], "grades out of 5: 0, against 90"),
        ([(TRAINING[0][0], *row[1:]) for row in TRAINING], "questions: 1, against 3"),
        ([(*row[:2], row[2] // 2, 5) for row in TRAINING], "still in their quarter"),
        (TRAINING + [(*row[:2], 0, 5) for row in graded(90, 2)], "spread of grades"),
    ],
)
def test_the_data_gate_compares_answers(course, rows, figure):
    course.write(rows).promote().refused("nothing was built", figure, code=4)
    assert len(Registry.at(course.registry).versions("art")) == 1


def test_more_grades_pass_both_gates_and_the_version_records_its_run(course):
    ran = course.write(TRAINING + graded(30, 2)).promote()
    assert {"data_gate", "gate", "promote"} <= set(ran.steps("ran"))
    lineage = Registry.at(course.registry).resolve("art").lineage
    assert f"runs/{lineage.run}/report.html" in ran.err
    assert lineage.built_by


def test_the_gate_weighs_the_level_where_r_hardly_falls(course):
    ran = course.write([(*row[:3], 7) for row in TRAINING]).promote(NO_DATA_GATE)
    ran.refused("rise in RMSE", "gap between mean score", "wrongly rejected", code=4)
    assert "fall in pearson" not in ran.err


@pytest.mark.parametrize("gate", [GATE[:1], [row for row in GATE if row[2] == 5]])
def test_a_gate_that_cannot_judge_does_not_pass(course, gate):
    course.write(TRAINING + graded(3, 2), gate).promote().refused("cannot judge", code=4)


@pytest.mark.parametrize("changed", [0, 1])
def test_neither_version_is_judged_on_near_copies_of_what_it_learnt(course, changed):
    copies = [tuple(f"{cell} indeed" if at == changed else cell for at, cell in enumerate(row)) for row in GATE]
    course.write(TRAINING + copies).promote().refused("also in [[answers]], or nearly so")
    course.write(TRAINING + copies[:30], graded(60, 3)).promote(flags=["--force"]).ok()
    course.write().promote(NO_DATA_GATE, "seed=1", "grader.coverage=0.8", flags=["--force"]).ok()
    figures = json.loads(course.run("show", "art", "--json").ok())["gate"]["figures"]
    assert figures["left_out"] >= 30
    assert figures["n"] == figures["production_n"] == 60 - figures["left_out"]


@given(st.lists(st.sampled_from(TOPICS["Baking"].split()), min_size=1, max_size=60), st.data())
def test_a_word_more_or_less_is_a_near_copy_and_another_answer_is_not(words, data):
    place, asked = data.draw(st.integers(0, len(words))), Question(("A warm oven",))
    plain, longer = (Answer(" ".join(text), asked) for text in (words, [*words[:place], "indeed", *words[place:]]))
    assert are_near_copies([plain, Answer("ship " * len(words), asked)], sketch_of([longer])) == [True, False]
    assert are_near_copies([longer], sketch_of([plain])) == [True]
    assert are_near_copies([Answer(plain.text, Question(("Salt",)))], sketch_of([plain])) == [len(words) >= 5]


def test_a_course_is_compared_with_what_it_replaces_when_its_base_is_rolled_back(course):
    add_dated(course.folder / "mirror", "20260201", [topic_dump(63)])
    course.build().ok()
    profile = course.folder / "courses/art.toml"
    profile.write_text("data_gate.enabled = false\n" + profile.read_text().replace('"art"', '"law"'))
    follow = "follow", profile.parent, "--workspace", course.folder / "workspace"
    course.run(*follow).ok()
    course.run("rollback", "wiki").ok()
    course.write([(*row[:2], 5 - row[2], 5) for row in TRAINING])
    assert course.run(*follow).code == 5
    assert "fall in pearson" in json.loads(course.run("show", "law@candidate", "--json").ok())["gate"]["failures"][0]
    course.write().run(*follow).ok()
    assert Registry.at(course.registry).resolve("law").lineage.dump_date == "20260101"


def test_clean_keeps_the_report_that_status_names_and_bounds_its_notes(course):
    course.write(TRAINING[:30]).promote()
    workspace = course.folder / "workspace"
    for number in range(9):
        for folder in ("claimed", "announced/wiki"):
            (workspace / folder).mkdir(parents=True, exist_ok=True)
            (workspace / folder / str(number)).touch()
            os.utime(workspace / folder / str(number), (0, time.time() - number * 30 * 86400 - 9))
    sasgrade("clean", "--days", 0, "--workspace", workspace).ok()
    report = json.loads(course.run("status", "--json").out)[0]["report"]
    assert "rows: 30" in Path(report).read_text()
    assert [sorted(file.name for file in (workspace / name).iterdir()) for name in ("claimed", "announced/wiki")] == [
        ["0", "1"],
        ["0", "1", "2"],
    ]


def test_diff_writes_every_answer_under_both_versions(course):
    course.write(TRAINING + graded(30, 2)).build(profile=course.folder / "courses/art.toml").ok()
    out = course.folder / "both.csv"
    course.run("diff", "art", "art@candidate", "--out", out).refused("--answers")
    course.run("diff", "art", "art@candidate", "--answers", course.folder / "gate.csv", "--out", out).ok()
    rows = rows_of(out)
    assert [row["answer"] for row in rows] == [row[1] for row in GATE]
    assert rows[0]["old_model"] == f"art@{course.production}" != rows[0]["new_model"]
    assert float(rows[0]["change"]) == pytest.approx(
        float(rows[0]["new_score"]) - float(rows[0]["old_score"]), abs=1e-6
    )


def published(registry, folder, count):
    bundles = [publisher.bundle(folder, number) for number in range(1, count + 1)]
    for number, bundle in enumerate(bundles):
        dated = bundle.manifest.model_copy(update={"created": f"2026-01-{number + 1:02}"})
        registry.publish(type(bundle)(dated, bundle.files))
    return registry.versions("m")


@pytest.mark.parametrize("order", [(0, 1, 2, 1), (0, 2, 1)])
def test_a_version_that_was_left_for_an_older_one_does_not_come_back_unasked(tmp_path, monkeypatch, order):
    monkeypatch.setenv("SASGRADE_USER", "ada")
    registry = Registry.at(tmp_path / "registry")
    versions, project = published(registry, tmp_path, 4), Project(tmp_path)
    for number in order:
        project.run("promote", versions[number].label, "--reason", f"Step {number}").ok()
    move = AliasMove(version=versions[2].version, action="build")
    assert "A person has left it" in promote_build(registry, versions[2], None, move)[0]
    assert versions[0].version in project.run("rollback", "m", "--reason", "Still bad").ok()
    project.run("rollback", "m").refused("no earlier")

    project.run("hold", versions[1].label, "--reason", "An appeal").ok()
    project.run("purge", versions[3].label, "--reason", "Erasure").ok()
    shown = json.loads(project.run("show", "m", "--json").ok())
    made = [*shown["history"][-2:], *shown["decisions"].values()]
    assert [(one["by"], one["reason"]) for one in made] == [
        ("ada", why) for why in ("Step 1", "Still bad", "An appeal", "Erasure")
    ]


def test_gc_keeps_ten_former_versions_and_those_in_use(tmp_path):
    registry = Registry.at(tmp_path / "registry")
    versions = published(registry, tmp_path, 15)
    for manifest in versions:
        promote(registry, manifest)
    registry.hold(versions[0])
    bundle = publisher.bundle(tmp_path, 99)
    lineage = bundle.manifest.lineage.model_copy(update={"base": versions[1].label})
    on_it = bundle.manifest.model_copy(update={"name": "course", "lineage": lineage})
    registry.publish(type(bundle)(on_it, bundle.files))
    promote(registry, on_it)
    assert json.loads(Project(tmp_path).run("gc", "--json").ok())["versions"] == [versions[2].label, versions[3].label]


def test_the_cache_drops_what_has_gone_unused_for_longest(tmp_path, monkeypatch):
    monkeypatch.setenv("SASGRADE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SASGRADE_CACHE_GB", "0")
    registry = Registry.at(tmp_path / "registry")
    old, used, new = (manifest.label for manifest in published(registry, tmp_path, 3))
    bundles = {label: pull(registry, label) for label in (old, used)}
    for note in (tmp_path / "cache/used").iterdir():
        os.utime(note, (0, 0))
    bundles |= {label: pull(registry, label) for label in (used, new)}
    assert [all(file.is_file() for file in bundle.files.values()) for bundle in bundles.values()] == [False, True, True]
    assert pull(registry, old).verified()


def test_totals_do_not_agree_just_because_some_students_answered_more():
    rng, asked = np.random.default_rng(0), Question(("a",))
    students = [str(student) for student in range(300) for _ in range(rng.integers(2, 22))]
    answers = [Answer("a", asked, grade=rng.integers(6), max_grade=5, student=student) for student in students]
    assert abs(agreement(answers, rng.random(len(answers)))["pearson_per_assignment"]) < 0.15


def test_long_work_says_how_far_it_is_and_how_long_is_left(monkeypatch):
    clock, heard = iter(range(0, 9999, 10)), []
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.listening(heard.append):
        assert list(progress.counting("abc", 30, "letters")) == ["a", "b", "c"]
    assert heard[0] == "1 of 30 letters, about 10 min left"
    assert progress.status(3, 4, "tasks", 60) == "3 of 4 tasks, about 20 s left"


def test_a_full_cache_builds_offline_with_the_licence_on_the_models_own_card(tmp_path, monkeypatch):
    from huggingface_hub import constants

    write_encoder(tmp_path / "hub/encoder")
    (tmp_path / "hub/encoder/README.md").write_text("---\nlanguage: en\nlicense: cc-by-nc-4.0\n---\nlicense: other")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    with serving(tmp_path / "hub", HubHandler) as hub:
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        model = pinned(HubModel(name="small/encoder"))
        assert optional_model_file(model, "lacking.json") is None
        with pytest.raises(InputError, match="HF_TOKEN"):
            pinned(HubModel(name="small/gated"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert pinned(HubModel(name="small/encoder")) == model
    assert (model.licence, optional_model_file(model, "lacking.json")) == ("cc-by-nc-4.0", None)
