"""Units after a number, and their conversion.

Pint finds a reading for almost any few letters: KB is its kilobarn, and "amps" its attometre per second. So the symbols
in everyday use are looked up first, and what only Pint knows is marked as obscure.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Any

from sasgrade_core.text.analyzer import Analyzer

_LONGEST_UNIT = 4
_MOST_READINGS = 16
_POWER_OF_A_UNIT = r"[^\W\d_]{1,20}(?:\^-?\d|[23]\b)?"
_WORD = re.compile(rf"[ -]?((?:°\s?)?(?:%|{_POWER_OF_A_UNIT}(?:\s?[/·*]\s?{_POWER_OF_A_UNIT}){{0,3}})|°)(?![\w'])")
_NAME = re.compile(r"([^\W\d]+|%)")
_OF_PINTS_GRAMMAR = frozenset(["per", "square", "sq", "squared", "cubic", "cubed"])
# These can be units or constants, but after a number they are more often variables.
_VARIABLES = frozenset(["c", "d", "e", "k", "pi", "π"])
_TEMPERATURES = frozenset(["degree_Celsius", "degree_Fahrenheit", "degree_Rankine", "kelvin"])
_PREFIXES = {"p": "pico", "n": "nano", "μ": "micro", "u": "micro", "m": "milli", "c": "centi", "d": "deci"}
_PREFIXES |= {"h": "hecto", "k": "kilo", "K": "kilo", "M": "mega", "G": "giga", "T": "tera", "P": "peta"}
_BINARY = {"kilobyte": "kibibyte", "megabyte": "mebibyte", "gigabyte": "gibibyte", "terabyte": "tebibyte"}
_EVERYDAY = """
    meter m pnμumcdk, inch in, foot ft, yard yd, mile mi, hectare ha, liter l/L/ltr μumcd, cubic_centimeter cc,
    gallon gal, gram g/gm nμumk, metric_ton t, pound lb, ounce oz, mole mol nμumk, molar M nμum,
    second s/sec nμum, minute min, hour h/hr, day d, week wk, month mo, year yr, hertz Hz kMGT,
    revolutions_per_minute rpm, meter_per_second mps, mile_per_hour mph, kilometer_per_hour kph/kmh/kmph,
    newton N mk, newton_meter Nm, pascal Pa hkMG, bar bar m, standard_atmosphere atm, pound_force_per_square_inch psi,
    joule J mkMG, calorie cal k, electron_volt eV kMG, watt_hour Wh kMG, watt W μumkMG, horsepower hp,
    ampere A/amp μumk, ampere_hour Ah m, volt V μumkM, ohm Ω/ohm mkM, coulomb C nμum, farad F pnμum, henry H μum,
    tesla T m, kelvin K, degree_Celsius C/oC, degree_Fahrenheit F/oF, radian rad, decibel dB, percent %/pct,
    byte B/byte kKMGTP, bit b/bit KMGT, baud bps KMG, byte_per_second Bps kKMG,
    millimeter_Hg mmHg, kibibyte KiB, mebibyte MiB, gibibyte GiB, tebibyte TiB
"""
"""Pint's name of each unit, its symbols, and the prefixes that it commonly takes."""


@dataclass(frozen=True)
class Unit:
    readings: tuple[str, ...]
    """In Pint's names. C is a coulomb or a degree Celsius, and only the unit that it is compared with tells which."""
    spelling: str = field(default="", repr=False, compare=False)
    is_obscure: bool = field(default=False, repr=False, compare=False)

    def may_be(self, other: "Unit") -> bool:
        return not set(self.readings).isdisjoint(other.readings)

    @property
    def is_a_temperature(self) -> bool:
        return not _TEMPERATURES.isdisjoint(self.readings)

    @property
    def is_standard(self) -> bool:
        """It is an everyday symbol, in its proper case."""
        return all(name in _symbols() for name in _NAME.findall(self.spelling))

    def converted(self, magnitude: float, target: "Unit") -> list[float]:
        """By each pair of readings that measure the same thing."""
        import pint

        magnitudes = []
        for reading, targets_reading in product(self.readings, target.readings):
            with suppress(pint.PintError, ArithmeticError):
                magnitudes.append(float(_registry().Quantity(magnitude, reading).to(targets_reading).magnitude))
        return magnitudes


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("byte_per_second = byte / second")
    registry.define("newton_meter = newton * meter")
    return registry


def unit_at(text: str, start: int, analyzer: Analyzer) -> tuple[Unit | None, int]:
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
        spelling = " ".join(words[:count])
        is_prose = any(word in analyzer.stop_words and word != "per" for word in words[:count])
        if not is_prose and spelling not in _VARIABLES and (unit := unit_named(spelling)):
            return unit, ends[count]
    return None, start


def _temperature(word: str) -> Unit | None:
    unit = unit_named(f"deg{word.upper()}" if len(word) == 1 else word)
    return unit if unit and unit.is_a_temperature else None


@lru_cache(maxsize=4096)
def unit_named(spelling: str) -> Unit | None:
    """None for what is no unit, nor a product or quotient of units."""
    pieces = _NAME.split(re.sub(r"(?<=[^\W\d])([23])\b", r"^\1", spelling))
    choices = [_names_of(piece) if at % 2 else [piece] for at, piece in enumerate(pieces)]
    readings = set()
    for _, chosen in zip(range(_MOST_READINGS), product(*choices), strict=False):
        with suppress(Exception):  # pint raises all kinds for what it cannot parse.
            readings.add(str(_registry().parse_units("".join(chosen))))
    everyday = _OF_PINTS_GRAMMAR.union(*_symbols().values())
    is_obscure = any(everyday.isdisjoint(names) for names in choices[1::2])
    return Unit(tuple(sorted(readings)), spelling, is_obscure) if readings else None


def _names_of(word: str) -> list[str]:
    """Pint's names for one word. Its case is changed only if it is no unit as typed, because mW is not MW."""
    if word.lower() in _OF_PINTS_GRAMMAR:
        return [word.lower()]
    names = _everyday(word)
    if not names and len(word) > 2 and word[-1] in "sS":
        names = _everyday(word[:-1])
    if not names and word[0].lower() != word[1:].lower():  # The doubled letter of "1 Tt" is a genotype.
        for spelling in (word, word.lower(), word[0].lower() + word[1:], word.capitalize()):
            with suppress(Exception):
                names = names or {_registry().get_name(spelling)}
    return sorted(names | {_BINARY[name] for name in names if name in _BINARY})


def _everyday(word: str) -> set[str]:
    symbols = _symbols()
    if word in symbols:
        return symbols[word]
    alike = [symbol for symbol in symbols if symbol.lower() == word.lower()]
    if word[0] in "mM":  # Milli or mega, where the unit takes both.
        alike = [symbol for symbol in alike if symbol[0] == word[0]] or alike
    return {name for symbol in alike for name in symbols[symbol]}


@cache
def _symbols() -> dict[str, set[str]]:
    names = defaultdict(set)
    for name, symbols, *prefixes in map(str.split, _EVERYDAY.split(",")):
        for prefix, symbol in product(["", *"".join(prefixes)], symbols.split("/")):
            names[prefix + symbol].add(_PREFIXES.get(prefix, "") + name)
    return dict(names)
