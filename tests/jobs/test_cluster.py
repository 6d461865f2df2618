"""Builds in processes of their own: on a cluster, killed, and two at once."""

import json
import os
import signal
import sys
from urllib.request import urlopen

import pytest

from local_stack import cluster, free_port, process, wait_for
from sasgrade_core.registry.cache import open_bundle
from support import Project, assert_same_model

pytestmark = pytest.mark.stack


def building(project, log, *flags):
    places = ("--profile", project.folder / "profile.toml", "--workspace", project.folder / "workspace")
    command = [sys.executable, "-m", "sasgrade_jobs", "build", *places, "--registry", project.registry, *flags]
    return process(command, {"SPARK_LOCAL_IP": "127.0.0.1"}, log)


def assert_like(tiny, project):
    assert_same_model(*(open_bundle("tiny", built.registry) for built in (tiny, project)))


def test_a_cluster_gives_the_local_model_although_a_worker_dies(tiny, tmp_path):
    project, log = Project.tiny(tmp_path), tmp_path / "log"
    with cluster(tmp_path / "cluster", free_port()) as spark, building(project, log, "--master", spark.master) as build:
        wait_for("the lsa stage", lambda: "lsa: Factor" in log.read_text() or build.poll(), 400)
        assert json.load(urlopen(f"{spark.status_url}/json/"))["coresused"] == 2
        os.killpg(spark.workers[0].pid, signal.SIGKILL)
        assert "esa: Index" not in log.read_text()
        assert build.wait(600) == 0, log.read_text()
        assert json.load(urlopen(f"{spark.status_url}/json/"))["aliveworkers"] == 1
    assert list(tmp_path.glob("cluster/worker-2/**/sasgrade.zip"))
    assert_like(tiny, project)


def test_a_driver_killed_in_each_stage_resumes_from_it(tiny, tmp_path):
    project, resumed_from = Project.tiny(tmp_path), "fetch"
    for number, stage in enumerate(("parse", "terms", "corpus:all", "lsa", "esa", "aligner", "grader", None)):
        log = tmp_path / f"log-{number}"
        with building(project, log) as build:
            if stage:
                wait_for(stage, lambda stage=stage, log=log: f"\n{stage}: " in log.read_text(), 300, pause=0.05)
                os.killpg(build.pid, signal.SIGKILL)
            assert build.wait(300) == (-signal.SIGKILL if stage else 0), log.read_text()
        assert log.read_text().splitlines()[1].startswith(f"{resumed_from}: ")
        resumed_from = stage
    assert_like(tiny, project)


def test_two_runs_at_once_share_a_workspace(tiny, tmp_path):
    project = Project.tiny(tmp_path)
    with building(project, tmp_path / "one") as one, building(project, tmp_path / "two") as two:
        assert (one.wait(600), two.wait(600)) == (0, 0)
    assert all(len(list(slot.iterdir())) <= 2 for slot in tmp_path.glob("workspace/stages/*/*"))
    assert_like(tiny, project)
