"""Builds, promotions and rollbacks on MinIO, with a fault at every write."""

import os
import uuid
from datetime import timedelta
from http.server import SimpleHTTPRequestHandler

import pytest

import publisher
from faulty_proxy import FAULTS, SLOW, faulty_proxy
from local_stack import free_port
from mirrors import serving
from sasgrade_core import InputError, PassingFault
from sasgrade_core.registry.aliases import promote
from sasgrade_core.registry.versions import Registry
from sasgrade_core.storage import Location, remote
from sasgrade_core.storage.aws import profile_settings
from small_networks import write_encoder
from support import sasgrade

pytestmark = pytest.mark.stack
FAILURES = [fault for fault in FAULTS if fault != SLOW]


@pytest.fixture
def root(minio, monkeypatch):
    """Stores are made anew from each test's environment, and wait only a moment between tries."""
    pause = timedelta(milliseconds=1)
    quickly = {"max_retries": 1, "backoff": {"init_backoff": pause, "max_backoff": pause, "base": 2}}
    monkeypatch.setattr(remote, "_RETRIES", remote._RETRIES | quickly)
    remote._store.cache_clear()
    yield Location(minio) / uuid.uuid4().hex
    remote._store.cache_clear()


@pytest.fixture
def proxy(root, monkeypatch):
    with faulty_proxy(os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")) as running:
        monkeypatch.setenv("AWS_ENDPOINT_URL", running.url)
        yield running


@pytest.fixture
def build(root, tmp_path):
    """The workspace lies on the store too, so the profile is one that needs no Spark."""
    write_encoder(tmp_path / "encoder")
    (tmp_path / "m.toml").write_text('name = "m"\npromote = true\n[encoder]\nfolder = "encoder"\n')
    places = "--workspace", root / "workspace", "--registry", root
    return lambda: sasgrade("build", "--profile", tmp_path / "m.toml", *places)


def whole_aliases(root):
    registry = Registry(root)
    for version in registry.aliases("m").values():
        registry.bundle(registry.resolve(f"m@{version}")).verified()
    return registry.aliases("m")


def history(root):
    return [int(move.version, 16) for move in Registry(root).history("m", "production")]


@pytest.fixture
def three_versions(root, proxy, tmp_path):
    """The second is in production."""
    for number in (1, 2, 3):
        made = publisher.bundle(tmp_path, number)
        Registry(root).publish(made)
        if number < 3:
            promote(Registry(root), made.manifest)
    return made.manifest.label


@pytest.mark.parametrize("fault", FAULTS)
def test_a_build_gets_over_a_fault_at_every_write(root, proxy, build, fault):
    proxy.set_fault(fault)
    build().ok()
    assert len(proxy.hit) > 20
    assert (set(whole_aliases(root)), len(history(root))) == ({"candidate", "production"}, 1)
    assert build().steps("ran") == []


@pytest.mark.parametrize("fault", FAILURES)
def test_a_build_that_is_cut_off_at_each_write_leaves_whole_aliases_and_a_rerun_finishes(root, proxy, build, fault):
    proxy.set_fault(fault, then_goes_down=True)
    for _ in range(60):
        ran = build()
        if not proxy.is_down:
            break
        assert ran.code in (0, 3), ran.err
        proxy.is_down = False
        whole_aliases(root)
    ran.ok()
    assert len(proxy.hit) > 15
    assert (set(whole_aliases(root)), len(history(root))) == ({"candidate", "production"}, 1)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_promotion_and_a_rollback_each_move_once(root, proxy, three_versions, fault):
    proxy.set_fault(fault)
    sasgrade("promote", three_versions, "--registry", root).ok()
    sasgrade("rollback", "m", "--registry", root).ok()
    assert history(root) == [1, 2, 3, 2]


@pytest.mark.parametrize("fault", FAILURES)
def test_when_the_store_goes_down_a_move_has_happened_once_or_not_at_all(root, proxy, three_versions, fault):
    for command, expected in ((("promote", three_versions), [1, 2, 3]), (("rollback", "m"), [1, 2, 3, 2])):
        proxy.set_fault(fault, then_goes_down=True)
        while True:
            ran = sasgrade(*command, "--registry", root)
            proxy.is_down = False
            whole_aliases(root)
            if ran.code == 0 or history(root) == expected:
                break
            ran.refused(code=3)
            assert history(root) == expected[:-1]
        assert history(root) == expected
    assert ran.code == 0 or "sasgrade versions m" in ran.err


def test_a_rival_with_the_same_content_is_not_taken_for_ourselves(root):
    assert [(root / "file").create(b"same") for _ in range(2)] == [True, False]


@pytest.mark.parametrize("fault", FAULTS)
def test_an_upload_in_parts_gets_over_faults_and_a_part_may_take_over_30_seconds(root, proxy, fault):
    content = os.urandom(6 << 20)
    proxy.set_fault(fault, seconds=32)
    if fault != SLOW:  # Every try has a new upload id, and would meet the fault anew.
        usual = proxy.fault_for
        proxy.fault_for = lambda method, path, body: usual(method, path.partition("uploadId")[0], body)
    (root / "large").write(content)
    assert (root / "large").read() == content


def test_an_aws_profile_gives_the_keys_the_region_and_the_endpoint(root, tmp_path, monkeypatch):
    keys = "".join(
        f"aws_{name} = {os.environ[f'AWS_{name.upper()}']}\n" for name in ("access_key_id", "secret_access_key")
    )
    (tmp_path / "credentials").write_text(f"[course]\n{keys}")
    (tmp_path / "config").write_text(
        f"[profile course]\nregion = us-east-1\nendpoint_url = {os.environ['AWS_ENDPOINT_URL']}\n"
    )
    for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "REGION", "ENDPOINT_URL", "ALLOW_HTTP"):
        monkeypatch.delenv(f"AWS_{name}")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_PROFILE", "unknown")
    with pytest.raises(InputError, match="AWS_PROFILE"):
        root.is_file()
    monkeypatch.setenv("AWS_PROFILE", "course")
    assert profile_settings()["endpoint"].startswith("http://127.0.0.1:")
    assert (root / "file").create(b"x")


@pytest.mark.parametrize(
    ("where", "environment", "message"),
    [
        ("s3://no-such-bucket/registry", {}, "bucket does not exist"),
        ("s3://Not_A_Bucket/registry", {}, "Cannot use"),
        ("s3://models/a//registry", {}, "Cannot use"),
        ("s3://models/registry", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "refused"),
        ("s3://models/registry", {"AWS_ALLOW_HTTP": "false"}, "AWS_ALLOW_HTTP"),
    ],
)
def test_a_registry_that_can_never_work_is_bad_input(root, monkeypatch, where, environment, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    sasgrade("versions", "m", "--registry", where).refused(message)
    with pytest.raises(InputError, match=message):
        (Location.of(where) / "file").create(b"")


def test_a_store_that_is_down_is_a_passing_fault(root, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(PassingFault):
        root.create(b"")


def test_an_expired_key_is_a_passing_fault(root, monkeypatch, tmp_path):
    class Expired(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.send_error(400, explain="ExpiredToken")

    with serving(tmp_path, Expired) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        with pytest.raises(PassingFault, match="has expired"):
            root.read()
