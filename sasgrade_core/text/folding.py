"""Spellings that count as one."""

import unicodedata


def fold(text: str) -> str:
    """One spelling for all cases, accent encodings and apostrophes."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("\xad", "")
