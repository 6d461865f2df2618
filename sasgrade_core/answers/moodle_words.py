"""Moodle's Responses report in a language whose headers are not known. The user names them, and they become English."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sasgrade_core.answers.sheet_words import bare
from sasgrade_core.errors import InputError
from sasgrade_core.text.language import ENGLISH, languages

_OF_EACH_QUESTION = {"question_text": "question", "response": "response", "right_answer": "right_answer"}
"""In the report's order, each with its key under ``[sheets.moodle]``."""
_OF_THE_ATTEMPT = ("last_name", "first_name", "email", "id_number", "state", "started", "completed", "total")
_FINISHED = "finished"
"""No header, but what the state of a finished attempt says."""
_NUMBER = re.compile(r"\d+(?:\.\d+)*[a-z]?")
_TOTAL = re.compile(r".+/\s*\d+([.,]\d+)?")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_ADDRESS = re.compile(r"\S+@\S+")


@dataclass(frozen=True)
class MoodleWords:
    named: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def among(cls, pairs: Iterable[str]) -> tuple[MoodleWords, list[str]]:
        """From ``NAME=HEADER`` pairs, with the pairs that are about another table."""
        named, others = {}, []
        for pair in pairs:
            key, _, word = (part.strip() for part in pair.partition("="))
            if word and key.lower() in (*_OF_EACH_QUESTION, *_OF_THE_ATTEMPT, _FINISHED):
                named[key.lower()] = word
            else:
                others.append(pair)
        if "state" in named and not named.keys() & {_FINISHED, "completed"}:
            raise InputError("Also say what the state of a finished attempt is called, with --column finished=WORD.")
        return cls(named), others

    def header(self, typed: str) -> str:
        """In English, if it was named."""
        for key, word in self.named.items():
            if key in _OF_THE_ATTEMPT and bare(typed) == bare(word):
                return _in_english(key)
            number = _NUMBER.search(typed) if key in _OF_EACH_QUESTION else None
            if number and bare(_without_number(typed)) == bare(_without_number(word)):
                return f"{_in_english(_OF_EACH_QUESTION[key])} {number[0]}"
        return typed

    def cells(self, headers: Sequence[str], typed: list[str]) -> list[str]:
        """``headers`` are in English."""
        if _FINISHED not in self.named or _in_english("state") not in headers:
            return typed
        state, finished = headers.index(_in_english("state")), bare(self.named[_FINISHED])
        return [
            _in_english(_FINISHED) if at == state and bare(cell) == finished else cell for at, cell in enumerate(typed)
        ]

    def check_seen(self, headers: Sequence[str]) -> None:
        for key, word in self.named.items():
            if key != _FINISHED and all(MoodleWords({key: word}).header(name) == name != word for name in headers):
                raise InputError(f"The export has no column '{word}'. Check its spelling.")


def looks_like_moodle(headers: Sequence[str]) -> bool:
    """Two names come first, and numbered columns last. A row of answers, which must not be shown, has no such run."""
    filled = [header for header in headers if header.strip()]
    if len(filled) < 3 or _NUMBER.search("".join(filled[:2])) or any(map(_ADDRESS.fullmatch, filled)):
        return False
    kinds = Counter(_without_number(header) for header in filled if _NUMBER.search(header))
    is_first = re.fullmatch(r"\D{1,30}\b1|1\.? \D{1,30}", filled[-1]) and any(map(_TOTAL.fullmatch, filled))
    return bool(_NUMBER.search(filled[-1])) and (kinds[_without_number(filled[-1])] > 1 or bool(is_first))


def likely_flags(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """By the order of Moodle's columns, and by what they hold. A person must check them."""
    named = {"last_name": headers[0], "first_name": headers[1]}
    dates, words, numbered = [], [], []
    for at, header in list(enumerate(headers))[2:]:
        cells = [row[at].strip() for row in rows if at < len(row) and row[at].strip(" -")]
        if _TOTAL.fullmatch(header.strip()):
            named["total"] = header
        elif _NUMBER.search(header):
            numbered.append(_without_number(header))
        elif cells and all(map(_ADDRESS.fullmatch, cells)):
            named["email"] = header
        elif cells and all(_YEAR.search(cell) and not cell.isalnum() for cell in cells):
            dates.append(header)
        elif cells and not re.search(r"\d", "".join(cells)):
            words.append((header, Counter(cells).most_common(1)[0][0]))
    if len(dates) > 1:
        named["started"], named["completed"] = dates[:2]
    elif words:
        named["state"], named[_FINISHED] = words[-1]
    kinds = list(dict.fromkeys(numbered))
    named |= zip(list(_OF_EACH_QUESTION)[len(kinds) == 1 :], kinds, strict=False)
    return " ".join(f"--column {shlex.quote(f'{key}={word}')}" for key, word in named.items())


def _without_number(header: str) -> str:
    return " ".join(_NUMBER.sub(" ", header, count=1).split()).strip(". ")


def _in_english(key: str) -> str:
    return languages()[ENGLISH].sheets["moodle"][key][0]
