"""Bytes to text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from sasgrade_core.errors import InputError, warn
from sasgrade_core.text.any_language import language_or_english
from sasgrade_core.text.language import ENGLISH


class _CodePage(NamedTuple):
    name: str
    is_assumed: bool


_WESTERN = _CodePage("cp1252", is_assumed=False)
_CODE_PAGE = ContextVar("code_page", default=_WESTERN)


@contextmanager
def code_page(encoding: str | None, language: str = ENGLISH) -> Iterator[None]:
    """For the files that are read within, if they are not Unicode. Without ``encoding``, the language's usual one."""
    name = checked_encoding(encoding) if encoding else language_or_english(language).code_page
    token = _CODE_PAGE.set(_CodePage(name, is_assumed=not encoding))
    try:
        yield
    finally:
        _CODE_PAGE.reset(token)


def checked_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding '{name}'. Name one such as windows-1250 or shift_jis.") from None
    return codecs.lookup(name).name


def decode(content: bytes, source: object = "A file") -> str:
    """Read UTF-8, UTF-16 with its byte-order mark, or else the code page. An assumed one is never used in silence."""
    from bs4.dammit import UnicodeDammit

    if not content:
        return ""
    page = _CODE_PAGE.get()
    decoded = UnicodeDammit(content, user_encodings=["utf-8", page.name])
    text, used = decoded.unicode_markup or "", decoded.original_encoding or ""
    if not used.startswith("utf") and (page.is_assumed or used != page.name):
        sample = re.search(r"[^\s,;\"]{0,20}[^\x00-\x7f][^\s,;\"]{0,20}", text)
        warn(
            f"{source} is not Unicode, and is read as {used}, which gives words such as '{sample and sample[0]}'. "
            "If they are garbled, name its code page with --encoding, or in a profile with encoding."
        )
    return text
