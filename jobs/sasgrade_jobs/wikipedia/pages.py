"""Pages out of MediaWiki's export XML, schemas 0.3 to 0.11."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from xml.parsers import expat

from sasgrade_core.errors import InputError
from sasgrade_jobs.wikipedia.site import Site
from sasgrade_jobs.wikipedia.splits import Split

# MediaWiki saves no page above 2 MB.
MAX_PAGE_CHARACTERS = 4_000_000
_DATE = re.compile(r"(?<!\d)20\d\d(-?)\d\d\1\d\d(?!\d)")
_MAX_DEPTH = 32
_MAX_ID = 2**31 - 1
_REDIRECT = re.compile(r"\s*#(?:redirect|weiterleitung|redirection)\s*:?\s*\[\[([^\]|\n]+)", re.IGNORECASE)
# (parent, element) for each value that is read.
_FIELDS = {
    *(("page", name) for name in ("title", "ns", "id")),
    *(("revision", name) for name in ("timestamp", "text")),
    ("siteinfo", "case"),
    ("namespaces", "namespace"),
}


@dataclass(frozen=True)
class Page:
    id: int
    title: str
    namespace: int
    redirect: str | None
    text: str | None
    """The newest revision's wikitext. None if it is past the size limit."""


def read_site(whole: Split) -> Site:
    """Its day is the one in the file's name or, failing that, of an edit at its start."""
    reader = _Reader(whole, Site())
    next(reader.pages(), None)
    for dated in (whole.file.name, reader.last_edit):
        if found := _DATE.search(dated):
            with suppress(ValueError):
                return replace(reader.site, today=date.fromisoformat(found[0]))
    return reader.site


def read_pages(split: Split, site: Site) -> Iterator[Page]:
    return _Reader(split, site).pages()


class _Reader:
    """Streams, so that neither a page's history nor an oversized text is ever held."""

    def __init__(self, split: Split, site: Site) -> None:
        self.site = site
        self._split = split
        self._offset = split.start
        self._path: list[str] = []
        self._values: dict[str, str | None] = {}
        self._newest: tuple[str, str | None] = ("", "")
        self._namespaces: dict[str, int] = {}
        self._pieces: list[str] = []
        self._length = 0
        self._last_title = self.last_edit = ""
        self._ready: list[Page] = []
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text, parser.buffer_size = True, 1 << 18
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._refuse_doctype

    def pages(self) -> Iterator[Page]:
        piece = None
        try:
            for self._offset, piece in self._split.xml():  # noqa: B020
                self._parser.Parse(piece)
                yield from self._ready
                self._ready.clear()
        except expat.ExpatError as error:
            raise self._fault(f"is not well-formed XML ({expat.ErrorString(error.code)})") from None
        try:
            if piece is not None or self._split.start == 0:
                self._parser.Parse(b"", True)
        except expat.ExpatError:
            raise self._fault("is cut off") from None
        yield from self._ready

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._path[-1] if self._path else None
        self._path.append(name)
        if (parent, name) in _FIELDS:
            self._pieces, self._length = [], 0
            self._parser.CharacterDataHandler = self._collect
            self._values["key"] = attributes.get("key")
        elif name == "page":
            self._values, self._newest = {}, ("", "")
        elif name == "redirect":
            self._values["redirect"] = attributes.get("title", "")
        elif parent is None:
            if name != "mediawiki":
                raise InputError(f"{self._split.file} is not a MediaWiki dump: it starts with <{name}>.")
            self._values["language"] = attributes.get("xml:lang")
        elif len(self._path) > _MAX_DEPTH:
            raise self._fault(f"nests elements more than {_MAX_DEPTH} deep")

    def _collect(self, text: str) -> None:
        self._length += len(text)
        if self._length <= MAX_PAGE_CHARACTERS:
            self._pieces.append(text)

    def _end(self, name: str) -> None:
        self._path.pop()
        values = self._values
        if self._parser.CharacterDataHandler is not None:
            self._parser.CharacterDataHandler = None
            values[name] = "".join(self._pieces) if self._length <= MAX_PAGE_CHARACTERS else None
            if name == "namespace":
                self._namespaces[values[name] or ""] = self._number("key")
        elif name == "revision":
            revision = (values.pop("timestamp", "") or "", values.pop("text", ""))
            self._newest = revision if revision[0] >= self._newest[0] else self._newest
        elif name == "page":
            self._ready.append(self._page())
            self.last_edit = max(self.last_edit, self._newest[0])
            self._last_title, self._values = self._ready[-1].title, {}
        elif name == "siteinfo":
            self.site = Site.of(values.get("language") or "en", self._namespaces, values.get("case") or "")

    def _page(self) -> Page:
        title, text = self._values.get("title") or "", self._newest[1]
        redirect = self._values.get("redirect")
        if not redirect and (written := _REDIRECT.match(text or "")):
            redirect = written[1]
        namespace = self._number("ns") if "ns" in self._values else self.site.namespace(title)
        return Page(self._number("id"), title, namespace, redirect, text)

    def _number(self, name: str) -> int:
        value = (self._values.get(name) or "").strip()
        if not re.fullmatch(r"-?[0-9]{1,10}", value) or abs(int(value)) > _MAX_ID:
            raise self._fault(f"has '{value[:20]}' where the number <{name}> belongs")
        return int(value)

    def _refuse_doctype(self, *_: object) -> None:
        # Without a DTD no entity can be declared, so none can expand or name a file.
        raise InputError(f"{self._split.file} has a DOCTYPE, which no MediaWiki dump has. Remove it.")

    def _fault(self, problem: str) -> InputError:
        page = ""
        if title := self._values.get("title"):
            page = f", in page '{title}'"
        elif self._last_title:
            page = f", after page '{self._last_title}'"
        return InputError(f"{self._split.file} {problem} near byte {self._offset:,}{page}. Get the file again.")
