"""What rebuilds a step, what does not, and the reasons that a dry run gives."""

import ast
import json

import pytest

from mirrors import serving
from sasgrade_jobs.engine.plan import Plan
from support import SAMPLES

DRY = ["--dry-run"]


def reasons(ran):
    rows = (line.partition("would run") for line in ran.ok().splitlines()[1:])
    return {name.strip(): reason.strip() for name, would_run, reason in rows if would_run}


def reword_errors(file):
    tree, count = ast.parse(file.read_text()), 0
    for statement in ast.walk(tree):
        for node in ast.walk(statement) if isinstance(statement, ast.Raise) else ():
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
                node.value, count = node.value.upper(), count + 1
    file.write_text(ast.unparse(tree))
    return count


def test_rewording_renaming_and_moving_rebuild_nothing(edited):
    assert sum(map(reword_errors, edited.source.rglob("*.py"))) > 200
    (edited.source / "sasgrade_core/measures/svd.py").rename(edited.source / "sasgrade_core/measures/factoring.py")
    for file in edited.source.rglob("*.py"):
        text = file.read_text().replace("measures.svd", "measures.factoring")
        file.write_text(text.replace("randomized_svd", "factorize"))
    assert reasons(edited.build(flags=DRY)) == {}
    edited.build(profile="missing.toml").refused("IS NO FILE")


def test_a_stop_list_rebuilds_only_its_own_language(edited):
    edited.edit("sasgrade_core/text/languages/de.toml", "der die das", "der die das eben")
    assert reasons(edited.build(flags=DRY)) == {}
    edited.edit("sasgrade_core/text/languages/en.toml", "a an the", "a an the ship")
    would_run = reasons(edited.build(flags=DRY))
    assert would_run["terms"] == "the rules for terms changed"
    assert "parse" not in would_run


def test_a_raised_revision_rebuilds_its_stage_and_what_follows(edited):
    edited.edit("sasgrade_core/parts/tfidf.py", "revision=1", "revision=9")
    would_run = reasons(edited.build(flags=DRY))
    assert list(would_run) == ["tfidf", "grader", "bundle", "publish", "promote"]
    assert (would_run["tfidf"], would_run["grader"]) == ("the stage's revision was 1, and is 9", "tfidf changed")


def test_a_dry_run_names_the_setting_or_file_that_changed(project):
    assert reasons(project.build("lsa.rank=4", flags=DRY))["lsa"] == "lsa.rank was 5, and is 4"
    with (project.folder / "wordnet/noun.exc").open("a") as file:
        file.write("geese goose\n")
    assert reasons(project.build(flags=DRY))["lexicon"] == "the content of lexicon.wordnet changed"
    assert reasons(project.build("name=other", "seed=1", flags=DRY))["lsa"] == "it has no output in this workspace"


def test_the_version_of_a_spacy_model_counts(project, monkeypatch):
    def fingerprint(model_version):
        metadata = project.folder / model_version / f"xx_small-{model_version}.dist-info/METADATA"
        metadata.parent.mkdir(parents=True, exist_ok=True)
        metadata.write_text(f"Name: xx_small\nVersion: {model_version}\n")
        monkeypatch.syspath_prepend(project.folder / model_version)
        plan = project.build("annotation.spacy=xx_small", flags=DRY).err.removeprefix("Plan: ").strip()
        return Plan.load(plan).steps["annotation"].fingerprint

    assert fingerprint("1.0") != fingerprint("1.1")


@pytest.mark.parametrize("address", ["graded%20answers.csv", "graded answers.csv?download=1"])
def test_changed_answers_on_a_web_server_make_a_new_version(project, address):
    answers = project.folder / "graded answers.csv"
    answers.write_text((SAMPLES / "answers.csv").read_text())
    with serving(project.folder) as server:
        setting = f"answers.0.path={server.url}/{address}"
        assert "publish" in project.build(setting, "data_gate.enabled=false").steps("ran")
        assert project.build(setting).steps("ran") == []
        answers.write_text("".join(answers.read_text().splitlines(keepends=True)[:-1]))
        assert reasons(project.build(setting, flags=DRY))["aligner"] == "the content of answers.0.path changed"
        project.build(setting).ok()
        assert {path.partition("?")[2] for path, _ in server.requests} == {address.partition("?")[2]}
        answers.unlink()
        project.build(setting).refused("does not exist")
    assert len(json.loads(project.run("versions", "tiny", "--json").ok())) == 3
