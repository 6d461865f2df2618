"""What a spreadsheet does to a cell that it opens and saves, so that the cell is known again afterwards."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import ClassVar

from dateutil import parser

from sasgrade_core.answers.sheet_words import sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.text.folding import fold
from sasgrade_core.text.language import languages

_ROUNDED = re.compile(r"\d(?:[.,](\d+))?e\+[1-9]\d", re.IGNORECASE)
_DATE = re.compile(r"\d+([-/.:])\d+\1\d+.*|\d+[-. ]+[^\W\d]+.*|[^\W\d]+[-. ]+\d+.*")
_LONGEST_DATE, _LONGEST_SYMBOL = 24, 4


def bare(text: str) -> str:
    """Without what saving and typing add: spaces, a closing full stop, a spreadsheet's apostrophe."""
    return " ".join(text.split()).removeprefix("'").removesuffix(".")


def as_saved(cell: str) -> str:
    """One spelling for what is the same to a spreadsheet: ``00417`` and ``417``, ``.50`` and ``0,5``, ``TRUE``."""
    text = bare(cell)
    if text.casefold() in ("true", "false"):
        return text.casefold()
    digits = text.removesuffix("%").strip()
    if parse_number(digits) is None or re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        return text
    return f"{Decimal(unicodedata.normalize('NFKC', digits).replace(',', '.')).normalize():f}" + "%" * (digits != text)


def key_of(cell: str) -> str:
    """By which an id or a name is looked up. Letter case does not count."""
    return fold(as_saved(cell))


def is_rounded(cell: str) -> bool:
    """A long number is saved as in ``2.02601E+11``, and its last digits are gone."""
    return bool(_ROUNDED.fullmatch(cell))


def may_be_one(first: str, second: str) -> bool:
    """Whether either could have become the other. Much is lost on some ways, so this needs other signs beside it."""
    ours, theirs = as_saved(first), as_saved(second)
    if ours.casefold() == theirs.casefold():  # In a symbol, such as "Co" or "Aa", letter case is the meaning.
        return ours == theirs or len(ours) > _LONGEST_SYMBOL or (len(ours) > 2 and ours[1:] == theirs[1:])
    return any(
        has_become(typed.strip(), saved.strip())
        for has_become in _LOSSES
        for typed, saved in ((first, second), (second, first))
    )


def _has_become_number(typed: str, saved: str) -> bool:
    """By rounding, or by losing a percent sign or the separators of thousands."""
    number, value = parse_number(typed.removesuffix("%")), parse_number(saved)
    if number is not None and value is not None:
        if rounded := _ROUNDED.fullmatch(saved):
            return float(f"{number:.{len(rounded[1] or '')}e}") == value
        if abs(number / (100 if typed.endswith("%") else 1) - value) < 1e-9:
            return True
    return bool(re.fullmatch(r"\d{1,3}([.,]\d{3})+", typed)) and re.sub("[.,]", "", typed) == saved


def _has_become_date(typed: str, saved: str) -> bool:
    """As ``1/2`` becomes ``02-Jan`` or ``01.02.2026``."""
    if max(len(typed), len(saved)) > _LONGEST_DATE or not _DATE.fullmatch(saved):
        return False
    before, after = _numbers_of_date(typed), _numbers_of_date(saved)
    if len(before) < 2 or Counter(before) - Counter(after):
        return False
    has_a_year, added = bool(re.search(r"\d{4}", typed)), list((Counter(after) - Counter(before)).elements())
    if added:  # A year, the first of the month, or seconds.
        return len(added) == 1 and (not has_a_year or added == [1])
    return before == after or bool(re.search(r"\d{4}|[^\W\d]", saved))


def _numbers_of_date(text: str) -> list[int]:
    """With years in two digits. Empty if it has a word that no date has."""
    words = [word for word in re.findall(r"[^\W\d]+", text) if _date_words().ampm(word) is None]
    months = [_date_words().month(word) for word in words]
    return [] if None in months else [*months, *(int(digits) % 100 for digits in re.findall(r"\d+", text))]


def _has_lost_letters(typed: str, saved: str) -> bool:
    """A code page has a question mark for each letter that it lacks."""
    return len(typed) == len(saved) and all(
        before == after or (after == "?" and not before.isascii()) for before, after in zip(typed, saved, strict=True)
    )


_LOSSES: tuple[Callable[[str, str], bool], ...] = (_has_become_number, _has_become_date, _has_lost_letters)


def parse_time(cell: str, day_first: bool) -> datetime | None:
    """2.1.2026 is German, but 2/1/2026 could be either way."""
    if "/" not in cell[:3]:
        day_first = not re.match(r"\d{4}", cell)
    try:
        time: datetime = parser.parse(cell, _date_words(), dayfirst=day_first, fuzzy=True, tzinfos=_offset)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _offset(_: str | None, seconds: int | None) -> int | None:
    """A zone that is only named counts as none."""
    return seconds


@cache
def _date_words() -> parser.parserinfo:
    """Those of dateutil, with the months and the halves of the day of every language."""
    translations = zip(*(language.months for language in languages().values()), strict=True)

    class DateWords(parser.parserinfo):  # type: ignore[misc]
        MONTHS: ClassVar = [(*names, *more) for names, more in zip(parser.parserinfo.MONTHS, translations, strict=True)]
        AMPM: ClassVar = [("a", *sheet_words("cells")["morning"]), ("p", *sheet_words("cells")["afternoon"])]

    return DateWords()
