"""``demo`` with nothing on a shared disk: its workspace and registry lie on MinIO, and Spark has no jars for that."""

import sys
import uuid

import pytest

from local_stack import cluster, connect_server, free_port, process
from sasgrade_core.registry.cache import open_bundle
from support import Project, assert_same_model

pytestmark = pytest.mark.stack


@pytest.fixture(scope="module")
def local(spark, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("local"))
    project.build(profile="demo").ok()
    return open_bundle("demo", project.registry)


def build(store, master, log):
    places = ("--workspace", f"{store}/workspace", "--registry", f"{store}/registry", "--master", master)
    with process(
        [sys.executable, "-m", "sasgrade_jobs", "build", *places], {"SPARK_LOCAL_IP": "127.0.0.1"}, log
    ) as run:
        return run.wait(900)


def test_the_cluster_builds_the_local_model(local, minio, tmp_path):
    store, log = f"{minio}/{uuid.uuid4().hex}", tmp_path / "log"
    with cluster(tmp_path / "cluster", free_port()) as spark:
        assert build(store, spark.master, log) == 0, log.read_text()
    assert len(list(tmp_path.glob("cluster/worker-*/**/sasgrade.zip"))) >= 2
    assert_same_model(local, open_bundle("demo", f"{store}/registry"))


def test_so_does_spark_connect(local, minio, tmp_path):
    store, log = f"{minio}/{uuid.uuid4().hex}", tmp_path / "log"
    with connect_server(tmp_path / "connect", free_port()) as url:
        assert build(store, url, log) == 0, log.read_text()
    assert_same_model(local, open_bundle("demo", f"{store}/registry"))


def test_a_connect_server_that_is_not_there_is_named_without_its_token(tmp_path):
    url, log = f"sc://127.0.0.1:{free_port()}", tmp_path / "log"
    assert build(tmp_path, f"{url}/;token=s3cret", log) == 3
    assert f"Spark Connect does not answer at {url}." in log.read_text()
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and b"s3cret" in file.read_bytes()]
