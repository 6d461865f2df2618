import bz2
import gzip
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core import InputError
from sasgrade_core.storage import Location
from sasgrade_jobs.wikipedia import pages as pages_module
from sasgrade_jobs.wikipedia.pages import read_pages, read_site
from sasgrade_jobs.wikipedia.splits import cut, whole
from support import FOOTER, HEADER, multistream, page, xml

PAGES = [page(number, f"Seite {number} ü", f"<page> {'text ' * number}") for number in range(1, 31)]
FORMS = {
    "plain": xml(PAGES),
    "multistream": multistream(PAGES, 4),
    "streams that end inside tags": b"".join(bz2.compress(xml(PAGES)[at : at + 97]) for at in range(0, 9999, 97)),
    "gzip": gzip.compress(xml(PAGES)),
    "utf-16": bz2.compress(xml(PAGES).decode().encode("utf-16")),
}


def read(file, split_bytes=1 << 30):
    location = Location.of(file)
    site = read_site(whole(location))
    return [dump_page for split in cut(location, split_bytes) for dump_page in read_pages(split, site)]


def written(folder, content):
    (folder / "dump").write_bytes(content)
    return folder / "dump"


@given(st.sampled_from(list(FORMS)), st.integers(20, 3000))
def test_each_page_is_read_once_at_any_split_size(tmp_path_factory, form, split_bytes):
    parsed = read(written(tmp_path_factory.mktemp("d"), FORMS[form]), split_bytes)
    assert [(one.id, one.text) for one in parsed] == [(n, f"<page> {'text ' * n}") for n in range(1, 31)]


def test_splits_smaller_than_a_tag(tmp_path):
    for split_bytes in range(1, 8):
        assert [one.id for one in read(written(tmp_path, xml(PAGES[:3])), split_bytes)] == [1, 2, 3]


def test_a_single_stream_is_shared_among_tasks(tmp_path):
    rng = random.Random(0)
    content = bz2.compress(xml(page(n, str(n), rng.randbytes(2000).hex()) for n in range(200)), compresslevel=1)
    splits = cut(Location.of(written(tmp_path, content)), 100_000)
    shares = [[one.id for one in read_pages(split, read_site(splits[0]))] for split in splits]
    assert sum(map(bool, shares)) >= 4
    assert [number for share in shares for number in share] == list(range(200))


@given(st.sampled_from(["plain", "multistream", "gzip"]), st.floats(0.01, 0.99), st.integers(100, 9000))
def test_a_cut_off_file_fails_and_names_itself(tmp_path_factory, form, share, split_bytes):
    file = written(tmp_path_factory.mktemp("d"), FORMS[form][: int(len(FORMS[form]) * share)])
    with pytest.raises(InputError, match=rf"{file} .* byte \d"):
        read(file, split_bytes)


@given(st.integers(0, len(FORMS["multistream"]) - 1), st.integers(100, 3000))
def test_a_changed_byte_fails_or_changes_no_page(tmp_path_factory, at, split_bytes):
    folder, content = tmp_path_factory.mktemp("d"), bytearray(FORMS["multistream"])
    intact = read(written(folder, content))
    content[at] ^= 0xFF
    try:
        assert read(written(folder, content), split_bytes) == intact
    except InputError as error:
        assert str(folder) in str(error)


def test_a_file_that_ends_between_streams_fails(tmp_path):
    with pytest.raises(InputError, match=r"is cut off .* after page 'Seite 30 ü'"):
        read(written(tmp_path, FORMS["multistream"].removesuffix(bz2.compress(FOOTER.encode()))), 300)


def test_a_history_gives_its_newest_revision_and_only_the_main_slot(tmp_path):
    revisions = "".join(
        f"<revision><timestamp>{year}</timestamp><text>{year}</text><content><text>slot</text></content></revision>"
        for year in (2019, 2021, 2020)
    )
    deleted = '<page><title>Talk:B</title><id>2</id><revision><text deleted="deleted"/></revision></page>'
    parsed = read(written(tmp_path, xml([f"<page><title>A</title><id>1</id>{revisions}</page>", deleted])))
    assert [(one.text, one.namespace) for one in parsed] == [("2021", 0), ("", 1)]


def test_an_oversized_page_is_marked_and_not_held(tmp_path):
    parsed = read(written(tmp_path, xml([page(1, "Huge", "x" * (pages_module.MAX_PAGE_CHARACTERS + 1)), PAGES[1]])))
    assert [(one.title, one.text is None) for one in parsed] == [("Huge", True), ("Seite 2 ü", False)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'<!DOCTYPE m [<!ENTITY e SYSTEM "other.txt">]>{HEADER}{FOOTER}', "DOCTYPE"),
        (HEADER + PAGES[0].replace("text ", "&e;") + FOOTER, "undefined entity"),
        ("<html></html>", "not a MediaWiki dump"),
        (HEADER + "<a>" * 100, "more than 32 deep"),
        ("", "is empty"),
    ],
    ids=lambda value: value[-12:],
)
def test_what_is_no_dump_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(written(tmp_path, content.encode()))


def by_a_plain_parser(file):
    content = bz2.decompress(file.read_bytes()) if file.suffix == ".bz2" else file.read_bytes()
    for node in ElementTree.fromstring(content).iterfind("{*}page"):
        newest = max(node.iterfind("{*}revision"), key=lambda revision: revision.findtext("{*}timestamp"))
        yield int(node.findtext("{*}id")), node.findtext("{*}title"), newest.findtext("{*}text")


def assert_same_pages(file):
    parsed = read(file, file.stat().st_size // 5)
    assert [(one.id, one.title, one.text) for one in parsed] == list(by_a_plain_parser(file))


@pytest.mark.parametrize("file", sorted(Path(datapath("")).glob("*wiki*.bz2")), ids=lambda file: file.name)
def test_gensims_dumps(file):
    assert_same_pages(file)


def test_real_excerpts(data):
    files = sorted((data / "wikipedia/excerpts").iterdir())
    assert len(files) == 7
    for file in files:
        if file.name == "simplewiki-head.xml":
            with pytest.raises(InputError, match=r"simplewiki-head\.xml is cut off near byte .* in page"):
                read(file)
        else:
            assert_same_pages(file)
