"""Reads a marking scheme in prose: its items, and the points that each names."""

import re
from typing import NamedTuple

from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.judges.exact.numbers import numbers_in
from sasgrade_core.text.analyzer import WORD, Analyzer
from sasgrade_core.text.any_language import language_or_english
from sasgrade_core.text.folding import fold
from sasgrade_core.text.language import languages

_BULLET = re.compile(r"^\s*(?:[•▪◦*–-]\s+|[•▪◦]|\(?\d{1,2}[.)](?!\d)\s*|\(?[a-z]\)\s+)")
_CLOSING_QUOTE = re.compile(r'[“„"]([^“”„"]+)[”“"]$')
_SHORTEST_QUOTE = 5
_NUMBER = r"[-−–+]?\d{1,6}(?:[.,]\d{1,6})?"


class SchemeItem(NamedTuple):
    text: str
    points: float
    """0 if it names none."""
    repeats: int = 0
    """So many parts earn these points each."""
    is_quoted: bool = False


def items_of(scheme: str, analyzer: Analyzer) -> list[SchemeItem]:
    """An item ends with its line, at a semicolon, or with its points in brackets."""
    units = {unit for language in languages().values() for unit in language.sheets.get("cells", {}).get("points", ())}
    unit = f"(?:{'|'.join(map(re.escape, sorted(units, key=len, reverse=True)))})"
    bracketed = rf"[(\[] ?({_NUMBER}) ?(?:{unit}\.?)? ?[)\]]"
    worth = re.compile(rf"{bracketed}|(?<![\w.,])({_NUMBER}) ?{unit}\b(?: for\b)?", re.IGNORECASE)
    lines = (without_bullet(" ".join(line.split())) for line in scheme.splitlines())
    text = re.sub(rf"(?<=\w)(.?.?{bracketed})[.,] ", r"\1\n", "\n".join(lines), flags=re.IGNORECASE)
    pieces = [without_bullet(piece) for piece in re.split(r"[;\n]", text)]
    return [_item(piece, worth, analyzer) for piece in pieces if WORD.search(piece)]


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line)


def _item(piece: str, worth: re.Pattern[str], analyzer: Analyzer) -> SchemeItem:
    named = list(worth.finditer(piece))
    if not named:
        return SchemeItem(piece.strip(), 0)
    last = named[-1]
    points = parse_number(re.sub("[−–]", "-", last[1] or last[2])) or 0
    text = " ".join(f"{piece[: last.start()]} {piece[last.end() :]}".split())
    text = re.sub(r"^[,.:=–-] ", "", text).rstrip(" ,.:=–-")
    words, cues = WORD.findall(fold(text)), language_or_english(analyzer.language).schemes
    counts = [number.magnitude for start, _, number in numbers_in(text, analyzer) if start == 0]
    if counts and not cues.each.isdisjoint(words):
        return SchemeItem(text, points, int(counts[0]))
    if not cues.deductions.isdisjoint(words[:1]):
        points, text = -abs(points), text.partition(" ")[2] or text
    quote = _CLOSING_QUOTE.search(text)
    if quote and len(quote[1].split()) >= _SHORTEST_QUOTE and 2 * len(quote[1]) > len(text):
        return SchemeItem(quote[1].strip(), points, is_quoted=True)
    return SchemeItem(text or piece, points)
