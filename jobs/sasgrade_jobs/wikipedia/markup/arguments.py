"""The arguments of one template call."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import TypeAlias

from sasgrade_jobs.wikipedia.site import Site


@dataclass(slots=True)
class Arguments:
    template: str
    values: dict[str, str]
    """By name; unnamed ones by their position, from "1"."""
    in_order: list[tuple[str | None, str]]
    language: str
    title: str
    """Of the page."""
    today: date

    @classmethod
    def of(cls, template: str, given: Iterable[tuple[str | None, str]], site: Site, title: str) -> Arguments:
        positions, in_order = count(1), [(key, value.strip()) for key, value in given]
        values = {key or str(next(positions)): value for key, value in in_order}
        return cls(template, values, in_order, site.language, title, site.today)

    def __getitem__(self, keys: int | str) -> str:
        """The first of these comma-separated arguments that is not empty."""
        return next(filter(None, map(self.values.get, str(keys).split(","))), "")

    @property
    def unnamed(self) -> list[str]:
        """Those that are not empty, in order."""
        keys = sorted((key for key in self.values if key.isdecimal()), key=lambda key: (len(key), key))
        return [self.values[key] for key in keys if self.values[key]]


Renderer: TypeAlias = Callable[[Arguments], str]
