"""What each template of a wiki prints. A wiki has a file in ``wikis/``, and ``every.toml`` holds MediaWiki's own.

Names are in lower case and separated by " | ". A closing * matches any ending.
"""

from __future__ import annotations

import re
import tomllib
from functools import cache, cached_property, lru_cache, partial
from importlib.resources import files

from pydantic import Field

from sasgrade_core.records import Record
from sasgrade_core.text.any_language import language_or_english
from sasgrade_jobs.wikipedia.markup.arguments import Arguments, Renderer
from sasgrade_jobs.wikipedia.markup.computed import COMPUTED
from sasgrade_jobs.wikipedia.markup.holes import LOST, MUTE

_ARGUMENT = re.compile(r"\$(?:(\d)|\{([^}]+)\}|\$)")
_OPTIONAL = re.compile(r"«([^»]*)»")


class _Countries(Record):
    """A country's ISO code of three capitals prints its name."""

    by_name: bool = False
    """So does its name."""
    codes: dict[str, str] = Field(default_factory=dict)
    """Further ones, each with the ISO code of two letters."""


class _WikiFile(Record):
    silent: str = ""
    """These add no words to a sentence."""
    disambiguation: str = ""
    unspoken: str = ""
    """These print sounds or formulas."""
    cues: str = ""
    """Words that only announce those."""
    unknowable: str = ""
    """These print a value from data that a dump of articles lacks."""
    countries: _Countries | None = None
    computes: dict[str, str] = Field(default_factory=dict)
    """Each names a function of ``computed.py``."""
    prints: dict[str, str] = Field(default_factory=dict)
    joins: dict[str, str] = Field(default_factory=dict)


def silent(_: Arguments) -> str:
    return ""


class TemplateTable:
    def __init__(self, language: str) -> None:
        self._language, self._own = language, _read(language)
        self._renderers = _renderers(_read("every")) | _renderers(self._own)
        self._disambiguation = frozenset(_names(self._own.disambiguation))
        self.look_up = lru_cache(1 << 14)(self._look_up)

    @cached_property
    def empty_words(self) -> frozenset[str]:
        """Those that say nothing once the template beside them has fallen silent."""
        language = language_or_english(self._language)
        stop_words = language.terms.stop_words if language.code == self._language else frozenset()
        return stop_words | set(self._own.cues.split())

    def _look_up(self, typed: str) -> tuple[str, Renderer | None, bool]:
        """The name in lower case, what prints it, and whether it marks a disambiguation page."""
        spaced = " ".join(typed.replace("_", " ").split())
        name = spaced.lower()
        spellings = [name, *(f"{name[:length]}*" for length in range(len(name), 0, -1))]
        render = next(filter(None, map(self._renderers.get, spellings)), None)
        may_be_a_country = render is None or (len(spaced) == 3 and spaced.isupper())
        if may_be_a_country and self._own.countries and (country := self._countries.get(spaced)):
            render = partial(_country, country, render)
        is_listed = not self._disambiguation.isdisjoint(spellings) and not name.endswith("needed")
        return name, render, is_listed or (name.endswith(" disambiguation") and "disambig*" in self._disambiguation)

    @cached_property
    def _countries(self) -> dict[str, str]:
        from babel import Locale
        from babel.core import get_global

        assert self._own.countries is not None
        names = {code: name for code, name in Locale(self._language).territories.items() if code.isalpha()}
        of_iso = {code: two[0] for code, two in get_global("territory_aliases").items() if len(two) == 1}
        codes = {code: two for code, two in of_iso.items() if len(code) == 3 and code.isalpha()}
        by_code = {code: names[two] for code, two in (codes | self._own.countries.codes).items() if two in names}
        return by_code | {name: name for name in names.values() if self._own.countries.by_name}


@cache
def template_table(language: str) -> TemplateTable:
    return TemplateTable(language)


def _read(name: str) -> _WikiFile:
    for file in (files("sasgrade_jobs.wikipedia.markup") / "wikis").iterdir():
        if file.name == f"{name}.toml":
            return _WikiFile.model_validate(tomllib.loads(file.read_text("utf-8")))
    return _WikiFile()


def _renderers(file: _WikiFile) -> dict[str, Renderer]:
    entries: list[tuple[str, Renderer]] = [
        (file.unspoken, lambda _: MUTE),
        (file.unknowable, lambda _: LOST),
        (file.silent, silent),
        *((entry, partial(_fill, pattern)) for entry, pattern in file.prints.items()),
        *((entry, partial(_join, separator)) for entry, separator in file.joins.items()),
        *((entry, COMPUTED[function]) for entry, function in file.computes.items()),
    ]
    return {name: render for entry, render in entries for name in _names(entry)}


def _names(entry: str) -> list[str]:
    return list(filter(None, re.split(r" \| |\n", entry.strip())))


def _fill(pattern: str, call: Arguments) -> str:
    """$1 is the first argument, and ${text,1} the first of these that is given.

    What stands between « and » is printed only if all arguments in it are given.
    """

    def argument(match: re.Match[str]) -> str:
        return call[match[1] or match[2]] if match.lastindex else "$"

    if "«" in pattern:
        pattern = _OPTIONAL.sub(lambda part: part[1] * all(map(argument, _ARGUMENT.finditer(part[1]))), pattern)
    return _ARGUMENT.sub(argument, pattern)


def _join(separator: str, call: Arguments) -> str:
    return separator.join(call.unnamed)


def _country(name: str, namesake: Renderer | None, call: Arguments) -> str:
    """A template of the same letters comes first, if it prints anything. ``#`` asks for the flag alone."""
    if namesake and (printed := namesake(call)):
        return printed
    return "" if call[1] == "#" else name
