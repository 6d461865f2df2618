import json
from math import hypot, log

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from sasgrade_core import Scorer
from sasgrade_core.measures.esa import Esa
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.registry.versions import Registry
from sasgrade_core.text.analyzer import Analyzer
from support import SAMPLES, Project, assert_same_model, multistream, page, sasgrade, topic_articles


def versions(project):
    return json.loads(project.run("versions", "tiny", "--json").ok())


def test_a_second_build_skips_everything_wherever_the_project_lies(project):
    assert project.build().steps("ran") == []
    assert [version["aliases"] for version in versions(project)] == [["candidate", "production"]]


def test_one_lsa_setting_reruns_lsa_and_what_follows(project):
    assert project.build("lsa.rank=4", "promote=false").steps("ran") == [
        "lsa",
        "aligner",
        "grader",
        "bundle",
        "publish",
    ]
    assert sorted(version["aliases"] for version in versions(project)) == [["candidate"], ["production"]]
    assert project.build().steps("ran") == ["publish"]
    assert len(versions(project)) == 2


def test_spark_settings_rebuild_nothing_and_new_answers_only_the_aligner_and_grader(project):
    assert project.build("spark.partitions=3", flags=["--dry-run"]).steps("would") == []
    changed = project.build(f"answers.0.path={SAMPLES / 'answers.csv'}", flags=["--dry-run"])
    assert changed.steps("would") == ["data_gate", "aligner", "grader", "bundle", "publish", "promote"]


def test_stages_run_one_by_one_from_a_plan(project):
    plan = project.build("tfidf.min_df=4", flags=["--dry-run"]).err.removeprefix("Plan: ").strip()
    sasgrade("stage", "bundle", "--plan", plan).refused("tfidf has not run")
    assert "not in profile" in sasgrade("stage", "evaluate", "--plan", plan).ok()
    assert sasgrade("stage", "corpus", "--plan", plan).steps("skipped") == ["corpus:all"]
    for name in ("tfidf", "grader", "bundle", "publish"):
        assert sasgrade("stage", name, "--plan", plan).steps("ran") == [name]


def test_a_source_that_changed_after_the_plan_is_refused(project):
    answers = project.folder / "answers.csv"
    answers.write_text("reference,answer\na b,a c\n")
    plan = project.build(f"answers.0.path={answers}", flags=["--dry-run"]).err.removeprefix("Plan: ").strip()
    answers.write_text("reference,answer\na b,a d\n")
    sasgrade("stage", "aligner", "--plan", plan).refused("answers.csv is not as it was")


def test_one_and_seven_partitions_give_the_same_model(spark, tmp_path_factory):
    bundles = []
    for partitions, split_bytes in ((1, 1 << 20), (7, 400)):
        project = Project.tiny(tmp_path_factory.mktemp("partitions"))
        project.build(f"spark.partitions={partitions}", f"spark.split_bytes={split_bytes}").ok()
        bundles.append(open_bundle("tiny", project.registry))
    assert_same_model(*bundles)


def test_lsa_equals_an_exact_svd_of_the_weighted_corpus(tiny):
    counts = CountVectorizer(analyzer=Analyzer.of().terms).fit_transform(text for _, text in topic_articles()).toarray()
    weights = np.where(counts, 1 + np.log(counts.clip(1)), 0) * np.log(len(counts) / (counts > 0).sum(axis=0))
    exact = np.linalg.svd(normalize(weights), compute_uv=False)
    ours = open_bundle("tiny", tiny.registry).part("lsa").arrays["singular_values"]
    np.testing.assert_allclose(ours, exact[:5], rtol=1e-4)


def test_esa_matches_an_example_on_paper(spark, tmp_path):
    texts = {"One": "cat cat dog", "Two": "dog fish", "Three": "fish bird", "Stub": "cat"}
    (tmp_path / "d.bz2").write_bytes(multistream([page(n, *item) for n, item in enumerate(texts.items(), 1)]))
    esa = "min_terms = 2\nmin_df = 1\ntitle_weight = 0\nmin_links_in = 0\nmin_links_out = 0"
    (tmp_path / "profile.toml").write_text(f'name = "p"\npromote = true\ndump.files = ["d.bz2"]\n[esa]\n{esa}')
    Project(tmp_path).build().ok()
    # Three concepts. In One, cat weighs (1 + ln 2) ln 3 and dog ln 1.5; in Two, dog and fish weigh the same.
    dog = np.array([log(1.5) / hypot((1 + log(2)) * log(3), log(1.5)), 0.5**0.5])
    scorer = Scorer.load("p", tmp_path / "registry")
    assert scorer.score("cat", "dog", measure="esa").score == pytest.approx(dog[0] / hypot(*dog), abs=1e-6)
    assert scorer.score("cat", "bird", measure="esa").score == 0
    part = open_bundle("p", tmp_path / "registry").part("esa")
    assert Esa(part, Analyzer.of()).concepts("dog") == ["Two", "One"]


def test_a_model_takes_its_corpus_from_the_profile(project):
    project.build("lsa.corpus=cs", "lsa.rank=300").ok()
    bundle = open_bundle("tiny", project.registry)
    assert bundle.manifest.lineage.counts["corpus:cs"]["documents"] == 20
    assert bundle.manifest.lineage.counts["lsa"]["rank"] <= 20
    assert [bundle.manifest.lineage.counts[name]["documents"] for name in ("lsa", "tfidf")] == [20, 60]


def damage(project):
    dump = project.folder / "dump.xml.bz2"
    content = bytearray(dump.read_bytes())
    content[len(content) // 2] ^= 0xFF
    dump.write_bytes(content)


@pytest.mark.parametrize(
    ("prepare", "settings", "message"),
    [
        (lambda project: (project.folder / "dump.xml.bz2").unlink(), [], "There is no dump at"),
        (damage, [], "dump.xml.bz2 is damaged in the block at byte"),
        (None, ["lsa.rnak=3"], "unknown setting 'lsa.rnak'. Did you mean 'rank'?"),
        (None, ["lsa.rank=0"], "lsa.rank = 0"),
        (None, ["lsa.corpus=maths"], "Choose from: all, cs"),
        (None, ["lsa.corpus=cs", 'corpora.cs.keywords=["comput"]'], "Corpus 'cs' is empty"),
        (None, ["answers.0.path=${NOT_SET}/a.csv"], "NOT_SET"),
        (None, ["answers.0.path=missing.csv"], "missing.csv does not exist"),
    ],
)
def test_a_bad_build_says_why_and_publishes_nothing(project, prepare, settings, message):
    if prepare:
        prepare(project)
    project.build(*settings).refused(message)
    assert len(Registry.at(project.registry).versions("tiny")) == 1


def test_the_manifest_has_lineage_and_no_location(tiny):
    manifest = open_bundle("tiny", tiny.registry).manifest
    assert manifest.lineage.counts["parse"] == {"pages": 60, "articles": 60}
    assert manifest.lineage.profile["lsa"]["rank"] == 5
    assert manifest.probes[0].scores.keys() >= {"tfidf", "lsa", "esa", "combined"}
    assert all(path.endswith((".npy", ".json", ".html")) for path in manifest.files)
    for place in (tiny.folder, SAMPLES):
        assert str(place) not in manifest.model_dump_json()


def test_a_new_course_on_a_base_needs_no_spark(project, monkeypatch):
    monkeypatch.setattr("sasgrade_jobs.engine.runner.Runner._spark", None)
    profile = project.folder / "course.toml"
    profile.write_text(f'name = "course"\nbase = "tiny"\n[grader]\n[[answers]]\npath = "{SAMPLES / "answers.csv"}"')
    ran = project.build(profile=profile)
    assert ran.steps("ran") == ["aligner", "grader", "bundle", "publish"]
    assert "uncalibrated" in ran.err
    course, base = (open_bundle(ref, project.registry).manifest for ref in ("course@candidate", "tiny"))
    assert (course.files["lsa/vectors.npy"], course.lineage.base) == (base.files["lsa/vectors.npy"], base.label)
    result = Scorer.load("course@candidate", project.registry).score("a ship with a sail", "the ship")
    assert (result.calibrated, result.needs_review, result.low, result.high) == (False, True, 0, 1)


@pytest.mark.parametrize(("header", "message"), [("Key,answer", "no column reference"), ("reference,answer", "grades")])
def test_unusable_answers_are_refused_before_any_stage(project, header, message):
    (project.folder / "sheet.csv").write_text(f"{header}\nr,a\n")
    ran = project.build(f"answers.0.path={project.folder / 'sheet.csv'}", "lsa.rank=4")
    ran.refused(message)
    assert "lsa:" not in ran.err
