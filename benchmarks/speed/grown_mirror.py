"""Copies of the English mirror in which pages and names are new, so that the vocabulary grows with the text."""

import bz2
import re
from pathlib import Path

from benchmarks.data import english_parts

_PLACE = b"\x01"
_ID_PLACE = b"\x02"
# Titles, the targets of redirects and links, and capitalised words in running text.
_NAME = re.compile(rb'<title>[^<]+|<redirect title="[^"]+|\[\[[^][|#:{<\n]++(?!:)| [A-Z][a-z]{3,}(?=[ ,.])')
_PAGE_ID = re.compile(rb"</ns>\s*<id>\d+")


def write_copies(folder: Path, copies: int) -> list[list[Path]]:
    """The files of each copy, as plain XML. The first has the mirror's own words."""
    files: list[list[Path]] = [[] for _ in range(copies)]
    for part in english_parts():
        xml = bz2.decompress(part.read_bytes())
        xml = _PAGE_ID.sub(lambda match: match[0] + _ID_PLACE, _NAME.sub(lambda match: match[0] + _PLACE, xml))
        for copy, file_of_copy in enumerate(files):
            ending = b"q" + bytes([ord("a") + copy]) if copy else b""
            file_of_copy.append(folder / f"{copy}-{part.stem}.xml")
            file_of_copy[-1].write_bytes(xml.replace(_PLACE, ending).replace(_ID_PLACE, b"%02d" % copy))
    return files
