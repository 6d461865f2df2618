"""The files in a folder of the user's, such as a textbook or lecture notes, as documents of a corpus."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from sasgrade_core.answers.sheets import json_records
from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.storage import Location
from sasgrade_core.text.scripts import count_words
from sasgrade_jobs.corpus.file_formats import READERS, Section, Unreadable

SUFFIXES = (*READERS, ".jsonl")
MAX_FILE_BYTES = 500 << 20
_FEWEST_WORDS, _MOST_WORDS = 150, 600
"""LSA learns from words that occur together, so a document should be about one thing, and say something of it."""
_PIECE = re.compile(r"[^\n]{1,1500}(?:\s+|$)|[^\n]{1,1500}")


def documents_in(file: Location) -> list[Section]:
    """Raises ``Unreadable`` with the reason why there are none."""
    stem = PurePath(file.name).stem
    if file.suffix not in SUFFIXES or stem.startswith("~$"):  # Office marks an open file so.
        raise Unreadable("other files")
    if file.size() > MAX_FILE_BYTES:
        raise Unreadable("too large")
    if file.suffix == ".jsonl":
        return list(_records(file, stem))
    try:
        sections = READERS[file.suffix](file)
    except (Unreadable, MemoryError, ImportError, PassingFault):
        raise
    except Exception:  # noqa: BLE001  Each library has its own errors for a damaged file.
        raise Unreadable("damaged") from None
    if count_words(whole := "\n".join(section.text for section in sections)) <= _MOST_WORDS:
        return [Section(stem, whole)]
    return [Section(f"{stem}: {title}" if title else stem, text) for title, text in _of_even_length(sections)]


def _records(file: Location, stem: str) -> Iterator[Section]:
    """Their writer has cut them already."""
    for number, record in json_records(file):
        fields = {name.strip().lower(): value for name, value in record.items()}
        if not isinstance(fields.get("text"), str):
            raise InputError(f'{file}, line {number} has no "text". Give each line a text, and a title if you like.')
        yield Section(str(fields.get("title") or f"{stem} {number}"), fields["text"])


def _of_even_length(sections: Iterable[Section]) -> Iterator[Section]:
    """A short one joins the next, and a long one is cut between its lines."""
    title, held, words = "", list[str](), 0
    for section in sections:
        for place, piece in enumerate(_PIECE.findall(section.text)):
            if words >= (_MOST_WORDS if place else _FEWEST_WORDS):
                yield Section(title, "".join(held))
                held, words = [], 0
            title = title if held else section.title
            held.append(piece if place else f"\n{piece}")
            words += count_words(piece)
    if held:
        yield Section(title, "".join(held))
