"""Launchers and lineage, through Airflow's real providers. There is no YARN or Kubernetes here, so for those a
script in place of spark-submit shows what they would be asked."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from local_stack import free_port
from small_courses import write_course
from support import ROOT

pytestmark = pytest.mark.stack

EXECUTE = """
import sys
from sasgrade_airflow.operators import StageOperator
try:
    StageOperator(task_id="parse", plan=sys.argv[1], step="parse").execute({})
except Exception as error:
    print(f"ENDED {type(error).__name__}: {error}")
"""
LAUNCHERS = """
import subprocess, sys
from airflow.sdk import BaseOperator

class Cloud(BaseOperator):
    def execute(self, context):
        subprocess.run(self.command)
        raise KeyError("a kind of its own")

def failing(task_id, plan, arguments):
    operator = Cloud(task_id=task_id)
    operator.command = [sys.executable, "-m", "sasgrade_jobs", *arguments]
    return operator

def never_starting(task_id, plan, arguments):
    return failing(task_id, plan, ["--version"])
"""


@pytest.fixture
def launch(project, tmp_path):
    """Runs a Spark stage's task. Returns how it ended, and the arguments of spark-submit."""
    submit, asked = tmp_path / "bin/spark-submit", tmp_path / "asked"
    submit.parent.mkdir()
    submit.write_text(f'#!/bin/sh\nprintf "%s\\n" "python=$PYSPARK_PYTHON" "$@" > "{asked}"\n')
    submit.chmod(0o755)
    (tmp_path / "launchers.py").write_text(LAUNCHERS)
    (project.folder / "workspace/stages/parse").rename(tmp_path / "parsed")

    def run(spark, *settings, **variables):
        plan = project.build(*settings, flags=["--dry-run"]).err.removeprefix("Plan: ").strip()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYSPARK")}
        environment |= {"AIRFLOW_HOME": str(tmp_path), "PATH": f"{submit.parent}:{os.environ['PATH']}", **variables}
        environment["AIRFLOW_CONN_SPARK_DEFAULT"] = json.dumps({"conn_type": "spark"} | spark)
        command = [sys.executable, "-c", EXECUTE, plan]
        ran = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert "ENDED " in ran.stdout, ran.stdout + ran.stderr
        return ran.stdout.rpartition("ENDED ")[2], asked.read_text().splitlines() if asked.exists() else []

    return run


def test_yarn_in_cluster_mode_is_submitted_without_this_workers_python(launch):
    ended, asked = launch({"host": "yarn", "extra": {"deploy-mode": "cluster"}}, "spark.environment=s3://b/env.tar.gz")
    assert ended.startswith("AirflowException: parse ended without completing")
    assert {"yarn", "cluster", "spark.yarn.dist.archives=s3://b/env.tar.gz#environment"} <= set(asked)
    assert {"spark.pyspark.python=./environment/bin/python", "spark.yarn.maxAppAttempts=1"} <= set(asked)
    assert not [argument for argument in asked if sys.executable in argument]


def test_in_client_mode_only_the_driver_gets_this_workers_python(launch):
    _, asked = launch({"host": "k8s://https://127.0.0.1", "port": free_port()})
    assert [one for one in asked if sys.executable in one] == [f"spark.pyspark.driver.python={sys.executable}"]


def test_kubernetes_in_cluster_mode_runs_the_application_in_its_image(launch):
    spark = {"host": "k8s://https://127.0.0.1", "port": free_port(), "extra": {"deploy-mode": "cluster"}}
    ended, asked = launch(spark)
    assert (ended.startswith("AirflowFailException"), "SASGRADE_APPLICATION" in ended, asked) == (True, True, [])
    _, asked = launch(spark, SASGRADE_APPLICATION="local:///opt/run_stage.py")
    assert "local:///opt/run_stage.py" in asked
    assert not [argument for argument in asked if sys.prefix in argument]


def test_a_connect_connection_submits_nothing(launch):
    ended, asked = launch({"conn_type": "spark_connect", "host": "127.0.0.1", "port": free_port()})
    assert (ended.startswith("PassingFault: Spark Connect does not answer at sc://127.0.0.1"), asked) == (True, [])


def test_whatever_a_launcher_raises_the_stages_reason_shows_and_bad_input_is_final(launch, project, tmp_path):
    (project.folder / "workspace/stages/fetch").rename(tmp_path / "fetched")
    ended, _ = launch({}, SASGRADE_LAUNCHER="launchers:failing")
    assert ended.startswith("AirflowFailException: The stage fetch has not run yet.")
    ended, _ = launch({}, SASGRADE_LAUNCHER="launchers:never_starting")
    assert ended.startswith("AirflowException: parse ended without completing")
    assert "KeyError: 'a kind of its own'" in ended


def test_openlineage_is_told_what_a_course_and_the_stages_read_and_wrote(project, tmp_path):
    write_course(tmp_path / "courses", "art", "tiny")
    events = tmp_path / "events.jsonl"
    environment = os.environ | {
        "AIRFLOW_HOME": str(tmp_path),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__OPENLINEAGE__TRANSPORT": json.dumps({"type": "file", "log_file_path": str(events), "append": True}),
        "SASGRADE_WORKSPACE": str(project.folder / "workspace"),
        "SASGRADE_REGISTRY": str(project.registry),
    }
    shutil.rmtree(project.folder / "workspace/tables")
    rebuild = {"profile": str(project.folder / "profile.toml"), "overrides": ["tfidf.min_df=3"]}
    for arguments in (
        ("db", "migrate"),
        ("dags", "test", "build_course", "--conf", json.dumps({"profile": str(tmp_path / "courses/art.toml")})),
        ("dags", "test", "build_models", "--conf", json.dumps(rebuild)),
    ):
        command = [Path(sys.executable).with_name("airflow"), *arguments]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout[-4000:]
    ended = {
        event["job"]["name"]: event
        for event in map(json.loads, events.read_text().splitlines())
        if event["eventType"] == "COMPLETE"
    }

    def names(job, side):
        return [dataset["name"] for dataset in ended[job][side]]

    assert names("build_course.build", "outputs")[0] == f"{project.registry}/models/art"
    assert {f"{project.registry}/models/tiny", f"{tmp_path}/grades/art"} <= set(names("build_course.build", "inputs"))
    assert names("build_models.tfidf", "outputs")[0] in names("build_models.grader", "inputs")
    assert ended["build_models.tables"]["outputs"][0]["facets"]["schema"]["fields"][0]["name"] == "id"
