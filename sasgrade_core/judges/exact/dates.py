"""Dates with a day, in words or in digits."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:,? (?:de )?(?P<year>\d{3,4}))?"
_IN_DIGITS = re.compile(r"(?<![\w./-])(\d{4}|\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{1,2})(?![\w/-]|\.\d)")


class Date(NamedTuple):
    readings: frozenset[tuple[int, int]]
    """As (month, day). 4/7/1990 has two."""
    year: int | None

    def is_given_by(self, other: "Date") -> bool:
        return self.year in (None, other.year) and not self.readings.isdisjoint(other.readings)


def dates_in(text: str, months: tuple[str, ...]) -> Iterator[tuple[int, int, Date]]:
    for match in _IN_DIGITS.finditer(text):
        first, separator, middle, last = match.groups()
        if len(first) == 4:
            year, readings = first, {(int(middle), int(last))}
        else:
            year, readings = last, {(int(middle), int(first))}
            if separator != ".":  # With dots, the day always comes first.
                readings.add((int(first), int(middle)))
        possible = frozenset((month, day) for month, day in readings if 1 <= month <= 12 and 1 <= day <= 31)
        if possible and len(year) == 4:
            yield *match.span(), Date(possible, int(year))
    for pattern in _in_words(months):
        for match in pattern.finditer(text):
            typed, day = match["month"].casefold(), int(match["day"])
            if readings := {(month, day) for month, name in enumerate(months, 1) if name.startswith(typed)}:
                yield *match.span(), Date(frozenset(readings), int(match["year"]) if match["year"] else None)


@cache
def _in_words(months: tuple[str, ...]) -> list[re.Pattern[str]]:
    if not months:
        return []
    month = rf"(?P<month>{'|'.join([*months, *(name[:3] for name in months)])})\b\.?"
    orders = (rf"\b{_DAY} (?:of |de )?{month}{_YEAR}\b", rf"\b{month} (?:the )?{_DAY}\b{_YEAR}\b")
    return [re.compile(order, re.IGNORECASE) for order in orders]
