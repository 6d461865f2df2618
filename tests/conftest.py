import os
import shutil
import sys
import uuid
from pathlib import Path
from urllib.request import urlopen

import pytest
from filelock import FileLock
from hypothesis import settings

from checkouts import EditedProject
from local_stack import free_port, process, wait_for
from sasgrade_core.registry.versions import Registry
from support import Project

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Tests run side by side. So no idle thread may spin, and no short-lived JVM spend a core on optimising its code.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    """No test touches the user's registry, workspace or cache."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("REGISTRY", "WORKSPACE", "CACHE"):
            patch.setenv(f"SASGRADE_{name}", str(tmp_path_factory.mktemp(name.lower())))
        yield


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SASGRADE_DATA"):
        pytest.skip("SASGRADE_DATA does not name the reference data")
    return Path(os.environ["SASGRADE_DATA"]).resolve()


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """The one session, which builds in this process use too."""
    from sasgrade_core.storage import Location
    from sasgrade_jobs.config import Spark
    from sasgrade_jobs.spark.session import session

    return session(Spark(), "local[2]", Location.of(tmp_path_factory.mktemp("logs")))


@pytest.fixture(scope="session")
def tiny(spark, tmp_path_factory):
    """A project whose model is built and published, once for all processes. Tests that change it take ``project``."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "tiny [a] 100%"
    with FileLock(folder.with_name("tiny.lock")):
        if not folder.exists():
            folder.mkdir()
            Project.tiny(folder).build().ok()
    return Project(folder)


@pytest.fixture
def project(tiny, tmp_path):
    return Project(shutil.copytree(tiny.folder, tmp_path / "project"))


@pytest.fixture(scope="session")
def spacy_folder():
    return next(Path(sys.prefix, "conda").glob("**/de_core_news_sm-*/config.cfg")).parent


@pytest.fixture
def edited(project):
    return EditedProject(project.folder)


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    folder, address = tmp_path_factory.mktemp("minio"), f"127.0.0.1:{free_port()}"
    (folder / "store/models").mkdir(parents=True)
    secret = uuid.uuid4().hex
    server = {"MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": secret}
    server |= dict.fromkeys(("MINIO_UPDATE", "MINIO_CALLHOME_ENABLE", "MINIO_BROWSER"), "off")
    client = {"ACCESS_KEY_ID": "tester", "SECRET_ACCESS_KEY": secret, "REGION": "us-east-1", "ALLOW_HTTP": "true"}
    command = [Path(sys.prefix, "conda/bin/minio"), "server", "--address", address, folder / "store"]
    with process(command, server, folder / "log"), pytest.MonkeyPatch.context() as patch:
        for name, value in (client | {"ENDPOINT_URL": f"http://{address}"}).items():
            patch.setenv(f"AWS_{name}", value)
        wait_for("MinIO", lambda: urlopen(f"http://{address}/minio/health/cluster", timeout=5))
        yield "s3://models"


@pytest.fixture(params=["folder", pytest.param("minio", marks=pytest.mark.stack)])
def registry(request, tmp_path, monkeypatch):
    monkeypatch.setenv("SASGRADE_CACHE", str(tmp_path / "cache"))
    if request.param == "folder":
        return Registry.at(tmp_path / "registry")
    return Registry.at(f"{request.getfixturevalue('minio')}/{uuid.uuid4().hex}")


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so it must not outlive the tests that use it."""
    from playwright.sync_api import sync_playwright

    program = os.environ.get("SASGRADE_BROWSER") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, or name it in SASGRADE_BROWSER."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def context(browser):
    """Any error in a page's script fails the test."""
    errors = []
    with browser.new_context() as opened:
        opened.set_default_timeout(15_000)
        opened.on("weberror", lambda error: errors.append(error.error))
        yield opened
    assert not errors


@pytest.fixture
def page(context):
    return context.new_page()
