"""Files on a disk."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core import InputError
from sasgrade_core.storage import Location, location
from sasgrade_core.workloads import batches


@pytest.mark.parametrize("name", ["quiz#1", "a #12/b#3", "50% [x]?*", "é:\\"])
def test_any_name_can_be_written_listed_and_read(tmp_path, name):
    folder = Location.of(tmp_path)
    assert (folder / name).create(b"1")
    (folder / name).write(b"12")
    assert folder.sizes_below() == {folder / name: 2}
    assert Location.of(tmp_path / name).read() == Location.of((tmp_path / name).as_uri()).read() == b"12"
    (folder / name).delete()
    assert folder.files() == []


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_of_many_creators_just_one_wins(tmp_path, monkeypatch, has_hard_links):
    def refused(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refused)
    for round_ in range(10):
        file = Location.of(tmp_path / str(round_))
        with ThreadPoolExecutor(8) as pool:
            won = list(pool.map(file.create, [b"%d" % writer for writer in range(8)]))
        assert (sum(won), file.read()) == (1, b"%d" % won.index(True))
    assert len(Location.of(tmp_path).files()) == 10


def test_a_place_that_can_never_work_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    for where in (tmp_path, tmp_path / "file/below"):
        with pytest.raises(InputError, match=str(tmp_path)):
            Location.of(where).write(b"")
    for url in ("hdfs://127.0.0.1/registry", "http://127.0.0.1:1/registry"):
        with pytest.raises(InputError):
            Location.of(url).create(b"")


def test_drive_paths(monkeypatch):
    class OnWindows(PureWindowsPath):
        def expanduser(self):
            return self

        def resolve(self):
            return OnWindows("D:/work") / self

    monkeypatch.setattr(location, "Path", OnWindows)
    model = Location.of(r"C:\Users\me\model")
    assert (model.name, model.parent, model.path) == ("model", Location.of("C:/Users/me"), OnWindows(model.url))
    assert (model / "lsa/idf.npy").path == OnWindows(r"C:\Users\me\model\lsa\idf.npy")
    assert Location.of(r"C:\answers.CSV").parent.path == OnWindows("C:\\")
    assert Location.of(r"quiz\answers.CSV", model).suffix == ".csv"
    assert Location.of(r"\\server\share\a.csv", model).url == "//server/share/a.csv"


@given(st.lists(st.integers(0, 15)), st.integers(0, 4))
def test_batches_keep_every_item_in_order_and_within_the_limits(sizes, most_items):
    made = list(batches(sizes, int, 10, most_items))
    assert [size for batch in made for size in batch] == sizes
    assert all(len(batch) == 1 or (sum(batch) <= 10 and len(batch) <= (most_items or len(sizes))) for batch in made)
