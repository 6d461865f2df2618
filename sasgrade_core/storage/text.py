"""The text of a file that a person has saved."""

import codecs

from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.storage.location import Location

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
# Those in which a spreadsheet on Windows saves CSV. Among all that chardet knows, a short file is often misread.
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1259)), "cp874", "cp932", "cp949", "cp950", "gb18030")
_REMEDY = "save it as UTF-8, or name its encoding with --encoding, or in a profile with encoding"


def read_text(file: Location, encoding: str | None = None) -> str:
    """``encoding`` is for a file that is not Unicode, as one command may read a user's table beside one of ours."""
    import chardet

    content = file.read()
    candidates = _UNICODE if encoding else _UNICODE + _CODE_PAGES
    detected = chardet.detect(
        content, include_encodings=candidates, max_bytes=len(content) + 1, no_match_encoding=None, compat_names=False
    )["encoding"]
    name = detected or encoding or "utf-8"
    try:
        text = content.decode(name)
    except UnicodeError:
        raise InputError(f"{file} is no text in the encoding {name}. If it is text, {_REMEDY}.") from None
    if detected in _CODE_PAGES and not text.isascii():
        letters = some_of((letter for letter in text if not letter.isascii()), " ")
        warn(f"{file} is not Unicode, and is read as {name}, which gives {letters}. If those are wrong, {_REMEDY}.")
    return text


def checked_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding '{name}'. Name one such as windows-1250 or shift_jis.") from None
    return codecs.lookup(name).name
