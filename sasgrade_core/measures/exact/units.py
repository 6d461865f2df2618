"""Units after a number, and their conversion."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from sasgrade_core.text.analyzer import Analyzer

_LONGEST_UNIT = 4
_POWER_OF_A_UNIT = r"[^\W\d_]{1,20}(?:\^-?\d|[23]\b)?"
_WORD = re.compile(rf"[ -]?((?:°\s?)?(?:%|{_POWER_OF_A_UNIT}(?:\s?[/·*]\s?{_POWER_OF_A_UNIT}){{0,3}})|°)(?![\w'])")
# pint knows these as units or constants, but after a number they are variables.
_SYMBOLS = frozenset(["c", "d", "e", "k", "pi", "π"])


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def unit_at(text: str, start: int, analyzer: Analyzer) -> tuple[Any, int]:
    """The unit that follows a number, and where it ends. A bare "degrees" could be of any scale, so it is none."""
    words: list[str] = []
    ends = [start]
    while len(words) < _LONGEST_UNIT and (word := _WORD.match(text, ends[-1])):
        words.append(next((name for name, own in analyzer.values.units.items() if word[1].lower() in own), word[1]))
        ends.append(word.end())
    if words and (words[0] == "°" or words[0].lower() in analyzer.values.degrees):
        scale = _temperature(words[1]) if len(words) > 1 else None
        return scale, ends[2 if scale else 1]
    if words and words[0].startswith("°"):
        return _temperature(words[0][1:].strip()), ends[1]
    for count in range(len(words), 0, -1):
        is_prose = any(word in analyzer.stop_words and word != "per" for word in words[:count])
        if not is_prose and (unit := unit_named(" ".join(words[:count]))):
            return unit, ends[count]
    return None, start


def _temperature(word: str) -> Any:
    unit = unit_named(f"deg{word.upper()}" if len(word) == 1 else word)
    return unit if unit and unit.is_compatible_with("kelvin") else None


@lru_cache(maxsize=4096)
def unit_named(name: str) -> Any:
    """None for a word that is no unit. Its case is changed only if it is none as typed, because mW is not MW."""
    if name in _SYMBOLS:
        return None
    name = re.sub(r"(?<=[^\W\d])([23])\b", r"^\1", name)
    for spelling in (name, name.lower(), name[0].lower() + name[1:], name.capitalize()):
        with suppress(Exception):  # pint raises all kinds for what it cannot parse.
            return _registry().parse_units(spelling)
    return None


def converted(magnitude: float, unit: Any, target: Any) -> float | None:
    """None if the two units measure different things."""
    import pint

    try:
        return float(_registry().Quantity(magnitude, unit).to(target).magnitude)
    except (pint.PintError, ArithmeticError):
        return None
