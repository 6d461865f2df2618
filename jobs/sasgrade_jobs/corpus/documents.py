"""Documents in a folder of the user's, such as lecture notes."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from sasgrade_core.answers.sheets import json_records
from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text

SUFFIXES = (".txt", ".md", ".jsonl")
_MARKDOWN_ADDRESS = re.compile(r"\]\([^()\s]*\)")


def read_documents(folder: Location, dropped: Counter[str]) -> Iterator[tuple[str, str]]:
    """Each document's title and text. What is left out is counted in ``dropped``."""
    for file in folder.files():
        if file.suffix not in SUFFIXES:
            dropped["other files"] += 1
            continue
        for title, text in _documents(file):
            if text.strip():
                yield title, text
            else:
                dropped["blank"] += 1


def _documents(file: Location) -> Iterator[tuple[str, str]]:
    stem = PurePath(file.name).stem
    if file.suffix != ".jsonl":
        yield stem, _MARKDOWN_ADDRESS.sub("]", read_text(file))
        return
    for number, record in json_records(file):
        fields = {name.strip().lower(): value for name, value in record.items()}
        if not isinstance(fields.get("text"), str):
            raise InputError(f'{file}, line {number} has no "text". Give each line a text, and a title if you like.')
        yield str(fields.get("title") or f"{stem} {number}"), fields["text"]
