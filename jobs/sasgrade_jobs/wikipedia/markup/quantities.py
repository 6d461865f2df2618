"""Templates that print numbers."""

import re

from sasgrade_core.text.any_language import language_or_english
from sasgrade_jobs.wikipedia.markup.arguments import Arguments
from sasgrade_jobs.wikipedia.markup.expressions import calculated, half_up
from sasgrade_jobs.wikipedia.markup.holes import LOST

_MOST_DECIMALS = 12


def number(text: str, language: str = "en") -> str:
    """Group the thousands, as ``formatnum`` does."""
    match = re.fullmatch(r"([-−+]?)([1-9][0-9]{0,20}|0)(\.[0-9]+)?", text)
    if not match:
        return text
    grouped = f"{match[1]}{int(match[2]):,}{match[3] or ''}"
    return (
        grouped.translate(str.maketrans(",.", ".,"))
        if language_or_english(language).wikipedia.decimal_comma
        else grouped
    )


def format_number(call: Arguments) -> str:
    """``R`` takes the separators out again."""
    return call[1].replace(",", "") if call[2] == "R" else number(call[1], call.language)


def amount_of(typed: str) -> float | None:
    return calculated(typed.replace(",", ""))


def with_decimals(amount: float, decimals: str, language: str) -> str:
    digits = min(max(int(calculated(decimals) or 0), -_MOST_DECIMALS), _MOST_DECIMALS)
    return number(f"{half_up(amount, digits):.{max(digits, 0)}f}", language) if abs(amount) < 1e18 else LOST


def rounded(call: Arguments) -> str:
    amount = amount_of(call[1])
    return LOST if amount is None else with_decimals(amount, call[2], call.language)


def percentage(call: Arguments) -> str:
    """A part, the whole, and the number of decimals."""
    part, whole = amount_of(call[1]), amount_of(call[2] or "100")
    if part is None or not whole:
        return LOST
    printed = with_decimals(100 * part / whole, call["3,decimals"], call.language)
    return f"{printed}%" if call.language == "en" else f"{printed} %"


def winning_share(call: Arguments) -> str:
    won, lost, tied = (amount_of(call[place]) or 0 for place in (1, 2, 3))
    return f"{(won + tied / 2) / (won + lost + tied):.3f}".removeprefix("0") if won + lost + tied else "–"


def value(call: Arguments) -> str:
    error = call[2]
    if error and not error.startswith("("):
        error = f"±{error}"
    power = f"×10^{call['e']}" if call["e"] else ""
    per = f"/{call['up,upl']}" if call["up,upl"] else ""
    return f"{call['p']}{call[1]}{error}{power} {call['u,ul']}{per}".strip() + call["s"]


def fraction(call: Arguments) -> str:
    parts = call.unnamed
    if len(parts) > 2:
        return f"{parts[0]} {parts[1]}/{parts[2]}"
    if len(parts) == 1:
        return f"1/{parts[0]}"
    return "/".join(parts) or "/"


def ordinal(call: Arguments) -> str:
    digits = call[1]
    return digits + ("th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1:], "th"))


def coordinates(call: Arguments) -> str:
    if call["display"] in ("title", "t"):
        return ""
    values = [part for part in call.unnamed if ":" not in part]
    if not any(part in ("N", "S") for part in values):
        return ", ".join(f"{part}°" for part in values[:2])
    halves = values[: len(values) // 2], values[len(values) // 2 :]
    return " ".join("".join(map(str.__add__, half[:-1], "°′″")) + "".join(half[-1:]) for half in halves)
