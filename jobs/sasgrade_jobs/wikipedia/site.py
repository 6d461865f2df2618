"""What a dump's ``siteinfo`` says about its wiki."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

ARTICLE, FILE, TEMPLATE, CATEGORY, MEDIA = 0, 6, 10, 14, -2

# These work on every wiki, or are aliases that siteinfo does not list.
_CANONICAL = {"media": MEDIA, "file": FILE, "image": FILE, "template": TEMPLATE, "category": CATEGORY}
_SECTION = re.compile("#[^\0]*")
_SPACES = re.compile("  +")
_FILE_NAME = re.compile(
    r"\.(?:jpe?g|png|svg|gif|tiff?|webp|xcf|og[agv]|webm|wav|mp3|flac|midi?|pdf|djvu|stl)\s*(?:\||$)", re.I
)
_WIKIS_WITH_KNOWN_WORDS = ("en", "de")
_ALIASES = {"de": {"bild": FILE}}


@dataclass(frozen=True)
class Site:
    language: str = "en"
    namespaces: Mapping[str, int] = field(default_factory=lambda: dict(_CANONICAL))
    """By lower-case name."""
    capitalizes: bool = True
    today: date = field(default_factory=date.today)
    """The day of the dump, on which ages are counted."""

    @classmethod
    def of(cls, language: str, names: Mapping[str, int], case: str) -> Site:
        local = {name.lower(): key for name, key in names.items() if name}
        return cls(language, _CANONICAL | _ALIASES.get(language, {}) | local, case != "case-sensitive")

    def namespace(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        return self.namespaces.get(prefix.replace("_", " ").strip().lower(), ARTICLE) if colon else ARTICLE

    @staticmethod
    def is_file(target: str) -> bool:
        """Under whichever alias of their namespace."""
        return bool(_FILE_NAME.search(target))

    @cached_property
    def has_known_words(self) -> bool:
        """Whether we know its words for MediaWiki's syntax. Those of other wikis are told by their shape."""
        return self.language in _WIKIS_WITH_KNOWN_WORDS

    def titles(self, targets: list[str]) -> list[str]:
        """The page that each link target names; empty for a section of the same page. All are cleaned in one go."""
        text = _SECTION.sub("", html.unescape("\0".join(targets))).replace("_", " ").replace("\xa0", " ")
        titles = map(str.strip, _SPACES.sub(" ", text).split("\0") if targets else ())
        return [title[:1].upper() + title[1:] for title in titles] if self.capitalizes else list(titles)
