import shutil
from types import SimpleNamespace

import pytest

from mirrors import add_dated, add_export, serving
from sasgrade_core import InputError, PassingFault
from sasgrade_core.registry.versions import Registry
from sasgrade_core.storage import Location
from sasgrade_jobs.config import Dump, Profile
from sasgrade_jobs.engine import announcements, preflight
from sasgrade_jobs.engine.planner import freeze
from sasgrade_jobs.engine.runner import Runner, is_complete
from sasgrade_jobs.engine.workspace import Workspace
from sasgrade_jobs.wikipedia.fetching import fetch
from sasgrade_jobs.wikipedia.mirror import find_dump

CONTENT = bytes(range(256)) * 40
CONTACT = "ops@example.org"


@pytest.fixture
def root(tmp_path):
    add_dated(tmp_path / "mirror", "20260101", [CONTENT])
    return tmp_path / "mirror"


@pytest.fixture
def server(root):
    with serving(root) as running:
        yield running


@pytest.fixture(params=["folder", "web"])
def mirror(request, root, server):
    return str(root) if request.param == "folder" else server.url


def find(mirror, **settings):
    return find_dump(Dump(**{"mirror": mirror, "wiki": "testwiki", "contact": CONTACT, **settings}))


def fetched(mirror, tmp_path):
    listing, workspace = find(mirror), Location.of(tmp_path / "workspace")
    fetch(listing, workspace, CONTACT, lambda _: None)
    return [file.location(workspace).read() for file in listing.files]


def test_the_newest_complete_dump_wins_in_either_layout(root, mirror, tmp_path):
    add_dated(root, "20260301", [b"new"], status="in-progress")
    add_export(root, "2026-04-01", b"newer", complete=False)
    assert (find(mirror).date, fetched(mirror, tmp_path)) == ("20260101", [CONTENT])
    add_export(root, "2026-02-01", b"export")
    assert (find(mirror).date, fetched(mirror, tmp_path)) == ("20260201", [b"export"])
    assert find(mirror, layout="dated").date == find(mirror, date="2026-01-01").date == "20260101"


def test_an_expired_date_lists_those_on_offer(root, mirror):
    add_dated(root, "20260201", [CONTENT])
    with pytest.raises(InputError, match=r"20250101 is not on offer.*20260101, 20260201"):
        find(mirror, date="20250101")


def test_a_damaged_file_is_refused_and_not_kept(root, mirror, tmp_path):
    next(root.rglob("*.bz2")).write_bytes(CONTENT[::-1])
    with pytest.raises(InputError, match="damaged: its sha1"):
        fetched(mirror, tmp_path)
    assert not list(tmp_path.glob("workspace/**/*.bz2*"))


def test_downloads_back_off_resume_and_name_themselves(server, tmp_path):
    server.faults = [429, 503, "drop", "drop"]
    assert fetched(server.url, tmp_path) == [CONTENT]
    ranges = [headers["Range"] for path, headers in server.requests if path.endswith(".bz2")]
    assert ranges == [None, None, None, "bytes=5120-", "bytes=7680-"]
    assert {headers["User-Agent"].split()[1] for _, headers in server.requests} == {f"({CONTACT})"}
    assert fetched(server.url, tmp_path) == [CONTENT]
    assert sum(path.endswith(".bz2") for path, _ in server.requests) == 5


def test_a_later_run_resumes_even_where_ranges_do_not_work(server, tmp_path):
    server.faults = ["drop", *[503] * 7, "no ranges"]
    with pytest.raises(PassingFault, match="status 503"):
        fetched(server.url, tmp_path)
    assert fetched(server.url, tmp_path) == [CONTENT]


def test_at_most_two_connections(root, server, tmp_path):
    add_dated(root, "20260201", [bytes([number]) for number in range(8)])
    server.delay = 0.5  # Long enough for two downloads to overlap on a busy machine.
    assert len(fetched(server.url, tmp_path)) == 8
    assert server.most_open == 2


def test_no_request_goes_out_without_a_contact(server, monkeypatch):
    monkeypatch.delenv("SASGRADE_CONTACT", raising=False)
    with pytest.raises(InputError, match=r"dump\.contact"):
        find(server.url, contact="")
    assert server.requests == []


def test_wikimedias_own_status_files_and_listing(data, root, server):
    status = data / "wikipedia/status"
    for date, name in (("20200901", "enwiki-20240801-dumpstatus.json"), ("20201001", "dumpstatus-waiting.json")):
        (root / "testwiki" / date).mkdir()
        shutil.copy(status / name, root / "testwiki" / date / "dumpstatus.json")
    shutil.copy(status / "dump_list.html", root / "testwiki/index.html")
    listing = find(server.url)
    assert listing.date == "20200901"
    assert len(listing.files) > 60
    assert all(".xml-p" in file.name and file.algorithm == "sha1" for file in listing.files)


def planned(mirror, tmp_path):
    dump = {"mirror": mirror, "wiki": "testwiki", "contact": CONTACT}
    profile = Profile.model_validate({"name": "m", "dump": dump, "tfidf": {}})
    plan = freeze(profile, Workspace.at(str(tmp_path / "workspace")), Registry.at(tmp_path / "registry"))
    plan.save()
    return plan


def test_a_date_is_built_once_when_its_other_layout_finishes_later(root, mirror, tmp_path):
    add_export(root, "2026-02-01", b"export")
    first = planned(mirror, tmp_path)
    announcements.announce(first)
    add_dated(root, "20260201", [b"dated"])
    again = planned(mirror, tmp_path)
    assert (again.version, announcements.is_new(again)) == (first.version, False)
    assert planned(mirror, tmp_path / "elsewhere").version != first.version


def test_the_disk_check_counts_a_content_export(root, mirror, tmp_path, monkeypatch):
    add_export(root, "2026-02-01", bytes(1 << 20))
    plan = planned(mirror, tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=207 << 20))
    with pytest.raises(InputError, match="this build needs"):
        preflight.check(plan, ["fetch", "parse"])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=210 << 20))
    preflight.check(plan, ["fetch", "parse"])


def test_a_download_that_was_deleted_before_parsing_is_fetched_again(server, tmp_path):
    plan = planned(server.url, tmp_path)
    for _ in range(2):
        assert not is_complete(plan, "fetch")
        Runner(plan).run("fetch")
        assert is_complete(plan, "fetch")
        shutil.rmtree(tmp_path / "workspace/dumps")
