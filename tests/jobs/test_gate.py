import json
import os

from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.registry.versions import Registry
from support import SAMPLES, sasgrade, topic_dump

GATE = f'gate.answers=[{{path="{SAMPLES / "answers.csv"}"}}]'


def test_a_version_that_passes_is_promoted_with_its_card(project, tmp_path):
    assert project.build(GATE, "answers.0.licence=CC BY-NC-SA").steps("ran")[-3:] == ["publish", "gate", "promote"]
    assert project.build(GATE, "answers.0.licence=CC BY-NC-SA").steps("ran") == []
    shown = json.loads(project.run("show", "tiny", "--json", "--card", tmp_path / "card.html").ok())
    assert (shown["gate"]["failures"], shown["metrics"]["grader"]["n"]) == ([], 12)
    assert all(word in (tmp_path / "card.html").read_text() for word in ("NON-COMMERCIAL", "<svg", "articles 60"))


def test_a_version_that_fails_is_published_and_says_why(project):
    registry = Registry.at(project.registry)
    before = registry.target("tiny", "production")
    (project.folder / "dump.xml.bz2").write_bytes(topic_dump(30))
    settings = (GATE, "gate.floors.pearson=0.999")
    project.build(*settings).refused("published, but not promoted", "below its floor", "corpus size is 0.500", code=4)
    assert registry.target("tiny", "candidate") != before == registry.target("tiny", "production")
    project.build(*settings, flags=["--force"]).ok()
    assert registry.history("tiny", "production")[-1].forced


def test_drops_and_flips_against_production_fail_the_gate(project):
    rows = (SAMPLES / "training/answers.csv").read_text().splitlines()
    upside_down = [f"{row[:-3]}{5 - int(row[-3])},5" for row in rows[1:]]
    (project.folder / "answers.csv").write_text("\n".join([rows[0], *upside_down]))
    (project.folder / "questions.csv").write_text((SAMPLES / "training/questions.csv").read_text())
    (project.folder / "bad").mkdir()
    for name in ("answers.csv", "questions.csv"):
        (project.folder / name).rename(project.folder / "bad" / name)
    project.build(GATE, "answers.0.path=bad", "data_gate.enabled=false").refused(
        "fall in pearson", "verdicts that flip", code=4
    )


def test_a_gate_set_that_is_trained_on_fails_the_build(project):
    project.build(f'gate.answers=[{{path="{SAMPLES / "training"}"}}]').refused("64 answers of the gate set")
    assert len(Registry.at(project.registry).versions("tiny")) == 1


def test_words_of_few_learners_stay_out_of_the_bundle(project):
    def holds(word):
        return any(word in file.read() for file in open_bundle("tiny", project.registry).files.values())

    assert not holds(b"persia")
    project.build("aligner.min_learners=1").ok()
    assert holds(b"persia")
    assert not holds(b"mathematician from")


def test_a_failed_stage_leaves_its_reason_and_log(project):
    project.build("tfidf.min_df=99").refused("No term is in 99")
    (log,) = project.folder.glob("workspace/stages/tfidf/*/failures/*.log")
    assert "No term is in 99" in log.read_text()
    assert json.loads(log.with_suffix(".json").read_text())["is_bad_input"]


def test_a_registry_that_cannot_be_written_stops_the_build_before_any_stage(project):
    places = ("--profile", project.folder / "profile.toml", "--workspace", project.folder / "new")
    sasgrade("build", *places, "--registry", project.folder / "profile.toml").refused("profile.toml")
    assert not (project.folder / "new/stages").exists()


def test_clean_keeps_recent_runs_and_each_models_last(project):
    workspace = project.folder / "workspace"
    project.build("tfidf.min_df=4").ok()
    project.build("lsa.rank=2", flags=["--dry-run"]).ok()
    assert sasgrade("clean", "--workspace", workspace).ok() == ""
    for file in workspace.rglob("*"):
        os.utime(file, (0, file.stat().st_mtime - 100 * 86400))
    listed = sasgrade("clean", "--workspace", workspace, "--dry-run").ok()
    assert {line.split("/")[-2] for line in listed.splitlines()} >= {"plans", "tfidf", "grader", "bundle"}
    assert sasgrade("clean", "--workspace", workspace).ok() == listed
    assert project.build("tfidf.min_df=4", flags=["--dry-run"]).steps("would") == []
    assert project.build(flags=["--dry-run"]).steps("would")[0] == "tfidf"
