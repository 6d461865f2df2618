"""What the exports of web forms share: a row for each submission, and a column for each question under its wording.

A quiz adds a column of points and one of feedback to each question. No column is numbered.
"""

import re
import string
from collections import defaultdict
from dataclasses import dataclass, field

from sasgrade_core.answers.platform import Attempt, ExportRow, Response
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number

_OF_A_SUBMISSION = ("number", "started", "time", "email", "name", "total")
_UPLOADS = re.compile(r"(?:https://(?:drive\.google\.com|[\w-]+\.sharepoint\.com)/[^\s;]+[;\s]*)+")


@dataclass
class _Layout:
    """The places of a form's columns."""

    submission: dict[str, int] = field(default_factory=dict)
    """What the platform itself notes."""
    respondent: dict[str, int] = field(default_factory=dict)
    """The questions that ask who is answering."""
    questions: list[int] = field(default_factory=list)
    points: dict[int, int] = field(default_factory=dict)
    """By the place of their question."""


def read_form(rows: list[ExportRow], table: str, companion: re.Pattern[str]) -> list[Attempt]:
    """``table`` names the platform's words. ``companion`` finds ``kind`` and ``title`` in a header of points."""
    words = sheet_words(table)
    layout = _layout(rows[0].headers, words, companion)
    return [_attempt(row, layout, words.get("anonymous", ())) for row in rows]


def _layout(headers: list[str], words: dict[str, tuple[str, ...]], companion: re.Pattern[str]) -> _Layout:
    layout, names = _Layout(), list(map(bare, headers))
    points_of: dict[str, list[int]] = defaultdict(list)
    for place, (header, name) in enumerate(zip(headers, names, strict=True)):
        match = companion.fullmatch(header.strip())
        if match and bare(match["kind"]) in words["points"] + words["feedback"] and bare(match["title"]) in names:
            if bare(match["kind"]) in words["points"]:
                points_of[bare(match["title"])].append(place)
        elif key := _free_key(name, {key: words.get(key, ()) for key in _OF_A_SUBMISSION}, layout.submission):
            layout.submission[key] = place
        # Microsoft tells a question "Name" from its own column by a digit.
        elif key := _free_key(name.rstrip(string.digits), sheet_words("respondent"), layout.respondent):
            layout.respondent[key] = place
        elif name and name not in words.get("other", ()):
            layout.questions.append(place)
    for place in layout.questions:
        if points_of[names[place]]:
            layout.points[place] = points_of[names[place]].pop(0)
    return layout


def _free_key(name: str, words: dict[str, tuple[str, ...]], taken: dict[str, int]) -> str | None:
    return next((key for key, spellings in words.items() if name in spellings and key not in taken), None)


def _attempt(row: ExportRow, layout: _Layout, anonymous: tuple[str, ...]) -> Attempt:
    noted = defaultdict(str, {key: row.cells[place] for key, place in layout.submission.items()})
    typed = defaultdict(str, {key: " ".join(row.cells[place].split()) for key, place in layout.respondent.items()})
    for key in ("email", "name"):
        if bare(noted[key]) in anonymous:
            noted[key] = ""
    return Attempt(
        row=row.number,
        student=(noted["email"] or typed["email"]).lower() or typed["id"],
        name=noted["name"] or f"{typed['first_name']} {typed['last_name'] or typed['name']}".strip(),
        responses=[_response(row, layout, place, str(number)) for number, place in enumerate(layout.questions, 1)],
        is_finished=any(noted.values()) or any(typed.values()),
        number=parse_number(noted["number"]),
        started=noted["started"],
        time=noted["time"],
        total=parse_number(noted["total"].partition("/")[0]),
    )


def _response(row: ExportRow, layout: _Layout, place: int, number: str) -> Response:
    """Points are a number, or one of a highest, as in "1.00 / 2"."""
    earned, _, possible = (row.cells[layout.points[place]] if place in layout.points else "").partition("/")
    scale, answer = parse_number(possible), row.cells[place]
    is_upload = _UPLOADS.fullmatch(answer)
    return Response(
        number,
        "" if is_upload else answer,
        row.headers[place].strip(),
        grade=None if scale == 0 else row.points(earned.strip()),
        max_grade=scale or None,
        attachments=answer if is_upload else "",
        place=number,
    )
