"""Numbers in any spelling, with their units."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from text_to_num import find_numbers

from sasgrade_core.judges.exact.units import Unit, unit_at
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_core.text.language import ValueWords

_CONVERSION_TOLERANCE = 5e-3
_ROMAN = re.compile(r"M{0,3}(C[MD]|D?C{0,3})(X[CL]|L?X{0,3})(I[XV]|V?I{0,3})")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_TOKEN = re.compile(r"\w+|[^\s-]")


@dataclass(frozen=True)
class Number:
    magnitude: float
    unit: Unit | None = None
    decimals: int = 0
    """As it was written."""
    in_degrees: bool = field(default=False, repr=False)
    """Of a scale that it does not name."""

    def is_given_by(self, other: "Number") -> bool:
        """The other is the same, or more exact and rounds to this one. A missing unit is not held against it."""
        if self.unit and other.unit and not self.unit.may_be(other.unit):
            return any(
                math.isclose(
                    magnitude, self.magnitude, rel_tol=_CONVERSION_TOLERANCE, abs_tol=1e-12 * abs(other.magnitude)
                )
                for magnitude in other.unit.converted(other.magnitude, self.unit)
            )
        if self.is_same_share(other) or math.isclose(self.magnitude, other.magnitude, rel_tol=1e-15):
            return True
        if other.decimals > 1 and not self.decimals and self.magnitude % 1:  # A fraction, written as a decimal.
            return math.isclose(round(self.magnitude, other.decimals), other.magnitude)
        has_two_digits = self.decimals > 1 or (self.decimals == 1 and abs(self.magnitude) >= 1)
        return has_two_digits and math.isclose(round(other.magnitude, self.decimals), self.magnitude)

    def is_same_share(self, other: "Number") -> bool:
        """As with 25% and 0.25."""
        for percentage, plain in ((self, other), (other, self)):
            if percentage.unit and percentage.unit.readings == ("percent",) and not plain.unit:
                return math.isclose(percentage.magnitude / 100, plain.magnitude)
        return False


class _Spelt(NamedTuple):
    start: int
    end: int
    magnitude: float
    decimals: int = 0
    is_ordinal: bool = False


def numbers_in(text: str, analyzer: Analyzer) -> Iterator[tuple[int, int, Number]]:
    """Each with its start and end. They may overlap, and the earlier then counts."""
    words = analyzer.values
    for spelt in _joined(text, sorted([*_in_digits(text, words), *_in_words(text, words)]), words):
        start, end, magnitude = spelt[:3]
        after = re.match(r"[ -](\w+)", text[end : end + 20])
        if after and after[1].lower() in words.denominators and not spelt.is_ordinal:
            end, magnitude = end + after.end(), magnitude / words.denominators[after[1].lower()]
        before = re.search(r"(\w+) $", text[max(start - 20, 0) : start])
        if before and before[1].lower() in words.minus:
            start, magnitude = start - len(before[0]), -magnitude
        unit, stop = (None, end) if spelt.is_ordinal else unit_at(text, end, analyzer)
        if not text[stop : stop + 1].isalnum():
            yield start, stop, Number(magnitude, unit, spelt.decimals, in_degrees=not unit and stop > end)


def roman(word: str) -> Number | None:
    """In lower case only small ones count, because "mix" is a word."""
    if not word or not _ROMAN.fullmatch(word.upper() if set(word) <= set("ivx") else word):
        return None
    values = [_ROMAN_VALUES[letter] for letter in word.upper()]
    return Number(
        sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    )


@cache
def _digits_pattern(decimal_comma: bool) -> re.Pattern[str]:
    thousands = r"[. ']" if decimal_comma else r"[, ']"
    return re.compile(
        rf"""(?<![\w.^])(?P<sign>(?<![)\]])[-+–])?(?:
            (?:(?P<whole>\d{{1,9}})\ +(?=\d{{1,2}}/))?
            (?P<above>\d{{1,9}})\ ?/\ ?(?P<below>[1-9]\d{{0,8}})(?![\d/]|[.,]\d)
            | (?=[.]?\d)(?P<integer>[1-9]\d{{0,2}}(?:{thousands}\d{{3}}){{1,4}}(?!\d)|\d{{0,15}})
              (?:[.,](?P<decimals>\d{{1,30}})(?![.,]?\d))?
              (?:(?:[eE]|\ ?[x×*·]\ ?10\^\(?)(?P<exponent>[-+]?\d{{1,2}})\)?)?
              (?P<ordinal>(?:st|nd|rd|th)\b)?
        )""",
        re.VERBOSE,
    )


def _in_digits(text: str, words: ValueWords) -> Iterator[_Spelt]:
    for match in _digits_pattern(words.decimal_comma).finditer(text):
        decimals = match["decimals"] or ""
        if match["below"]:
            magnitude = int(match["whole"] or 0) + int(match["above"]) / int(match["below"])
        elif match["integer"] or decimals:
            integer = re.sub(r"\D", "", match["integer"])
            magnitude = float(f"0{integer}.{decimals}e{match['exponent'] or 0}")
        else:
            continue
        magnitude = -magnitude if match["sign"] in ("-", "–") else magnitude
        yield _Spelt(*match.span(), magnitude, 0 if match["exponent"] else len(decimals), bool(match["ordinal"]))


class _Token(NamedTuple):
    """As text2num wants it."""

    match: re.Match[str]

    def text(self) -> str:
        return self.match[0].lower()

    def nt_separated(self, _: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        """It would read the letter O as a zero. "E" and "y" join the tens and units of Portuguese and Spanish."""
        return len(self.match[0]) == 1 and self.match[0] not in "ey"


def _in_words(text: str, words: ValueWords) -> Iterator[_Spelt]:
    tokens = [_Token(match) for match in _TOKEN.finditer(text)]
    for number in find_numbers(tokens, words.numbers, 0) if words.numbers else ():
        start, end = tokens[number.start].match.start(), tokens[number.end - 1].match.end()
        yield _Spelt(start, end, number.value, is_ordinal=number.is_ordinal)
    for at, token in enumerate(tokens):
        stands_alone = at == 0 or tokens[at - 1].text() in words.fillers or tokens[at - 1].text() in words.articles
        ends_its_phrase = not re.match(r"[ -]\w", text[token.match.end() : token.match.end() + 2])
        if token.text() in words.denominators and stands_alone and ends_its_phrase:  # "A half", but not "half-board".
            yield _Spelt(*token.match.span(), 1 / words.denominators[token.text()])


def _joined(text: str, numbers: list[_Spelt], words: ValueWords) -> list[_Spelt]:
    joined: list[_Spelt] = []
    for number in numbers:
        magnitude = _as_one(text, joined[-1], number, words) if joined else None
        if magnitude is None:
            joined.append(number)
        else:
            joined[-1] = _Spelt(joined[-1].start, number.end, magnitude)
    return joined


def _as_one(text: str, first: _Spelt, second: _Spelt, words: ValueWords) -> float | None:
    """Two numbers in a row can be one: "3 million", "two thirds", or "one in ten" with no noun after it."""
    if first.is_ordinal:
        return None
    between = text[first.end : second.start]
    if between in (" ", "-") and text[second.start].isalpha():
        if second.is_ordinal and second.magnitude > 2:
            return first.magnitude / second.magnitude
        if second.magnitude >= 100 and text[first.end - 1].isdigit():
            return first.magnitude * second.magnitude
    is_a_ratio = between.strip().lower() in words.ratios and 0 < first.magnitude < second.magnitude <= 1000
    if is_a_ratio and not re.match(r" ?\w", text[second.end : second.end + 2]):
        return first.magnitude / second.magnitude
    return None
