"""Canvas's Student Analysis of a classic quiz, as its ``StudentAnalysis`` writes it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sasgrade_core.answers.platform import Attempt, ExportRow, Platform, Response
from sasgrade_core.answers.sheet_words import bare
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import warn

_QUESTION = re.compile(r"(\d+):(?:\s|$)(.*)", re.DOTALL)
_EMBEDDED = re.compile(r"\[(?P<equation>LaTeX: )?(?P<label>(?:[^][]|\[[^][]*\])*)\] ?\((?:https?:|/)[^\s)]*\)")
"""An image or a link, with its address."""
_BLANK = re.compile(r"(?<![\w\]])\[[^\W\d]\w*\]")


def _recognises(headers: list[str]) -> bool:
    names = set(map(bare, headers))
    if "itemid" in names:  # A new quiz, whose questions may start with a number too.
        return False
    return "submitted" in names and any(_QUESTION.match(header.strip()) for header in headers)


def _read_attempt(row: ExportRow) -> Attempt:
    return Attempt(
        row=row.number,
        student=row.first("id", "sisid"),
        name=row.first("name"),
        responses=list(_responses(row)),
        number=parse_number(row.first("attempt")),
        time=row.first("submitted"),
        total=parse_number(row.first("score")),
    )


def _responses(row: ExportRow) -> Iterator[Response]:
    """The next column has the points possible as its header. Two empty cells mean that the question was not drawn."""
    for (header, possible), (answer, points) in zip(pairwise(row.headers), pairwise(row.cells), strict=False):
        numbered, scale = _QUESTION.match(header.strip()), parse_number(possible)
        if not (numbered or scale is not None) or not (answer or points):
            continue
        question_id, prompt = numbered.groups() if numbered else (header.strip(), header)
        grade = parse_number(points) if scale else None
        if points and grade is None and scale != 0:
            warn(f"Row {row.number} has points that are no number. They are left out.")
        text, files = _without_addresses(answer)
        asked = _without_addresses(prompt)[0]
        yield Response(question_id, text, asked, "", grade, scale or None, files, gaps=_gaps(asked, text))


def _gaps(prompt: str, answer: str) -> tuple[str, ...]:
    """Canvas joins the blanks with bare commas, and puts a backslash before a comma inside one."""
    gaps, blanks = re.split(r"(?<!\\),", answer), len(set(_BLANK.findall(prompt)))
    is_prose = any(gap.startswith(" ") for gap in gaps)
    return () if is_prose or len(gaps) != blanks else tuple(gap.replace("\\,", ",") for gap in gaps)


def _without_addresses(text: str) -> tuple[str, str]:
    """An equation stays as LaTeX, and a link to the web as its label. Uploaded images and files are named apart."""
    files = []

    def shown(embedded: re.Match[str]) -> str:
        if embedded["equation"] or "/equation_images/" in embedded[0]:
            return rf"\({embedded['label']}\)"
        if "/files/" in embedded[0]:
            files.append(embedded["label"] or "image")
            return ""
        return embedded["label"]

    return _EMBEDDED.sub(shown, text).strip(), ", ".join(files)


PLATFORM = Platform("Canvas's Student Analysis", _recognises, _read_attempt)
