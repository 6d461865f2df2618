"""Templates that print dates and ages. Today is the day of the dump."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

from sasgrade_core.text.any_language import language_or_english
from sasgrade_jobs.wikipedia.markup.arguments import Arguments
from sasgrade_jobs.wikipedia.markup.holes import LOST
from sasgrade_jobs.wikipedia.markup.quantities import number

_ISO = re.compile(r"(\d{3,4})-(\d\d?)(?:-(\d\d?))?(?:[T ].*)?")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{3,4})")
_DIGITS = re.compile(r"[0-9]{1,4}")
_LONGEST_DATE = 40


class _Typed(NamedTuple):
    """Any may be empty. A date in prose is all in ``year``."""

    year: str
    month: str = ""
    day: str = ""

    @classmethod
    def of(cls, year: str, month: str = "", day: str = "") -> "_Typed":
        if iso := _ISO.fullmatch(year):
            return cls(*iso.groups(""))
        if dotted := _DOTTED.fullmatch(year):
            return cls(*dotted.groups()[::-1])
        return cls(year, month, day) if _DIGITS.fullmatch(year) or not year else cls(year)

    def printed(self, call: Arguments, *, day_first: bool) -> str:
        month, day = _month(self.month, call), self.day.lstrip("0").rstrip(".")
        if not day or not month:
            return f"{month} {self.year}".strip()
        if pattern := language_or_english(call.language).wikipedia.full_date:
            return pattern.format(day=day, month=month, year=self.year).strip()
        return f"{day} {month} {self.year}".strip() if day_first else f"{month} {day}, {self.year}".rstrip(", ")

    def as_date(self) -> date | None:
        """A part that is not given is the first of its kind."""
        with suppress(ValueError, OverflowError):
            if _DIGITS.fullmatch(self.year) and not self.month.isalpha():
                return date(int(self.year), int(self.month or 1), int(self.day or 1))
            prose = f"{self.day} {self.month} {self.year}"
            if len(prose) <= _LONGEST_DATE and re.search(r"\d{4}", prose):
                parsed: datetime = parser.parse(prose, default=datetime(1, 1, 1), ignoretz=True)
                return parsed.date()
        return None


def _month(typed: str, call: Arguments) -> str:
    if not _DIGITS.fullmatch(typed):
        return typed
    return dict(enumerate(language_or_english(call.language).months, 1)).get(int(typed), "")


def _first_date(call: Arguments) -> _Typed:
    return _Typed.of(call["1,year,year1"], call["2,month,month1"], call["3,day,day1"])


def _two_dates(call: Arguments) -> tuple[_Typed, _Typed | None]:
    """Each is one argument, or a year, a month and a day."""
    is_one_each = not call[3] and not call[4] and (len(call[2]) > 2 or not _DIGITS.fullmatch(call[1] or "0"))
    if is_one_each and call[1] and not call[2].isalpha():
        return _Typed.of(call[1]), _Typed.of(call[2]) if call[2] else None
    second = _Typed.of(call["4,year2"], call["5,month2"], call["6,day2"])
    return _first_date(call), second if second.year else None


def _asks_for_day_first(call: Arguments) -> bool:
    return call["df"].lower() not in ("", "n", "no") or call["format"] == "dmy" or call.language != "en"


def plain_date(call: Arguments) -> str:
    return _first_date(call).printed(call, day_first=_asks_for_day_first(call))


def date_day_first(call: Arguments) -> str:
    typed = _Typed.of(call[1] or call.today.isoformat())
    return typed.printed(call, day_first=call[2].lower() != "mdy")


def date_from_day(call: Arguments) -> str:
    """Day, month and year, or the whole date in one."""
    typed = _Typed(call[3], call[2], call[1]) if call["2,3"] else _Typed.of(call[1])
    return typed.printed(call, day_first=True)


def as_of(call: Arguments) -> str:
    lead = "Since " if call["since"] else "As of "
    if call["bare"]:
        lead = ""
    printed = _first_date(call).printed(call, day_first=call["df"].lower() != "us")
    return call["alt"] or f"{lead.lower() if call['lc'] else lead}{call['pre']} {printed}{call['post']}"


def birth_and_age(call: Arguments) -> str:
    born = _first_date(call).as_date()
    return plain_date(call) + (f" (age {relativedelta(call.today, born).years})" if born else "")


def death_and_age(call: Arguments) -> str:
    died, born = _two_dates(call)
    if "year" in call.template or call.template == "dya":
        died, born = _Typed(call[1], call[3]), _Typed(call[2])
    start, end = born.as_date() if born else None, died.as_date()
    age = f" (aged {relativedelta(end, start).years})" if start and end else ""
    return died.printed(call, day_first=_asks_for_day_first(call)) + age


def elapsed(units: tuple[str, ...], call: Arguments) -> str:
    """From the first date to the second, or to today. One unit alone gives a bare number."""
    first, second = _two_dates(call)
    start, end = first.as_date(), second.as_date() if second else call.today
    if start is None or end is None:
        return LOST
    apart = relativedelta(end, start)
    counts = {"year": apart.years, "month": apart.months, "day": apart.days}
    if "year" not in units:
        counts |= {"month": 12 * apart.years + apart.months, "day": (end - start).days}
    elif "month" not in units:
        counts["day"] = (end - (start + relativedelta(years=apart.years))).days
    if len(units) == 1:
        return number(str(counts[units[0]]), call.language) if units == ("day",) else str(counts[units[0]])
    named = [unit for unit in units if counts[unit]] or [units[-1]]
    return ", ".join(f"{counts[unit]} {unit}{'s' * (counts[unit] != 1)}" for unit in named)


def years_ago(call: Arguments) -> str:
    years = elapsed(("year",), call)
    return f"{years} year{'s' * (years != '1')} ago"


def month_name(call: Arguments) -> str:
    return _month(call[1] or str(call.today.month), call)


def time(call: Arguments) -> str:
    """``#time``, with the letters for years, months and days."""
    day = _Typed.of(call[2]).as_date() if call[2] else call.today
    if day is None or re.search(r"[^\WYFMnmjd]", call[1]):
        return LOST
    name = _month(str(day.month), call)
    letters = {
        "Y": day.year,
        "F": name,
        "M": name[:3],
        "n": day.month,
        "j": day.day,
        "m": f"{day:%m}",
        "d": f"{day:%d}",
    }
    return "".join(str(letters.get(letter, letter)) for letter in call[1])
