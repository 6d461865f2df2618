"""The DAGs under real Airflow and spark-submit."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sasgrade_core import Scorer
from sasgrade_jobs.pipeline import STAGES
from support import ROOT

DESCRIBE = """
import json, sys
from airflow.dag_processing.dagbag import DagBag
bag = DagBag(sys.argv[1])
tasks = {name: {t.task_id: sorted(t.upstream_task_ids) for t in dag.tasks} for name, dag in bag.dags.items()}
heavy = [name for name in ("pyspark", "scipy", "gensim", "sklearn", "onnxruntime") if name in sys.modules]
boxes = list(bag.dags["build_models"].task_group.children)
print(json.dumps({"errors": bag.import_errors, "tasks": tasks, "heavy": heavy, "boxes": boxes}))
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("airflow")


@pytest.fixture(scope="module")
def run(home):
    environment = os.environ | {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "SASGRADE_RETRIES": "0",
        "SASGRADE_WORKSPACE": str(home / "workspace"),
        "SASGRADE_REGISTRY": str(home / "registry"),
    }

    def run(program, *arguments, **settings):
        command = [Path(sys.executable).with_name(program), *arguments]
        return subprocess.run(
            command, env=environment | settings, cwd=home, capture_output=True, text=True, timeout=900
        )

    assert run("airflow", "db", "migrate").returncode == 0
    return run


def test_the_dags_load_lightly_and_follow_the_stage_table(run):
    described = json.loads(run("python", "-c", DESCRIBE, ROOT / "dags").stdout.splitlines()[-1])
    assert (described["errors"], described["heavy"]) == ({}, [])
    assert set(described["tasks"]) == {file.stem for file in (ROOT / "dags").glob("*.py")}
    for name, stage in STAGES.items():
        assert set(described["tasks"]["build_models"][name]) & set(STAGES) == {*stage.inputs, *stage.after}
    assert len(described["boxes"]) <= 10
    assert "refresh.parse" in described["tasks"]["wikipedia_refresh"]


@pytest.mark.stack  # It starts a JVM for each stage.
def test_the_demo_profile_runs_to_the_end_and_then_starts_no_jvm(run, home):
    first = run("airflow", "dags", "test", "build_models")
    assert first.returncode == 0, first.stdout[-4000:]
    assert "--master local[*]" in first.stdout
    assert Scorer.load("demo", home / "registry").score("a program", "software", measure="esa").score > 0
    again = run("airflow", "dags", "test", "build_models")
    assert again.returncode == 0
    assert "Spark-Submit cmd" not in again.stdout


def test_a_profile_without_wikipedia_is_published_too(run, home):
    ran = run("airflow", "dags", "test", "build_models", "--conf", json.dumps({"profile": "demo-de"}))
    assert ran.returncode == 0, ran.stdout[-4000:]
    assert Scorer.load("demo-de", home / "registry").score("Im Nebel", "Nebel", measure="paraphrase").score > 0.5


def test_each_batch_is_scored_once(run, home, tiny):
    (home / "in/tiny").mkdir(parents=True)
    pq.write_table(pa.table({"reference": ["A ship"] * 2, "answer": ["A ship", ""]}), home / "in/tiny/week1.parquet")
    places = {"BATCHES": home / "in", "SCORES": home / "scores", "REGISTRY": tiny.registry}
    settings = {f"SASGRADE_{name}": str(place) for name, place in places.items()}
    out, written = home / "scores/tiny/week1.parquet", []
    for _ in range(2):
        ran = run("airflow", "dags", "test", "score_batches", **settings)
        assert ran.returncode == 0, ran.stdout[-4000:]
        written.append((out / "_SUCCESS").stat().st_mtime_ns)
    assert pq.read_table(out)["score"].to_pylist() == [1, 0]
    assert written[0] == written[1]


def test_no_new_dump_is_a_quiet_skip_until_it_lasts_too_long(run, home):
    (home / "p.toml").write_text('name = "p"\ndump = {mirror = "nowhere", wiki = "testwiki"}\n[tfidf]')
    settings = {"SASGRADE_PROFILES": str(home / "p.toml"), "SASGRADE_WATCH_HOURS": "0"}
    assert run("airflow", "dags", "test", "wikipedia_refresh", **settings).returncode == 0
    stale = run("airflow", "dags", "test", "wikipedia_refresh", **settings, SASGRADE_STALE_DAYS="0")
    assert stale.returncode != 0
    assert "No new dump for p" in stale.stdout + stale.stderr


def test_clean_up_removes_old_logs(run, home):
    log = home / "workspace/logs/old.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch()
    os.utime(log, (0, 0))
    assert run("airflow", "dags", "test", "clean_up").returncode == 0
    assert not log.exists()
