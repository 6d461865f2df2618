import csv
import io
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from sasgrade_core import Answer, InputError, Question, Scorer
from sasgrade_core.bundles.manifest import FORMAT
from sasgrade_core.evaluation.metrics import agreement
from sasgrade_core.grading.model import Model
from sasgrade_core.registry.cache import open_bundle
from sasgrade_jobs.profiles.loader import load_profile
from support import SAMPLES, sasgrade


def test_scored_rows_keep_order_and_columns_and_stay_text(tiny, tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("Name,score,answer,reference\nb,-3,=1+1 ship,ship\na,9,,ship\nc,1,[red]ship\x1b[2J,ship\n")
    rows = list(csv.DictReader(io.StringIO(tiny.run("score", file, "--model", "tiny", "--format", "csv").ok())))
    assert list(rows[0])[:6] == ["Name", "input_score", "answer", "reference", "score", "model"]
    assert [(row["Name"], row["input_score"]) for row in rows] == [("b", "-3"), ("a", "9"), ("c", "1")]
    assert rows[0]["answer"] == "'=1+1 ship"
    assert float(rows[1]["score"]) == 0
    table = tiny.run("score", file, "--model", "tiny").ok()
    assert "[red]ship" in table
    assert "\x1b" not in table


def test_the_command_and_the_scorer_agree(tiny, tmp_path):
    tiny.run(
        "score", SAMPLES / "answers.csv", "--model", "tiny", "--measure", "lsa", "--out", tmp_path / "s.jsonl"
    ).ok()
    scorer = Scorer.load("tiny@production", registry=tiny.registry)
    for row in map(json.loads, (tmp_path / "s.jsonl").read_text().splitlines()):
        alone = scorer.score(row["answer"], row["reference"], question=row["question"], measure="lsa")
        assert (row["score"], row["model"]) == (pytest.approx(alone.score, abs=1e-6), alone.model)


def test_the_best_reference_counts(tiny):
    assert Scorer.load("tiny", tiny.registry).score("bread", ["ship", "bread"], measure="tfidf").score == 1


def test_evaluate_prints_one_object(tiny):
    report = json.loads(tiny.run("evaluate", SAMPLES / "answers.csv", "--model", "tiny", "--json").ok())
    assert report["n"] == 12
    assert report["pearson"] > 0.5
    assert 0 < report["rmse"] < 5


def test_per_assignment_totals_each_students_answers():
    sheets = [("s", "1", 1), ("s", "1", 3), ("t", "1", 5), ("t", "1", 4), ("s", "2", 2)]
    answers = [Answer("a", Question(("r",)), "", grade, 5, student, task) for student, task, grade in sheets]
    figures = agreement(answers, np.array([0.2, 0.2, 1.0, 0.2, 0.8]))
    assert figures["pearson_per_assignment"] == pytest.approx(np.corrcoef([0.2, 0.6, 0.8], [0.4, 0.9, 0.4])[0, 1])
    assert figures["rmse"] == pytest.approx(((0 + 4 + 0 + 9 + 4) / 5) ** 0.5)


@pytest.mark.parametrize("flags", [[], ["--fit"]])
def test_align_prints_a_line_per_line(tiny, tmp_path, flags):
    (tmp_path / "p.tsv").write_text("The zebras run\tthe zebra runs\t0-0\n\nx\t\n")
    assert tiny.run("align", tmp_path / "p.tsv", "--model", "tiny", *flags).ok() == "0-0 1-1 2-2\n\n\n"


def test_exported_vectors_load_in_gensim(tiny, tmp_path):
    tiny.run("export", "tiny", "--out", tmp_path / "lsa.kv").ok()
    similarity = KeyedVectors.load(str(tmp_path / "lsa.kv")).similarity("ship", "anchor")
    ours = Scorer.load("tiny", tiny.registry).score("ship", "anchor", measure="lsa").score
    assert similarity == pytest.approx(ours, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "tinny"], "Did you mean 'tiny'?"),
        (["--model", "tiny@staging"], "no alias or version 'staging'"),
        (["--model", "../tiny"], "is not NAME"),
        (["--model", "tiny", "--measure", "las"], "no measure 'las'"),
        (["--model", "tiny", "--out", "scores.doc"], "CSV, JSON Lines or xlsx"),
    ],
)
def test_mistakes_get_one_message(tiny, arguments, message):
    tiny.run("score", SAMPLES / "answers.csv", *arguments).refused(message)


def flip_a_byte(folder):
    file = folder / "lsa/vectors.npy"
    file.write_bytes(file.read_bytes()[:-1] + b"\x01")


def edit_manifest(old, new):
    return lambda folder: (folder / "manifest.json").write_text(
        (folder / "manifest.json").read_text().replace(old, new)
    )


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (flip_a_byte, "does not match its checksum"),
        (lambda folder: (folder / "esa/terms.npy").unlink(), "lacks esa/terms.npy"),
        (edit_manifest('"esa/terms.npy"', '"../terms.npy"'), "is damaged at"),
        (edit_manifest(f'"format": {FORMAT}', '"format": 99'), "Upgrade sasgrade"),
    ],
)
def test_a_harmed_bundle_is_refused(tiny, tmp_path, harm, message):
    tiny.run("pull", "tiny", "--out", tmp_path).ok()
    sasgrade("score", SAMPLES / "answers.csv", "--model", tmp_path).ok()
    harm(tmp_path)
    sasgrade("score", SAMPLES / "answers.csv", "--model", tmp_path).refused(message)


def test_probes_are_rescored_under_another_stemmer(tiny):
    bundle = open_bundle("tiny", tiny.registry)
    bundle.manifest.probes[0].scores["tfidf"] += 0.1
    Model.checked(bundle)
    bundle.manifest.lineage.packages["PyStemmer"] = "0.1"
    with pytest.raises(InputError, match=r"Install PyStemmer==0\.1"):
        Model.checked(bundle)


def test_graded_answers_take_the_scale_of_the_class_whose_own_grades_may_be_anything(tiny, tmp_path):
    (tmp_path / "class.csv").write_text("reference,answer,grade,max_grade\na ship,the ship,N/A,5\n")
    (tmp_path / "graded.csv").write_text("reference,answer,grade\na ship,a boat,2\n")
    ran = tiny.run("score", tmp_path / "class.csv", "--model", "tiny", "--graded", tmp_path / "graded.csv")
    assert "graded" in ran.ok()
    assert "as out of 5" in ran.err


def test_init_never_overwrites_and_its_comments_are_settings(tmp_path):
    file = tmp_path / "course.toml"
    sasgrade("init", file).ok()
    file.write_text(re.sub(r"(?m)^# (\[|\w+ = )", r"\1", file.read_text()))
    sasgrade("init", file).refused("exists already")
    profile = load_profile(str(file))
    assert (profile.name, profile.dump.wiki, profile.answers[0].columns["grade"]) == ("course", "simplewiki", "Marks")


def test_a_failed_run_leaves_the_last_output_whole(tiny, tmp_path):
    (tmp_path / "a.csv").write_text("reference,answer\nship,boat\n,boat\n")
    (tmp_path / "out.csv").write_text("earlier")
    tiny.run("score", tmp_path / "a.csv", "--model", "tiny", "--out", tmp_path / "out.csv").refused("row 3")
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_output_is_utf_8_in_any_locale(tiny, tmp_path):
    (tmp_path / "a.csv").write_text("reference,answer\nship,Größe 🚢\n", "utf-8")
    command = [
        sys.executable,
        "-m",
        "sasgrade_jobs",
        "score",
        tmp_path / "a.csv",
        "--format",
        "csv",
        "--measure",
        "lsa",
    ]
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "SASGRADE_REGISTRY": str(tiny.registry)}
    assert "Größe 🚢".encode() in subprocess.check_output([*command, "--model", "tiny"], env=environment)


def test_a_language_in_any_case():
    assert load_profile("demo-de", ["language=DE"]).language == "de"


@pytest.mark.parametrize(
    "uri", ["databricks", "databricks://team", "postgresql+psycopg2://me@db/mlflow", "${SECRET_URI}"]
)
def test_mlflow_addresses_are_kept_as_they_are_and_hold_no_password(monkeypatch, uri):
    from sasgrade_jobs.profiles.loader import load_profile

    monkeypatch.setenv("SECRET_URI", "postgresql://me:secret@db/mlflow")
    settings = load_profile("demo", [f"mlflow.tracking_uri={uri}"]).mlflow
    assert (settings.tracking_uri, settings.uri()) == (uri, os.path.expandvars(uri))
    ran = sasgrade("build", "--set", "mlflow.tracking_uri=postgresql://me:secret@db/mlflow")
    ran.refused("me:***@db", "holds a password")
