"""Finds a complete dump on Wikimedia's server, a mirror or a folder."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location, is_web
from sasgrade_jobs.config import Dump
from sasgrade_jobs.wikipedia.listing import DumpFile, Listing

# Its "recombine" sibling holds the same pages again.
_JOB = "articlesmultistreamdump"
_DUMP_NAME = re.compile(r"\.xml(-p\d+p\d+)?(\.bz2|\.gz)?$")


class Mirror(Protocol):
    def read(self, url: str) -> bytes | None:
        """None if there is no such file."""

    def folders(self, url: str) -> list[str]: ...


class _Folder:
    def read(self, url: str) -> bytes | None:
        return Location(url).read() if Location(url).is_file() else None

    def folders(self, url: str) -> list[str]:
        return Location(url).folders()


def find_dump(settings: Dump, was_used: Callable[[Listing], bool] = lambda _: False) -> Listing:
    """A date may come in two layouts, which finish at different times. One that ``was_used`` is kept to."""
    if settings.files:
        files = dump_files(settings.files)
        return Listing(
            date=None if settings.date == "latest" else settings.date,
            files=[DumpFile(url=f.url, size=f.size(), algorithm="sha256", checksum=f.checksum()) for f in files],
        )
    mirror = _mirror(settings)
    layouts = [layout for name, layout in _LAYOUTS.items() if settings.layout in (name, "any")]
    offers = [
        (name.replace("-", ""), f"{home}/{name}", layout)
        for layout in layouts
        for home in [f"{settings.mirror}/{layout.home}{settings.wiki}"]
        for name in mirror.folders(home)
        if re.fullmatch(r"\d{4}-?\d\d-?\d\d", name)
    ]
    if not offers:
        raise InputError(f"{settings.mirror} has no dump of {settings.wiki}. Check dump.mirror and dump.wiki.")
    wanted = [offer for offer in offers if settings.date in ("latest", offer[0])]
    for newest in sorted({date for date, _, _ in wanted}, reverse=True):
        of_date = (layout.files(mirror, folder) for date, folder, layout in wanted if date == newest)
        complete = [Listing(date=newest, files=files) for files in of_date if files]
        if complete:
            return next(filter(was_used, complete), complete[0]) if len(complete) > 1 else complete[0]
    dates = ", ".join(sorted({date for date, _, _ in offers}))
    problem = "is not complete yet" if wanted else "is not on offer"
    which = f"No dump of {settings.wiki} is complete yet" if settings.date == "latest" else ""
    raise InputError(
        f"{which or f'The {settings.wiki} dump of {settings.date} {problem}'} at {settings.mirror}. "
        f"Set dump.date to another date, or to 'latest'. Dates on offer: {dates}."
    )


def dump_files(places: Iterable[str]) -> list[Location]:
    """The files named, and the dump files in the folders named."""
    gathered = []
    for place in places:
        if is_web(place):
            raise InputError(f"{place} is on the web. Download it, or name its site as dump.mirror.")
        source = Location.of(place)
        files = [file for file in source.files() if file == source or _DUMP_NAME.search(file.name)]
        if not files:
            raise InputError(f"There is no dump at {source}. Check the path.")
        gathered += files
    return list(dict.fromkeys(gathered))


def _mirror(settings: Dump) -> Mirror:
    if not is_web(settings.mirror or ""):
        return _Folder()
    from sasgrade_jobs.inputs.web import Web

    return Web(settings.contact)


def _dated_files(mirror: Mirror, folder: str) -> list[DumpFile]:
    content = mirror.read(f"{folder}/dumpstatus.json")
    try:
        job = json.loads(content)["jobs"].get(_JOB, {}) if content else {}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder}/dumpstatus.json is damaged. Set dump.date to another date.") from None
    if job.get("status") != "done":
        return []
    # The index is not needed: bzip2's own block marks say where a task can start.
    entries = {name: entry for name, entry in job.get("files", {}).items() if _DUMP_NAME.search(name)}
    if not all("size" in entry for entry in entries.values()):
        return []
    files = []
    for name, entry in sorted(entries.items()):
        algorithm = next((hash_name for hash_name in ("sha1", "md5") if hash_name in entry), None)
        url = f"{folder}/{Location(name).name}"
        files.append(DumpFile(url=url, size=entry["size"], algorithm=algorithm, checksum=entry.get(algorithm)))
    return files


def _export_files(mirror: Mirror, folder: str) -> list[DumpFile]:
    folder += "/xml/bzip2"
    sums = (mirror.read(f"{folder}/SHA256SUMS") or b"").decode(errors="replace")
    return [
        DumpFile(url=f"{folder}/{Location(name).name}", algorithm="sha256", checksum=checksum)
        for checksum, name in re.findall(r"^([0-9a-f]{64}) [ *]?(\S+)", sums, re.MULTILINE)
        if _DUMP_NAME.search(name)
    ]


class _MirrorLayout(NamedTuple):
    home: str
    files: Callable[[Mirror, str], list[DumpFile]]
    """The files in a date's folder; none until the dump is complete."""


# On equal dates the first wins: dated dumps are smaller, as they leave out talk and user pages.
_LAYOUTS = {
    "dated": _MirrorLayout("", _dated_files),
    "exports": _MirrorLayout("other/mediawiki_content_current/", _export_files),
}
