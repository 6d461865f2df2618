"""Finds formulas and expressions of code among words."""

import re
from collections.abc import Iterator

from sasgrade_core.judges.exact.algebra import FUNCTIONS, Formula

_PIECE = re.compile(r"[^\s,;:?\"]+")
_OPERATOR = "=<>+*^×·⋅÷≤≥≠√"
_SIGNS_ALONE = re.compile(rf"[-/%&|!{_OPERATOR}]{{1,3}}")
_NAMES = re.compile("|".join([*FUNCTIONS, "pi", "π"]))
_CALL = re.compile(rf"\b(?:{'|'.join(FUNCTIONS)})\s?\(|\b(?:log|ln|lg|sin|cos|tan) \w|\w\[.+\]")
_OPERATION = re.compile(
    rf"[{_OPERATOR}]|&&|\|\||\b\d*[a-z] ?[-/%] ?\(?(?:\d*[a-z]|\d+)\b|\) ?[-/]|\d ?/ ?\(?[a-z]\b|\b\d+[nxyz]\b"
    r"|\w ?π|π ?\w"
)
# "v = 3 m/s" names a value. It is no formula.
_NAMED_VALUE = re.compile(r"[^\W\d]\w* ?= ?(?=[-+]?\.?\d)")


def formulas_in(
    text: str, stop_words: frozenset[str], number_ends: dict[int, int]
) -> Iterator[tuple[int, int, Formula]]:
    """``number_ends`` has the end of each number, with its unit, by its start."""
    pieces = list(_PIECE.finditer(text))
    for run in _runs(text, pieces, stop_words):
        start, end = _trimmed(text, run[0].start(), run[-1].end())
        named = _NAMED_VALUE.match(text, start, end)
        if number_ends.get(named.end() if named else start, 0) >= end:
            continue
        if any(_SIGNS_ALONE.fullmatch(piece[0].rstrip(".")) for piece in (run[0], run[-1])):
            continue  # An operator that is spoken of, and has no operand.
        written = text[start:end]
        is_a_name = re.fullmatch(r"\w+\+\+|\w+[-+*]", written) and written[0].isupper()  # C++, Na+ and A*
        if (_OPERATION.search(written) or _CALL.search(written)) and re.search(r"\w", written) and not is_a_name:
            yield start, end, Formula.of(written)


def _runs(text: str, pieces: list[re.Match[str]], stop_words: frozenset[str]) -> Iterator[list[re.Match[str]]]:
    """Pieces of a formula that only spaces keep apart."""
    run: list[re.Match[str]] = []
    for at, piece in enumerate(pieces):
        neighbours = [other[0] for other in pieces[max(at - 1, 0) : at + 2]]
        belongs = _is_mathematical(piece[0].rstrip("."), neighbours, stop_words)
        if run and (not belongs or text[run[-1].end() : piece.start()].strip(" ") or run[-1][0].endswith(".")):
            yield run
            run = []
        if belongs:
            run.append(piece)
    if run:
        yield run


def _is_mathematical(piece: str, neighbours: list[str], stop_words: frozenset[str]) -> bool:
    if _SIGNS_ALONE.fullmatch(piece) or _CALL.search(piece) or any(sign in piece for sign in _OPERATOR):
        return True
    beside_an_operator = any(_SIGNS_ALONE.fullmatch(other) and other not in ("-", "/", "&") for other in neighbours)
    if piece.lower() in stop_words:
        is_last = neighbours[-1].rstrip(".") == piece
        return len(piece) == 1 and (beside_an_operator or is_last)
    longest_name = max(map(len, re.findall(r"[^\W\d]+", _NAMES.sub(" ", piece))), default=0)
    return bool(piece) and (longest_name <= 1 or beside_an_operator)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Without the sentence's full stop, and without a bracket that opens or closes outside."""
    end = start + len(text[start:end].rstrip(".'"))
    surplus = text.count("(", start, end) - text.count(")", start, end)
    if surplus > 0 and text[start] == "(":
        start += 1
    elif surplus < 0 and text[end - 1] == ")":
        end -= 1
    return start, end
